// Graphs and sparse vectors for tests. A long double holds any value of any of their types exactly.
#pragma once

#include "support/shapes.hpp"

using Graph = std::unique_ptr<rocspx_graph, Destroyer<rocspx_graph_destroy>>;
using Number = long double;
using Numbers = std::vector<Number>;

constexpr rocspx_type graph_types[] = {ROCSPX_BOOL, ROCSPX_I32, ROCSPX_U32,
                                       ROCSPX_I64,  ROCSPX_F32, ROCSPX_F64};
constexpr rocspx_direction directions[] = {ROCSPX_EITHER_DIRECTION, ROCSPX_PUSH, ROCSPX_PULL};

Pattern generated(const std::string &name);

// A directed graph with sinks, loops, repeated edges and a few long rows.
Pattern random_digraph(uint64_t seed);

bool is_floating(rocspx_type type);
Number lowest(rocspx_type type);
Number highest(rocspx_type type); // infinity, for a floating type

// Equal, or both NaN.
bool same_number(Number a, Number b);

// Each one drawn from the choices.
Numbers draw(const Numbers &choices, size_t count, uint64_t seed);

// An array of any of the graph types, shifted off any alignment but its element's.
class DeviceNumbers {
public:
  DeviceNumbers(TestContext &context, rocspx_type type, const Numbers &numbers);
  rocspx_dense view() const { return rocspx_vector(type_, count_, array_.data()); }
  Numbers download() const;

private:
  rocspx_type type_;
  int64_t count_;
  DeviceArray array_;
};

struct Term {
  int64_t index; // from 0
  Number value;

  bool operator==(const Term &other) const {
    return index == other.index && same_number(value, other.value);
  }
};

using Terms = std::vector<Term>;

std::ostream &operator<<(std::ostream &out, const Term &term);

// A sparse vector that takes its index type, base and value type from the types.
class DeviceSparse {
public:
  // The room behind the terms, if any, holds an index that no graph has.
  DeviceSparse(TestContext &context, const matrix_types &types, const Terms &terms,
               int64_t capacity = 0);
  void keep_count_on_device();
  Terms download() const;
  Numbers all_indices() const { return indices_.download(); }

  rocspx_sparse view{};

private:
  int base_;
  DeviceNumbers indices_;
  DeviceNumbers values_;
  DeviceNumbers count_;
};

// Each row's edges, as they are stored.
struct HostGraph {
  // The weights are drawn from the choices. With ROCSPX_NO_TYPE they are 1.
  HostGraph(const Pattern &pattern, matrix_types given_types, const Numbers &choices = {1},
            uint64_t seed = 0);
  explicit HostGraph(const HostMatrix &matrix);

  int64_t row_count() const { return static_cast<int64_t>(rows.size()); }
  Matrix upload_matrix(TestContext &context) const;
  Graph upload(TestContext &context, const rocspx_graph_options *options = nullptr) const;

  matrix_types types;
  int64_t cols;
  std::vector<Terms> rows;
};

// About that share of the rows, shuffled, with values drawn from the choices.
Terms random_vector(int64_t rows, double share, const Numbers &choices, uint64_t seed);

// The results of whole calls, which must succeed. Parents count from 0.
struct Traversal {
  Numbers levels;
  Numbers parents;
};
Traversal run_bfs(TestContext &context, rocspx_graph *graph, const HostGraph &host, int64_t source,
                  rocspx_direction direction = ROCSPX_EITHER_DIRECTION);
Numbers run_sssp(TestContext &context, rocspx_graph *graph, const HostGraph &host, int64_t source,
                 rocspx_type type, double window = 0);

using ProductCall = decltype(&rocspx_vxm);
Terms run_product(TestContext &context, ProductCall call, rocspx_graph *graph,
                  const matrix_types &types, const Terms &u, const rocspx_vxm_options &options,
                  int64_t capacity);
