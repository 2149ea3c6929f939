// Where things are in a panel, for the kernels that build one and the kernel that reads it.
#pragma once

#include "device/memory.hpp"
#include "device/segments.hpp"
#include "spmv/panels/launch.h"

namespace rocspx {

// Each row has an accumulator, and one more for every 2^shift entries, so that long rows share out
// the spare accumulators and no accumulator is fought over.
struct Accumulators {
  const uint16_t *ends;
  int rows;
  int shift = 0;
  int count;

  __device__ Accumulators(const panel_layout &layout, const csr_tile &panel)
      : ends(layout.accumulator_ends + panel.first_row), rows(panel.rows) {
    while (rows + 1 + (panel.entries >> shift) > layout.accumulators)
      shift++;
    count = end_for(rows, panel.entries);
  }

  // For a row that ends after so many of the panel's entries.
  __device__ int end_for(int row, int64_t entries) const {
    return row + 1 + static_cast<int>(entries >> shift);
  }

  // The last row is the one that the panel does not finish.
  __device__ Segment operator[](int row) const {
    return {row > 0 ? ends[row - 1] : 0, row < rows ? ends[row] : count};
  }
};

// Where a panel's values are.
struct PanelValues {
  int64_t first;
  int64_t first_group;
  bool is_single;

  __device__ PanelValues(const panel_layout &layout, int64_t panel)
      : first(layout.first_values[panel]), first_group(layout.cell_groups[panel * layout.bands]),
        is_single(layout.first_values[panel + 1] - first == PANEL_SINGLE_VALUE_COPIES) {}

  __device__ int64_t of_group(int64_t group) const {
    return first + (group - first_group) * PANEL_GROUP_ENTRIES;
  }
};

__device__ inline int32_t column_of_code(int32_t band, uint32_t code) {
  return band << PANEL_BAND_BITS | static_cast<int32_t>(code & ((1U << PANEL_BAND_BITS) - 1));
}

// For each item, a group's lanes take consecutive entries, so that their gathers of x are close
// together. In memory, a lane's items lie together in runs of 16 bytes, so that one load fetches a
// run.
__host__ __device__ constexpr int items_per_load(size_t element_bytes) {
  return static_cast<int>(widest_load_bytes / element_bytes);
}

__device__ inline int place_in_group(int lane, int item, int together) {
  return (item / together * PANEL_GROUP_LANES + lane) * together + item % together;
}

// Where the code is of the value at that place of a group.
__device__ inline int code_of_value(int place, int together) {
  const int run = place / together;
  return place_in_group(run % PANEL_GROUP_LANES,
                        run / PANEL_GROUP_LANES * together + place % together, PANEL_LANE_ITEMS);
}

} // namespace rocspx
