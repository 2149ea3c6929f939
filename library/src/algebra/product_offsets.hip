// A product's offsets, from the counts of its rows. The scan has two halves, since the host needs
// the total before it may allocate the result: a warp adds up each run of rows, and later scans it.
#include "algebra/terms.hpp"

namespace rocspx {
namespace {

struct CountRuns {
  const int32_t *counts;
  int64_t *totals;
  int64_t rows;
  int64_t length;
  int64_t runs;

  explicit CountRuns(const product_args &args)
      : counts(args.counts), totals(args.run_totals), rows(args.a.rows),
        length(count_run_rows(rows)), runs(rows / length + 1) {}

  __device__ int64_t count(int64_t run, int64_t place) const {
    const int64_t row = run * length + place;
    return row < rows ? counts[row] : 0;
  }
};

__global__ void total_count_runs(CountRuns runs, product_summary *summary) {
  for (const int64_t run : WarpGroup::tasks(summary->disorder == 0 ? runs.runs : 0)) {
    int64_t total = 0;
#pragma unroll 8
    for (int64_t place = lane_index(); place < runs.length; place += warp_lanes())
      total += runs.count(run, place);
    total = warp_sum(total);
    if (lane_index() == 0) {
      runs.totals[run] = total;
      atomic_add(&summary->nnz, total);
    }
  }
}

__global__ void scan_count_runs(CountRuns runs, AnyCsr c) {
  for (const int64_t run : WarpGroup::tasks(runs.runs)) {
    int64_t before = 0;
#pragma unroll 8
    for (int64_t earlier = lane_index(); earlier < run; earlier += warp_lanes())
      before += runs.totals[earlier];
    before = warp_sum(before);
    int64_t count = runs.count(run, lane_index());
    for (int64_t place = lane_index(); any_lane(place < runs.length); place += warp_lanes()) {
      const int64_t next_count = runs.count(run, place + warp_lanes());
      const int64_t end = before + WarpGroup::inclusive_sum(count);
      const int64_t row = run * runs.length + place;
      if (row <= runs.rows)
        c.set_row_begin(row, end - count);
      before = shuffle(end, warp_lanes() - 1);
      count = next_count;
    }
  }
}

} // namespace

EXTERN_C device_error launch_total_counts(void *stream, const product_args *args) {
  const CountRuns runs(*args);
  return launch(total_count_runs, WarpGroup::shape(runs.runs, 0), stream, runs, args->summary);
}

EXTERN_C device_error launch_product_offsets(void *stream, const product_args *args) {
  const CountRuns runs(*args);
  return launch(scan_count_runs, WarpGroup::shape(runs.runs, 0), stream, runs, args->c);
}

} // namespace rocspx
