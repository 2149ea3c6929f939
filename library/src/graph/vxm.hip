// The reduced product. Terms are added into one sum for each column, and a bitmap says which sums
// have any. Reading the bitmap in order gives w ascending with no sort, and a flag for each group
// of its words keeps a small result from paying for all of the columns.
#include "graph/product.hpp"

namespace rocspx {
namespace {

constexpr int group_columns = GROUP_WORDS * WORD_BITS;

template <typename Value>
struct Reduction : VxmProduct<Value> {
  using Word = WordOf<Value>;

  explicit Reduction(const vxm_args &args)
      : VxmProduct<Value>(args), backward(args.graph.backward),
        backward_weights(args.reads_weights ? args.graph.backward.values : nullptr),
        cols(static_cast<int32_t>(args.graph.forward.cols)), direction(args.options.direction),
        reproducible(args.options.reproducible != 0), tuning(args.tuning),
        accumulator(static_cast<Value *>(args.options.accumulator.data)),
        accumulation(ROCSPX_PLUS, args.options.accumulate) {}

  __device__ Word *sums() const { return reinterpret_cast<Word *>(this->space.sums); }
  __device__ Word *carry_sums() const { return reinterpret_cast<Word *>(this->space.carry_sums); }
  __device__ Value *spread() const { return reinterpret_cast<Value *>(this->space.spread); }
  __device__ Bitmap present() const { return {this->space.present}; }
  __device__ int64_t groups() const { return divide_up<int64_t>(cols, group_columns); }

  // The column's word may be out of date. Whoever sets a word's first bit has seen it as zero, and
  // flags its group unless that has been done.
  __device__ void mark(int32_t column, uint32_t word, bool is_flagged = false) const {
    if ((word & Bitmap::bit(column)) == 0)
      present().add(column);
    if (word == 0 && !is_flagged)
      this->space.touched[column / group_columns] = 1;
  }

  // What w gets for a column whose sum is complete.
  __device__ Value result(int32_t column) const {
    const Value sum = this->semiring.decode(sums()[column]);
    return accumulator != nullptr ? accumulation.multiply(accumulator[column], sum) : sum;
  }

