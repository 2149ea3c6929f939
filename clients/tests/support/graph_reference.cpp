#include "support/graph_reference.hpp"

#include <algorithm>
#include <cmath>
#include <queue>

namespace {

using Wide = __int128;

Number wrap(rocspx_type type, Wide exact) {
  if (type == ROCSPX_BOOL)
    return exact != 0;
  const Wide span = Wide{1} << (8 * rocspx_type_size(type));
  const auto least = static_cast<Wide>(lowest(type));
  return static_cast<Number>(((exact - least) % span + span) % span + least);
}

template <typename Operand>
Operand arithmetic(rocspx_binary_op operation, Operand a, Operand b) {
  if (operation == ROCSPX_PLUS || operation == ROCSPX_MINUS)
    return operation == ROCSPX_PLUS ? a + b : a - b;
  return operation == ROCSPX_DIV ? a / b : a * b;
}

Number calculate(rocspx_type type, rocspx_binary_op operation, Number a, Number b) {
  if (type == ROCSPX_F32)
    return arithmetic(operation, static_cast<float>(a), static_cast<float>(b));
  if (type == ROCSPX_F64)
    return arithmetic(operation, static_cast<double>(a), static_cast<double>(b));
  if (operation == ROCSPX_DIV && b == 0)
    return a == 0 ? 0 : a > 0 ? highest(type) : lowest(type);
  return wrap(type, arithmetic(operation, static_cast<Wide>(a), static_cast<Wide>(b)));
}

Number saturated_sum(rocspx_type type, Number a, Number b) {
  return is_floating(type) ? calculate(type, ROCSPX_PLUS, a, b)
                           : std::clamp(a + b, lowest(type), highest(type));
}

Number apply(rocspx_type type, rocspx_binary_op operation, Number a, Number b) {
  switch (operation) {
  case ROCSPX_MIN:
    return std::fmin(a, b);
  case ROCSPX_MAX:
    return std::fmax(a, b);
  case ROCSPX_OR:
    return a != 0 || b != 0;
  case ROCSPX_AND:
    return a != 0 && b != 0;
  case ROCSPX_ANY:
  case ROCSPX_FIRST:
    return a;
  case ROCSPX_SECOND:
    return b;
  case ROCSPX_ONE:
    return 1;
  default:
    return calculate(type, operation, a, b);
  }
}

bool passes(rocspx_select select, Number element) {
  const bool by_select[] = {element != 0, element == 0, element != 0, element > 0, element >= 0,
                            element < 0,  element <= 0, true,         false};
  return by_select[select];
}

} // namespace

Terms reference_collect(const HostGraph &graph, rocspx_type type, const Terms &u,
                        const rocspx_vxm_options &options, const Numbers &mask) {
  const bool saturates =
      options.multiply == ROCSPX_PLUS && (options.add == ROCSPX_MIN || options.add == ROCSPX_MAX);
  Terms terms;
  for (const Term &from : u)
    for (const Term &edge : graph.rows[from.index])
      if (passes(options.select, mask.empty() ? 1 : mask[edge.index]))
        terms.push_back({edge.index, saturates
                                         ? saturated_sum(type, from.value, edge.value)
                                         : apply(type, options.multiply, from.value, edge.value)});
  return terms;
}

Terms reference_reduce(rocspx_type type, const Terms &terms, rocspx_binary_op add) {
  if (add == ROCSPX_DEFAULT_OP)
    add = ROCSPX_PLUS;
  const bool is_logical = add == ROCSPX_OR || add == ROCSPX_AND;
  std::map<int64_t, Number> sums;
  for (const Term &term : terms)
    if (const auto [sum, is_first] = sums.emplace(term.index, term.value); !is_first || is_logical)
      sum->second = apply(type, add, sum->second, term.value);
  Terms result;
  for (const auto &[index, sum] : sums)
    result.push_back({index, sum});
  return result;
}

Numbers reference_levels(const HostGraph &graph, int64_t source) {
  Numbers levels(graph.cols, -1);
  levels[source] = 0;
  for (std::deque<int64_t> queue = {source}; !queue.empty(); queue.pop_front())
    for (const Term &edge : graph.rows[queue.front()])
      if (levels[edge.index] < 0) {
        levels[edge.index] = levels[queue.front()] + 1;
        queue.push_back(edge.index);
      }
  return levels;
}

Numbers reference_distances(const HostGraph &graph, int64_t source, rocspx_type type) {
  Numbers distances(graph.cols, highest(type));
  distances[source] = 0;
  std::priority_queue<std::pair<Number, int64_t>> nearest;
  for (nearest.emplace(0, source); !nearest.empty();) {
    const auto [negated, vertex] = nearest.top();
    nearest.pop();
    if (-negated > distances[vertex])
      continue;
    for (const Term &edge : graph.rows[vertex]) {
      const Number offer = saturated_sum(type, distances[vertex], edge.value);
      if (offer < distances[edge.index]) {
        distances[edge.index] = offer;
        nearest.emplace(-offer, edge.index);
      }
    }
  }
  return distances;
}
