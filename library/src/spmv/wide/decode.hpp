// Decoding a tile of each layout into StagedRows.
#pragma once

#include "spmv/diagonals/padding.hpp"
#include "spmv/dictionary/staged_tile.hpp"
#include "spmv/panels/panel.hpp"
#include "spmv/stencil/stencil.hpp"
#include "spmv/tiles/low_words.hpp"
#include "spmv/wide/launch.h"
#include "spmv/wide/staged_rows.hpp"

namespace rocspx {

// The whole block makes each call. A barrier must follow.
template <typename Value>
class TileDecoder {
public:
  using Entry = StagedEntry<Value>;

  __device__ TileDecoder(const row_layout &layout, const csr_tile &tile, int64_t task,
                         const StagedRows<Value> &rows)
      : layout_(layout), tile_(tile), task_(task), rows_(rows) {}

  __device__ __forceinline__ void decode() const {
    if (layout_.format == ROWS_OF_PAGES)
      decode_pages();
    else if (layout_.format == ROWS_OF_DICTIONARY)
      decode_dictionary();
    else if (layout_.format == ROWS_OF_PANELS)
      decode_panels();
    else if (layout_.format == ROWS_OF_DIA)
      decode_slots(dia_slots<int32_t>(layout_.matrix, layout_.transposed));
    else if (layout_.format == ROWS_OF_STENCIL)
      decode_slots(StencilSlots{layout_.stencil});
    else if (layout_.format == ROWS_OF_DIAGONALS)
      decode_diagonals();
    else
      decode_csr_or_ell();
  }

  __device__ __forceinline__ void decode_csr_or_ell() const {
    if (layout_.format == ROWS_OF_CSR)
      decode_csr();
    else
      decode_slots(ell_slots<int32_t>(layout_.matrix));
  }

private:
  static constexpr int full_batch = sizeof(Value) == 4 ? 8 : sizeof(Value) == 8 ? 6 : 3;
  static constexpr int small_batch = sizeof(Value) <= 8 ? 4 : 2;
  static constexpr int word_values = DICTIONARY_WORD_BYTES / sizeof(Value);

  __device__ const Value *values() const { return static_cast<const Value *>(layout_.values); }

  __device__ const Value *values_in_csr_order() const {
    return layout_.has_one_value ? values() : values() + tile_.first_entry;
  }

  __device__ int skew() const { return static_cast<int>(tile_.first_entry % TILE_ALIGNMENT); }

  __device__ __forceinline__ void decode_csr() const {
    const rocspx_matrix_desc &csr = layout_.matrix;
    const auto base = static_cast<uint32_t>(csr.base);
    const LowWords ends(csr.offsets, csr.offset_type, tile_.first_row + 1);
    const LowWords columns(csr.columns, csr.index_type, tile_.first_entry);
    const Value *own_values = values_in_csr_order();
    // A thread's first bound loads with its entries, which saves most tiles a wait for memory.
    const uint32_t first_end = thread_index() < tile_.rows ? ends[thread_index()] : 0;
    rows_.template fill_entries<full_batch>(skew(), [&](int position) {
      return Entry{columns[position] - base, load_once(own_values + position)};
    });
    rows_.fill_bounds([&](int row) {
      return (row == thread_index() ? first_end : ends[row]) - base -
             static_cast<uint32_t>(tile_.first_entry);
    });
  }

  __device__ __forceinline__ void decode_pages() const {
    const paged_pattern &paged = layout_.paged;
    const auto *codes =
        reinterpret_cast<const uint16_t *>(paged.code_pairs + task_ * paged.tile_pairs);
    const int32_t *pages = paged.pages + paged.page_starts[task_];
    const Value *own_values = values_in_csr_order();
    rows_.template fill_entries<full_batch>(skew(), [&](int position) {
      const unsigned code = codes[place_of_code(position + skew())];
      const unsigned column = pages[code >> PAGE_BITS] | (code & ((1U << PAGE_BITS) - 1));
      return Entry{column, load_once(own_values + position)};
    });
    rows_.fill_bounds([&](int row) { return paged.row_ends[tile_.first_row + row] - skew(); });
  }

  // A word holds the codes of two positions that are TILE_THREADS apart.
  __device__ static unsigned place_of_code(unsigned position) {
    return (position / (2 * TILE_THREADS) * TILE_THREADS + position % TILE_THREADS) * 2 +
           position / TILE_THREADS % 2;
  }

