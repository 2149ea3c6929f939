// The terms of a product, counted or listed. Each warp counts those of its slice of the edges, and
// a sum over the grid then tells it where they go.
#include "graph/product.hpp"

namespace rocspx {
namespace {

// Calls visit(edges, columns, whether each is an edge that passes the mask).
template <typename Visit>
__device__ __forceinline__ void for_each_term(const VxmOperands &operands, const Frontier &frontier,
                                              Visit visit) {
  frontier.for_each_edge(frontier.slice(), [&](const Batch<Edge> &edges) {
    const auto columns =
        map_items([&](int item) { return operands.forward.column(edges[item].entry); });
    const Batch<bool> passes = operands.mask.passes(columns);
    visit(edges, columns, map_items([&](int item) { return edges[item].exists && passes[item]; }));
  });
}

__device__ __forceinline__ Prefix count_terms(const VxmOperands &operands, const Input &input,
                                              Grid &grid) {
  operands.clear_members(input);
  if (!input.is_sound())
    return {0, 0};
  if (operands.mask.passes_all())
    return {static_cast<Counter>(input.frontier.slice().begin),
            static_cast<Counter>(input.frontier.edges())};
  Counter count = 0;
  for_each_term(operands, input.frontier,
                [&](const Batch<Edge> &, const Batch<int32_t> &, const Batch<bool> &counts) {
                  for_each_item([&](int item) { count += counts[item] ? 1 : 0; });
                });
  return grid.sum(warp_sum(count));
}

__global__ void __launch_bounds__(MOST_BLOCK_THREADS) vxm_count(const VxmOperands operands) {
  Grid grid(operands.space);
  const Input input = operands.open(grid);
  operands.finish(input, static_cast<int64_t>(count_terms(operands, input, grid).total), INT64_MAX);
}

template <typename Value>
__global__ void __launch_bounds__(MOST_BLOCK_THREADS) vxm_collect(const VxmProduct<Value> product) {
  Grid grid(product.space);
  const Input input = product.open(grid);
  const Prefix prefix = count_terms(product, input, grid);
  const auto count = static_cast<int64_t>(prefix.total);
  product.finish(input, count, product.w.capacity);
  if (count == 0 || count > product.w.capacity)
    return;
  auto next = static_cast<int64_t>(prefix.before);
  for_each_term(
      product, input.frontier,
      [&](const Batch<Edge> &edges, const Batch<int32_t> &columns, const Batch<bool> &counts) {
        const Batch<Value> terms = product.terms(edges);
        for_each_item([&](int item) {
          const LaneMask writers = ballot(counts[item]);
          if (counts[item])
            product.write(next + count_bits(writers & earlier_lanes()), columns[item], terms[item]);
          next += count_bits(writers);
        });
      });
}

} // namespace

EXTERN_C device_error launch_vxm_count(void *stream, const vxm_args *args) {
  return launch_grid(vxm_count, args->graph.space, false, stream, VxmOperands(*args));
}

EXTERN_C device_error launch_vxm_collect(void *stream, const vxm_args *args) {
  return with_graph_type(args->w.value_type, [&](auto tag) {
    using Value = TypeOf<decltype(tag)>;
    return launch_grid(vxm_collect<Value>, args->graph.space, false, stream,
                       VxmProduct<Value>(*args));
  });
}

} // namespace rocspx
