#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "report.h"

void result_set_matrix(bench_result *result, const rocspx_matrix_desc *matrix) {
  result->value_type = matrix->value_type;
  result->rows = matrix->rows;
  result->cols = matrix->cols;
  result->nnz = matrix->nnz;
}

static void add_field(bench_result *result, result_field field) {
  assert(result->field_count < MOST_FIELDS);
  result->fields[result->field_count++] = field;
}

void result_add_text(bench_result *result, const char *key, const char *text) {
  add_field(result, (result_field){key, FIELD_TEXT, text, 0});
}

void result_add_number(bench_result *result, const char *key, double number) {
  add_field(result, (result_field){key, FIELD_NUMBER, NULL, number});
}

void result_add_flag(bench_result *result, const char *key, bool flag) {
  add_field(result, (result_field){key, FIELD_FLAG, flag ? "true" : "false", 0});
}

void result_add_peer(bench_result *result, const char *name, double time_us) {
  assert(result->peer_count < MOST_PEERS);
  result->peers[result->peer_count++] = (peer_time){name, time_us};
}

void result_set_verdict(bench_result *result, const char *fault) {
  if (fault != NULL)
    fprintf(stderr, "wrong result on %s: %s\n", result_matrix_name(result), fault);
  result->verdict = fault != NULL || result->verdict == WRONG ? WRONG : VERIFIED;
}

const char *result_matrix_name(const bench_result *result) {
  const char *name = result->which.source.name;
  const char *slash = strrchr(name, '/');
  return slash != NULL ? slash + 1 : name;
}

const peer_time *result_best_peer(const bench_result *result) {
  const peer_time *best = NULL;
  for (const peer_time *peer = result->peers; peer < result->peers + result->peer_count; peer++)
    if (best == NULL || peer->time_us < best->time_us)
      best = peer;
  return best;
}

double result_floor_us(const bench_session *session, const bench_result *result) {
  return (double)result->floor_bytes / session->read_bytes_per_us;
}
