// Multigrid and incomplete factors of each rank's diagonal block, and their refresh.
#include "mpi/spread_system.hpp"

namespace {

struct BlockPreconditioner {
  const char *name;
  rocspx_solve_method method;
  rocspx_status (*create)(rocspx_matrix *block, rocspx_plan **plan);
};

void PrintTo(const BlockPreconditioner &preconditioner, std::ostream *out) {
  *out << preconditioner.name;
}

const BlockPreconditioner block_preconditioners[] = {
    {"multigrid", ROCSPX_CG,
     [](rocspx_matrix *block, rocspx_plan **plan) {
       return rocspx_plan_create_amg(block, nullptr, plan);
     }},
    {"ilu", ROCSPX_BICGSTAB,
     [](rocspx_matrix *block, rocspx_plan **plan) {
       return rocspx_plan_create_ilu(block, ROCSPX_FORWARD, nullptr, plan);
     }},
    {"ic", ROCSPX_CG, [](rocspx_matrix *block, rocspx_plan **plan) {
       return rocspx_plan_create_ic(block, ROCSPX_FORWARD, nullptr, plan);
     }}};

// D * A * D, for a diagonal D that varies enough to spoil a preconditioner of A.
HostMatrix unevenly_scaled(const HostMatrix &matrix) {
  Entries entries = matrix.entries();
  for (Entry &entry : entries)
    entry.value *= static_cast<double>((1 + entry.row % 3) * (1 + entry.column % 3));
  return {matrix->rows, matrix->cols, entries};
}

class MpiPrecondition : public DeviceTest, public testing::WithParamInterface<BlockPreconditioner> {
protected:
  static Plan preconditioner_of(const SpreadSystem &system) {
    rocspx_plan *plan = nullptr;
    must(rocspx_mpi_agree(MPI_COMM_WORLD, GetParam().create(system.diagonal_block(), &plan)));
    return Plan(plan);
  }
};
INSTANTIATE_TEST_SUITE_P(Kinds, MpiPrecondition, testing::ValuesIn(block_preconditioners),
                         testing::PrintToStringParamName());

// The even ranks have no rows, and A's plan is compressed.
TEST_P(MpiPrecondition, SavesIterationsBeforeAndAfterARefresh) {
  const HostMatrix first = HostMatrix::generated("poisson:5");
  auto compressed = sized<rocspx_plan_options>();
  compressed.kind = ROCSPX_COMPRESSED;
  SpreadSystem system(context(), first, GetParam().method, Deal::to_odd_ranks, &compressed);
  const Plan plan = preconditioner_of(system);
  const rocspx_operator preconditioner = operator_of(plan);
  EXPECT_OK(system.solve(&preconditioner));
  EXPECT_TRUE(equals_single_solve(system, 1e-6));
  EXPECT_LT(system.report.iterations, system.single.report.iterations);

  const HostMatrix second = unevenly_scaled(first);
  ASSERT_OK(set_values(system.matrix, second, Deal::to_odd_ranks));
  ASSERT_OK(rocspx_mpi_plan_refresh(system.plan.get()));
  ASSERT_OK(rocspx_mpi_agree(MPI_COMM_WORLD, rocspx_plan_refresh(plan.get())));
  const int64_t iterations_before = system.report.iterations;
  EXPECT_OK(system.solve(&preconditioner));
  EXPECT_LE(system.report.iterations, iterations_before + 3);
  system.single.host = second;
  system.single.plan = plan_of(second.upload(context()));
  system.single.a = operator_of(system.single.plan);
  EXPECT_TRUE(equals_single_solve(system, 1e-6));
}

// Multigrid's refresh reports its own failure. That of the factors only enqueues, so a wait does.
TEST_P(MpiPrecondition, ARefreshThatBreaksDownOnOneRankFailsOnAll) {
  const int64_t rows = 2 * rank_count();
  const auto with_last_block = [&](double diagonal) {
    Entries entries = tridiagonal(rows, -1, 3, -1);
    for (Entry &entry : entries)
      if (entry.row == rows - 2 && entry.column == entry.row)
        entry.value = diagonal;
    return HostMatrix(rows, rows, entries);
  };
  SpreadSystem system(context(), with_last_block(3), GetParam().method);
  const Plan plan = preconditioner_of(system);
  const rocspx_operator preconditioner = operator_of(plan);
  const auto step = [&](double diagonal) {
    must(set_values(system.matrix, with_last_block(diagonal)));
    const rocspx_status status = rocspx_mpi_agree(MPI_COMM_WORLD, rocspx_plan_refresh(plan.get()));
    return status != ROCSPX_OK
               ? status
               : rocspx_mpi_agree(MPI_COMM_WORLD, rocspx_context_synchronize(context().get()));
  };
  EXPECT_TRUE(last_rank_failed(step(0), ROCSPX_BREAKDOWN, "row 0"));
  EXPECT_OK(step(3));
  EXPECT_OK(system.solve(&preconditioner));
  EXPECT_TRUE(equals_single_solve(system, 1e-6));
}

} // namespace
