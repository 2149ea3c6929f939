// A block a tile, with a hash set of its pages in shared memory. The pages are numbered as they are
// met. That order may differ from run to run, but no column depends on it.
#include "spmv/tiles/launch.h"
#include "spmv/tiles/tile.hpp"

namespace rocspx {
namespace {

constexpr int most_entries = TILE_CAPACITY(sizeof(float));
static_assert(most_entries <= 1 << (16 - PAGE_BITS), "every entry may be on a page of its own");

struct PageSet {
  static constexpr int log2_size = 12; // never more than half full
  static constexpr int size = 1 << log2_size;
  static constexpr int32_t vacant = -1;

  int32_t pages[size];
  uint16_t numbers[size];
  int count;

  // The page's place in the set. Its number is there after the next barrier.
  __device__ int insert(int32_t page, int32_t *list) {
    constexpr uint32_t golden_ratio = 0x9e3779b9;
    int place = static_cast<int>(static_cast<uint32_t>(page) * golden_ratio >> (32 - log2_size));
    for (;; place = (place + 1) % size) {
      const int32_t found = atomicCAS(&pages[place], vacant, page);
      if (found == vacant) {
        const int number = atomicAdd(&count, 1);
        numbers[place] = static_cast<uint16_t>(number);
        if (list != nullptr)
          list[number] = page << PAGE_BITS;
      }
      if (found == vacant || found == page)
        return place;
    }
  }
};

// Threads hold the same positions as in the product.
template <typename Pattern>
__device__ void list_tile_pages(const Pattern &pattern, const page_build_args &args, int64_t task,
                                PageSet *set) {
  constexpr int items = most_entries / TILE_THREADS;
  const paged_pattern &paged = args.paged;
  const Tile tile(args.tiles.tiles[task]);
  const bool only_counts = paged.code_pairs == nullptr;
  int32_t *list = only_counts ? nullptr : paged.pages + paged.page_starts[task];
  int32_t columns[items] = {};
  int places[items] = {};
#pragma unroll
  for (int item = 0; item < items; item++)
    if (tile.holds(item))
      columns[item] = static_cast<int32_t>(pattern.column(tile.origin + Tile::position(item)));
#pragma unroll
  for (int item = 0; item < items; item++)
    if (tile.holds(item))
      places[item] = set->insert(columns[item] >> PAGE_BITS, list);
  __syncthreads();

  if (only_counts) {
    if (thread_index() == 0)
      paged.page_starts[task] = set->count;
    return;
  }
  const auto code = [&](int item) -> uint32_t {
    return tile.holds(item)
               ? set->numbers[places[item]] << PAGE_BITS | (columns[item] & ((1 << PAGE_BITS) - 1))
               : 0;
  };
#pragma unroll
  for (int pair = 0; pair < items / 2; pair++)
    if (tile.reaches(2 * pair))
      paged.code_pairs[task * paged.tile_pairs + Tile::position(pair)] =
          code(2 * pair) | code(2 * pair + 1) << 16;
  for (const int row : thread_range(tile.rows))
    paged.row_ends[tile.first_row + row] = row_ends(pattern, tile)[row];
}

template <typename Pattern>
__global__ void list_pages(Pattern pattern, page_build_args args) {
  auto *set = shared_memory<PageSet>();
  for (const int64_t task : block_range(args.tiles.count)) {
    for (const int place : thread_range(PageSet::size))
      set->pages[place] = PageSet::vacant;
    if (thread_index() == 0)
      set->count = 0;
    __syncthreads();
    list_tile_pages(pattern, args, task, set);
  }
}

} // namespace

EXTERN_C device_error launch_list_pages(void *stream, const page_build_args *args) {
  return with_csr_pattern(args->matrix, [&](auto pattern) {
    return launch(list_pages<decltype(pattern)>, {args->tiles.count, TILE_THREADS, sizeof(PageSet)},
                  stream, pattern, *args);
  });
}

} // namespace rocspx
