// What goes wrong on the last rank alone gives every rank a status, and leaves them in step.
#include "mpi/spread_system.hpp"

#define EXPECT_LAST_RANK_INVALID(call, text)                                                       \
  EXPECT_TRUE(last_rank_failed(call, ROCSPX_INVALID_ARGUMENT, text))

namespace {

class MpiFailure : public DeviceTest {
protected:
  rocspx_status create(const rocspx_matrix_desc *rows, int64_t own_cols) {
    rocspx_mpi_matrix *matrix = nullptr;
    const rocspx_status status =
        rocspx_mpi_matrix_create(context().get(), MPI_COMM_WORLD, rows, own_cols, &matrix);
    EXPECT_EQ(matrix != nullptr, status == ROCSPX_OK);
    rocspx_mpi_matrix_destroy(matrix);
    return status;
  }

  static rocspx_status plan(const MpiMatrix &matrix, rocspx_operation operation,
                            const rocspx_plan_options *product = nullptr) {
    const rocspx_mpi_plan_options options = {sizeof options, product, 0, 0};
    rocspx_mpi_plan *made = nullptr;
    const rocspx_status status = rocspx_mpi_plan_create(matrix.get(), operation, &options, &made);
    EXPECT_EQ(made != nullptr, status == ROCSPX_OK);
    rocspx_mpi_plan_destroy(made);
    return status;
  }

  // Each rank gets as many failures as the last one has allocations.
  void fail_each_allocation(const std::function<rocspx_status()> &call) {
    int failures = is_last_rank() ? context().fail_each_allocation(call) : 0;
    for (rocspx_status status; !is_last_rank() && (status = call()) != ROCSPX_OK; failures++)
      EXPECT_TRUE(last_rank_failed(status, ROCSPX_OUT_OF_MEMORY, "no room"));
    EXPECT_GT(failures, 0);
  }

