// The emulator stands in for a GPU only if it can fail.
#include <cmath>

#include "emulator/faults.hpp"

namespace {

using namespace rocspx::platform;

hipError_t enqueue(std::function<void()> kernel, unsigned blocks = 1, unsigned threads = 128,
                   size_t shared_bytes = 1024) {
  return emulator::enqueue({std::move(kernel), blocks, threads, shared_bytes}, nullptr);
}

std::string fault_of(std::function<void()> kernel) {
  return fault_of_launch({std::move(kernel), 1, 128, 1024});
}

TEST(Emulator, MemoryStartsPoisoned) {
  void *memory = nullptr;
  ASSERT_EQ(hipMalloc(&memory, sizeof(double)), hipSuccess);
  EXPECT_TRUE(std::isnan(*static_cast<double *>(memory)));
  EXPECT_EQ(hipFree(memory), hipSuccess);
  float shared = 0;
  EXPECT_EQ(fault_of([&] { shared = *static_cast<float *>(shared_memory()); }), "");
  EXPECT_TRUE(std::isnan(shared));
}

TEST(Emulator, ALaunchIsQueuedUntilAWait) {
  int threads_run = 0;
  ASSERT_EQ(enqueue([&] { threads_run++; }, 3), hipSuccess);
  EXPECT_EQ(threads_run, 0);
  EXPECT_EQ(hipStreamSynchronize(nullptr), hipSuccess);
  EXPECT_EQ(threads_run, 3 * 128);
}

TEST(Emulator, LanesExchangeValues) {
  EXPECT_EQ(fault_of([] {
              const int thread = static_cast<int>(threadIdx.x);
              const int lane = thread % warp_lanes();
              int32_t words[] = {thread, -thread};
              shuffle(words, lane ^ 1);
              EXPECT_EQ(words[0], thread ^ 1);
              EXPECT_EQ(words[1], -(thread ^ 1));
              shuffle(words, lane ^ 2);
              EXPECT_EQ(words[0], thread ^ 3);
              EXPECT_EQ(ballot(lane == warp_lanes() - 1), uint64_t{1} << (warp_lanes() - 1));
            }),
            "");
}

TEST(Emulator, AMissingBarrierGivesAWrongValue) {
  for (const bool with_barrier : {true, false}) {
    int stale = 0;
    EXPECT_EQ(fault_of([&] {
                auto *words = static_cast<unsigned *>(shared_memory());
                words[threadIdx.x] = 1;
                if (with_barrier)
                  __syncthreads();
                stale += words[threadIdx.x ^ 64] != 1 ? 1 : 0;
              }),
              "");
    EXPECT_EQ(stale, with_barrier ? 0 : 64);
  }
}

TEST(Emulator, ARendezvousThatOnlySomeReachIsAnError) {
  EXPECT_EQ(fault_of([] {
              if (threadIdx.x < 64)
                __syncthreads();
            }),
            "only some warps of a block reached a barrier");
  EXPECT_EQ(fault_of([] {
              if (threadIdx.x != 5)
                ballot(true);
            }),
            "only some lanes of a warp reached a shuffle, a ballot or a barrier");
  EXPECT_EQ(fault_of([] {
              int32_t one[1] = {};
              int32_t two[2] = {};
              threadIdx.x != 5 ? shuffle(one, 0) : shuffle(two, 0);
            }),
            "only some lanes of a warp reached a shuffle, a ballot or a barrier");
  EXPECT_EQ(fault_of([] { __syncthreads(); }), "");
}

TEST(Emulator, ALaunchPastTheDevicesLimitsIsRefused) {
  const auto nothing = [] {};
  EXPECT_EQ(enqueue(nothing, emulator::max_blocks + 1), hipErrorInvalidConfiguration);
  EXPECT_EQ(enqueue(nothing, 1, 2048), hipErrorInvalidConfiguration);
  EXPECT_EQ(enqueue(nothing, 1, 64, 1 << 20), hipErrorInvalidConfiguration);
}

TEST(Emulator, AWaitSpoilsACapture) {
  hipStream_t stream{};
  hipGraph_t graph{};
  ASSERT_EQ(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking), hipSuccess);
  ASSERT_EQ(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal), hipSuccess);
  EXPECT_NE(hipStreamSynchronize(stream), hipSuccess);
  EXPECT_NE(hipStreamEndCapture(stream, &graph), hipSuccess);
  EXPECT_EQ(hipStreamDestroy(stream), hipSuccess);
}

} // namespace
