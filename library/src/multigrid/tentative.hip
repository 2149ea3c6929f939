// The tentative prolongator of several near-null vectors, by Gram-Schmidt within each aggregate.
#include "multigrid/rows.hpp"

namespace rocspx {
namespace {

__global__ void list_members(tentative_args args, int count) {
  for (const int64_t row : grid_range(args.near_null.rows)) {
    args.sorted_aggregates[row] = args.aggregates[row] < 0 ? count : args.aggregates[row];
    args.members[row] = static_cast<int32_t>(row);
  }
}

// An aggregate's rows of the near-null vectors. Each lane touches only its own.
template <typename Value>
struct AggregateBlock {
  Value *vectors;
  int64_t modes;
  const int32_t *members;
  StridedRange<int64_t> places;

  __device__ Value &at(int64_t place, int mode) const {
    return vectors[members[place] * modes + mode];
  }

  __device__ Value dot(int first, int second) const {
    Value sum{};
    for (const int64_t place : places)
      sum += conjugate(at(place, first)) * at(place, second);
    return warp_sum(sum);
  }
};

// Two passes leave the vector orthogonal to the earlier ones, even if little of it remains.
template <typename Value>
__device__ void orthonormalise_mode(const AggregateBlock<Value> &block, int mode, Value *triangle) {
  constexpr double least_remainder = 1e-6;
  const double whole = sqrt(real_part(block.dot(mode, mode)));
  for (int pass = 0; pass < 2; pass++)
    for (int earlier = 0; earlier < mode; earlier++) {
      const Value share = block.dot(earlier, mode);
      for (const int64_t place : block.places)
        block.at(place, mode) = block.at(place, mode) - share * block.at(place, earlier);
      if (lane_index() == 0)
        triangle[earlier * block.modes + mode] += share;
    }
  const double norm = sqrt(real_part(block.dot(mode, mode)));
  const bool is_independent = norm > least_remainder * whole;
  for (const int64_t place : block.places)
    block.at(place, mode) = is_independent ? block.at(place, mode) / norm : Value{};
  if (lane_index() == 0 && is_independent)
    triangle[mode * block.modes + mode] = from_real<Value>(norm);
}

// A warp takes an aggregate.
template <typename Value>
__global__ void orthonormalise_aggregates(tentative_args args, int count) {
  const int64_t modes = args.near_null.cols;
  const auto first_member_of = [&](int64_t aggregate) {
    return first_where(args.near_null.rows,
                       [&](int64_t place) { return args.sorted_aggregates[place] >= aggregate; });
  };
  for (const int64_t task : grid_range(int64_t{count} * warp_lanes())) {
    const int64_t aggregate = task / warp_lanes();
    const AggregateBlock<Value> block = {
        static_cast<Value *>(args.near_null.data),
        modes,
        args.members,
        {first_member_of(aggregate) + lane_index(), first_member_of(aggregate + 1), warp_lanes()}};
    for (int mode = 0; mode < modes; mode++)
      orthonormalise_mode(block, mode,
                          static_cast<Value *>(args.coarse.data) + aggregate * modes * modes);
  }
}

int count_aggregates(const tentative_args *args) {
  return static_cast<int>(args->coarse.rows / args->coarse.cols);
}

} // namespace

EXTERN_C device_error launch_list_members(void *stream, const tentative_args *args) {
  return launch(list_members, threads_for(args->near_null.rows), stream, *args,
                count_aggregates(args));
}

EXTERN_C device_error launch_orthonormalise(void *stream, const tentative_args *args) {
  constexpr int64_t narrowest_warp = 32;
  const int count = count_aggregates(args);
  return with_wide_type(args->near_null.type, [&](auto value) {
    return launch(orthonormalise_aggregates<TypeOf<decltype(value)>>,
                  threads_for(count * narrowest_warp), stream, *args, count);
  });
}

} // namespace rocspx
