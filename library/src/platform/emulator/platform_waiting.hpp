// Words that one warp writes while another polls them, in global or shared memory.
#pragma once

#include "platform.hpp"

#pragma GCC visibility push(default)

namespace emulator {

// Lets other warps and blocks run. All lanes of the warp call it.
void yield();

// Tells the scheduler that a warp which is waiting may now be able to go on.
void note_progress();

} // namespace emulator

#pragma GCC visibility pop

namespace rocspx::platform {

template <typename Word>
Word poll(const Word *address) {
  return load_once(address);
}

template <typename Word>
void publish(Word *address, Word word) {
  std::memcpy(address, &word, sizeof word);
  emulator::note_progress();
}

inline void yield() {
  emulator::yield();
}

} // namespace rocspx::platform
