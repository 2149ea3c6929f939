/* -f info: the time is that of reading or generating the matrix. */
#include <string.h>

#include "common/fatal.h"
#include "functions.h"

static bool same_array(const void *first, const void *second, rocspx_type type, int64_t count) {
  return memcmp(first, second, (size_t)(count * rocspx_type_size(type))) == 0;
}

static bool comes_back_whole(const bench_session *session, const bench_matrix *matrix) {
  const rocspx_matrix_desc *host = &matrix->host;
  rocspx_matrix_desc copy = session_download(session, matrix->device);
  const bool same = same_array(host->offsets, copy.offsets, host->offset_type, host->rows + 1) &&
                    same_array(host->columns, copy.columns, host->index_type, host->nnz) &&
                    same_array(host->values, copy.values, host->value_type, host->nnz);
  rocspx_mtx_release(&copy);
  return same;
}

void run_info(bench_session *session, const bench_case *which, bench_result *result) {
  const bench_matrix *matrix = session_matrix(session, which);
  const rocspx_matrix_desc *host = &matrix->host;
  result_set_matrix(result, host);
  result->time.median_us = matrix->load_us;
  if (session->settings.verify)
    result_set_verdict(result,
                       comes_back_whole(session, matrix) ? NULL : "the device's copy differs");

  int64_t empty_rows = 0;
  for (int64_t row = 0; row < host->rows; row++)
    empty_rows += row_begin(host, row) == row_end(host, row);
  result_add_number(result, "longest_row", (double)host_matrix_longest_row(host));
  result_add_number(result, "empty_rows", (double)empty_rows);
  result_add_number(result, "matrix_bytes", (double)csr_bytes(host));
  if (which->out_path != NULL)
    require_ok(rocspx_mtx_write(which->out_path, host));
}
