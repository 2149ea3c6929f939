/* -f info: the time is that of reading or generating the matrix. */
#include "common/fatal.h"
#include "functions.h"

void run_info(bench_session *session, const bench_case *which, bench_result *result) {
  const bench_matrix *matrix = session_matrix(session, which);
  const rocspx_matrix_desc *host = &matrix->host;
  result_set_matrix(result, host);
  result->time.median_us = matrix->load_us;
  if (session->settings.verify)
    result_set_verdict(
        result, rocspx_matrix_validate(matrix->device) == ROCSPX_OK ? NULL : rocspx_last_error());

  int64_t empty_rows = 0;
  for (int64_t row = 0; row < host->rows; row++)
    empty_rows += row_begin(host, row) == row_end(host, row);
  result_add_number(result, "longest_row", (double)host_matrix_longest_row(host));
  result_add_number(result, "empty_rows", (double)empty_rows);
  result_add_number(result, "matrix_bytes", (double)csr_bytes(host));
  if (which->out_path != NULL)
    require_ok(rocspx_mtx_write(which->out_path, host));
}
