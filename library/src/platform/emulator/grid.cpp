// Runs a kernel. Blocks run one after another, unless they yield or the launch is cooperative.
// Within a block each warp runs as far ahead as it can, to the next barrier, which is the order
// that best exposes a missing one.
#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>
#include <utility>
#include <vector>

#include "emulator.hpp"
#include "fiber.hpp"
#include "platform_waiting.hpp"

emulator::Coordinate threadIdx, blockIdx, blockDim, gridDim;

namespace emulator {
namespace {

// The places where some threads have stopped, a bit for each. Shuffles have one for each size.
using Stops = uint32_t;
enum : Stops { at_end = 1, at_grid_barrier = 2, at_barrier = 4, at_yield = 8, at_ballot = 16 };

Stops at_shuffle(int word_count) {
  return at_ballot << word_count;
}

bool kept_together(Stops stops) {
  return (stops & (stops - 1)) == 0;
}

struct Block {
  std::vector<std::unique_ptr<Fiber>> threads;
  std::vector<Chunk> shared;
  unsigned number = 0;
  std::vector<unsigned> running_warps; // that have yet to reach the next barrier, or their end
  Stops arrivals = 0;                  // where the other warps have stopped
  Stops stops = 0;                     // where the whole block has
};

// What a warp's lanes bring to one stop.
struct Exchange {
  Stops stops;
  uint64_t ballot;
  int32_t words[max_lanes][max_shuffled_words];
};

// In a round each lane of a warp runs to its next stop, and there hands over to the next lane. So
// some lanes write this round's exchange while others have yet to read the last one's.
struct Round {
  unsigned first_thread;
  const unsigned *next_lane;
  const unsigned *past_lanes;
  Exchange *written;
  Exchange *read;
};

const Launch *running = nullptr;
std::vector<Block> resident;
Block *current = nullptr;
Fiber scheduler;
bool has_progressed = false;
Exchange exchanges[2];
Round round = {0, nullptr, nullptr, &exchanges[0], &exchanges[1]};

Fiber &take_next_lane() {
  if (round.next_lane == round.past_lanes)
    return scheduler;
  threadIdx.x = round.first_thread + *round.next_lane++;
  return *current->threads[threadIdx.x];
}

inline void stop(Stops place) {
  round.written->stops |= place;
  Fiber &own = *current->threads[threadIdx.x];
  own.switch_to(take_next_lane());
}

void serve_kernels() {
  for (;;) {
    running->kernel();
    stop(at_end);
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

// Runs a warp to a barrier, a yield or its end, or until its lanes part.
Stops run_warp(unsigned first_thread, const std::vector<unsigned> &lane_order) {
  for (;;) {
    round = {first_thread, lane_order.data(), lane_order.data() + lane_order.size(), round.read,
             round.written};
    round.written->stops = 0;
    round.written->ballot = 0;
    scheduler.switch_to(take_next_lane());
    const Stops stops = round.written->stops;
    if (!kept_together(stops) || stops < at_ballot)
      return stops;
  }
}

// Runs each warp that is not at a barrier once. Those that yield stay in the list.
const char *run_warps(Block &block, const std::vector<unsigned> &lane_order) {
  const auto lanes = static_cast<unsigned>(warp_lanes);
  if (block.running_warps.empty()) {
    block.running_warps = running_order(blockDim.x / lanes);
    block.arrivals = 0;
  }
  for (const unsigned warp : std::exchange(block.running_warps, {})) {
    const Stops stops = run_warp(warp * lanes, lane_order);
    if (!kept_together(stops))
      return "only some lanes of a warp reached a shuffle, a ballot or a barrier";
    if (stops == at_yield) {
      block.running_warps.push_back(warp);
    } else {
      block.arrivals |= stops;
      has_progressed = true;
    }
  }
  block.stops = block.running_warps.empty() ? block.arrivals : at_yield;
  return kept_together(block.arrivals) ? nullptr : "only some warps of a block reached a barrier";
}

// Runs a block to a grid barrier or to its end, or until one of its warps has yielded.
const char *run_block(Block &block) {
  current = &block;
  blockIdx.x = block.number;
  const std::vector<unsigned> lane_order = running_order(static_cast<unsigned>(warp_lanes));
  do {
    if (const char *fault = run_warps(block, lane_order))
      return fault;
  } while (block.stops == at_barrier);
  return nullptr;
}

void admit(Block &block, unsigned number) {
  block.number = number;
  while (block.threads.size() < running->threads)
    block.threads.push_back(std::make_unique<Fiber>(serve_kernels));
  // A fresh allocation of the exact size, so that ASan guards its ends.
  block.shared = std::vector<Chunk>((running->shared_bytes + sizeof(Chunk) - 1) / sizeof(Chunk));
  for (Chunk &chunk : block.shared)
    std::memset(&chunk, poison_byte, sizeof chunk);
}

// Gives the resident blocks from the first on a turn. The newest starts, since it is the most
// likely to read too early. Those that end leave their places.
const char *run_residents(size_t first, size_t &count) {
  for (size_t place = count; place-- > first;) {
    if (const char *fault = run_block(resident[place]))
      return fault;
    if (resident[place].stops == at_grid_barrier)
      return "a grid barrier needs a cooperative launch";
    if (resident[place].stops == at_end) {
      const auto ended = resident.begin() + static_cast<ptrdiff_t>(place);
      std::rotate(ended, ended + 1, resident.begin() + static_cast<ptrdiff_t>(count--));
    }
  }
  return nullptr;
}

// A block that yields stays resident, and goes on only once each multiprocessor has one.
const char *run_in_turn() {
  // A warp may yield once before it has looked at what it waits for.
  constexpr int most_idle_turns = 2;
  const std::vector<unsigned> order = running_order(gridDim.x);
  auto next = order.begin();
  size_t count = 0;
  for (int idle_turns = 0; next != order.end() || count > 0;) {
    const bool admits = next != order.end() && count < resident.size();
    has_progressed = admits;
    if (admits)
      admit(resident[count++], *next++);
    if (const char *fault = run_residents(admits ? count - 1 : 0, count))
      return fault;
    idle_turns = has_progressed ? 0 : idle_turns + 1;
    if (idle_turns > most_idle_turns)
      return "every resident block waits for something that none of them will write";
  }
  return nullptr;
}

// Each block runs as far ahead as it can, to the next grid barrier.
const char *run_together() {
  if (gridDim.x > static_cast<unsigned>(settings().multiprocessors))
    return "a cooperative launch has more blocks than can be resident";
  for (unsigned block = 0; block < gridDim.x; block++)
    admit(resident[block], block);
  Stops stops = 0;
  while (stops != at_end) {
    stops = 0;
    for (const unsigned block : running_order(gridDim.x)) {
      if (const char *fault = run_block(resident[block]))
        return fault;
      stops |= resident[block].stops;
    }
    if ((stops & at_yield) != 0)
      return "a cooperative launch waits only at grid barriers";
    if (!kept_together(stops))
      return "only some blocks reached a grid barrier";
  }
  return nullptr;
}

} // namespace

int warp_lanes = 0;

const char *run_grid(const Launch &launch) {
  running = &launch;
  gridDim.x = launch.blocks;
  blockDim.x = launch.threads;
  warp_lanes = settings().lanes;
  resident.resize(static_cast<size_t>(settings().multiprocessors));
  const char *fault = launch.cooperative ? run_together() : run_in_turn();
  if (fault != nullptr)
    resident.clear(); // their fibers are stuck in the middle of the kernel
  return fault;
}

void *shared_memory() {
  return current->shared.data();
}
void barrier() {
  stop(at_barrier);
}
void grid_barrier() {
  stop(at_grid_barrier);
}
void yield() {
  stop(at_yield);
}
void note_progress() {
  has_progressed = true;
}

void shuffle(int32_t *words, int count, int source) {
  int32_t *offered = round.written->words[threadIdx.x - round.first_thread];
  for (int word = 0; word < count; word++)
    offered[word] = words[word];
  stop(at_shuffle(count));
  const int32_t *taken = round.read->words[source & (warp_lanes - 1)];
  for (int word = 0; word < count; word++)
    words[word] = taken[word];
}

uint64_t ballot(bool predicate) {
  round.written->ballot |= uint64_t{predicate} << (threadIdx.x - round.first_thread);
  stop(at_ballot);
  return round.read->ballot;
}

} // namespace emulator
