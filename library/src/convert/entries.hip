// Between CSR and lists of its entries.
#include "convert/launch.h"
#include "device/csr.hpp"

namespace rocspx {
namespace {

// A thread an entry. Neighbouring lanes search along the same path, so the offsets that they read
// are nearly all in the nearest cache.
template <typename Pattern, typename Index = typename Pattern::Index,
          typename Offset = typename Pattern::Offset>
__global__ void list_entries(Pattern pattern, Index *rows, Index *columns, Offset *positions) {
  for (const int64_t entry : grid_range(pattern.nnz)) {
    rows[entry] = pattern.row_of(entry);
    columns[entry] = pattern.column(entry);
    positions[entry] = static_cast<Offset>(entry);
  }
}

template <typename Pattern, typename Index = typename Pattern::Index,
          typename Offset = typename Pattern::Offset>
__global__ void csr_from_sorted(Pattern result, const Index *sorted_rows, const Offset *positions,
                                const Index *columns) {
  for (const int64_t row : grid_range(result.rows + 1))
    writable(result.offsets)[row] =
        result.base + first_where(static_cast<Offset>(result.nnz),
                                  [&](Offset entry) { return sorted_rows[entry] >= row; });
  for (const int64_t entry : grid_range(result.nnz))
    writable(result.columns)[entry] = result.base + columns[positions[entry]];
}

template <typename Value, typename Position>
__global__ void gather_values(const Position *positions, const Value *source, Value *result,
                              int64_t count, bool conjugate) {
  for (const int64_t entry : grid_range(count))
    result[entry] = conjugate_if(conjugate, source[positions[entry]]);
}

} // namespace

EXTERN_C device_error launch_list_entries(void *stream, const list_entries_args *args) {
  return with_csr_pattern(args->matrix, [&](auto pattern) {
    using Pattern = decltype(pattern);
    using Index = typename Pattern::Index;
    return launch(list_entries<Pattern>, threads_for(pattern.nnz), stream, pattern,
                  static_cast<Index *>(args->rows), static_cast<Index *>(args->columns),
                  static_cast<typename Pattern::Offset *>(args->positions));
  });
}

EXTERN_C device_error launch_csr_from_sorted(void *stream, const csr_from_sorted_args *args) {
  return with_csr_pattern(args->result, [&](auto result) {
    using Pattern = decltype(result);
    using Index = typename Pattern::Index;
    return launch(csr_from_sorted<Pattern>, threads_for(larger(result.rows + 1, result.nnz)),
                  stream, result, static_cast<const Index *>(args->sorted_rows),
                  static_cast<const typename Pattern::Offset *>(args->positions),
                  static_cast<const Index *>(args->columns));
  });
}

EXTERN_C device_error launch_gather_values(void *stream, const gather_values_args *args) {
  return with_any_type(args->value_type, [&](auto value) {
    return with_index_type(args->position_type, [&](auto position) {
      using Value = TypeOf<decltype(value)>;
      using Position = TypeOf<decltype(position)>;
      return launch(gather_values<Value, Position>, threads_for(args->count), stream,
                    static_cast<const Position *>(args->positions),
                    static_cast<const Value *>(args->source), static_cast<Value *>(args->result),
                    args->count, args->conjugate);
    });
  });
}

} // namespace rocspx
