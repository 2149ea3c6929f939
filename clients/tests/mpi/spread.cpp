#include "mpi/spread.hpp"

int own_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

int rank_count() {
  int count = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  return count;
}

namespace {

int64_t start_of(int rank, int64_t length, Deal deal) {
  if (rank == rank_count())
    return length;
  if (deal == Deal::evenly)
    return length * rank / rank_count();
  return deal == Deal::to_odd_ranks && rank > 0 ? length * (rank / 2) / (rank_count() / 2) : 0;
}

} // namespace

Share::Share(int64_t length, Deal deal)
    : first(start_of(own_rank(), length, deal)),
      count(start_of(own_rank() + 1, length, deal) - first) {}

HostMatrix Share::of(const HostMatrix &matrix) const {
  Entries own;
  for (const Entry &entry : matrix.entries())
    if (entry.row >= first && entry.row < first + count)
      own.push_back({entry.row - first, entry.column, entry.value});
  return {count, matrix->cols, own, types_of(&matrix.desc())};
}

rocspx_dense Share::of(rocspx_dense vectors) const {
  const int64_t bytes_before = first * vectors.row_stride * rocspx_type_size(vectors.type);
  vectors.data =
      count > 0 && vectors.cols > 0 ? static_cast<char *>(vectors.data) + bytes_before : nullptr;
  vectors.rows = count;
  return vectors;
}

MpiMatrix spread(TestContext &context, const HostMatrix &whole, Deal rows, Deal cols) {
  rocspx_mpi_matrix *matrix = nullptr;
  must(rocspx_mpi_matrix_create(context.get(), MPI_COMM_WORLD,
                                &Share(whole->rows, rows).of(whole).desc(),
                                Share(whole->cols, cols).count, &matrix));
  return MpiMatrix(matrix);
}

MpiPlan plan_of(const MpiMatrix &matrix, rocspx_operation operation,
                const rocspx_plan_options *product, bool gpu_aware) {
  const rocspx_mpi_plan_options options = {sizeof options, product, gpu_aware, 0};
  rocspx_mpi_plan *plan = nullptr;
  must(rocspx_mpi_plan_create(matrix.get(), operation, &options, &plan));
  return MpiPlan(plan);
}

rocspx_operator operator_of(const MpiPlan &plan) {
  auto result = sized<rocspx_operator>();
  result.apply = rocspx_mpi_apply;
  result.apply_data = plan.get();
  return result;
}

rocspx_matrix *diagonal_block_of(const MpiMatrix &matrix) {
  auto info = sized<rocspx_mpi_matrix_info>();
  must(rocspx_mpi_matrix_describe(matrix.get(), &info));
  return info.diagonal_block;
}

rocspx_status set_values(const MpiMatrix &matrix, const HostMatrix &whole, Deal rows) {
  const HostMatrix own = Share(whole->rows, rows).of(whole);
  return rocspx_mpi_matrix_set_values(matrix.get(),
                                      rocspx_vector(own->value_type, own->nnz, own->values));
}

testing::AssertionResult last_rank_failed(rocspx_status status, rocspx_status expected,
                                          const std::string &text) {
  const testing::AssertionResult quoted = failed_with(status, expected, text);
  if (!quoted || is_last_rank())
    return quoted;
  return failed_with(status, expected, "rank " + std::to_string(rank_count() - 1) + " failed: ");
}

// Also a test: MPI ends the process if the plan's destruction calls it.
static void finalize_while_a_plan_lives() {
  TestContext context;
  const MpiPlan plan = plan_of(spread(context, HostMatrix::generated("stencil5:4")));
  MPI_Finalize();
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  testing::InitGoogleTest(&argc, argv);
  const int status = RUN_ALL_TESTS();
  finalize_while_a_plan_lives();
  return status;
}
