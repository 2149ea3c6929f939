// The columns of M. A thread block takes one from its first pattern to its entries: it gathers,
// factors, grows and solves in its own memory. A static column is one that takes no steps.
#include "device/atomic.hpp"
#include "spai/selection.hpp"

namespace rocspx {
namespace {

// Lists the first J, and returns its size or no_room.
template <typename Value>
__device__ __forceinline__ int list_start(const spai_problem &spai, ColumnProblem<Value> &problem,
                                          int32_t k) {
  if (spai.start.offsets == nullptr) {
    if (thread_index() == 0)
      problem.columns[0] = k;
    return 1;
  }
  const Line line = line_of(spai.start, k);
  if (line.length > problem.most_cols)
    return Selection<Value>::no_room;
  for (const int index : thread_range(line.length))
    problem.columns[index] = line.indices[index];
  return line.length;
}

// Returns whether there was room.
template <typename Value>
__device__ __forceinline__ bool grow(const spai_problem &spai, ColumnProblem<Value> &problem,
                                     int32_t k) {
  int additions = list_start(spai, problem, k);
  for (int step = 0;; step++) {
    if (additions == Selection<Value>::no_room || !problem.append(spai.columns, additions))
      return false;
    const int limit = smaller(spai.max_additions, spai.max_entries - problem.cols);
    if (step == spai.max_steps || limit <= 0)
      return true;
    const RealOf<Value> squares = problem.residual_squares();
    if (squares <= spai.eps * spai.eps)
      return true;
    additions = Selection<Value>(spai, problem).choose(squares, limit);
    if (additions == 0)
      return true;
  }
}

// Finds the solution and the squares of its residual. Returns whether there was room.
//
// Of a column that is a combination of others with large weights, rounding can leave more than the
// default tolerance. Taken as independent, it makes the solution huge and the residual noise. Then
// a second attempt counts as dependent all that loses half of its digits.
template <typename Value, typename Real = RealOf<Value>>
__device__ __forceinline__ bool minimise(const spai_problem &spai, ColumnProblem<Value> &problem,
                                         int32_t k, Real *squares) {
  for (bool is_strict = false;; is_strict = true) {
    problem.reset(k, is_strict ? sqrt(Precision<Real>::epsilon) : 0);
    if (!grow(spai, problem, k))
      return false;
    *squares = problem.solve(spai.columns);
    if (is_strict || !problem.notices->is_noisy)
      return true;
    __syncthreads();
  }
}

// A solution that has overflowed leaves a residual that is not finite. Zero takes its place.
template <typename Value>
__device__ __forceinline__ void deliver(const spai_problem &spai, ColumnProblem<Value> &problem,
                                        int32_t k, RealOf<Value> squares) {
  const bool is_finite = squares < Precision<RealOf<Value>>::safe_maximum;
  if (thread_index() == 0) {
    problem.notices->first_entry = atomic_add(&spai.progress->entries, problem.cols);
    spai.residual_squares[k] = is_finite ? squares : 1;
    if (!is_finite || problem.rank < problem.cols) {
      atomic_add(&spai.progress->deficient, 1);
      atomic_min(&spai.progress->first_deficient, k);
    }
  }
  __syncthreads();
  for (const int index : thread_range(problem.cols)) {
    const int64_t place = problem.notices->first_entry + index;
    spai.keys[place] = make_key(spai.format, k, problem.columns[index]);
    static_cast<Value *>(spai.values)[place] = is_finite ? problem.solution[index] : Value{};
  }
}

// Where the memory is, is a template parameter so that shared memory gets its own faster loads.
template <typename Value, bool in_shared_memory>
__global__ void __launch_bounds__(in_shared_memory ? SPAI_MOST_SHARED_THREADS : SPAI_MOST_THREADS)
    invert_columns(spai_batch_args args) {
  const spai_class &size_class = args.size_class;
  ColumnProblem<Value> problem(size_class, in_shared_memory
                                               ? shared_memory<char>()
                                               : static_cast<char *>(size_class.memory) +
                                                     blockIdx.x * size_class.bytes);
  for (const int64_t task : block_range(args.count)) {
    const int64_t position = args.first + task;
    const auto k =
        static_cast<int32_t>(args.pending != nullptr ? args.pending[position] : position);
    RealOf<Value> squares = 0;
    if (minimise(args.problem, problem, k, &squares))
      deliver(args.problem, problem, k, squares);
    else if (thread_index() == 0)
      args.deferred[atomic_add(&args.problem.progress->deferred, 1)] = k;
    __syncthreads();
  }
}

} // namespace

EXTERN_C device_error launch_invert_columns(void *stream, const spai_batch_args *args) {
  const spai_class &size_class = args->size_class;
  const bool is_shared = size_class.memory == nullptr;
  const LaunchShape shape{smaller(size_class.blocks, args->count), size_class.threads,
                          is_shared ? static_cast<size_t>(size_class.bytes) : 0};
  return with_value_type(args->problem.columns.value_type, [&](auto value) {
    using Value = TypeOf<decltype(value)>;
    return launch(is_shared ? invert_columns<Value, true> : invert_columns<Value, false>, shape,
                  stream, *args);
  });
}

} // namespace rocspx
