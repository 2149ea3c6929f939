/* -f fsai: the whole set-up of the factor, from CSR in to CSR out. */
#include <inttypes.h>
#include <stdio.h>

#include "common/fatal.h"
#include "common/solution.h"
#include "functions.h"
#include "preconditioner.h"

typedef struct fsai_run {
  const bench_case *which;
  const rocspx_matrix *matrix;
  rocspx_matrix *factor;
} fsai_run;

static void create_factor(void *data) {
  fsai_run *run = data;
  run->factor = create_fsai(run->which, run->matrix);
}

static void destroy_factor(void *data) {
  rocspx_matrix_destroy(((fsai_run *)data)->factor);
}

static void refresh_factor(void *data) {
  require_ok(rocspx_matrix_refresh(((fsai_run *)data)->factor));
}

static void time_refresh(const bench_session *session, fsai_run *run, bench_result *result) {
  const rocspx_fsai_options options = {
      .struct_size = sizeof options, .power = run->which->spai.power, .refreshable = 1};
  require_ok(rocspx_fsai(run->matrix, &options, &run->factor));
  result_add_number(result, "refresh_us",
                    time_set_up(session, refresh_factor, NULL, run).median_us);
  destroy_factor(run);
}

void run_fsai(bench_session *session, const bench_case *which, bench_result *result) {
  const bench_matrix *matrix = session_matrix(session, which);
  fsai_run run = {which, matrix->device, NULL};
  result_set_matrix(result, &matrix->host);
  result->time = time_waiting(session, create_factor, destroy_factor, &run);

  rocspx_matrix_desc factor = session_download(session, run.factor);
  snprintf(result->variant, sizeof result->variant, "power %" PRId64,
           which->spai.power > 0 ? which->spai.power : 1);
  result_add_number(result, "factor_nnz", (double)factor.nnz);
  if (session->settings.verify) {
    require_ok(rocspx_matrix_validate(run.factor));
    const mismatch wrong = find_fsai_mismatch(&matrix->host, &factor);
    result_set_verdict(result, wrong.found ? wrong.text : NULL);
    if (!holds_pattern(&factor, &matrix->host, true))
      result_set_verdict(result, "G lacks an entry of A's lower triangle");
  }
  if (which->out_path != NULL)
    require_ok(rocspx_mtx_write(which->out_path, &factor));
  rocspx_mtx_release(&factor);
  destroy_factor(&run);
  time_refresh(session, &run, result);
}
