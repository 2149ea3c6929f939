// The emulator's cooperative launch, and the ways in which it can fail.
#include "emulator/faults.hpp"
#include "platform_grid.hpp"

namespace {

using namespace rocspx::platform;

std::string grid_fault_of(std::function<void()> kernel, unsigned blocks, bool cooperative = true) {
  return fault_of_launch({std::move(kernel), blocks, 64, 16, cooperative});
}

TEST(EmulatorGrid, BlocksMeetAndKeepTheirOwnSharedMemory) {
  int arrived = 0;
  const auto kernel = [&] {
    *static_cast<unsigned *>(shared_memory()) = blockIdx.x;
    arrived++;
    grid_barrier();
    EXPECT_EQ(arrived, 2 * 64);
    EXPECT_EQ(*static_cast<unsigned *>(shared_memory()), blockIdx.x);
  };
  EXPECT_EQ(grid_fault_of(kernel, 2), "");
}

TEST(EmulatorGrid, ABarrierThatCouldHangIsAnError) {
  const auto only_the_first_waits = [] {
    if (blockIdx.x == 0)
      grid_barrier();
  };
  EXPECT_EQ(grid_fault_of(only_the_first_waits, 2), "only some blocks reached a grid barrier");
  EXPECT_EQ(grid_fault_of(grid_barrier, 2, false), "a grid barrier needs a cooperative launch");
  EXPECT_EQ(grid_fault_of(grid_barrier, emulator::max_blocks),
            "a cooperative launch has more blocks than can be resident");
}

} // namespace
