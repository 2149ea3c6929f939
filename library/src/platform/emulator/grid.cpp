// Runs a kernel. Blocks run one after another, unless the launch is cooperative. Within a block
// each warp runs as far ahead as it can, to the next barrier, which is the order that best exposes
// a missing one.
#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <random>
#include <vector>

#include "emulator.hpp"
#include "fiber.hpp"

emulator::Coordinate threadIdx, blockIdx, blockDim, gridDim;

namespace emulator {
namespace {

// What a thread has stopped for.
enum class Stop { finished, grid_barrier, barrier, shuffle, ballot };

struct Thread {
  Stop stop = Stop::finished;
  int32_t word = 0; // what it brings to a shuffle or a ballot
  std::unique_ptr<Fiber> fiber;
};

struct alignas(16) SharedChunk {
  char bytes[16];
};

struct Block {
  std::array<Thread, max_threads> threads;
  std::vector<SharedChunk> shared;
};

const Launch *running = nullptr;
std::vector<Block> resident;
Block *current = nullptr;
std::array<int32_t, 64> exchanged_words;
uint64_t exchanged_ballot = 0;

void stop_for(Stop reason, int32_t word = 0) {
  Thread &thread = current->threads[threadIdx.x];
  thread.stop = reason;
  thread.word = word;
  thread.fiber->yield();
}

void serve_kernels() {
  for (;;) {
    running->kernel();
    stop_for(Stop::finished);
  }
}

std::vector<unsigned> running_order(unsigned count) {
  static std::minstd_rand random(static_cast<unsigned>(settings().order));
  std::vector<unsigned> order(count);
  std::iota(order.begin(), order.end(), 0U);
  if (settings().order != 0)
    std::shuffle(order.begin(), order.end(), random);
  return order;
}

bool stopped_alike(const Thread *first, unsigned count) {
  return std::all_of(first, first + count,
                     [&](const Thread &thread) { return thread.stop == first->stop; });
}

// Runs a warp to a barrier or to its end. Returns whether its lanes kept together.
bool run_warp(unsigned first_thread, const std::vector<unsigned> &lane_order) {
  const Thread *warp = &current->threads[first_thread];
  const auto lanes = static_cast<unsigned>(lane_order.size());
  for (;;) {
    for (const unsigned lane : lane_order) {
      threadIdx.x = first_thread + lane;
      warp[lane].fiber->resume();
    }
    if (!stopped_alike(warp, lanes))
      return false;
    if (warp->stop != Stop::shuffle && warp->stop != Stop::ballot)
      return true;
    exchanged_ballot = 0;
    for (unsigned lane = 0; lane < lanes; lane++) {
      exchanged_words[lane] = warp[lane].word;
      exchanged_ballot |= static_cast<uint64_t>(warp[lane].word != 0) << lane;
    }
  }
}

// Runs a block to a grid barrier or to its end.
const char *run_block(Block &block, unsigned number) {
  current = &block;
  blockIdx.x = number;
  const auto lanes = static_cast<unsigned>(warp_lanes());
  const std::vector<unsigned> lane_order = running_order(lanes);
  do {
    for (const unsigned warp : running_order(blockDim.x / lanes))
      if (!run_warp(warp * lanes, lane_order))
        return "only some lanes of a warp reached a shuffle, a ballot or a barrier";
    if (!stopped_alike(block.threads.data(), blockDim.x))
      return "only some warps of a block reached a barrier";
  } while (block.threads[0].stop == Stop::barrier);
  return nullptr;
}

void admit(Block &block) {
  for (unsigned thread = 0; thread < running->threads; thread++)
    if (!block.threads[thread].fiber)
      block.threads[thread].fiber = std::make_unique<Fiber>(serve_kernels);
  // A fresh allocation of the exact size, so that ASan guards its ends.
  block.shared = std::vector<SharedChunk>((running->shared_bytes + sizeof(SharedChunk) - 1) /
                                          sizeof(SharedChunk));
  for (SharedChunk &chunk : block.shared)
    std::memset(&chunk, poison_byte, sizeof chunk);
}

const char *run_in_turn() {
  for (const unsigned block : running_order(gridDim.x)) {
    admit(resident[0]);
    if (const char *fault = run_block(resident[0], block))
      return fault;
    if (resident[0].threads[0].stop != Stop::finished)
      return "a grid barrier needs a cooperative launch";
  }
  return nullptr;
}

// Each block runs as far ahead as it can, to the next grid barrier.
const char *run_together() {
  if (gridDim.x > static_cast<unsigned>(settings().multiprocessors))
    return "a cooperative launch has more blocks than can be resident";
  for (unsigned block = 0; block < gridDim.x; block++)
    admit(resident[block]);
  do {
    for (const unsigned block : running_order(gridDim.x))
      if (const char *fault = run_block(resident[block], block))
        return fault;
    for (unsigned block = 0; block < gridDim.x; block++)
      if (resident[block].threads[0].stop != resident[0].threads[0].stop)
        return "only some blocks reached a grid barrier";
  } while (resident[0].threads[0].stop != Stop::finished);
  return nullptr;
}

} // namespace

const char *run_grid(const Launch &launch) {
  running = &launch;
  gridDim.x = launch.blocks;
  blockDim.x = launch.threads;
  resident.resize(std::max<size_t>(resident.size(), launch.cooperative ? launch.blocks : 1));
  const char *fault = launch.cooperative ? run_together() : run_in_turn();
  if (fault != nullptr)
    resident.clear(); // their fibers are stuck in the middle of the kernel
  return fault;
}

void *shared_memory() {
  return current->shared.data();
}
int warp_lanes() {
  return settings().lanes;
}
void barrier() {
  stop_for(Stop::barrier);
}
void grid_barrier() {
  stop_for(Stop::grid_barrier);
}

int32_t shuffle(int32_t word, int source) {
  stop_for(Stop::shuffle, word);
  return exchanged_words[static_cast<unsigned>(source & (warp_lanes() - 1))];
}

uint64_t ballot(bool predicate) {
  stop_for(Stop::ballot, predicate ? 1 : 0);
  return exchanged_ballot;
}

} // namespace emulator
