/* -f csr2ell, csr2dia and transpose. They are timed apart from allocation. */
#include <inttypes.h>
#include <stdio.h>

#include "common/fatal.h"
#include "common/parallel.h"
#include "functions.h"
#include "pool.h"

typedef struct conversion {
  bench_session *session;
  const bench_case *which;
  memory_pool pool;
  rocspx_context *context;
  rocspx_matrix *source;
  rocspx_matrix *result;
  rocspx_matrix_desc result_desc;
} conversion;

static void open_conversion(conversion *run, bench_session *session, const bench_case *which,
                            bench_result *result) {
  *run = (conversion){
      .session = session, .which = which, .result_desc = {.struct_size = sizeof run->result_desc}};
  rocspx_matrix_desc source = {.struct_size = sizeof source};
  require_ok(rocspx_matrix_describe(session_matrix(session, which)->device, &source));
  run->context = pool_open(&run->pool, session);
  require_ok(rocspx_matrix_wrap(run->context, &source, &run->source));
  result_set_matrix(result, &source);
  result->floor_bytes = csr_bytes(&source);
}

static bool same_part(long double a, long double b) {
  return a == b || (a != a && b != b);
}

static bool same_value(wide_value a, wide_value b) {
  return same_part(a.real, b.real) && same_part(a.imag, b.imag);
}

/* The next expected entry. DIA adds its repeats, in their order and in the matrix's precision. */
static wide_value take_expected(const rocspx_matrix_desc *expected, int64_t *next, int64_t end,
                                bool is_dia) {
  const int64_t column = entry_column(expected, *next);
  wide_value sum = entry_value(expected, (*next)++);
  while (is_dia && *next < end && entry_column(expected, *next) == column) {
    const double term = (double)entry_value(expected, (*next)++).real; /* only edge lists repeat */
    sum.real = is_single_type(expected->value_type) ? (float)sum.real + (float)term
                                                    : (double)sum.real + term;
  }
  return sum;
}

/* The expected row is sorted. DIA may add zeros to it. */
static bool row_matches(const rocspx_matrix_desc *actual, const rocspx_matrix_desc *expected,
                        int64_t row, bool is_dia) {
  int64_t next = row_begin(expected, row);
  const int64_t end = row_end(expected, row);
  for (int64_t entry = row_begin(actual, row); entry < row_end(actual, row); entry++) {
    const bool is_next = next < end && entry_column(actual, entry) == entry_column(expected, next);
    const wide_value value =
        is_next ? take_expected(expected, &next, end, is_dia) : (wide_value){0, 0};
    if (!(is_next || is_dia) || !same_value(entry_value(actual, entry), value))
      return false;
  }
  return next == end;
}

static void verify(const rocspx_matrix_desc *actual, const rocspx_matrix_desc *expected,
                   bool is_dia, bench_result *result) {
  int64_t wrong_row = -1;
  PARALLEL_FOR(actual->nnz)
  for (int64_t row = 0; row < expected->rows; row++)
    if (!row_matches(actual, expected, row, is_dia))
      __atomic_store_n(&wrong_row, row, __ATOMIC_RELAXED);
  char fault[64];
  snprintf(fault, sizeof fault, "row %" PRId64 " has other entries", wrong_row);
  result_set_verdict(result, wrong_row >= 0 ? fault : NULL);
}

static void close_conversion(conversion *run, rocspx_operation operation, bench_result *result) {
  bench_session *session = run->session;
  const rocspx_matrix_desc *made = &run->result_desc;
  require_ok(rocspx_matrix_describe(run->result, &run->result_desc));
  result->floor_bytes += made->format == ROCSPX_CSR ? csr_bytes(made) : slot_bytes(made);
  if (made->format == ROCSPX_CSR) {
    result_add_text(result, "op", operation == ROCSPX_ADJOINT ? "C" : "T");
  } else {
    result_add_text(result, "format", made->format == ROCSPX_ELL ? "ell" : "dia");
    result_add_number(result, "width", (double)made->width);
  }

  if (session->settings.verify || run->which->out_path != NULL) {
    rocspx_matrix_desc host = session_download(session, run->result);
    if (session->settings.verify)
      verify(&host, session_operator(session, operation), made->format == ROCSPX_DIA, result);
    if (run->which->out_path != NULL)
      require_ok(rocspx_mtx_write(run->which->out_path, &host));
    rocspx_mtx_release(&host);
  }
  rocspx_matrix_destroy(run->result);
  rocspx_matrix_destroy(run->source);
  pool_close(&run->pool, run->context);
}

/* The pool will hand these arrays to the next call, which must not pass by leaving them alone. */
static void poison_result(void *data) {
  conversion *run = data;
  const rocspx_matrix_desc *made = &run->result_desc;
  require_ok(rocspx_matrix_describe(run->result, &run->result_desc));
  const int64_t count = made->format == ROCSPX_CSR ? made->nnz : made->width * made->stride;
  session_poison(run->session, (void *)made->values, count * rocspx_type_size(made->value_type));
  if (made->columns != NULL)
    session_poison(run->session, (void *)made->columns, count * rocspx_type_size(made->index_type));
}

static void destroy_result(void *data) {
  poison_result(data);
  rocspx_matrix_destroy(((conversion *)data)->result);
}

static void convert(conversion *run, rocspx_format format) {
  const rocspx_convert_options options = {.struct_size = sizeof options,
                                          .max_fill = run->which->max_fill};
  require_ok(rocspx_matrix_convert(run->source, format, &options, &run->result));
}

static void convert_to_dia(void *data) {
  convert(data, ROCSPX_DIA);
}

static void convert_into_ell(void *data) {
  conversion *run = data;
  require_ok(rocspx_ell_width(run->source, &run->result_desc.width, NULL));
  require_ok(rocspx_csr2ell(run->source, &run->result_desc));
}

static rocspx_operation transposition(const bench_case *which) {
  return which->operation == ROCSPX_ADJOINT ? ROCSPX_ADJOINT : ROCSPX_TRANSPOSE;
}

static void transpose(void *data) {
  conversion *run = data;
  require_ok(rocspx_matrix_transpose(run->source, transposition(run->which), &run->result));
}

void run_csr2ell(bench_session *session, const bench_case *which, bench_result *result) {
  conversion run;
  open_conversion(&run, session, which, result);
  convert(&run, ROCSPX_ELL); /* for the arrays, and the fill limit */
  poison_result(&run);
  result->time = time_waiting(session, convert_into_ell, poison_result, &run);
  close_conversion(&run, ROCSPX_FORWARD, result);
}

void run_csr2dia(bench_session *session, const bench_case *which, bench_result *result) {
  conversion run;
  open_conversion(&run, session, which, result);
  result->time = time_waiting(session, convert_to_dia, destroy_result, &run);
  close_conversion(&run, ROCSPX_FORWARD, result);
}

void run_transpose(bench_session *session, const bench_case *which, bench_result *result) {
  conversion run;
  open_conversion(&run, session, which, result);
  result->time = time_waiting(session, transpose, destroy_result, &run);
  close_conversion(&run, transposition(which), result);
}
