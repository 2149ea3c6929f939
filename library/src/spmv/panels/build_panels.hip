#include "device/block.hpp"
#include "device/csr.hpp"
#include "spmv/bits.hpp"
#include "spmv/panels/panel.hpp"

namespace rocspx {
namespace {

constexpr uint32_t band_mask = (1U << PANEL_BAND_BITS) - 1;

// The last panel that starts at or before a place, which the function reads from a panel.
template <typename Start>
__device__ inline int find_panel(const csr_tiles &panels, int64_t place, Start start) {
  return first_where(static_cast<int>(panels.count),
                     [&](int panel) { return start(panels.tiles[panel]) > place; }) -
         1;
}

template <typename Pattern>
__global__ void list_accumulator_ends(Pattern pattern, panel_layout layout) {
  for (const int64_t row : grid_range(pattern.rows)) {
    const csr_tile panel = layout.panels.tiles[find_panel(
        layout.panels, row, [](const csr_tile &tile) { return tile.first_row; })];
    layout.accumulator_ends[row] =
        static_cast<uint16_t>(Accumulators(layout, panel)
                                  .end_for(static_cast<int>(row - panel.first_row),
                                           pattern.row_end(row) - panel.first_entry));
  }
}

// A thread an entry. Neighbouring lanes search along the same paths.
template <typename Pattern>
__global__ void list_keys(Pattern pattern, panel_build_args args) {
  const panel_layout &layout = args.layout;
  for (const int64_t entry : grid_range(pattern.nnz)) {
    const int number =
        find_panel(layout.panels, entry, [](const csr_tile &tile) { return tile.first_entry; });
    const csr_tile panel = layout.panels.tiles[number];
    const int row = first_where(panel.rows, [&](int candidate) {
      return pattern.row_end(panel.first_row + candidate) > entry;
    });
    const auto column = static_cast<uint32_t>(pattern.column(entry));
    const auto cell = static_cast<uint32_t>(number * layout.bands + (column >> PANEL_BAND_BITS));
    args.keys[entry] = cell << args.key_column_bits |
                       (column & band_mask) >> (PANEL_BAND_BITS - args.key_column_bits);
    args.places[entry] = static_cast<uint32_t>(row) << PANEL_BAND_BITS | (column & band_mask);
    store(args.entries, entry, entry);
  }
}

__global__ void measure_cells(panel_build_args args) {
  const auto first_entry = [&](int64_t cell) {
    return first_where(args.matrix.nnz, [&](int64_t entry) {
      return args.keys[entry] >> args.key_column_bits >= cell;
    });
  };
  for (const int64_t cell : grid_range(args.layout.panels.count * args.layout.bands + 1)) {
    const int64_t first = first_entry(cell);
    args.cell_entries[cell] = first;
    args.layout.cell_groups[cell] =
        divide_up<int64_t>(first_entry(cell + 1) - first, PANEL_GROUP_ENTRIES);
  }
}

// A block a panel. Most panels of most matrices show a second value at once.
template <typename Value>
__global__ void find_single_values(single_value_args args) {
  for (const int64_t number : block_range(args.panels.count)) {
    const csr_tile panel = args.panels.tiles[number];
    const auto *values = static_cast<const Value *>(args.matrix.values);
    bool differs = values == nullptr || panel.entries == 0;
    for (int entry = thread_index(); entry < panel.entries && !differs; entry += block_threads())
      differs = !same_bits(values[panel.first_entry + entry], values[panel.first_entry]);
    const int64_t any_differs = block_max(differs ? 1 : 0);
    if (thread_index() == 0)
      args.is_single[number] = 1 - any_differs;
    __syncthreads();
  }
}

__global__ void count_panel_values(panel_layout layout) {
  for (const int64_t panel : grid_range(layout.panels.count)) {
    const int64_t *cells = layout.cell_groups + panel * layout.bands;
    layout.first_values[panel] = layout.first_values[panel] != 0
                                     ? int64_t{PANEL_SINGLE_VALUE_COPIES}
                                     : (cells[layout.bands] - cells[0]) * PANEL_GROUP_ENTRIES;
  }
}

// Neighbouring entries of a row get different accumulators. Where the row has an accumulator in
// every bank of shared memory, each lane gets one in its own bank.
__device__ inline uint32_t choose_accumulator(Segment accumulators, int place_in_cell) {
  const int count = accumulators.end - accumulators.begin;
  const int usable = count >= PANEL_GROUP_LANES ? count & -PANEL_GROUP_LANES : count;
  return accumulators.begin +
         (place_in_cell + (-accumulators.begin & (PANEL_GROUP_LANES - 1))) % usable;
}

// A thread for each place of each group.
__global__ void fill_panels(panel_build_args args, int values_together) {
  const panel_layout &layout = args.layout;
  const auto cells = static_cast<int>(layout.panels.count * layout.bands);
  const auto bands = static_cast<int>(layout.bands);
  for (const int64_t worker : grid_range(args.groups * PANEL_GROUP_ENTRIES)) {
    const int64_t group = worker / PANEL_GROUP_ENTRIES;
    const int cell =
        first_where(cells, [&](int other) { return layout.cell_groups[other + 1] > group; });
    const auto place = static_cast<int>(worker - layout.cell_groups[cell] * PANEL_GROUP_ENTRIES);
    int64_t entry = -1;
    uint32_t code = uint32_t{PANEL_PADDING} << PANEL_BAND_BITS;
    if (args.cell_entries[cell] + place < args.cell_entries[cell + 1]) {
      entry = load(args.entries, args.cell_entries[cell] + place);
      const Accumulators accumulators(layout, layout.panels.tiles[cell / bands]);
      const auto row = static_cast<int>(args.places[entry] >> PANEL_BAND_BITS);
      code = choose_accumulator(accumulators[row], place) << PANEL_BAND_BITS |
             (args.places[entry] & band_mask);
    }

    const int lane = place % PANEL_GROUP_LANES;
    const int item = place / PANEL_GROUP_LANES % PANEL_LANE_ITEMS;
    const int64_t first = group * PANEL_GROUP_ENTRIES;
    const int value_place = place_in_group(lane, item, values_together);
    layout.codes[first + place_in_group(lane, item, PANEL_LANE_ITEMS)] = code;
    if (entry >= 0 && layout.by_rows.places != nullptr)
      layout.by_rows.places[entry] = static_cast<uint32_t>(first + value_place);
    const PanelValues values(layout, cell / bands);
    if (!values.is_single)
      store(args.sources, values.of_group(group) + value_place, entry);
    else if (group == values.first_group && place < PANEL_SINGLE_VALUE_COPIES)
      store(args.sources, values.first + place, entry);
    if (worker == first)
      layout.group_bands[group] = cell % bands;
  }
}

template <typename Pattern>
__global__ void index_by_rows(Pattern pattern, panel_layout layout, int64_t groups) {
  for (const int64_t row : grid_range(pattern.rows))
    layout.by_rows.ends[row] = static_cast<uint32_t>(pattern.row_end(row));
  for (const int64_t group : grid_range(groups)) {
    const PanelValues values(layout, first_where(layout.panels.count, [&](int64_t panel) {
                               return layout.cell_groups[(panel + 1) * layout.bands] > group;
                             }));
    layout.by_rows.group_values[group] = values.is_single ? ~values.first : values.of_group(group);
  }
}

} // namespace

EXTERN_C device_error launch_panel_keys(void *stream, const panel_build_args *args) {
  return with_csr_pattern(args->matrix, [&](auto pattern) {
    using Pattern = decltype(pattern);
    TRY_LAUNCH(launch(list_accumulator_ends<Pattern>, threads_for(pattern.rows), stream, pattern,
                      args->layout));
    return launch(list_keys<Pattern>, threads_for(pattern.nnz), stream, pattern, *args);
  });
}

EXTERN_C device_error launch_measure_cells(void *stream, const panel_build_args *args) {
  return launch(measure_cells, threads_for(args->layout.panels.count * args->layout.bands + 1),
                stream, *args);
}

EXTERN_C device_error launch_find_single_values(void *stream, const single_value_args *args) {
  return with_value_bits(args->matrix.value_type, [&](auto bits) {
    return launch(find_single_values<TypeOf<decltype(bits)>>,
                  {args->panels.count, default_block_threads, block_max_bytes}, stream, *args);
  });
}

EXTERN_C device_error launch_count_panel_values(void *stream, const panel_build_args *args) {
  return launch(count_panel_values, threads_for(args->layout.panels.count), stream, args->layout);
}

EXTERN_C device_error launch_index_by_rows(void *stream, const panel_build_args *args) {
  return with_csr_pattern(args->matrix, [&](auto pattern) {
    return launch(index_by_rows<decltype(pattern)>, threads_for(larger(pattern.rows, args->groups)),
                  stream, pattern, args->layout, args->groups);
  });
}

EXTERN_C device_error launch_fill_panels(void *stream, const panel_build_args *args) {
  return with_value_type(args->matrix.value_type, [&](auto value) {
    return launch(fill_panels, threads_for(args->groups * PANEL_GROUP_ENTRIES), stream, *args,
                  items_per_load(sizeof(TypeOf<decltype(value)>)));
  });
}

} // namespace rocspx
