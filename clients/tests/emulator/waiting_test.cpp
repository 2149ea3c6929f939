// The emulator's blocks that wait on each other, and the ways in which that can fail.
#include "emulator/faults.hpp"
#include "platform_waiting.hpp"

namespace {

namespace platform = rocspx::platform;

std::string waiting_fault_of(std::function<void()> kernel, unsigned blocks) {
  return fault_of_launch({std::move(kernel), blocks, 128, sizeof(uint32_t)});
}

// Returns how often it had to look again.
int wait_until(const uint32_t *word, uint32_t least) {
  int yields = 0;
  for (; platform::ballot(platform::poll(word) < least) != 0; yields++)
    platform::yield();
  return yields;
}

TEST(EmulatorWaiting, LaterTicketsRunFirstAndWaitForEarlierOnes) {
  uint32_t tickets = 0;
  uint32_t finished = 0;
  int yields = 0;
  const auto kernel = [&] {
    auto *ticket = static_cast<uint32_t *>(platform::shared_memory());
    if (threadIdx.x == 0)
      *ticket = tickets++;
    __syncthreads();
    platform::yield();
    const int own_yields = wait_until(&finished, *ticket);
    yields += own_yields;
    __syncthreads();
    platform::publish(&finished, *ticket + 1);
  };
  EXPECT_EQ(waiting_fault_of(kernel, emulator::max_blocks), "");
  EXPECT_EQ(finished, emulator::max_blocks);
  EXPECT_GT(yields, 0);
}

TEST(EmulatorWaiting, WaitingForABlockThatIsNotResidentIsAnError) {
  uint32_t started = 0;
  const auto waits_for_all = [&] {
    if (threadIdx.x == 0)
      platform::publish(&started, started + 1);
    wait_until(&started, gridDim.x);
  };
  EXPECT_EQ(waiting_fault_of(waits_for_all, emulator::max_blocks),
            "every resident block waits for something that none of them will write");
}

TEST(EmulatorWaiting, ALaneThatWaitsAloneIsAnError) {
  const auto kernel = [] {
    if (threadIdx.x == 1)
      platform::yield();
  };
  EXPECT_NE(waiting_fault_of(kernel, 1).find("only some lanes"), std::string::npos);
}

} // namespace
