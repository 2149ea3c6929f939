/* New values for a distributed matrix. They are copied to the device as they come, and two products
 * with selections then gather those of the diagonal block and those of the remote part. */
#include "core/types.h"
#include "mpi/matrix.h"

static rocspx_matrix_desc described(const rocspx_matrix *matrix) {
  rocspx_matrix_desc desc = {.struct_size = sizeof desc};
  (void)rocspx_matrix_describe(matrix, &desc);
  return desc;
}

/* A complex array is two interleaved real vectors here, so that no arithmetic mixes its parts. */
static rocspx_dense real_parts(rocspx_type type, int64_t count, const void *values) {
  return rocspx_row_major(type_is_single(type) ? ROCSPX_F32 : ROCSPX_F64, count,
                          type_is_complex(type) ? 2 : 1, values);
}

static rocspx_status check_values(const rocspx_mpi_matrix *matrix, rocspx_dense values) {
  const rocspx_type type = described(matrix->info.diagonal_block).value_type;
  REQUIRE_ARGUMENT(values.type == type, "values.type is %d, but own_rows->value_type was %d",
                   (int)values.type, (int)type);
  REQUIRE_ARGUMENT(values.rows == matrix->own_nnz && values.cols == 1,
                   "values is %" PRId64 " x %" PRId64 ", but this rank's rows have %" PRId64
                   " entries; give one vector with a value for each",
                   values.rows, values.cols, matrix->own_nnz);
  REQUIRE_ARGUMENT(values.row_stride == 1 || values.rows <= 1,
                   "values.row_stride is %" PRId64 "; give contiguous values", values.row_stride);
  REQUIRE_ARGUMENT(values.data != NULL || values.rows == 0, "values.data is null");
  return ROCSPX_OK;
}

/* Packing stores the long runs of consecutive positions in far less than an index each. */
static rocspx_status plan_gather(rocspx_context *context, index_list positions, rocspx_dense values,
                                 rocspx_plan **plan) {
  const rocspx_dense parts = real_parts(values.type, values.rows, NULL);
  const rocspx_plan_options options = {.struct_size = sizeof options,
                                       .kind = ROCSPX_PACKED,
                                       .vector_type = parts.type,
                                       .no_refresh = 1};
  rocspx_matrix *selection = NULL;
  TRY(upload_selection(context, positions, values.rows, &selection));
  const rocspx_status status = rocspx_plan_create(selection, ROCSPX_FORWARD, &options, plan);
  rocspx_matrix_destroy(selection);
  return status;
}

static rocspx_status plan_gathers(const rocspx_mpi_matrix *matrix, rocspx_dense values,
                                  value_gathers *gathers) {
  HOST_SCRATCH(scratch);
  index_list local_positions;
  TRY(complement(&scratch, matrix->remote_positions, matrix->own_nnz, &local_positions));
  TRY(plan_gather(matrix->context, local_positions, values, &gathers->local));
  return plan_gather(matrix->context, matrix->remote_positions, values, &gathers->remote);
}

/* All that can fail on a sound device, before any value changes. */
static rocspx_status prepare(rocspx_mpi_matrix *matrix, rocspx_dense values, void **copy) {
  TRY(check_values(matrix, values));
  if (matrix->gathers.local == NULL)
    TRY(plan_gathers(matrix, values, &matrix->gathers));
  const int64_t bytes = values.rows * rocspx_type_size(values.type);
  TRY(rocspx_malloc(matrix->context, bytes, copy));
  return rocspx_copy(matrix->context, *copy, values.data, bytes);
}

static rocspx_status gather(rocspx_plan *plan, const void *values, int64_t count,
                            const rocspx_matrix *part) {
  const rocspx_matrix_desc csr = described(part);
  return rocspx_spmv(plan, rocspx_real(1), real_parts(csr.value_type, count, values),
                     rocspx_real(0), real_parts(csr.value_type, csr.nnz, csr.values));
}

static rocspx_status gather_both(const rocspx_mpi_matrix *matrix, const void *values) {
  TRY(gather(matrix->gathers.local, values, matrix->own_nnz, matrix->info.diagonal_block));
  TRY(gather(matrix->gathers.remote, values, matrix->own_nnz, matrix->rows.coupling));
  return rocspx_context_synchronize(matrix->context);
}

rocspx_status rocspx_mpi_matrix_set_values(rocspx_mpi_matrix *matrix, rocspx_dense values) {
  MPI_API_CALL();
  REQUIRE_POINTER(matrix);
  const bool is_first = matrix->gathers.local == NULL;
  void *copy = NULL;
  rocspx_status status = agree(&matrix->all, prepare(matrix, values, &copy));
  if (status == ROCSPX_OK)
    status = agree(&matrix->all, gather_both(matrix, copy));
  if (status != ROCSPX_OK && is_first)
    release_gathers(&matrix->gathers);
  (void)rocspx_free(matrix->context, copy);
  return status;
}
