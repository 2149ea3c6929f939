// The one kernel that runs every pass.
//
// A fixed grid sweeps the vectors a chunk to a thread. Each block leaves its sums in memory, and
// whichever block finishes last adds them up in the blocks' order and runs the epilogue. So a pass
// is one launch, no block waits for another, and the result repeats bit for bit.
#pragma once

#include "device/dispatch.hpp"
#include "device/lanes.hpp"
#include "solve/chunk.hpp"
#include "solve/epilogue.hpp"

namespace rocspx {

// The base of each pass, which adds visit(chunk, sums) and replaces what else it needs to. The
// members that a pass does not use cost it nothing.
template <typename Value>
struct Pass {
  using Sum = Wide<Value>;
  using Vector = Chunk<Value> *;

  static constexpr int sum_count = 0;
  static constexpr bool runs_after_stop = false;

  const pass_args &args;
  Vector direction = vector(args.work.direction);
  Vector product = vector(args.work.product);
  Vector residual = vector(args.work.residual);
  Vector shadow = vector(args.work.shadow);
  Vector second_product = vector(args.work.second_product);
  Vector operand = vector(args.vector);
  Vector correction = correction_buffer(args.work.state->latest);
  Vector previous_correction = correction_buffer(args.work.state->previous);
  Value alpha = value_cast<Value>(Epilogue(args.work).scalars.alpha);
  Value beta = value_cast<Value>(Epilogue(args.work).scalars.beta);
  Value omega = value_cast<Value>(Epilogue(args.work).scalars.omega);

  __device__ static Vector vector(const void *data) {
    return static_cast<Vector>(const_cast<void *>(data));
  }

  // Indexing the array would copy the kernel's arguments to local memory.
  __device__ Vector correction_buffer(int which) const {
    return vector(which == 0 ? args.work.corrections[0] : args.work.corrections[1]);
  }

  // Of the vectors that follow one another from the operand on.
  __device__ Vector basis(int64_t index) const { return operand + index * args.work.chunks; }

  __device__ int live_sums() const { return PASS_SUMS; }
  __device__ Number *totals() const { return static_cast<Number *>(args.work.sums); }
  __device__ void epilogue(const Epilogue & /*now*/) const {}
};

struct PassMemory {
  static constexpr int most_warps = default_block_threads / 32;

  Number warp_sums[most_warps][PASS_SUMS];
  bool is_last_block;
};

// Thread i gets the block's total of sums[i], for i below count.
template <typename Sum, int capacity>
__device__ __forceinline__ Number block_sums(const Sum (&sums)[capacity], int count) {
  auto *memory = shared_memory<PassMemory>();
#pragma unroll
  for (int which = 0; which < capacity; which++) {
    const Sum sum = which < count ? warp_sum(sums[which]) : Sum{};
    if (lane_index() == 0)
      memory->warp_sums[thread_index() / warp_lanes()][which] = value_cast<Number>(sum);
  }
  __syncthreads();
  Number total{};
  if (thread_index() < count)
    for (int warp = 0; warp < default_block_threads / warp_lanes(); warp++)
      total += memory->warp_sums[warp][thread_index()];
  return total;
}

// True in one block, which then sees what all the others stored before they asked.
__device__ inline bool is_last_block(unsigned *finished_blocks) {
  auto *memory = shared_memory<PassMemory>();
  __syncthreads();
  if (thread_index() == 0) {
    __threadfence();
    memory->is_last_block = atomicAdd(finished_blocks, 1U) == gridDim.x - 1;
    if (memory->is_last_block) {
      *finished_blocks = 0;
      __threadfence();
    }
  }
  __syncthreads();
  return memory->is_last_block;
}

// Stores the grid's totals of the threads' sums. True in the block that did so.
template <typename Sum, int capacity>
__device__ __forceinline__ bool grid_sums(const krylov_work &work, Sum (&sums)[capacity], int count,
                                          Number *totals) {
  Number total = block_sums(sums, count);
  if (gridDim.x > 1) {
    auto *stored = static_cast<Sum *>(work.block_sums);
    if (thread_index() < count)
      stored[thread_index() * gridDim.x + blockIdx.x] = value_cast<Sum>(total);
    if (!is_last_block(&work.state->finished_blocks))
      return false;
    Sum gathered[capacity] = {};
#pragma unroll 4
    for (const int block : thread_range(static_cast<int>(gridDim.x)))
#pragma unroll
      for (int which = 0; which < capacity; which++)
        gathered[which] += stored[which * gridDim.x + block];
    total = block_sums(gathered, count);
  }
  if (thread_index() < count)
    totals[thread_index()] = total;
  __syncthreads();
  return true;
}

template <typename Pass>
__device__ inline bool is_idle(const pass_args &args) {
  return !Pass::runs_after_stop && !args.ignores_stop && args.work.state->stop != STOP_NONE;
}

template <typename Pass>
__global__ void __launch_bounds__(default_block_threads) sweep(const pass_args args) {
  const Pass pass{{args}};
  if (is_idle<Pass>(args))
    return;
  typename Pass::Sum sums[larger(Pass::sum_count, 1)] = {};
  for (const int64_t chunk : grid_range(args.work.chunks))
    pass.visit(chunk, sums);
  if constexpr (Pass::sum_count > 0) {
    const int count = smaller(int{Pass::sum_count}, pass.live_sums());
    if (grid_sums(args.work, sums, count, pass.totals()) && args.part == PASS_WHOLE &&
        thread_index() == 0)
      pass.epilogue(Epilogue(args.work));
  }
}

// The caller's sum gets EPILOGUE_SUMS numbers each time, so the unused ones are kept zero.
template <typename Pass>
__global__ void run_epilogue(const pass_args args) {
  if (thread_index() != 0 || is_idle<Pass>(args))
    return;
  Pass{{args}}.epilogue(Epilogue(args.work));
  for (int which = 0; which < EPILOGUE_SUMS; which++)
    static_cast<Number *>(args.work.sums)[which] = {};
}

// Static, as GCC would otherwise let the linker merge the launches of two files' private passes
// that have one name.
template <template <typename> typename PassOf>
static device_error launch_pass(void *stream, const pass_args *args) {
  return with_value_type(args->work.b.type, [&](auto value) {
    using Pass = PassOf<TypeOf<decltype(value)>>;
    if constexpr (Pass::sum_count > 0)
      if (args->part == PASS_EPILOGUE)
        return launch(run_epilogue<Pass>, {1}, stream, *args);
    return launch(sweep<Pass>, {args->work.blocks, default_block_threads, sizeof(PassMemory)},
                  stream, *args);
  });
}

} // namespace rocspx
