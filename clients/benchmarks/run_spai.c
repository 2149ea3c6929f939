/* -f spai: the whole set-up of a right inverse, from CSR in to CSR out. */
#include <stdio.h>

#include "common/fatal.h"
#include "common/least_squares.h"
#include "functions.h"

/* What a static inverse counts its missed columns against. */
#define STATIC_EPS 0.4

typedef struct spai_run {
  const rocspx_matrix *matrix;
  rocspx_spai_options options;
  rocspx_matrix *inverse;
  rocspx_spai_report report;
} spai_run;

static void invert(void *data) {
  spai_run *run = data;
  require_ok(rocspx_spai(run->matrix, &run->options, &run->inverse, &run->report));
}

static void destroy_inverse(void *data) {
  rocspx_matrix_destroy(((spai_run *)data)->inverse);
}

static void refresh_inverse(void *data) {
  require_ok(rocspx_matrix_refresh(((spai_run *)data)->inverse));
}

static void describe_inverse(const spai_run *run, int64_t entries, bench_result *result) {
  if (run->options.adaptive) {
    snprintf(result->variant, sizeof result->variant, "eps %g", run->options.eps);
    result_add_number(result, "eps", run->options.eps);
  } else {
    snprintf(result->variant, sizeof result->variant, "static");
  }
  result_add_number(result, "residual_norm", run->report.residual_norm);
  result_add_number(result, "inverse_nnz", (double)entries);
  result_add_number(result, "fill", (double)entries / (double)result->nnz);
  result_add_number(result, "missed", (double)run->report.missed);
  result_add_number(result, "deficient", (double)run->report.deficient);
}

void run_spai(bench_session *session, const bench_case *which, bench_result *result) {
  const bench_matrix *matrix = session_matrix(session, which);
  if (session->settings.verify)
    require_finite(&matrix->host, which->source.name);
  spai_run run = {matrix->device, which->spai, NULL, {.struct_size = sizeof run.report}};
  run.options.struct_size = sizeof run.options;
  run.options.refreshable = 1;
  if (!run.options.adaptive)
    run.options.eps = STATIC_EPS;
  result_set_matrix(result, &matrix->host);
  result->time = time_waiting(session, invert, destroy_inverse, &run);

  rocspx_matrix_desc inverse = session_download(session, run.inverse);
  describe_inverse(&run, inverse.nnz, result);
  if (session->settings.verify) {
    require_ok(rocspx_matrix_validate(run.inverse));
    const mismatch wrong =
        check_inverse(&matrix->host, &inverse, ROCSPX_RIGHT, run.options.eps, &run.report);
    result_set_verdict(result, wrong.found ? wrong.text : NULL);
    if (!run.options.adaptive && run.options.power <= 1 &&
        !holds_pattern(&inverse, &matrix->host, false))
      result_set_verdict(result, "M lacks an entry of A's pattern");
  }
  if (which->out_path != NULL)
    require_ok(rocspx_mtx_write(which->out_path, &inverse));
  rocspx_mtx_release(&inverse);
  result_add_number(result, "refresh_us",
                    time_set_up(session, refresh_inverse, NULL, &run).median_us);
  destroy_inverse(&run);
}
