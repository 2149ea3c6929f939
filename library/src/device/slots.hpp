// ELL and DIA as kernels see them: each row has the same number of slots.
//
// matrix.slot(matrix.row(i), k) gives a slot's column and the position of the value. A slot
// that holds no entry has a negative column. Its position is still safe to read, so that the load
// needs no test and need not wait for the column's.
#pragma once

#include <type_traits>

#include <rocspx/matrix.h>

#include "device/dispatch.hpp"
#include "device/memory.hpp"

namespace rocspx {

template <typename Index>
struct Slot {
  Index column;
  int64_t position;
};

template <typename IndexType>
struct EllSlots {
  using Index = IndexType;

  const Index *columns;
  int64_t rows;
  int64_t width;
  int64_t stride;
  int base;

  using Row = Index;

  __device__ Row row(int64_t index) const { return static_cast<Index>(index); }

  __device__ Slot<Index> slot(Row row, int64_t index) const {
    const int64_t position = index * stride + row;
    return {load_once(columns + position) - base, position};
  }
};

// Either convention, transposed or not: the transpose of one is the other with its offsets negated.
template <typename IndexType>
struct DiaSlots {
  using Index = IndexType;
  // Unsigned sums wrap, so that one comparison finds both a negative column and one too large.
  using Unsigned = std::make_unsigned_t<Index>;

  const Index *diagonals;
  int64_t rows;
  int64_t width;
  int64_t stride;
  Unsigned stored_rows;
  Unsigned stored_cols;
  Unsigned sign;
  bool by_column;

  struct Row {
    Unsigned index;
    Unsigned cols;
    Unsigned place; // in a diagonal that is indexed by row
  };

  __device__ Row row(int64_t index) const {
    const auto own = static_cast<Unsigned>(index);
    return own < stored_rows ? Row{own, stored_cols, own} : Row{own, 0, 0};
  }

  __device__ Slot<Index> slot(Row row, int64_t index) const {
    const Unsigned column = row.index + sign * static_cast<Unsigned>(diagonals[index]);
    const Index found = column < row.cols ? static_cast<Index>(column) : -1;
    const Unsigned place = by_column ? static_cast<Unsigned>(larger<Index>(found, 0)) : row.place;
    return {found, index * stride + static_cast<int64_t>(place)};
  }
};

template <typename Index>
__host__ __device__ EllSlots<Index> ell_slots(const rocspx_matrix_desc &desc) {
  return {static_cast<const Index *>(desc.columns), desc.rows, desc.width, desc.stride,
          static_cast<int>(desc.base)};
}

template <typename Index>
__host__ __device__ DiaSlots<Index> dia_slots(const rocspx_matrix_desc &desc, bool transposed) {
  using Unsigned = typename DiaSlots<Index>::Unsigned;
  const bool by_column = desc.format == ROCSPX_DIA_BY_COLUMN;
  const auto rows = static_cast<Unsigned>(desc.rows);
  const auto cols = static_cast<Unsigned>(by_column ? smaller(desc.cols, desc.stride) : desc.cols);
  const auto *diagonals = static_cast<const Index *>(desc.diagonals);
  if (transposed)
    return {diagonals, desc.cols, desc.width, desc.stride, cols, rows, ~Unsigned{0}, !by_column};
  return {diagonals, desc.rows, desc.width, desc.stride, rows, cols, 1, by_column};
}

// Calls function(EllSlots) or function(DiaSlots). Only DIA can be transposed.
template <typename Function>
device_error with_slots(const rocspx_matrix_desc &desc, bool transposed, Function function) {
  return with_index_type(desc.index_type, [&](auto index) {
    using Index = TypeOf<decltype(index)>;
    return desc.format == ROCSPX_ELL ? function(ell_slots<Index>(desc))
                                     : function(dia_slots<Index>(desc, transposed));
  });
}

} // namespace rocspx
