// The caller's functions: operators, progress, and sums across processes.
#include <condition_variable>
#include <mutex>
#include <thread>

#include "support/system.hpp"

namespace {

// Passes a std::function where the library takes a function and its data.
template <typename Result, typename... Arguments>
struct Callback {
  std::function<Result(Arguments...)> body;

  static Result call(void *self, Arguments... arguments) {
    return static_cast<Callback *>(self)->body(arguments...);
  }
};

using Apply = Callback<rocspx_status, rocspx_dense, rocspx_dense>;
using Progress = Callback<int, const rocspx_solve_report *>;
using Sum = Callback<rocspx_status, rocspx_dense>;

rocspx_operator operator_calling(Apply &apply) {
  auto result = sized<rocspx_operator>();
  result.apply = Apply::call;
  result.apply_data = &apply;
  return result;
}

rocspx_status multiply(const Plan &plan, rocspx_dense x, rocspx_dense y) {
  return rocspx_spmv(plan.get(), rocspx_real(1), x, rocspx_real(0), y);
}

using SolveCallbacks = MethodTest;

TEST_P(SolveCallbacks, FunctionsGiveTheBitsThatPlansDo) {
  System system = system_of(random_matrix(41, ROCSPX_C32), {1, true, 1});
  system.use_jacobi();
  ASSERT_TRUE(system.converges());
  const std::vector<char> with_plans = system.x.download();

  Apply a{[&](rocspx_dense x, rocspx_dense y) {
    EXPECT_TRUE(x.row_stride == 1 && y.row_stride == 1);
    return multiply(system.plan, x, y);
  }};
  Apply jacobi{[&](auto x, auto y) { return multiply(system.preconditioner_plans[0], x, y); }};
  system.a = operator_calling(a);
  system.preconditioner = operator_calling(jacobi);
  system.options.sum = [](void *, rocspx_dense) { return ROCSPX_OK; };
  ASSERT_TRUE(system.converges());
  EXPECT_TRUE(system.x.download() == with_plans);
}

TEST_P(SolveCallbacks, EachCallMayFail) {
  System system = system_of(random_matrix(2));
  int calls_left = 0;
  Apply a{[&](rocspx_dense x, rocspx_dense y) {
    y.rows += --calls_left == 0 ? 1 : 0;
    return multiply(system.plan, x, y);
  }};
  Sum sum{[&](rocspx_dense) { return --calls_left == 0 ? ROCSPX_IO_ERROR : ROCSPX_OK; }};
  system.a = system.preconditioner = operator_calling(a);
  system.options.sum = Sum::call;
  system.options.sum_data = &sum;
  for (int failing = 1; calls_left <= 0; failing++) {
    calls_left = failing;
    const rocspx_status status = system.solve();
    EXPECT_GE(calls_left, 0) << "it went on after a failure";
    EXPECT_EQ(std::isnan(system.report.residual), calls_left == 0);
    if (calls_left > 0)
      EXPECT_OK(status);
    else if (status == ROCSPX_IO_ERROR || failing == 1)
      EXPECT_FAILS(status, ROCSPX_IO_ERROR, "rocspx_solve: options->sum returned");
    else
      EXPECT_INVALID(status, "rocspx_spmv: y.rows is 3");
  }
}

TEST_P(SolveCallbacks, ProgressSeesEachWaitAndCanStop) {
  System system = system_of(random_matrix(80));
  std::vector<rocspx_solve_report> seen;
  size_t stop_at = 0;
  Progress progress{[&](const rocspx_solve_report *so_far) {
    seen.push_back(*so_far);
    return seen.size() == stop_at ? 1 : 0;
  }};
  system.options.progress = Progress::call;
  system.options.progress_data = &progress;
  ASSERT_TRUE(system.converges());
  EXPECT_EQ(seen.back().iterations, system.report.iterations);
  EXPECT_LT(static_cast<int64_t>(seen.size()), system.report.iterations);

  seen.clear();
  stop_at = 2;
  system.options.wait_interval = 3;
  EXPECT_FAILS(system.solve(), ROCSPX_STOPPED, "iteration 6");
  ASSERT_EQ(seen.size(), 2U);
  EXPECT_EQ(seen[0].iterations, 3);
  EXPECT_NEAR(seen[1].residual, system.report.residual, 1e-12);
  EXPECT_TRUE(system.report_is_true());
}

// Threads that play the processes of one system, and sum through the host.
class Processes {
public:
  explicit Processes(size_t count) : parts_(count) {}

  rocspx_status sum(size_t rank, TestContext &context, rocspx_dense values) {
    const int64_t bytes = values.rows * rocspx_type_size(values.type);
    std::vector<double> mine(values.rows);
    must(rocspx_copy(context.get(), mine.data(), values.data, bytes));
    std::unique_lock lock(mutex_);
    parts_[rank] = mine;
    if (++arrived_ == parts_.size())
      finish_round();
    else
      round_ended_.wait(lock, [&, round = rounds_] { return rounds_ > round; });
    return rocspx_copy(context.get(), values.data, totals_.data(), bytes);
  }

private:
  void finish_round() {
    totals_.assign(parts_[0].size(), 0);
    for (const std::vector<double> &part : parts_)
      for (size_t index = 0; index < totals_.size(); index++)
        totals_[index] += part.at(index);
    arrived_ = 0;
    rounds_++;
    round_ended_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable round_ended_;
  std::vector<std::vector<double>> parts_;
  std::vector<double> totals_;
  size_t arrived_ = 0;
  int64_t rounds_ = 0;
};

// Each process has one diagonal block, so the sums are all that they share.
TEST_P(SolveCallbacks, ProcessesSolveWhatOneWould) {
  const std::vector<HostMatrix> blocks = {
      random_matrix(3, ROCSPX_C64), random_matrix(0, ROCSPX_C64), random_matrix(40, ROCSPX_C64)};
  Entries entries = blocks[0].entries();
  for (const Entry &entry : blocks[2].entries())
    entries.push_back({entry.row + 3, entry.column + 3, entry.value});
  System whole = system_of(HostMatrix(43, 43, entries, plain_types(ROCSPX_C64)));
  whole.b.fill({1, 2});
  whole.options.tolerance = 1e-4;
  whole.options.restart = 10;
  ASSERT_TRUE(whole.converges());

  Processes processes(blocks.size());
  std::vector<std::thread> threads;
  threads.reserve(blocks.size());
  for (size_t rank = 0; rank < blocks.size(); rank++)
    threads.emplace_back([&, rank] {
      TestContext own;
      System part(own, blocks[rank]);
      Sum sum{[&](rocspx_dense values) { return processes.sum(rank, own, values); }};
      part.b.fill({1, 2});
      part.options = whole.options;
      part.options.sum = Sum::call;
      part.options.sum_data = &sum;
      EXPECT_OK(part.solve());
      EXPECT_EQ(part.report.iterations, whole.report.iterations);
      EXPECT_NEAR(part.report.residual, whole.report.residual, 1e-7);
    });
  for (std::thread &thread : threads)
    thread.join();
}

INSTANTIATE_TEST_SUITE_P(, SolveCallbacks, MethodTest::all(), MethodTest::name);

} // namespace