  Adjacency backward;
  ValuesOrOnes<Value> backward_weights;
  int32_t cols;
  rocspx_direction direction;
  bool reproducible;
  vxm_tuning tuning;
  Value *accumulator;           // or null
  Semiring<Value> accumulation; // only its multiply is used
};

// Atomics add in no fixed order, so for reproducible sums this only marks the columns.
template <typename Value>
__device__ __forceinline__ void push(const Reduction<Value> &product, const Frontier &frontier) {
  // The stores of many edges to a few flags would queue for longer than reading every group takes.
  const bool flags_all = frontier.edges() > Bitmap::words_for(product.cols);
  if (flags_all)
    for (const int64_t group : grid_range(product.groups()))
      product.space.touched[group] = 1;
  frontier.for_each_edge(frontier.slice(), [&](const Batch<Edge> &edges) {
    const auto columns =
        map_items([&](int item) { return product.forward.column(edges[item].entry); });
    const Batch<Value> terms = product.terms(edges);
    const Batch<bool> passes = product.mask.passes(columns);
    const auto words = map_items(
        [&](int item) { return passes[item] ? product.present().word(columns[item]) : 0; });
    for_each_item([&](int item) {
      if (!edges[item].exists || !passes[item])
        return;
      if (product.w.values != nullptr && !product.reproducible)
        product.semiring.add_atomically(product.sums() + columns[item],
                                        product.semiring.encode(terms[item]));
      product.mark(columns[item], words[item], flags_all);
    });
  });
}

// A segmented reduction over the runs of lanes that share a column. The last lane of a run that has
// a term gets the run's sum, and returns true.
template <typename Value>
__device__ __forceinline__ bool add_runs(const Semiring<Value> &semiring, int32_t column,
                                         bool has_term, WordOf<Value> &sum) {
  using Word = WordOf<Value>;
  const LaneMask terms = ballot(has_term);
  if (terms == 0)
    return false;
  const bool is_last =
      shuffle(column, lane_index() + 1) != column || lane_index() + 1 == warp_lanes();
  const int first_lane = bit_width(ballot(is_last) & earlier_lanes());
  sum = inclusive_scan<Word>(has_term ? sum : 0, first_lane,
                             [&](Word a, Word b) { return semiring.add(a, b); });
  return is_last && (has_term || (terms & earlier_lanes()) >> first_lane != 0);
}

// A warp adds to a column in the order of its edges, so the sum is reproducible. Its first column
// may have begun in the slice before, so that sum is set aside as the slice's carry.
template <typename Value>
__device__ __forceinline__ void pull_slice(const Reduction<Value> &product, const Frontier &columns,
                                           const Slice &slice) {
  int32_t first_column = no_vertex;
  if (lane_index() == 0 && slice.begin < slice.end)
    product.carry_sums()[slice.number] = 0;
  columns.for_each_edge(slice, [&](const Batch<Edge> &edges) {
    if (first_column == no_vertex)
      first_column = shuffle(edges[0].label, 0);
    const auto rows =
        map_items([&](int item) { return product.backward.column(edges[item].entry); });
    const auto weights =
        map_items([&](int item) { return product.backward_weights[edges[item].entry]; });
    const auto words =
        map_items([&](int item) { return product.present().word(edges[item].label); });
    const auto in_u = map_items([&](int item) { return product.members().has(rows[item]); });
    const auto firsts =
        map_items([&](int item) { return in_u[item] ? product.spread()[rows[item]] : Value{}; });
    for_each_item([&](int item) {
      const int32_t column = edges[item].label;
      auto sum = product.semiring.encode(product.semiring.multiply(firsts[item], weights[item]));
      warp_barrier();
      if (!add_runs(product.semiring, column, edges[item].exists && in_u[item], sum))
        return;
      product.semiring.add_atomically(column == first_column ? product.carry_sums() + slice.number
                                                             : product.sums() + column,
                                      sum);
      product.mark(column, words[item]);
    });
  });
  if (lane_index() == 0 && slice.number >= 0)
    product.space.carry_labels[slice.number] = first_column;
}

// The warp of the first slice that begins in a column adds the carries of all of them, in a fixed
// order. A hub may have thousands.
template <typename Value>
__device__ void add_carries(const Reduction<Value> &product, const Slice &slice, int64_t edges) {
  using Word = WordOf<Value>;
  const int32_t *columns = product.space.carry_labels;
  if (slice.begin == slice.end)
    return;
  const int32_t column = columns[slice.number];
  if (slice.number > 0 && columns[slice.number - 1] == column)
    return;
  const int64_t slices_left = divide_up(edges - slice.begin, slice.end - slice.begin);
  const auto add = [&](Word a, Word b) { return product.semiring.add(a, b); };
  Word sum = lane_index() == 0 ? product.sums()[column] : 0;
  for (int next = slice.number + lane_index();
       next - slice.number < slices_left && columns[next] == column; next += warp_lanes())
    sum = add(sum, product.carry_sums()[next]);
  sum = group_reduce(sum, warp_lanes(), add);
  if (lane_index() == 0)
    product.sums()[column] = sum;
}

// Pulls into the columns that pass the mask, or only into those that a push has marked. Gives up,
// and returns false, if they have more edges than the budget.
template <typename Value>
__device__ __forceinline__ bool pull(const Reduction<Value> &product, const Input &input,
                                     Grid &grid, bool only_marked, int64_t budget) {
  const auto frontier_row = [&](int64_t position) {
    const auto column = static_cast<int32_t>(position);
    const bool is_wanted =
        only_marked ? product.present().has(column) : product.mask.passes(column);
    return is_wanted ? FrontierRow{column, product.backward.row(column)} : FrontierRow{};
  };
  Frontier columns = Frontier::in(product.space);
  const Slice candidates = Grid::slice(product.cols, warp_lanes());
  const Prefix prefix = grid.sum(columns.measure(candidates.begin, candidates.end, frontier_row));
  columns.size = prefix.total;
  if (columns.edges() > budget)
    return false;
  columns.place(candidates.begin, candidates.end, prefix.before, frontier_row);
  for (const int64_t position : grid_range(input.count))
    product.spread()[product.row_at(position)] = product.u_values[position];
  Grid::barrier();
  const Slice slice = columns.slice();
  pull_slice(product, columns, slice);
  Grid::barrier();
  add_carries(product, slice, columns.edges());
  return true;
}

// Whether a sample of the edges shows that more than the budget end in columns that pass the mask.
// That spares counting them, which takes a pass and a barrier. Every warp takes the same sample.
template <typename Value>
__device__ __forceinline__ bool pull_looks_dear(const Reduction<Value> &product, int64_t budget) {
  constexpr int chance_hits = 2;
  if (budget >= product.forward.nnz)
    return false;
  const int64_t stride = product.forward.nnz / (items_per_lane * warp_lanes());
  const Batch<bool> passes = product.mask.passes(map_items([&](int item) {
    return product.forward.column((item * warp_lanes() + lane_index()) * stride);
  }));
  int hits = 0;
  for_each_item([&](int item) { hits += count_bits(ballot(passes[item])); });
  return (hits - chance_hits) * stride > budget;
}

// The most edges that a pull may read and still beat a push of the given edges.
template <typename Value>
__device__ int64_t pull_budget(const Reduction<Value> &product, int64_t edges) {
  const vxm_tuning &tuning = product.tuning;
  if (product.direction != ROCSPX_EITHER_DIRECTION)
    return product.direction == ROCSPX_PULL ? INT64_MAX : 0;
  if (edges <= Grid::threads() * tuning.pull_edges)
    return 0;
  return edges * tuning.push_cost / 100 - int64_t{product.cols} * tuning.column_cost;
}

// Ends with a barrier.
template <typename Value>
__device__ __forceinline__ void add_terms(const Reduction<Value> &product, const Input &input,
                                          Grid &grid) {
  int64_t budget = pull_budget(product, input.frontier.edges());
  if (budget > 0 && pull_looks_dear(product, budget))
    budget = 0;
  // A reproducible push is followed by a pull. The loop keeps pull from being inlined twice.
  for (bool has_pushed = false;; has_pushed = true, budget = INT64_MAX) {
    const bool has_pulled = budget > 0 && pull(product, input, grid, has_pushed, budget);
    if (!has_pulled)
      push(product, input.frontier);
    Grid::barrier();
    if (has_pulled || !product.reproducible)
      return;
  }
}

// Calls visit(group, this lane's word of it) for the groups of the slice that have a column in w.
template <typename Visit>
__device__ __forceinline__ void for_each_group(const graph_space &space, const Slice &slice,
                                               Visit visit) {
  for (int64_t first = slice.begin; first < slice.end; first += warp_lanes()) {
    const int64_t own = first + lane_index();
    for (LaneMask groups = ballot(own < slice.end && space.touched[own] != 0); groups != 0;
         groups &= groups - 1) {
      const int64_t group = first + lowest_bit(groups);
      visit(group,
            lane_index() < GROUP_WORDS ? space.present[group * GROUP_WORDS + lane_index()] : 0);
    }
  }
}

// Drops the sums of a group that would leave the accumulator as it is. Returns how many of the
// others fell to this lane.
template <typename Value>
__device__ __forceinline__ int keep_changes(const Reduction<Value> &product, int64_t group,
                                            uint32_t word) {
  int kept = 0;
  for_each_set_bit(word, [&](bool has_one, int place, int /*rank*/) {
    if (!has_one)
      return;
    const auto column = static_cast<int32_t>(group * group_columns + place);
    const Value before = product.accumulator[column];
    const Value after = product.result(column);
    if (after == before || (is_nan(after) && is_nan(before))) {
      product.present().remove(column);
      product.sums()[column] = 0;
    } else {
      kept++;
    }
  });
  return kept;
}

// Moves the sums to w, if they fit, and leaves zeros. Returns their count.
template <typename Value>
__device__ __forceinline__ int64_t list_sums(const Reduction<Value> &product, Grid &grid) {
  const graph_space &space = product.space;
  const Slice slice = Grid::slice(product.groups(), 1);
  int found = 0;
  for_each_group(space, slice, [&](int64_t group, uint32_t word) {
    found += product.accumulator != nullptr ? keep_changes(product, group, word) : count_bits(word);
  });
  const Prefix prefix = grid.sum(static_cast<Counter>(warp_sum(found)));
  const auto count = static_cast<int64_t>(prefix.total);
  auto next = static_cast<int64_t>(prefix.before);
  for_each_group(space, slice, [&](int64_t group, uint32_t word) {
    next += for_each_set_bit(word, [&](bool has_one, int place, int rank) {
      if (!has_one)
        return;
      const auto column = static_cast<int32_t>(group * group_columns + place);
      if (count <= product.w.capacity) {
        const Value result = product.result(column);
        product.write(next + rank, column, result);
        if (product.accumulator != nullptr)
          product.accumulator[column] = result;
      }
      product.sums()[column] = 0;
    });
    if (word != 0)
      space.present[group * GROUP_WORDS + lane_index()] = 0;
    if (lane_index() == 0)
      space.touched[group] = 0;
  });
  return count;
}

template <typename Value>
__global__ void __launch_bounds__(MOST_BLOCK_THREADS) vxm(const Reduction<Value> product) {
  Grid grid(product.space);
  const Input input = product.open(grid);
  int64_t count = 0;
  if (input.is_sound() && input.frontier.edges() > 0) {
    add_terms(product, input, grid);
    count = list_sums(product, grid);
  }
  product.clear_members(input);
  product.finish(input, count, product.w.capacity);
}

} // namespace

EXTERN_C device_error launch_vxm(void *stream, const vxm_args *args) {
  return with_graph_type(args->w.value_type, [&](auto tag) {
    using Value = TypeOf<decltype(tag)>;
    return launch_grid(vxm<Value>, args->graph.space, false, stream, Reduction<Value>(*args));
  });
}

} // namespace rocspx
