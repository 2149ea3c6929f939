#include "functions.h"

#include <string.h>

#include "common/fatal.h"

const bench_function bench_functions[] = {
    {"spmv", "the product; --out is y", run_spmv},
    {"sddmm", "the sampled product; --out is a column with a value for each entry", run_sddmm},
    {"gridding", "the operator of a nufft generator, with no matrix; --out is y", run_gridding},
    {"info", "read and validate the matrix; --out is the matrix as read", run_info},
    {"csr2ell", "the width, then CSR to ELL; --out is the result as CSR", run_csr2ell},
    {"csr2dia", "CSR to DIA; --out is the result as CSR", run_csr2dia},
    {"transpose", "the transpose, or with --transposeA C the adjoint", run_transpose},
    {"spgemm", "the product of two sparse matrices; --out is the result", run_spgemm},
    {"add", "the sum of two sparse matrices; --out is the result", run_add},
    {"vxm", "a sparse vector times the matrix, under a mask; --out is the row w", run_vxm},
    {"bfs", "breadth-first search; --out is the levels, -1 if unreached", run_bfs},
    {"sssp", "shortest paths; --out is the distances, inf if unreached", run_sssp},
    {"pagerank", "PageRank, timed by the iteration; --out is the ranks", run_pagerank},
    {"components", "connected components; --out is each one's least vertex", run_components},
    {"triangles", "--out is the triangles at each vertex", run_triangles},
    {"qr", "batched least squares on --gen ROWSxCOLS[:COUNT]; --out is the solutions", run_qr},
    {"spai", "a right sparse approximate inverse; --out is M", run_spai},
    {"fsai", "a factored sparse approximate inverse; --out is G", run_fsai},
    {"trsv", "a solve with one triangle; --out is x", run_trsv},
    {"ilu", "ILU(0), timed by the application; --out is L - I + U, in its order", run_ilu},
    {"solve", "A x = b, timed by the iteration; --out is x", run_solve},
    {NULL, NULL, NULL},
};

const bench_function *find_function(const char *name) {
  for (const bench_function *function = bench_functions; function->name != NULL; function++)
    if (strcmp(function->name, name) == 0)
      return function;
  fatal("there is no function '%s'; --help lists them", name);
}
