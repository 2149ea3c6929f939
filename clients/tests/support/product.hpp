// A planned product with its operands, and the table of algorithms that every product test runs on.
#pragma once

#include "support/matrices.hpp"

// One way to ask for a product.
struct Method {
  const char *name;
  rocspx_operation operation = ROCSPX_FORWARD;
  rocspx_plan_kind kind = ROCSPX_IN_PLACE;
  bool reproducible = false;
};

const std::vector<Method> &methods();

// How the operands lie in memory.
struct Layout {
  int64_t vectors = 1;
  bool row_major = false;
  int64_t padding = 0;  // elements between the vectors, or between the rows
  bool shifted = false; // every array starts one element past an aligned address
};

// Random vectors on the host, and their place on the device.
class Vectors {
public:
  Vectors(TestContext &context, rocspx_type type, int64_t length, const Layout &layout,
          uint64_t seed);

  void set(int64_t row, wide_value value, int64_t vector = 0);
  void fill(wide_value value);
  void upload() const { device_array_.upload(bytes_.data()); }
  std::vector<char> download() const { return device_array_.download(); }

  const std::vector<char> &bytes() const { return bytes_; }
  rocspx_dense view_of(const void *data) const;
  rocspx_dense host() const { return view_of(bytes_.data()); }
  rocspx_dense device() const { return view_of(device_array_.data()); }

private:
  rocspx_dense shape_;
  std::vector<char> bytes_;
  DeviceArray device_array_;
};

enum class Scalars { on_host, on_device };

// A number in device memory.
class DeviceScalar {
public:
  DeviceScalar(TestContext &context, rocspx_type type, rocspx_scalar value);
  void set(rocspx_scalar value) const;
  rocspx_scalar get() const { return rocspx_device_scalar(type_, array_.data()); }

private:
  rocspx_type type_;
  DeviceArray array_;
};

class Product {
public:
  Product(TestContext &owner, const Method &chosen, const HostMatrix &source,
          const Layout &layout = {});

  // Uploads x and y, and enqueues the product.
  void enqueue(rocspx_scalar alpha, rocspx_scalar beta);

  // y on the device matches the reference, and nothing between its elements has changed.
  testing::AssertionResult matches(rocspx_scalar alpha, rocspx_scalar beta) const;

  // Both of those.
  testing::AssertionResult is_right(rocspx_scalar alpha, rocspx_scalar beta,
                                    Scalars place = Scalars::on_host);

  rocspx_status create_plan();
  rocspx_plan_info info() const;

  TestContext &context;
  Method method;
  HostMatrix host;
  DeviceCsr arrays;
  Matrix matrix;
  Plan plan;
  Vectors x;
  Vectors y;
};

// Runs on each method in each value type.
class ProductTest : public DeviceTest,
                    public testing::WithParamInterface<std::tuple<Method, rocspx_type>> {
public:
  static auto all() {
    return testing::Combine(testing::ValuesIn(methods()), testing::ValuesIn(value_types));
  }

  static std::string name(const testing::TestParamInfo<ParamType> &info) {
    return std::get<0>(info.param).name + std::string("_") +
           precision_letter(std::get<1>(info.param));
  }

protected:
  static const Method &method() { return std::get<0>(GetParam()); }
  static rocspx_type type() { return std::get<1>(GetParam()); }

  // Real for a real type.
  static rocspx_scalar scalar(double real, double imag) {
    return rocspx_complex(real, is_complex_type(type()) ? imag : 0);
  }

  Product product_of(const Pattern &pattern, const Layout &layout = {}) {
    return {context(), method(), HostMatrix(pattern, plain_types(type())), layout};
  }
};

inline void PrintTo(const Method &method, std::ostream *out) {
  *out << method.name;
}
