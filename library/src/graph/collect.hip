// The terms of a product, counted or listed. Each warp counts those of its slice of the edges, and
// a sum over the team then tells it where they go.
#include "graph/product.hpp"

namespace rocspx {
namespace {

// Calls visit(edges, columns, whether each is an edge that passes the mask).
template <typename Visit>
__device__ __forceinline__ void for_each_term(const VxmOperands &operands, const Frontier &frontier,
                                              Visit visit) {
  frontier.for_each_edge(frontier.slice(), [&](const Batch<Edge> &edges) {
    const auto columns =
        per_slot([&](int slot) { return operands.forward.column(edges[slot].entry); });
    const Batch<bool> passes = operands.mask.passes(columns);
    visit(edges, columns, per_slot([&](int slot) { return edges[slot].exists && passes[slot]; }));
  });
}

__device__ __forceinline__ Prefix count_terms(const VxmOperands &operands, const Input &input,
                                              Team &team) {
  operands.clear_members(input);
  if (!input.is_sound())
    return {0, 0};
  if (operands.mask.passes_all())
    return {static_cast<Tally>(input.frontier.slice().begin),
            static_cast<Tally>(input.frontier.edges())};
  Tally count = 0;
  for_each_term(operands, input.frontier,
                [&](const Batch<Edge> &, const Batch<int32_t> &, const Batch<bool> &counts) {
                  for_each_slot([&](int slot) { count += counts[slot] ? 1 : 0; });
                });
  return team.sum(warp_sum(count));
}

__global__ void __launch_bounds__(MOST_TEAM_THREADS) vxm_count(const VxmOperands operands) {
  Team team(operands.space);
  const Input input = operands.open(team);
  operands.finish(input, static_cast<int64_t>(count_terms(operands, input, team).total), INT64_MAX);
}

template <typename Value>
__global__ void __launch_bounds__(MOST_TEAM_THREADS) vxm_collect(const VxmProduct<Value> product) {
  Team team(product.space);
  const Input input = product.open(team);
  const Prefix prefix = count_terms(product, input, team);
  const auto count = static_cast<int64_t>(prefix.total);
  product.finish(input, count, product.w.capacity);
  if (count == 0 || count > product.w.capacity)
    return;
  auto next = static_cast<int64_t>(prefix.before);
  for_each_term(
      product, input.frontier,
      [&](const Batch<Edge> &edges, const Batch<int32_t> &columns, const Batch<bool> &counts) {
        const Batch<Value> terms = product.terms(edges);
        for_each_slot([&](int slot) {
          const LaneMask writers = ballot(counts[slot]);
          if (counts[slot])
            product.write(next + count_bits(writers & earlier_lanes()), columns[slot], terms[slot]);
          next += count_bits(writers);
        });
      });
}

} // namespace

EXTERN_C device_error launch_vxm_count(void *stream, const vxm_args *args) {
  return launch_team(vxm_count, args->graph->space, false, stream, VxmOperands(*args));
}

EXTERN_C device_error launch_vxm_collect(void *stream, const vxm_args *args) {
  return with_graph_type(args->w.value_type, [&](auto tag) {
    using Value = TypeOf<decltype(tag)>;
    return launch_team(vxm_collect<Value>, args->graph->space, false, stream,
                       VxmProduct<Value>(*args));
  });
}

} // namespace rocspx
