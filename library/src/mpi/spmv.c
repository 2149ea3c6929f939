/* Running a distributed plan. The device multiplies the diagonal block while the ranks agree and
 * the halo moves. */
#include "core/types.h"
#include "mpi/plan.h"

static rocspx_dense buffer(const rocspx_mpi_plan *plan, void *data, int64_t length, int64_t count) {
  return rocspx_row_major(plan->local_info.vector_type, length, count, data);
}

static int64_t bytes_of(rocspx_dense view) {
  return view.rows * view.cols * rocspx_type_size(view.type);
}

static rocspx_status multiply(rocspx_plan *plan, rocspx_dense x, rocspx_dense y) {
  return rocspx_spmv(plan, rocspx_real(1), x, rocspx_real(0), y);
}

/* Fills the send buffer. It waits, so afterwards no queued work reads the last exchange's halo. */
static rocspx_status pack_halo(const rocspx_mpi_plan *plan, rocspx_dense x) {
  const halo_path *path = &plan->send;
  const rocspx_dense selected = buffer(plan, path->selected, path->selected_length, x.cols);
  const rocspx_dense halo = buffer(plan, path->halo, path->neighbours.halo_length, x.cols);
  if (halo.rows > 0) {
    TRY(multiply(path->selection, x, selected));
    TRY(multiply(path->coupling, selected, halo));
  }
  return plan->gpu_aware ? rocspx_context_synchronize(plan->context)
                         : rocspx_copy(plan->context, path->pinned_halo, halo.data, bytes_of(halo));
}

static rocspx_status exchange_rows(const rocspx_mpi_plan *plan, MPI_Datatype *row) {
  const halo_path *out = &plan->send;
  const halo_path *in = &plan->receive;
  TRY_MPI(MPI_Type_commit(row));
  TRY_MPI(MPI_Neighbor_alltoallv(
      plan->gpu_aware ? out->halo : out->pinned_halo, out->neighbours.lengths,
      out->neighbours.starts, *row, plan->gpu_aware ? in->halo : in->pinned_halo,
      in->neighbours.lengths, in->neighbours.starts, *row, plan->neighbourhood));
  return ROCSPX_OK;
}

static rocspx_status exchange_halo(const rocspx_mpi_plan *plan, int64_t vectors) {
  MPI_Datatype row = MPI_DATATYPE_NULL;
  TRY_MPI(MPI_Type_contiguous((int)bytes_of(buffer(plan, NULL, 1, vectors)), MPI_BYTE, &row));
  const rocspx_status status = exchange_rows(plan, &row);
  MPI_Type_free(&row);
  return status;
}

static rocspx_status add_halo(const rocspx_mpi_plan *plan, rocspx_scalar alpha, rocspx_dense y) {
  const halo_path *path = &plan->receive;
  const rocspx_dense halo = buffer(plan, path->halo, path->neighbours.halo_length, y.cols);
  const rocspx_dense selected = buffer(plan, path->selected, path->selected_length, y.cols);
  if (halo.rows == 0)
    return ROCSPX_OK;
  if (!plan->gpu_aware)
    TRY(rocspx_copy(plan->context, halo.data, path->pinned_halo, bytes_of(halo)));
  TRY(multiply(path->coupling, halo, selected));
  return rocspx_spmv(path->selection, alpha, selected, rocspx_real(1), y);
}

/* The local product checks all the operands, before it touches y. */
static rocspx_status start_product(const rocspx_mpi_plan *plan, rocspx_scalar alpha, rocspx_dense x,
                                   rocspx_scalar beta, rocspx_dense y) {
  REQUIRE_ARGUMENT(!plan->has_mixed_values,
                   "the plan's last refresh failed; call rocspx_mpi_plan_refresh again");
  REQUIRE_ARGUMENT(x.rows == plan->local_info.cols,
                   "x.rows is %" PRId64 ", but this rank's part of x has %" PRId64, x.rows,
                   plan->local_info.cols);
  if (x.cols > 0)
    TRY(pack_halo(plan, columns_of(x, 0, plan->vectors)));
  return rocspx_spmv(plan->local, alpha, x, beta, y);
}

/* The ranks' counts of vectors are all equal exactly when their variance is zero. Each rank can
 * test that from the sum and the sum of squares, so one reduction checks status and count. */
static rocspx_status agree_on_status_and_count(const ranks *all, rocspx_status status,
                                               int64_t vectors) {
  double sums[] = {(double)vectors, (double)vectors * (double)vectors};
  TRY(sum_over_ranks(all, status, sums, 2));
  REQUIRE_ARGUMENT(sums[0] * sums[0] == sums[1] * all->count,
                   "x.cols is %" PRId64 " here, and not the same on all ranks", vectors);
  return ROCSPX_OK;
}

rocspx_status rocspx_mpi_spmv(rocspx_mpi_plan *plan, rocspx_scalar alpha, rocspx_dense x,
                              rocspx_scalar beta, rocspx_dense y) {
  MPI_API_CALL();
  REQUIRE_POINTER(plan);
  TRY(agree_on_status_and_count(&plan->all, start_product(plan, alpha, x, beta, y), x.cols));
  /* Only a broken device can fail from here on. Its rank still takes part in every exchange. */
  rocspx_status status = ROCSPX_OK;
  for (int64_t first = 0; first < x.cols; first += plan->vectors) {
    const rocspx_dense y_group = columns_of(y, first, plan->vectors);
    if (first > 0 && status == ROCSPX_OK)
      status = pack_halo(plan, columns_of(x, first, plan->vectors));
    TRY(exchange_halo(plan, y_group.cols));
    if (status == ROCSPX_OK)
      status = add_halo(plan, alpha, y_group);
  }
  return status;
}

rocspx_status rocspx_mpi_apply(void *plan, rocspx_dense x, rocspx_dense y) {
  return rocspx_mpi_spmv(plan, rocspx_real(1), x, rocspx_real(0), y);
}
