#include "help.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/generators/generators.h"
#include "functions.h"

static const char introduction[] =
    "Usage: rocspx-bench [flags] [FILE...]\n"
    "Runs a rocspx function, verifies it and times it beside the vendor's library.\n"
    "\n"
    "Examples:\n"
    "  rocspx-bench --mtx A.mtx                      the product with a Matrix Market file\n"
    "  rocspx-bench --gen stencil7:128 -r sd         a generated matrix, in float and double\n"
    "  rocspx-bench --mtx A.mtx --x x.mtx --out y.mtx\n"
    "  rocspx-bench --tile-to 50000000 *.mtx.gz      real patterns at a size that fills a GPU\n"
    "  rocspx-bench --suite csr --json\n";

static const char matrix_flags[] =
    "\nThe matrix; each --mtx, --gen and FILE adds a case, and with none it is --gen small:\n"
    "  --mtx FILE            a Matrix Market file, plain or gzip\n"
    "  --gen NAME[:SIZE]     a generated matrix, from the list below\n"
    "  --tile N              N copies down the diagonal, with random values\n"
    "  --tile-to ENTRIES     as many copies as come nearest to that many entries\n"
    "  --keep-values         each copy has the matrix's values, times a random factor of its own\n"
    "  -r s|d|c|z            values, one letter or several (d, or z for complex data)\n"
    "  --indextype s|m|d     32/32, 64/32 or 64/64-bit offsets and columns (the narrowest)\n";

static const char product_flags[] =
    "\nThe product y = alpha op(A) x + beta y:\n"
    "  --transposeA N|T|C    op (N)\n"
    "  --format csr|ell|dia  the format of A (csr)\n"
    "  --max-fill F          the most slots for each entry in ELL and DIA (5)\n"
    "  --alpha A, --beta B   such as -0.5 or 1+2i (1 and 0)\n"
    "  --vectors K           columns of x and y (1)\n"
    "  --order row|column    how several vectors lie in memory (row: interleaved)\n"
    "  --real-matrix         with -r c or z: only the vectors are complex\n"
    "  --plan KIND           inplace, packed or compressed (inplace)\n"
    "  --algorithm NAME      the layout of such a copy: stencil, dictionary, pages, panels or\n"
    "                        csr_copy, and for a compressed one diagonals (by the cost model)\n"
    "  --tune                choose the layout by timing the candidates\n"
    "  --stored s            the copy keeps its values in single precision\n"
    "  --free-source         the plan gives up refresh, and so holds nothing of the matrix\n"
    "  --compensated         sums that keep their rounding errors\n"
    "  --reproducible        the same bits on every run\n"
    "  --x FILE, --y FILE    x and the starting y, as Matrix Market arrays (random)\n"
    "\nThe sampled product, values = alpha U V^T + beta values at the entries of A, takes "
    "--alpha,\n"
    "--beta, --vectors and --order. U, V and the starting values are random.\n"
    "\nGridding takes those four, --transposeA, --reproducible, --x and --y. Its precision is c\n"
    "unless -r gives another.\n"
    "\nThe sparse product A B and the sum A + B, which are timed with a pooling allocator:\n"
    "  --second FILE         B, as a Matrix Market file (A)\n";

static const char graph_flags[] =
    "\nGraphs, where an edge runs from row to column and repeated entries are parallel edges:\n"
    "  --edges FILE          the matrix, from an edge list, plain or gzip\n"
    "  --columns FROM,TO[,WEIGHT]\n"
    "                        its columns, by heading or by number from 1; with no WEIGHT each\n"
    "                        edge weighs 1 (found by the headings, or else the first three)\n"
    "  --symmetrize          add the reverse of each edge of that list\n"
    "  --renumber            its vertices may have any names, which --source and --out use\n"
    "  --pattern             read only an edge's vertices, as bfs does\n"
    "  --source V            the start vertex, from 0 (the median of 7 random ones)\n"
    "  --frontier SHARE      vxm starts from this share of the vertices, such as 0.01 (one "
    "vertex)\n"
    "  --direction D         either, push or pull, for vxm and bfs (either)\n"
    "  --window W            the distance that a round of sssp spans (from the weights)\n";

static const char spai_flags[] =
    "\nThe sparse approximate inverse:\n"
    "  --eps E               grow each column to this residual norm (keep A's pattern)\n"
    "  --steps N             the most steps of that growth (50)\n";

static const char solve_flags[] =
    "\nThe solve:\n"
    "  --solver METHOD       cg, bicgstab, gmres, fgmres, minres or lsmr (bicgstab)\n"
    "  --precond KIND        none, jacobi, spai, fsai, ilu, ic or amg (none)\n"
    "  --power N             SPAI or FSAI on the pattern of A to this power (1)\n"
    "  --tol T               for |b - A x| / |b| (1e-8, or 1e-5 in s and c)\n"
    "  --max-iterations N    (10000)\n"
    "  --restart N           the iterations in a cycle of GMRES (30)\n"
    "  --rhs FILE, --x FILE  b and a guess, as Matrix Market arrays (A times ones, and zero)\n"
    "  --rhs ones            b = 1\n"
    "  --vectors N           right-hand sides; without --rhs, random after the first (1)\n"
    "  --shift S             ILU or IC adds S to each diagonal entry, stored or not (0)\n"
    "  --relative-shift S    ILU or IC takes each diagonal entry times 1 + S (0)\n"
    "  --near-null FILE      multigrid's near-null vectors, as a Matrix Market array (constants)\n"
    "  --block-size N        multigrid's unknowns in a mesh node (1)\n"
    "  --degree N            of multigrid's smoother (2 or 3); --stored s gives it float levels\n"
    "\nTriangular solves and ILU(0), for --rhs FILE or ones (random). A generator with random\n"
    "values gives 40 on the diagonal and -1 elsewhere:\n"
    "  --uplo L|U            the triangle of trsv (L)\n"
    "  --ordering ORDER      natural or multicolour, also for --precond ilu or ic (natural)\n";

static const char run_flags[] =
    "\nThe run:\n"
    "  -f FUNCTION           what to run, from the list below (spmv)\n"
    "  --suite NAME          a fixed set of cases and a summary: csr, formats, packed,\n"
    "                        compressed, adjoint, gridding, graphs, analytics, spai, solve or all\n"
    "  --out FILE            write the result of one call as Matrix Market\n"
    "  -i N                  timed calls\n"
    "  -v 0|1                verify the result (1)\n"
    "  -d N                  the device (0)\n"
    "  --json                one JSON object a line, in place of the table\n"
    "  -h, --help, --version\n"
    "\nExit status: 0 good, 1 a wrong result or no convergence, 2 bad usage or input.\n";

void exit_with_help(void) {
  printf("%s%s%s%s%s%s%s", introduction, matrix_flags, product_flags, graph_flags, spai_flags,
         solve_flags, run_flags);
  puts("\nFunctions:");
  for (const bench_function *function = bench_functions; function->name != NULL; function++)
    printf("  %-20s  %s\n", function->name, function->description);
  puts("\nGenerators, with their default SIZE:");
  for (const generator *known = generators; known->name != NULL; known++)
    printf("  %-11s %8" PRId64 "  %s\n", known->name, known->default_size, known->description);
  exit(EXIT_SUCCESS);
}

void exit_with_version(void) {
  const int version = rocspx_version();
  printf("rocspx %d.%d.%d\n", version / 10000, version / 100 % 100, version % 100);
  exit(EXIT_SUCCESS);
}
