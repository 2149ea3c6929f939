// What kernels and launchers need from the emulator. Each platform has a header with these names.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include <hip/hip_runtime.h>

#define LAUNCH_BOUNDS(threads, resident_blocks)

namespace rocspx::platform {

inline int64_t max_blocks(int /*threads*/) {
  return emulator::max_blocks;
}

// Kernels have hundreds of signatures, so all that depends on one is kept to these few lines.
template <typename... Parameters>
struct Signature {
  static_assert((std::is_trivially_copyable_v<Parameters> && ...), "a launch copies bytes");
  static_assert(((alignof(Parameters) <= alignof(emulator::Chunk)) && ...));

  template <size_t... position>
  static void call(void (*kernel)(), void *const *arguments) {
    reinterpret_cast<void (*)(Parameters...)>(kernel)(
        *static_cast<Parameters *>(arguments[position])...);
  }

  template <size_t... position>
  static constexpr auto caller(std::index_sequence<position...> /*positions*/) {
    return &call<position...>;
  }

  // NOLINTNEXTLINE(bugprone-sizeof-expression): a parameter may be a pointer to a struct
  static constexpr size_t sizes[] = {sizeof(Parameters)..., 0};
  static constexpr emulator::KernelType type = {caller(std::index_sequence_for<Parameters...>{}),
                                                sizes};
};

template <typename... Parameters>
hipError_t start_kernel(void (*kernel)(Parameters...), unsigned blocks, unsigned threads,
                        size_t shared_bytes, hipStream_t stream, void **arguments,
                        bool /*is_dependent*/ = false) {
  return emulator::enqueue_call(Signature<Parameters...>::type,
                                reinterpret_cast<void (*)()>(kernel), arguments, blocks, threads,
                                shared_bytes, false, stream);
}

inline void wait_for_prior_kernel() {}

inline void *shared_memory() {
  return emulator::shared_memory();
}

using LaneMask = uint64_t;

inline int warp_lanes() {
  return emulator::warp_lanes;
}

template <int count>
void shuffle(int32_t (&words)[count], int source) {
  static_assert(count <= emulator::max_shuffled_words);
  emulator::shuffle(words, count, source);
}

inline LaneMask ballot(bool predicate) {
  return emulator::ballot(predicate);
}

inline void keep_loads_above() {}

constexpr bool has_float_pair_atomic = false;
void atomic_add_pair(float *target, float first, float second);

// Touching both ends lets ASan check the range.
constexpr bool can_prefetch = true;
inline void prefetch(const void *memory, uint32_t bytes, bool /*is_read_once*/) {
  const auto *start = static_cast<const volatile char *>(memory);
  if (bytes > 0)
    (void)(start[0] + start[bytes - 1]);
}

struct alignas(16) Word128 {
  uint64_t halves[2];
};

constexpr bool can_copy_in_bulk = false;
void expect_bulk_copies(Word128 *barrier, int words);
void copy_in_bulk(Word128 *barrier, Word128 *shared, const Word128 *global, int words);
void await_bulk_copies(Word128 *barrier);

// A GPU faults on a misaligned load; saying so lets UBSan find one here.
template <typename Word>
Word load_once(const Word *address) {
  Word word;
  std::memcpy(&word, __builtin_assume_aligned(address, sizeof word), sizeof word);
  return word;
}

template <typename Element>
inline Element *hold_address(Element *address) {
  return address;
}

template <typename Element>
inline Element *strided_address(Element *first, uint32_t index, uint32_t stride) {
  return first + uint64_t{index} * (stride / sizeof(Element));
}

} // namespace rocspx::platform
