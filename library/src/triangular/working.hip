// The pattern and the values of a working matrix (working.h), and the check of its pivots.
#include "convert/keys.hpp"
#include "device/atomic.hpp"
#include "device/fault.hpp"
#include "spmv/product.hpp"
#include "triangular/triangle.hpp"

namespace rocspx {
namespace {

template <typename Pattern>
__global__ void find_disorder(Pattern matrix, int32_t *flag) {
  for (const int64_t row : grid_range(matrix.rows)) {
    bool ascends = true;
    bool has_diagonal = false;
    int64_t previous = -1;
    for (int64_t entry = matrix.row_begin(row), end = matrix.row_end(row); entry < end; entry++) {
      const int64_t column = matrix.column(entry);
      ascends &= column > previous;
      has_diagonal |= column == row;
      previous = column;
    }
    if (!ascends || !has_diagonal)
      *flag = 1;
  }
}

template <typename Pattern>
__global__ void copy_pattern(Pattern matrix, int64_t *offsets, int32_t *columns) {
  for (const int64_t row : grid_range(matrix.rows + 1))
    offsets[row] = matrix.row_begin(row);
  for (const int64_t entry : grid_range(matrix.nnz))
    columns[entry] = static_cast<int32_t>(matrix.column(entry));
}

template <typename Pattern>
__global__ void list_working_keys(Pattern matrix, working_keys_args args) {
  const auto key_of = [&](int64_t row, int64_t column) {
    return args.ranks != nullptr ? make_key(args.format, args.ranks[row], args.ranks[column])
                                 : make_key(args.format, row, column);
  };
  const int64_t dropped = matrix.rows << args.format.column_bits;
  for (const int64_t entry : grid_range(matrix.nnz)) {
    const int64_t i = matrix.row_of(entry);
    const int64_t j = matrix.column(entry);
    const bool is_dropped = args.selection.drops_upper && j > i;
    args.keys[entry] = is_dropped ? dropped : key_of(i, j);
    if (args.selection.is_mirrored)
      args.keys[matrix.nnz + entry] = is_dropped || i == j ? dropped : key_of(j, i);
  }
  for (const int64_t row : grid_range(matrix.rows))
    args.keys[(args.selection.is_mirrored ? 2 : 1) * matrix.nnz + row] = key_of(row, row);
}

__global__ void invert_order(int64_t count, const int32_t *order, int32_t *ranks) {
  for (const int64_t rank : grid_range(count))
    ranks[order[rank]] = static_cast<int32_t>(rank);
}

__global__ void locate_diagonals(working_matrix working) {
  for (const int64_t row : grid_range(working.csr.rows)) {
    const SparseRow own = sparse_row(working.csr, row);
    working.diagonals[row] =
        own.begin + first_where(own.length, [&](int index) { return own.indices[index] >= row; });
  }
}

template <typename Value, typename Source>
__device__ inline Value selected_value(const entry_selection &selection, int64_t number) {
  const int64_t nnz = selection.matrix.nnz;
  if (number >= (selection.is_mirrored ? 2 : 1) * nnz)
    return Value{};
  const bool is_image = number >= nnz;
  const Source value =
      static_cast<const Source *>(selection.matrix.values)[is_image ? number - nnz : number];
  return value_cast<Value>(
      conjugate_if(is_image != (selection.operation == ROCSPX_ADJOINT), value));
}

// The first of a run of repeats adds them all, in their order, so the sum repeats bit for bit.
template <typename Value, typename Source>
__global__ void load_working_values(working_matrix working) {
  const sorted_entries &sources = working.sources;
  auto *values = writable<Value>(working.csr.values);
  for (const int64_t entry : grid_range(sources.count > 0 ? 0 : working.csr.nnz))
    values[entry] = selected_value<Value, Source>(working.selection, entry);
  for (int64_t entry : grid_range(sources.count)) {
    const int64_t destination = load(sources.destinations, entry);
    const int64_t following = destination + 1;
    if (destination >= working.csr.nnz || load(sources.destinations, entry + 1) != following)
      continue;
    Value sum{};
    do
      sum += selected_value<Value, Source>(working.selection, load(sources.positions, entry++));
    while (entry < sources.count && load(sources.destinations, entry + 1) == following);
    values[destination] = sum;
  }
}

// first_fault is twice the row, and one more if a value there is not finite.
template <typename Value>
__global__ void find_first_fault(WorkingPattern pattern, const Value *values, fault_kind kind,
                                 int64_t *first_fault) {
  for (const int64_t row : grid_range(pattern.rows)) {
    const Value pivot = values[pattern.diagonals[row]];
    if (kind == FAULT_INDEFINITE_PIVOT ? real_part(pivot) <= 0 : is_zero(pivot))
      atomic_min(first_fault, 2 * row);
  }
  for (const int64_t entry : grid_range(kind != FAULT_ZERO_DIAGONAL ? pattern.nnz : 0))
    if (!is_finite(value_cast<Wide<Value>>(values[entry])))
      atomic_min(first_fault, 2 * int64_t{pattern.row_of(entry)} + 1);
}

__global__ void keep_first_fault(working_matrix working, fault_kind kind, fault_keeper keeper) {
  const int64_t fault = *working.first_fault;
  if (thread_index() > 0 || fault < 0)
    return;
  const int64_t row = working.order != nullptr ? working.order[fault / 2] : fault / 2;
  keep_fault(keeper, {fault % 2 == 0 ? kind : FAULT_FACTOR_NOT_FINITE, {row}});
}

} // namespace

EXTERN_C device_error launch_find_disorder(void *stream, const rocspx_matrix_desc *matrix,
                                           int32_t *flag) {
  return with_csr_pattern(*matrix, [&](auto source) {
    return launch(find_disorder<decltype(source)>, threads_for(source.rows), stream, source, flag);
  });
}

EXTERN_C device_error launch_copy_pattern(void *stream, const rocspx_matrix_desc *matrix,
                                          const rocspx_matrix_desc *pattern) {
  return with_csr_pattern(*matrix, [&](auto source) {
    return launch(copy_pattern<decltype(source)>, threads_for(source.nnz), stream, source,
                  writable<int64_t>(pattern->offsets), writable<int32_t>(pattern->columns));
  });
}

EXTERN_C device_error launch_list_working_keys(void *stream, const working_keys_args *args) {
  return with_csr_pattern(args->selection.matrix, [&](auto source) {
    return launch(list_working_keys<decltype(source)>, threads_for(larger(source.nnz, source.rows)),
                  stream, source, *args);
  });
}

EXTERN_C device_error launch_invert_order(void *stream, int64_t count, const int32_t *order,
                                          int32_t *ranks) {
  return launch(invert_order, threads_for(count), stream, count, order, ranks);
}

EXTERN_C device_error launch_locate_diagonals(void *stream, const working_matrix *working) {
  return launch(locate_diagonals, threads_for(working->csr.rows), stream, *working);
}

EXTERN_C device_error launch_load_working_values(void *stream, const working_matrix *working) {
  const rocspx_type source_type = working->selection.matrix.value_type;
  return with_product_types(source_type, working->csr.value_type, [&](auto source, auto value) {
    return launch(load_working_values<TypeOf<decltype(value)>, TypeOf<decltype(source)>>,
                  threads_for(working->csr.nnz), stream, *working);
  });
}

// With all bits set, first_fault is negative, and above any row for atomic_min.
EXTERN_C device_error launch_check_pivots(void *stream, const check_pivots_args *args) {
  const working_matrix &working = *args->working;
  TRY_LAUNCH(runtime_fill(stream, working.first_fault, UINT8_MAX, sizeof *working.first_fault));
  TRY_LAUNCH(with_value_type(working.csr.value_type, [&](auto value) {
    using Value = TypeOf<decltype(value)>;
    return launch(find_first_fault<Value>, threads_for(working.csr.nnz), stream,
                  WorkingPattern(working), static_cast<const Value *>(args->values), args->kind,
                  working.first_fault);
  }));
  return launch(keep_first_fault, {1}, stream, working, args->kind, args->keeper);
}

} // namespace rocspx
