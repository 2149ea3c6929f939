// A frontier is a list of rows with their edges numbered from first to last. Warps take equal runs
// of those numbers, so a hub is shared by as many warps as its edges call for.
#pragma once

#include "graph/team.hpp"
#include "graph/views.hpp"

namespace rocspx {

// A row on its way into a frontier. One with no entries is left out.
struct Item {
  int32_t label; // what its edges will know it by
  EntryRange entries;
};

// A count of rows and a count of their edges share one Tally, so that one sum or one atomic gives a
// row both its place in the list and the numbers of its edges.
struct Packing {
  __device__ Tally pack(EntryRange entries) const {
    const auto edges = static_cast<Tally>(entries.end - entries.begin);
    return edges == 0 ? 0 : edges << count_bits | 1;
  }
  __device__ int32_t rows(Tally tally) const {
    return static_cast<int32_t>(tally & ((Tally{1} << count_bits) - 1));
  }
  __device__ int64_t edges(Tally tally) const { return static_cast<int64_t>(tally >> count_bits); }

  int count_bits;
};

struct Edge {
  bool exists; // if not, the rest is that of another edge, and so safe to load from
  int32_t label;
  int64_t entry;
};

struct Frontier {
  __host__ __device__ static Frontier in(const graph_space &space) {
    return {space.labels, space.ends, space.shifts, {space.count_bits}, 0};
  }

  __device__ int32_t rows() const { return packing.rows(size); }
  __device__ int64_t edges() const { return packing.edges(size); }

  // The tally of a warp's items, which are item_at(k) for each k of the range.
  template <typename ItemAt>
  __device__ __forceinline__ Tally measure(int64_t begin, int64_t end, ItemAt item_at) const {
    if (begin == end)
      return 0;
    Tally tally = 0;
    for (int64_t position = begin + lane_index(); position < end; position += warp_lanes())
      tally += packing.pack(item_at(position).entries);
    return warp_sum(tally);
  }

  // Writes the same items, in order, behind those that the tally counts.
  template <typename ItemAt>
  __device__ __forceinline__ void place(int64_t begin, int64_t end, Tally before,
                                        ItemAt item_at) const {
    for (int64_t first = begin; first < end; first += warp_lanes()) {
      const Item item = first + lane_index() < end ? item_at(first + lane_index()) : Item{};
      const Tally own = packing.pack(item.entries);
      const Tally through = before + running_sum(own);
      if (own != 0)
        store(packing.rows(through) - 1, item, packing.edges(through));
      before = from_last_lane(through);
    }
  }

  __device__ Slice slice() const { return Team::slice(edges(), warp_lanes()); }

  // Calls visit(Batch<Edge>) in all lanes until the slice is done. Edges follow one another across
  // the lanes and then across the slots. The warp holds a window of rows, one in each lane.
  template <typename Visit>
  __device__ __forceinline__ void for_each_edge(const Slice &slice, Visit visit) const {
    int64_t edge = slice.begin;
    for (int64_t first = edge < slice.end ? row_near(edge) : 0; edge < slice.end;
         first += warp_lanes()) {
      const int64_t row = smaller<int64_t>(first + lane_index(), rows() - 1);
      const Window window = {labels[row], ends[row], shifts[row]};
      const int64_t window_end = smaller(from_last_lane(window.end), slice.end);
      while (edge < window_end) {
        const int count =
            static_cast<int>(smaller<int64_t>(window_end - edge, batch_slots * warp_lanes()));
        visit(window.deal(edge, count));
        edge += count;
      }
    }
  }

  int32_t *labels;
  int64_t *ends;   // the number after each row's last edge; null in a list of labels alone
  int64_t *shifts; // from the number of an edge to its entry
  Packing packing;
  Tally size;

private:
  struct Window {
    __device__ __forceinline__ Batch<Edge> deal(int64_t first_edge, int count) const {
      const int near_end =
          static_cast<int>(larger<int64_t>(0, smaller<int64_t>(end - first_edge, count)));
      Edge last{};
      return per_slot([&](int slot) {
        const int wanted = slot * warp_lanes() + lane_index();
        if (slot * warp_lanes() < count) {
          const int position = smaller(wanted, count - 1);
          const int owner = owner_of(position, near_end);
          last = {true, shuffle(label, owner), shuffle(shift, owner) + first_edge + position};
        }
        return Edge{wanted < count, last.label, last.entry};
      });
    }

    int32_t label;
    int64_t end;
    int64_t shift;
  };

  __device__ void store(int32_t row, const Item &item, int64_t end) const {
    labels[row] = item.label;
    if (ends == nullptr)
      return;
    ends[row] = end;
    shifts[row] = item.entries.end - end;
  }

  // The edge's row, or one a little before it. Each round of the search probes once for each lane.
  __device__ int64_t row_near(int64_t edge) const {
    constexpr int near_enough = 8; // leaves most of the first window useful, and saves a round
    int64_t first = 0;
    for (int64_t span = rows(); span > near_enough;) {
      span = divide_up<int64_t>(span, warp_lanes());
      const int64_t probe = first + (lane_index() + 1) * span - 1;
      first += span * count_bits(ballot(probe < rows() && ends[probe] <= edge));
    }
    return first;
  }
};

} // namespace rocspx
