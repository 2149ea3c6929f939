// Blocks that wait for each other's results, with no cooperative launch.
//
// A block draws a ticket from a counter, and waits only for the work of earlier tickets or of its
// own. Whoever holds the earliest unfinished ticket is running and waits for no other block, so the
// kernel ends however few blocks are resident, and in whatever order they start. A warp waits as a
// whole, so lanes that run in lock step never starve each other.
//
// A result is its own flag: its place starts with all bits set, and no result has those bits. So a
// dependency costs one store and one load, and no fence.
#pragma once

#include <type_traits>

#include "device/lanes.hpp"
#include "device/scalar.hpp"
#include "platform_waiting.hpp"

namespace rocspx {

// Each part of a complex number is a flag of its own.
template <typename Value>
struct ResultWords {
  using Word = std::conditional_t<sizeof(RealOf<Value>) == sizeof(uint32_t), uint32_t, uint64_t>;
  static constexpr int count = is_complex<Value> ? 2 : 1;
  static constexpr Word pending = ~Word{0};

  Word words[count];

  __device__ static ResultWords of(Value value) {
    ResultWords result;
    __builtin_memcpy(result.words, &value, sizeof value);
    return result;
  }

  __device__ Value value() const {
    Value result;
    __builtin_memcpy(&result, words, sizeof result);
    return result;
  }
};

template <typename Value>
__device__ inline Value pending_result() {
  ResultWords<Value> result;
  for (auto &word : result.words)
    word = result.pending;
  return result.value();
}

template <typename Value>
__device__ inline bool is_pending(Value value) {
  const auto result = ResultWords<Value>::of(value);
  return result.words[0] == result.pending || result.words[result.count - 1] == result.pending;
}

// An integer must not be negative. The NaN with all bits set is published as another NaN.
template <typename Value>
__device__ inline void publish(Value *place, Value value) {
  using Word = typename ResultWords<Value>::Word;
  const auto result = ResultWords<Value>::of(value);
  for (int part = 0; part < result.count; part++)
    platform::publish(reinterpret_cast<Word *>(place) + part,
                      smaller<Word>(result.words[part], result.pending - 1));
}

// The result, which may still be pending.
template <typename Value>
__device__ inline Value poll(const Value *place) {
  using Word = typename ResultWords<Value>::Word;
  ResultWords<Value> result;
  for (int part = 0; part < result.count; part++)
    result.words[part] = platform::poll(reinterpret_cast<const Word *>(place) + part);
  return result.value();
}

// Waits until every lane of the warp has its results. A null place gives zero.
template <typename Value, int count>
__device__ __forceinline__ void await(const Value *const (&places)[count],
                                      Value (&results)[count]) {
#pragma unroll
  for (int item = 0; item < count; item++)
    results[item] = places[item] != nullptr ? pending_result<Value>() : Value{};
  for (;;) {
    bool waits = false;
#pragma unroll
    for (int item = 0; item < count; item++)
      if (is_pending(results[item]))
        results[item] = poll(places[item]);
#pragma unroll
    for (int item = 0; item < count; item++)
      waits |= is_pending(results[item]);
    if (!any_lane(waits))
      return;
    platform::yield();
  }
}

// The block's next ticket: 0, 1, 2 and so on across the grid. The counter starts with all bits set,
// so that one fill readies it and the results. The slot is in shared memory. All threads call this,
// and none returns before all are done with the last ticket.
__device__ inline int64_t draw_ticket(int64_t *counter, int64_t *slot) {
  __syncthreads();
  if (thread_index() == 0)
    *slot =
        static_cast<int64_t>(atomicAdd(reinterpret_cast<unsigned long long *>(counter), 1ULL) + 1);
  __syncthreads();
  platform::yield(); // at which the emulator lets later tickets run first
  return *slot;
}

} // namespace rocspx
