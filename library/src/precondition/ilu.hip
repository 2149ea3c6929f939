// ILU(0) in one launch. A warp takes a row, and subtracts from it a multiple of each earlier row
// that it has an entry for, from left to right. Until then the row stays in the working matrix,
// where no other warp reads it. Each finished entry is published (device/waiting.hpp).
#include "platform_grid.hpp"
#include "precondition/launch.h"
#include "triangular/triangle.hpp"

namespace rocspx {
namespace {

// Entries of one row.
struct EntryRun {
  int64_t begin;
  int length;
};

// The positions of one column in two rows.
struct CommonEntry {
  bool exists;
  int64_t ours;
  int64_t theirs;
};

// Takes that entry of the shorter run, and looks for its column in the longer. So a dense row costs
// each of the others only a search.
__device__ inline CommonEntry find_common_entry(const int32_t *columns, EntryRun ours,
                                                EntryRun theirs, int64_t index) {
  const bool walks_ours = ours.length <= theirs.length;
  const EntryRun walked = walks_ours ? ours : theirs;
  const EntryRun searched = walks_ours ? theirs : ours;
  if (index >= walked.length)
    return {};
  const int64_t taken = walked.begin + index;
  const int32_t column = columns[taken];
  const int before = first_where(
      searched.length, [&](int other) { return columns[searched.begin + other] >= column; });
  const int64_t found = searched.begin + before;
  return {before < searched.length && columns[found] == column, walks_ours ? taken : found,
          walks_ours ? found : taken};
}

// Eliminates one entry left of the diagonal, in a row that ends at row_end.
template <typename Value>
__device__ inline void eliminate_entry(const WorkingPattern &pattern, int64_t entry,
                                       int64_t row_end, Value *values, Value *factors) {
  const HalfRow pivot_row = pattern.half_row(pattern.columns[entry], true);
  const EntryRun ours = {entry + 1, static_cast<int>(row_end - entry - 1)};
  const EntryRun theirs = {pivot_row.entry(0), pivot_row.length};
  const Value own = values[entry];
  int64_t first = 0;
  do {
    const CommonEntry common =
        find_common_entry(pattern.columns, ours, theirs, first + lane_index());
    const Value old = common.exists ? values[common.ours] : Value{};
    Value upper[2];
    await<Value>({factors + pivot_row.diagonal, common.exists ? factors + common.theirs : nullptr},
                 upper);
    const Value multiplier = divide_by_pivot(own, upper[0]);
    if (common.exists)
      values[common.ours] = old - multiplier * upper[1];
    if (first + lane_index() == 0)
      publish(factors + entry, multiplier);
    first += warp_lanes();
  } while (first < smaller(ours.length, theirs.length));
  platform::warp_barrier();
}

template <typename Value>
__device__ inline void factorise_row(const WorkingPattern &pattern, const ilu_args &args,
                                     int32_t row, Value *values) {
  auto *factors = static_cast<Value *>(args.room.results);
  const int64_t begin = pattern.offsets[row];
  const int64_t diagonal = pattern.diagonals[row];
  const int64_t end = pattern.offsets[row + 1];
  if (lane_index() == 0) {
    const auto given = value_cast<Wide<Value>>(values[diagonal]);
    values[diagonal] = value_cast<Value>(given + args.relative_shift * given +
                                         value_cast<Wide<Value>>(args.shift));
  }
  platform::warp_barrier();
  for (int64_t entry = begin; entry < diagonal; entry++)
    eliminate_entry(pattern, entry, end, values, factors);
  for (int64_t entry = diagonal + lane_index(); entry < end; entry += warp_lanes()) {
    const Value value = values[entry];
    const bool is_real = args.has_real_pivots && entry == diagonal;
    publish(factors + entry, is_real ? from_real<Value>(real_part(value)) : value);
  }
}

template <typename Value>
__global__ void factorise_rows(WorkingPattern pattern, ilu_args args, Value *values) {
  const int warps = block_threads() / warp_lanes();
  for (;;) {
    const int64_t first = draw_ticket(args.room.tickets, shared_memory<int64_t>()) * warps;
    if (first >= pattern.rows)
      return;
    const int64_t place = first + thread_index() / warp_lanes();
    if (place < pattern.rows)
      factorise_row(pattern, args, args.rows[place], values);
  }
}

} // namespace

EXTERN_C device_error launch_ilu(void *stream, const ilu_args *args) {
  const rocspx_matrix_desc &csr = args->working->csr;
  const LaunchShape shape = waiting_shape(args->room, threads_for(csr.rows * args->lanes).blocks,
                                          default_block_threads, sizeof(int64_t));
  return with_value_type(csr.value_type, [&](auto value) -> device_error {
    using Value = TypeOf<decltype(value)>;
    TRY_LAUNCH(clear_room(stream, args->room, csr.nnz * int64_t{sizeof(Value)}));
    return launch(factorise_rows<Value>, shape, stream, WorkingPattern(*args->working), *args,
                  writable<Value>(csr.values));
  });
}

} // namespace rocspx
