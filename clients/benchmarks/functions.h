/* What -f can run. */
#pragma once

#include "report.h"
#include "session.h"

typedef struct bench_function {
  const char *name;
  const char *description;
  void (*run)(bench_session *session, const bench_case *which, bench_result *result);
} bench_function;

/* Ends with a null name. */
extern const bench_function bench_functions[];

/* Exits if there is none of that name. */
const bench_function *find_function(const char *name);

void run_spmv(bench_session *session, const bench_case *which, bench_result *result);
void run_sddmm(bench_session *session, const bench_case *which, bench_result *result);
void run_gridding(bench_session *session, const bench_case *which, bench_result *result);
void run_vxm(bench_session *session, const bench_case *which, bench_result *result);
void run_bfs(bench_session *session, const bench_case *which, bench_result *result);
void run_sssp(bench_session *session, const bench_case *which, bench_result *result);
void run_pagerank(bench_session *session, const bench_case *which, bench_result *result);
void run_components(bench_session *session, const bench_case *which, bench_result *result);
void run_triangles(bench_session *session, const bench_case *which, bench_result *result);
void run_info(bench_session *session, const bench_case *which, bench_result *result);
void run_csr2ell(bench_session *session, const bench_case *which, bench_result *result);
void run_csr2dia(bench_session *session, const bench_case *which, bench_result *result);
void run_transpose(bench_session *session, const bench_case *which, bench_result *result);
void run_spgemm(bench_session *session, const bench_case *which, bench_result *result);
void run_add(bench_session *session, const bench_case *which, bench_result *result);
void run_qr(bench_session *session, const bench_case *which, bench_result *result);
void run_spai(bench_session *session, const bench_case *which, bench_result *result);
void run_fsai(bench_session *session, const bench_case *which, bench_result *result);
void run_trsv(bench_session *session, const bench_case *which, bench_result *result);
void run_ilu(bench_session *session, const bench_case *which, bench_result *result);
void run_solve(bench_session *session, const bench_case *which, bench_result *result);
