// The smoothed prolongator. A row has entries for its own aggregate and for those that it links to.
#include "multigrid/rows.hpp"

namespace rocspx {
namespace {

constexpr int no_more_aggregates = INT32_MAX;

// The least of the row's aggregates that is above the last.
__device__ int next_aggregate(const GroupRow &row, const prolongator_args &args, bool is_smoothed,
                              int last) {
  const int own = row.exists ? args.aggregates[row.index] : -1;
  int least = own > last ? own : no_more_aggregates;
  if (is_smoothed && last != no_more_aggregates)
    for (const int64_t entry : row.entries()) {
      const int aggregate = args.links[entry] >= 0 ? args.aggregates[args.links[entry]] : -1;
      if (aggregate > last)
        least = smaller(least, aggregate);
    }
  return row.min(least);
}

__global__ void count_prolongator(GroupedCsr<void> a, prolongator_args args, AnyCsr p) {
  for (const int64_t task : a.tasks()) {
    const GroupRow row = a.row(task);
    int count = 0;
    int last = -1;
    for (int turn = 0; turn <= MOST_AGGREGATES_IN_ROW && any_lane(last != no_more_aggregates);
         turn++) {
      last = next_aggregate(row, args, args.links != nullptr, last);
      count += last != no_more_aggregates;
    }
    if (row.leads())
      p.set_row_begin(row.index, int64_t{count > MOST_AGGREGATES_IN_ROW ? 1 : count} * args.modes);
  }
}

__global__ void list_prolongator(GroupedCsr<void> a, prolongator_args args, AnyCsr p) {
  for (const int64_t task : a.tasks()) {
    const GroupRow row = a.row(task);
    int64_t entry = row.exists ? p.row_begin(row.index) : 0;
    const int64_t end = row.exists ? p.row_end(row.index) : 0;
    const bool is_smoothed = end - entry > args.modes;
    for (int last = -1; any_lane(entry < end); entry += args.modes) {
      last = next_aggregate(row, args, is_smoothed, last);
      for (int mode = row.member; mode < args.modes && entry < end; mode += row.lanes)
        p.set_column(entry + mode, int64_t{last} * args.modes + mode);
    }
  }
}

template <typename Value>
__device__ Value tentative_at(const prolongator_args &args, int64_t row, int mode) {
  const auto *values = static_cast<const Value *>(args.tentative);
  return values != nullptr ? values[row * args.modes + mode] : from_real<Value>(1);
}

// Of D^-1 * A * T, the terms of this row that fall outside P's pattern. For one near-null vector
// that is their sum, and for several the sum of the entries' sizes.
template <typename Value>
__device__ Value sum_dropped(const GroupedCsr<Value> &a, const GroupRow &row,
                             const prolongator_args &args, const AnyCsr &p, Value inverse) {
  const int64_t begin = row.exists ? p.row_begin(row.index) : 0;
  const int64_t end = row.exists ? p.row_end(row.index) : 0;
  Value sum{};
  for (const int64_t entry : row.entries()) {
    const int column = a.narrow_column(entry);
    const int first = args.aggregates[column] * args.modes;
    bool is_kept = first < 0;
    for (int64_t place = begin; place < end; place += args.modes)
      is_kept |= p.narrow_column(place) == first;
    if (is_kept)
      continue;
    const Value ratio = inverse * a.values[entry];
    if (args.modes > 1)
      sum += from_real<Value>(magnitude(ratio));
    else if (args.follows_phases)
      sum += without_phase(ratio) * tentative_at<Value>(args, row.index, 0);
    else
      sum += ratio * tentative_at<Value>(args, column, 0);
  }
  return row.sum(sum);
}

// The range of P must hold the near-null vectors. For one, the dropped terms therefore go to the
// row's own aggregate. For several, a row that drops any stays that of T.
template <typename Value>
__global__ void smooth_prolongator(GroupedCsr<Value> a, prolongator_args args, AnyCsr p) {
  for (const int64_t task : a.tasks()) {
    const GroupRow row = a.row_if(task, [&](int64_t index) { return args.aggregates[index] >= 0; });
    const Value inverse =
        row.exists ? static_cast<const Value *>(args.inverse_diagonal)[row.index] : Value{};
    const Value dropped = sum_dropped(a, row, args, p, inverse);
    const double weight = args.modes > 1 && !is_zero(dropped) ? 0 : args.weight;
    const int64_t end = row.exists ? p.row_end(row.index) : 0;
    for (int64_t place = row.exists ? p.row_begin(row.index) : 0; any_lane(place < end); place++) {
      const int coarse = place < end ? p.narrow_column(place) : 0;
      const int aggregate = args.modes == 1 ? coarse : coarse / args.modes;
      const int mode = coarse - aggregate * args.modes;
      Value sum{};
      if (place < end)
        for (const int64_t entry : row.entries()) {
          const int column = a.narrow_column(entry);
          if (args.aggregates[column] == aggregate)
            sum += a.values[entry] * tentative_at<Value>(args, column, mode);
        }
      Value value = -weight * (inverse * row.sum(sum));
      if (row.leads() && place < end) {
        if (aggregate == args.aggregates[row.index])
          value += tentative_at<Value>(args, row.index, mode) - weight * dropped;
        writable<Value>(args.p.values)[place] = value;
      }
    }
  }
}

} // namespace

EXTERN_C device_error launch_prolongator_pattern(void *stream, const prolongator_args *args) {
  const GroupedCsr<void> a(args->a);
  return launch(args->p.columns == nullptr ? count_prolongator : list_prolongator, a.shape(),
                stream, a, *args, args->p);
}

EXTERN_C device_error launch_prolongator_values(void *stream, const prolongator_args *args) {
  return with_wide_type(args->a.csr.value_type, [&](auto value) {
    using Value = TypeOf<decltype(value)>;
    const GroupedCsr<Value> a(args->a);
    return launch(smooth_prolongator<Value>, a.shape(), stream, a, *args, args->p);
  });
}

} // namespace rocspx
