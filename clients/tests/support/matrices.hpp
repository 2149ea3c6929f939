// Matrices for tests, on the host and on the device.
#pragma once

#include <complex>

#include "support/context.hpp"

// The columns of each row, as they are to be stored.
struct Pattern {
  int64_t cols = 0;
  std::vector<std::vector<int64_t>> rows;
};

constexpr matrix_types plain_types(rocspx_type value_type = ROCSPX_F64) {
  return {value_type, ROCSPX_I32, ROCSPX_I32, 0};
}

struct Entry {
  int64_t row;
  int64_t column;
  std::complex<double> value;

  bool operator==(const Entry &other) const {
    return row == other.row && column == other.column && value == other.value;
  }
};

using Entries = std::vector<Entry>;
using WideComplex = std::complex<long double>;

std::ostream &operator<<(std::ostream &out, const Entry &entry);

// CSR in host memory. Copies share the arrays.
class HostMatrix {
public:
  explicit HostMatrix(const rocspx_matrix_desc &owned);

  // With random values.
  HostMatrix(const Pattern &pattern, matrix_types types);

  // A row's entries keep the order in which they are given.
  HostMatrix(int64_t rows, int64_t cols, Entries entries, matrix_types types = plain_types());

  static HostMatrix generated(const std::string &specification, matrix_types types = plain_types());
  static HostMatrix read(const std::string &path, rocspx_type value_type = ROCSPX_NO_TYPE);
  static HostMatrix download(TestContext &context, const rocspx_matrix *csr);

  const rocspx_matrix_desc &desc() const { return *desc_; }
  const rocspx_matrix_desc *operator->() const { return desc_.get(); }
  Entries entries() const;
  HostMatrix retyped(matrix_types types) const;
  HostMatrix transposed(bool conjugate = false) const;
  Matrix upload(TestContext &context) const;

private:
  std::shared_ptr<rocspx_matrix_desc> desc_;
};

// A host matrix's arrays in guarded device memory, each shifted off its alignment on request.
struct DeviceCsr {
  DeviceCsr(TestContext &context, const HostMatrix &host, bool shifted = false);
  Matrix wrap(TestContext &context) const;

  DeviceArray offsets;
  DeviceArray columns;
  DeviceArray values;
  rocspx_matrix_desc desc;
};

rocspx_matrix_desc describe(const rocspx_matrix *matrix);
