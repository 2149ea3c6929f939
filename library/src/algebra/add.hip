// The sum of two sorted matrices. The entries are dealt evenly, so long rows cost no more than
// short ones. An entry's place in the sum is the count of A's entries before it, plus that of the
// entries before it which only B has.
#include "algebra/any_csr.hpp"
#include "algebra/launch.h"

namespace rocspx {
namespace {

// A warp takes a run of this many entries for each lane.
constexpr int entries_per_lane = 8;

// Calls visit(row, entry) for this thread's entries. A warp searches all rows only for the ends of
// its run, and each entry's row is then among a few.
template <typename Visit>
__device__ __forceinline__ void for_each_entry(const AnyCsr &matrix, Visit visit) {
  for (const int64_t thread :
       grid_range(whole_warps(divide_up<int64_t>(matrix.nnz, entries_per_lane)))) {
    const int64_t begin = (thread - lane_index()) * entries_per_lane;
    const int64_t end = smaller<int64_t>(begin + warp_lanes() * entries_per_lane, matrix.nnz);
    const int64_t bound = matrix.row_of(lane_index() == 0 ? begin : end - 1);
    int64_t row = shuffle(bound, 0);
    const int64_t last_row = shuffle(bound, 1);
    for (int64_t entry = begin + lane_index(); entry < end; entry += warp_lanes()) {
      row += first_where(last_row - row,
                         [&](int64_t step) { return matrix.row_end(row + step) > entry; });
      visit(row, entry);
    }
  }
}

// Where a column falls in a row of the other matrix.
struct Counterpart {
  int64_t position;
  bool exists;

  __device__ Counterpart(const AnyCsr &other, int64_t row, int64_t column) {
    const int64_t end = other.row_end(row);
    position = other.find(other.row_begin(row), end, column);
    exists = position < end && other.column(position) == column;
  }
};

__global__ void flag_additions(AnyCsr a, AnyCsr b, index_array additions) {
  if (blockIdx.x == 0 && thread_index() == 0)
    store(additions, b.nnz, 0);
  for_each_entry(b, [&](int64_t row, int64_t entry) {
    store(additions, entry, !Counterpart(a, row, b.column(entry)).exists);
  });
}

template <typename Value>
struct Summand {
  Scalar<Value> weight;
  const Value *values;
  index_array sources;

  // A weight of one is not multiplied, which would turn a complex Inf into NaN.
  __device__ Value term(int64_t source) const {
    const Value factor = weight.load();
    if (source < 0 || is_zero(factor))
      return {};
    return factor == from_real<Value>(1) ? values[source] : factor * values[source];
  }
};

template <typename Value>
struct SumValues {
  Summand<Value> a;
  Summand<Value> b;
  Value *sums; // null for a pattern

  explicit SumValues(const sum_args &args)
      : a{Scalar<Value>(args.alpha), static_cast<const Value *>(args.a.values), args.from_a},
        b{Scalar<Value>(args.beta), static_cast<const Value *>(args.b.values), args.from_b},
        sums(writable<Value>(args.c.values)) {}

  __device__ void write(int64_t entry, int64_t in_a, int64_t in_b) const {
    sums[entry] = a.term(in_a) + b.term(in_b);
  }
};

template <typename Value>
__global__ void merge_summands(AnyCsr a, AnyCsr b, AnyCsr c, index_array additions,
                               SumValues<Value> values) {
  const auto write = [&](int64_t place, int64_t column, int64_t in_a, int64_t in_b) {
    c.set_column(place, column);
    if (values.a.sources.data != nullptr) {
      store(values.a.sources, place, in_a);
      store(values.b.sources, place, in_b);
    }
    if (values.sums != nullptr)
      values.write(place, in_a, in_b);
  };
  for (const int64_t row : grid_range(c.rows + 1))
    c.set_row_begin(row, a.row_begin(row) + load(additions, b.row_begin(row)));
  for_each_entry(a, [&](int64_t row, int64_t entry) {
    const int64_t column = a.column(entry);
    const Counterpart in_b(b, row, column);
    write(entry + load(additions, in_b.position), column, entry, in_b.exists ? in_b.position : -1);
  });
  if (c.nnz > a.nnz)
    for_each_entry(b, [&](int64_t row, int64_t entry) {
      const int64_t before = load(additions, entry);
      if (load(additions, entry + 1) > before) {
        const int64_t column = b.column(entry);
        write(Counterpart(a, row, column).position + before, column, -1, entry);
      }
    });
}

template <typename Value>
__global__ void sum_values(SumValues<Value> values, int64_t count) {
  for (const int64_t entry : grid_range(count))
    values.write(entry, load(values.a.sources, entry), load(values.b.sources, entry));
}

} // namespace

EXTERN_C device_error launch_flag_additions(void *stream, const sum_args *args) {
  return launch(flag_additions, threads_for(args->b.nnz + 1, entries_per_lane), stream, args->a,
                args->b, args->additions);
}

EXTERN_C device_error launch_merge_summands(void *stream, const sum_args *args) {
  const int64_t elements = larger(args->c.rows + 1, larger(args->a.nnz, args->b.nnz));
  const rocspx_type type = args->c.value_type != ROCSPX_NO_TYPE ? args->c.value_type : ROCSPX_F32;
  return with_value_type(type, [&](auto value) {
    using Value = TypeOf<decltype(value)>;
    return launch(merge_summands<Value>, threads_for(elements, entries_per_lane), stream, args->a,
                  args->b, args->c, args->additions, SumValues<Value>(*args));
  });
}

EXTERN_C device_error launch_sum_values(void *stream, const sum_args *args) {
  return with_value_type(args->c.value_type, [&](auto value) {
    using Value = TypeOf<decltype(value)>;
    return launch(sum_values<Value>, threads_for(args->c.nnz), stream, SumValues<Value>(*args),
                  args->c.nnz);
  });
}

} // namespace rocspx