  const HostMatrix whole = HostMatrix::generated("poisson:4");
  const Share share{whole->rows, Deal::evenly};
  const HostMatrix own = share.of(whole);
};

TEST_F(MpiFailure, BadRowsAreNamedOnEveryRank) {
  const rocspx_matrix_desc *sound = &own.desc();
  EXPECT_LAST_RANK_INVALID(create(on_last_rank<decltype(sound)>(nullptr, sound), share.count),
                           "own_rows is null");
  EXPECT_LAST_RANK_INVALID(create(sound, on_last_rank<int64_t>(-2, share.count)), "own_cols is -2");
  EXPECT_INVALID(create(sound, share.count + on_last_rank(1, 0)), "more than the 64 columns");
  EXPECT_INVALID(create(sound, share.count - on_last_rank(1, 0)), "add up to 63");
  const HostMatrix outside(share.count, 64, {{1, 64, 1}});
  EXPECT_TRUE(last_rank_failed(create(on_last_rank(&outside.desc(), sound), share.count),
                               ROCSPX_INVALID_MATRIX, "row 1 has column 64"));
  rocspx_mpi_matrix *matrix = nullptr;
  EXPECT_LAST_RANK_INVALID(
      rocspx_mpi_matrix_create(context().get(), MPI_COMM_WORLD, sound, share.count,
                               on_last_rank<decltype(&matrix)>(nullptr, &matrix)),
      "matrix is null");
  EXPECT_LAST_RANK_INVALID(
      rocspx_mpi_matrix_create(on_last_rank<rocspx_context *>(nullptr, context().get()),
                               MPI_COMM_WORLD, sound, share.count, &matrix),
      "context is null");
  EXPECT_INVALID(rocspx_mpi_matrix_create(context().get(), MPI_COMM_NULL, sound, 0, &matrix),
                 "MPI_COMM_NULL");
  EXPECT_OK(create(sound, share.count));
}

TEST_F(MpiFailure, BadOperandsAreNamedOnEveryRank) {
  SpreadSystem system(context(), whole, ROCSPX_CG);
  const rocspx_dense x = share.of(system.single.b.device());
  const rocspx_dense y = share.of(system.single.x.device());
  rocspx_dense shorter = x;
  shorter.rows--;
  EXPECT_LAST_RANK_INVALID(rocspx_mpi_apply(system.plan.get(), on_last_rank(shorter, x), y),
                           "x.rows is");
  EXPECT_LAST_RANK_INVALID(rocspx_mpi_apply(system.plan.get(), x, on_last_rank(x, y)), "overlaps");
  EXPECT_INVALID(rocspx_mpi_apply(nullptr, x, y), "plan is null");
  EXPECT_LAST_RANK_INVALID(plan(system.matrix, on_last_rank(rocspx_operation{7}, ROCSPX_FORWARD)),
                           "operation is 7");
  EXPECT_LAST_RANK_INVALID(rocspx_mpi_solve(context().get(), MPI_COMM_WORLD, &system.a, nullptr,
                                            on_last_rank(shorter, x), y, nullptr, nullptr),
                           "but b is");
  EXPECT_OK(system.solve());
}

TEST_F(MpiFailure, RanksThatDisagreeAreToldSo) {
  if (rank_count() == 1)
    GTEST_SKIP() << "one rank cannot disagree";
  const HostMatrix single = own.retyped(plain_types(ROCSPX_F32));
  EXPECT_LAST_RANK_INVALID(create(on_last_rank(&single.desc(), &own.desc()), share.count),
                           "value_type is 1 here, but 2 on rank 0");
  SpreadSystem system(context(), whole, ROCSPX_CG);
  EXPECT_LAST_RANK_INVALID(plan(system.matrix, on_last_rank(ROCSPX_ADJOINT, ROCSPX_FORWARD)),
                           "operation is 2 here");
  rocspx_dense x = share.of(system.single.b.device());
  rocspx_dense y = share.of(system.single.x.device());
  x.cols = y.cols = on_last_rank(0, 1);
  EXPECT_INVALID(rocspx_mpi_apply(system.plan.get(), x, y), "not the same on all ranks");
  system.options.tolerance = on_last_rank(1e-3, 1e-6);
  EXPECT_LAST_RANK_INVALID(system.solve(), "tolerance is 0.001 here");
}

TEST_F(MpiFailure, EachOptionThatSteersASolveMustAgree) {
  if (rank_count() == 1)
    GTEST_SKIP() << "one rank cannot disagree";
  SpreadSystem system(context(), whole, ROCSPX_CG);
  rocspx_solve_options &options = system.options;
  const rocspx_solve_options sound = options;
  const std::pair<const char *, std::function<void()>> changes[] = {
      {"absolute_tolerance is 0.5 here", [&] { options.absolute_tolerance = 0.5; }},
      {"iterations is 3 here", [&] { options.iterations = 3; }},
      {"norm is 1 here", [&] { options.norm = ROCSPX_NORM_PRECONDITIONED; }},
      {"damping is 2 here", [&] { options.damping = 2; }},
      {"null_space.cols is 1 here",
       [&] { options.null_space = share.of(system.single.b.device()); }}};
  for (const auto &[text, change] : changes) {
    if (is_last_rank())
      change();
    EXPECT_LAST_RANK_INVALID(system.solve(), text);
    options = sound;
  }
}

TEST_F(MpiFailure, EachFailedAllocationReachesEveryRank) {
  fail_each_allocation([&] { return create(&own.desc(), share.count); });
  SpreadSystem system(context(), whole, ROCSPX_CG);
  fail_each_allocation([&] { return plan(system.matrix, ROCSPX_ADJOINT); });
  fail_each_allocation([&] { return system.solve(); });
}

TEST_F(MpiFailure, EachFailedAllocationOfNewValuesReachesEveryRank) {
  const MpiMatrix matrix = spread(context(), whole);
  for (int round = 0; round < 2; round++)
    fail_each_allocation([&] { return set_values(matrix, whole); });
  auto compressed = sized<rocspx_plan_options>();
  compressed.kind = ROCSPX_COMPRESSED;
  fail_each_allocation([&] { return plan(matrix, ROCSPX_FORWARD, &compressed); });
  const MpiPlan refreshed = plan_of(matrix, ROCSPX_FORWARD, &compressed);
  fail_each_allocation([&] { return rocspx_mpi_plan_refresh(refreshed.get()); });
}

// Whichever reduction the other ranks have reached by then.
TEST_F(MpiFailure, APreconditionerMayFailOnOneRankAtAnyCall) {
  struct Identity {
    rocspx_context *context;
    int calls_left;
  };
  for (const rocspx_solve_method method : solve_methods)
    for (int good_calls = 0; good_calls < 3; good_calls++) {
      SpreadSystem system(context(), whole, method);
      Identity identity = {context().get(), on_last_rank(good_calls, 1000)};
      auto preconditioner = sized<rocspx_operator>();
      preconditioner.apply_data = &identity;
      preconditioner.apply = [](void *data, rocspx_dense x, rocspx_dense y) {
        auto &self = *static_cast<Identity *>(data);
        if (self.calls_left-- > 0)
          return rocspx_copy(self.context, y.data, x.data, x.rows * rocspx_type_size(x.type));
        rocspx_set_last_error("worn out");
        return ROCSPX_NOT_SUPPORTED;
      };
      EXPECT_TRUE(
          last_rank_failed(system.solve(&preconditioner), ROCSPX_NOT_SUPPORTED, "worn out"));
      EXPECT_OK(system.solve());
    }
}

TEST_F(MpiFailure, AgreeSpreadsTheCallersOwnFailure) {
  EXPECT_OK(rocspx_mpi_agree(MPI_COMM_WORLD, ROCSPX_OK));
  void *memory = nullptr;
  const rocspx_status status = rocspx_malloc(context().get(), on_last_rank(-1, 0), &memory);
  EXPECT_LAST_RANK_INVALID(rocspx_mpi_agree(MPI_COMM_WORLD, status), "bytes is -1");
}

} // namespace
