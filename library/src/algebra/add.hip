// The sum of two sorted matrices. A thread takes one entry, so long rows cost no more than short
// ones. An entry's place in the sum is the count of A's entries before it, plus that of the entries
// before it which only B has.
#include "algebra/any_csr.hpp"
#include "algebra/launch.h"

namespace rocspx {
namespace {

// Where an entry of one matrix falls among those of the other.
struct Counterpart {
  int64_t column;
  int64_t position;
  bool exists;

  __device__ Counterpart(const AnyCsr &own, int64_t entry, const AnyCsr &other)
      : column(own.column(entry)) {
    const int64_t row = own.row_of(entry);
    const int64_t end = other.row_end(row);
    position = other.find(other.row_begin(row), end, column);
    exists = position < end && other.column(position) == column;
  }
};

__global__ void flag_additions(AnyCsr a, AnyCsr b, index_array additions) {
  for (const int64_t entry : grid_range(b.nnz + 1))
    store(additions, entry, entry < b.nnz && !Counterpart(b, entry, a).exists);
}

__global__ void merge_patterns(AnyCsr a, AnyCsr b, AnyCsr c, index_array additions,
                               index_array from_a, index_array from_b) {
  const auto write = [&](int64_t place, int64_t column, int64_t in_a, int64_t in_b) {
    c.set_column(place, column);
    if (from_a.data != nullptr) {
      store(from_a, place, in_a);
      store(from_b, place, in_b);
    }
  };
  for (const int64_t row : grid_range(c.rows + 1))
    c.set_row_begin(row, a.row_begin(row) + load(additions, b.row_begin(row)));
  for (const int64_t entry : grid_range(a.nnz)) {
    const Counterpart in_b(a, entry, b);
    write(entry + load(additions, in_b.position), in_b.column, entry,
          in_b.exists ? in_b.position : -1);
  }
  for (const int64_t entry : grid_range(b.nnz)) {
    const int64_t before = load(additions, entry);
    if (load(additions, entry + 1) > before) {
      const Counterpart in_a(b, entry, a);
      write(in_a.position + before, in_a.column, -1, entry);
    }
  }
}

template <typename Value>
struct Summand {
  Scalar<Value> weight;
  const Value *values;
  index_array sources;

  // A weight of one is not multiplied, which would turn a complex Inf into NaN.
  __device__ Value term(int64_t entry) const {
    const Value factor = weight.load();
    const int64_t source = load(sources, entry);
    if (source < 0 || is_zero(factor))
      return {};
    return factor == from_real<Value>(1) ? values[source] : factor * values[source];
  }
};

template <typename Value>
__global__ void sum_values(Summand<Value> a, Summand<Value> b, Value *sums, int64_t count) {
  for (const int64_t entry : grid_range(count))
    sums[entry] = a.term(entry) + b.term(entry);
}

} // namespace

EXTERN_C device_error launch_flag_additions(void *stream, const sum_args *args) {
  return launch(flag_additions, threads_for(args->b.nnz + 1), stream, args->a, args->b,
                args->additions);
}

EXTERN_C device_error launch_merge_patterns(void *stream, const sum_args *args) {
  const int64_t threads = larger(args->c.rows + 1, larger(args->a.nnz, args->b.nnz));
  return launch(merge_patterns, threads_for(threads), stream, args->a, args->b, args->c,
                args->additions, args->from_a, args->from_b);
}

EXTERN_C device_error launch_sum_values(void *stream, const sum_args *args) {
  return with_value_type(args->c.value_type, [&](auto value) {
    using Value = TypeOf<decltype(value)>;
    const auto summand = [](const rocspx_scalar &weight, const void *values, index_array sources) {
      return Summand<Value>{Scalar<Value>(weight), static_cast<const Value *>(values), sources};
    };
    return launch(sum_values<Value>, threads_for(args->c.nnz), stream,
                  summand(args->alpha, args->a.values, args->from_a),
                  summand(args->beta, args->b.values, args->from_b),
                  writable<Value>(args->c.values), args->c.nnz);
  });
}

} // namespace rocspx
