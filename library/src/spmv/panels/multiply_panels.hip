// A block a panel. Its lanes sweep the columns together, a group of entries to each 32 of them, and
// add into the panel's accumulators with atomics. The accumulators are then summed by row as a
// tile's products are.
#include "device/atomic.hpp"
#include "spmv/panels/panel.hpp"
#include "spmv/tiles/tile.hpp"

namespace rocspx {
namespace {

// A lane's entries of one group.
template <typename Value>
struct Share {
  static constexpr int together = items_per_load(sizeof(Value));
  using Codes = Packet<uint32_t, PANEL_LANE_ITEMS>;
  using Values = Packet<Value, together>;

  Codes codes;
  Values values[PANEL_LANE_ITEMS / together];
  int32_t band;

  __device__ void load(const panel_layout &layout, const Value *all_values, PanelValues where,
                       int64_t group) {
    const int lane = thread_index() % PANEL_GROUP_LANES;
    const int64_t first = group * PANEL_GROUP_ENTRIES;
    band = layout.group_bands[group];
    codes = load_once(reinterpret_cast<const Codes *>(layout.codes + first) + lane);
    if (where.is_single)
      return;
#pragma unroll
    for (int item = 0; item < PANEL_LANE_ITEMS; item += together)
      values[item / together] = load_once(reinterpret_cast<const Values *>(
          all_values + where.of_group(group) + place_in_group(lane, item, together)));
  }

  __device__ void fill(Value value) {
    for (Values &packet : values)
      for (Value &element : packet.elements)
        element = value;
  }

  __device__ int accumulator(int item) const {
    return static_cast<int>(codes.elements[item] >> PANEL_BAND_BITS);
  }
  __device__ Value value(int item) const {
    return values[item / together].elements[item % together];
  }
  __device__ int32_t column(int item) const {
    return column_of_code(band, codes.elements[item]);
  }
};

// One block has few warps to hide latency with, so the next group loads while this one is added.
template <typename Value, typename Vector>
__device__ __forceinline__ void add_groups(const panel_layout &layout, const Value *values,
                                           const Product<Vector> &product, int64_t panel,
                                           Vector *sums) {
  constexpr int groups_at_once = PANEL_THREADS / PANEL_GROUP_LANES;
  const int64_t end = layout.cell_groups[(panel + 1) * layout.bands];
  const PanelValues where(layout, panel);
  int64_t group = where.first_group + thread_index() / PANEL_GROUP_LANES;
  Share<Value> next{};
  if (where.is_single)
    next.fill(values[where.first]);
  if (group < end)
    next.load(layout, values, where, group);
  while (group < end) {
    const Share<Value> share = next;
    Vector factors[PANEL_LANE_ITEMS];
#pragma unroll
    for (int item = 0; item < PANEL_LANE_ITEMS; item++)
      factors[item] = product.x[share.column(item)];
    group += groups_at_once;
    if (group < end)
      next.load(layout, values, where, group);
#pragma unroll
    for (int item = 0; item < PANEL_LANE_ITEMS; item++)
      if (share.accumulator(item) != PANEL_PADDING)
        atomic_accumulate(&sums[share.accumulator(item)],
                          promoted<Vector>(share.value(item)) * factors[item]);
  }
}

template <typename Value, typename Vector>
__global__ void __launch_bounds__(PANEL_THREADS)
    multiply_panels(int64_t first_task, panel_layout layout, const Value *values,
                    Operands<Vector> operands) {
  const int64_t task = first_task + blockIdx.x;
  const Tile panel(layout.panels.tiles[task]);
  const Product<Vector> product = operands.load_scalars();
  if (is_zero(product.alpha)) {
    product.scale_rows(panel.thread_rows());
    return;
  }
  auto *sums = shared_memory<Vector>();
  const Accumulators accumulators(layout, panel);
  if (platform::can_prefetch && thread_index() == 0)
    prefetch(accumulators.ends, panel.rows);
  for (const int accumulator : thread_range(accumulators.count))
    sums[accumulator] = Vector{};
  __syncthreads();
  add_groups(layout, values, product, task, sums);
  __syncthreads();
  sum_tile(product, layout.panels, panel, sums, accumulators, PANEL_THREADS);
}

} // namespace

EXTERN_C device_error launch_multiply_panels(void *stream, const panel_product_args *args) {
  return with_product_types(args->value_type, args->operands.y.type, [&](auto value, auto vector) {
    using Value = TypeOf<decltype(value)>;
    using Vector = TypeOf<decltype(vector)>;
    const LaunchShape shape = {args->layout.panels.count, PANEL_THREADS,
                               args->layout.accumulators * sizeof(Vector)};
    return launch_block_per_task(multiply_panels<Value, Vector>, shape, stream, args->layout,
                                 static_cast<const Value *>(args->values),
                                 Operands<Vector>(args->operands));
  });
}

} // namespace rocspx
