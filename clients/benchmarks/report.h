/* The results: a table or JSON lines, and the summary. */
#pragma once

#include "timing.h"

enum { MOST_FIELDS = 24, MOST_PEERS = 6 };

typedef enum field_kind { FIELD_TEXT, FIELD_NUMBER, FIELD_FLAG } field_kind;

typedef struct result_field {
  const char *key;
  field_kind kind;
  const char *text;
  double number;
} result_field;

typedef struct peer_time {
  const char *name;
  double time_us;
} peer_time;

typedef enum verdict { NOT_VERIFIED, VERIFIED, WRONG, UNSOLVED } verdict;

typedef struct bench_result {
  bench_case which;
  rocspx_type value_type;
  int64_t rows;
  int64_t cols;
  int64_t nnz;
  timing time;
  verdict verdict;
  int64_t floor_bytes; /* that the call is obliged to move, or 0 if it has no floor */
  char variant[48];    /* tells the case from its neighbours in the table */
  result_field fields[MOST_FIELDS];
  int field_count;
  peer_time peers[MOST_PEERS];
  int peer_count;
} bench_result;

/* Takes the shape and the precision from the matrix. */
void result_set_matrix(bench_result *result, const rocspx_matrix_desc *matrix);

/* Further keys of the JSON line. The strings must outlive the run. */
void result_add_text(bench_result *result, const char *key, const char *text);
void result_add_number(bench_result *result, const char *key, double number);
void result_add_flag(bench_result *result, const char *key, bool flag);
void result_add_peer(bench_result *result, const char *name, double time_us);

/* With a null fault the result is verified. Otherwise it is wrong, and stderr says why. */
void result_set_verdict(bench_result *result, const char *fault);

/* The generator, or the file without its folders. */
const char *result_matrix_name(const bench_result *result);

/* Null if there are no peers. */
const peer_time *result_best_peer(const bench_result *result);

double result_floor_us(const bench_session *session, const bench_result *result);

void print_json(const bench_session *session, const bench_result *result);
void print_heading(const bench_session *session);
void print_row(const bench_session *session, const bench_result *result);
void print_fields(const bench_result *result);

/* To stderr when stdout holds JSON. */
void print_summary(const bench_session *session, const bench_result *results, int count);