  __device__ __forceinline__ void decode_dictionary() const {
    const tile_coding where = layout_.dictionary.codings[task_];
    const auto *indices = static_cast<const char *>(layout_.dictionary.indices) +
                          where.first_index_word * DICTIONARY_WORD_BYTES;
    const StagedTile<Value, AnyCoding> coded = {where, indices, {where.flags}};
    const Value *own_values =
        values() + where.first_value_word * word_values +
        (where.values_at - where.index_words * DICTIONARY_WORD_BYTES) / int{sizeof(Value)};
    if (platform::can_prefetch && thread_index() == 0) {
      prefetch(indices, where.index_words * DICTIONARY_WORD_BYTES);
      prefetch(values() + where.first_value_word * word_values, where.value_words * word_values);
    }
    const uint16_t *bounds = coded.template array<uint16_t>(0);
    rows_.fill_bounds([&](int row) { return bounds[row + 1]; });
    __syncthreads();
    rows_.template fill_entries<small_batch>(0, [&](int position) {
      const int segment = rows_.template segment_without_loop<DICTIONARY_CAPACITY>(position);
      const int offset = position - rows_.begin_of(segment);
      const RowLists lists = coded.lists(segment);
      return Entry{lists.column_base + coded.column(lists.first_column, offset),
                   own_values[coded.value_index(lists.begin, offset)]};
    });
  }

  // Neighbouring tiles gather from the same panel, so the last cache serves most of these loads.
  __device__ __forceinline__ void decode_panels() const {
    const panel_layout &panels = layout_.panels;
    const uint32_t *places = panels.by_rows.places + tile_.first_entry;
    rows_.template fill_entries<small_batch>(skew(), [&](int position) {
      const uint32_t place = places[position];
      const uint32_t group = place / PANEL_GROUP_ENTRIES;
      const int64_t first = panels.by_rows.group_values[group];
      const auto within = static_cast<int>(place % PANEL_GROUP_ENTRIES);
      const uint32_t code =
          panels.codes[place - within + code_of_value(within, items_per_load(sizeof(Value)))];
      const int32_t column = column_of_code(panels.group_bands[group], code);
      return Entry{static_cast<uint32_t>(column), values()[first < 0 ? ~first : first + within]};
    });
    rows_.fill_bounds([&](int row) {
      return panels.by_rows.ends[tile_.first_row + row] - static_cast<uint32_t>(tile_.first_entry);
    });
  }

  // Neighbouring threads take neighbouring rows, as these layouts store them.
  template <typename ReadSlot>
  __device__ __forceinline__ void decode_by_slots(ReadSlot read_slot) const {
    const int width = layout_.tiles.longest_row;
    const auto slot_of = [&](int index) { return divide_small(index, tile_.rows); };
    const auto row_of = [&](int index) { return index - slot_of(index) * tile_.rows; };
    rows_.template fill_entries<small_batch>(
        0, [&](int index) { return read_slot(tile_.first_row + row_of(index), slot_of(index)); },
        [&](int index) { return row_of(index) * width + slot_of(index); });
    rows_.fill_bounds([&](int row) { return (row + 1) * width; });
    __syncthreads();
    rows_.drop_padding();
  }

  template <typename Slots>
  __device__ __forceinline__ void decode_slots(const Slots &slots) const {
    decode_by_slots([&](int64_t row, int index) {
      const auto slot = slots.slot(slots.row(row), index);
      return Entry{slot.column < 0 ? padding_column : static_cast<uint32_t>(slot.column),
                   conjugate_if(layout_.transposed && layout_.conjugate,
                                load_once(values() + slot.position))};
    });
  }

  __device__ __forceinline__ void decode_diagonals() const {
    const diagonal_layout &diagonals = layout_.diagonals;
    decode_by_slots([&](int64_t row, int index) {
      const int64_t place = diagonals.row_kinds != nullptr ? diagonals.row_kinds[row] : row;
      const Value value = values()[diagonals.starts[index] + place];
      const auto column = static_cast<uint32_t>(row + diagonals.offsets[index]);
      return Entry{is_padding(value) ? padding_column : column,
                   conjugate_if((diagonals.conjugated >> index & 1) != 0, value)};
    });
  }

  const row_layout &layout_;
  const csr_tile &tile_;
  int64_t task_;
  const StagedRows<Value> &rows_;
};

} // namespace rocspx
