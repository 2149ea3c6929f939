#include "suites.h"

#include <string.h>

#include "common/fatal.h"

static const char *const the_nine[] = {"stencil5", "stencil7", "stencil27", "fem",  "mesh",
                                       "circuit",  "rmat",     "uniform",   "wide", NULL};
static const char *const stencils[] = {"stencil5", "stencil7", "stencil27", NULL};
static const char *const equations[] = {"poisson:256", "hpcg", "diffusion", "diffusion27", NULL};
static const char *const gridding[] = {"nufft2d", "nufft3d", NULL};
static const char *const trajectories[] = {"nufft2d", "nufft3d", "nufft3d_large", NULL};
static const char *const launch_bound[] = {"small", "medium", NULL};
static const char *const searched[] = {"rmat", "road", "mesh", NULL};
static const char *const power_law[] = {"rmat", NULL};
static const char *const qr_shapes[] = {"13x5", "25x7", "64x16", "125x27", "256x64", NULL};
static const char *const convdiff[] = {"convdiff", NULL};
static const char *const large_convdiff[] = {"convdiff:128", NULL};
static const char *const poisson[] = {"poisson", NULL};

/* A case, on each of the matrices in each of the precisions. */
typedef struct suite_part {
  const char *const *matrices;
  const char *precisions;
  bench_case model;
} suite_part;

static const suite_part parts[] = {
    {the_nine, "sd", {.suite = "csr", .group = "in place, the nine"}},
    {launch_bound, "sd", {.suite = "csr", .group = "in place, small and medium"}},
    {stencils, "sd", {.suite = "formats", .group = "ELL product", .format = ROCSPX_ELL}},
    {stencils, "sd", {.suite = "formats", .group = "DIA product", .format = ROCSPX_DIA}},
    {stencils, "sd", {.suite = "formats", .group = "CSR to ELL", .function = "csr2ell"}},
    {stencils, "sd", {.suite = "formats", .group = "CSR to DIA", .function = "csr2dia"}},
    {the_nine, "sd", {.suite = "packed", .group = "packed", .plan = {.kind = ROCSPX_PACKED}}},
    {the_nine,
     "sd",
     {.suite = "packed",
      .group = "packed, reproducible",
      .plan = {.kind = ROCSPX_PACKED, .reproducible = 1}}},
    {equations,
     "d",
     {.suite = "compressed",
      .group = "compressed, grid equations",
      .plan = {.kind = ROCSPX_COMPRESSED}}},
    {the_nine,
     "sd",
     {.suite = "compressed", .group = "compressed, the nine", .plan = {.kind = ROCSPX_COMPRESSED}}},
    {gridding,
     "cz",
     {.suite = "adjoint", .group = "adjoint in place", .operation = ROCSPX_ADJOINT}},
    {gridding,
     "cz",
     {.suite = "adjoint",
      .group = "adjoint packed",
      .operation = ROCSPX_ADJOINT,
      .plan = {.kind = ROCSPX_PACKED}}},
    {gridding,
     "cz",
     {.suite = "adjoint",
      .group = "adjoint packed, reproducible",
      .operation = ROCSPX_ADJOINT,
      .plan = {.kind = ROCSPX_PACKED, .reproducible = 1}}},
    {gridding,
     "cz",
     {.suite = "adjoint",
      .group = "adjoint packed, 8 vectors",
      .operation = ROCSPX_ADJOINT,
      .plan = {.kind = ROCSPX_PACKED},
      .vectors = 8}},
    {trajectories, "c", {.suite = "gridding", .group = "interpolation", .function = "gridding"}},
    {trajectories,
     "c",
     {.suite = "gridding",
      .group = "spreading",
      .function = "gridding",
      .operation = ROCSPX_ADJOINT}},
    {trajectories,
     "c",
     {.suite = "gridding",
      .group = "interpolation, 8 vectors",
      .function = "gridding",
      .vectors = 8,
      .column_major = true}},
    {trajectories,
     "c",
     {.suite = "gridding",
      .group = "spreading, 8 vectors",
      .function = "gridding",
      .operation = ROCSPX_ADJOINT,
      .vectors = 8,
      .column_major = true}},
    {searched, "s", {.suite = "graphs", .group = "bfs", .function = "bfs"}},
    {searched, "s", {.suite = "graphs", .group = "sssp", .function = "sssp"}},
    {power_law, "s", {.suite = "graphs", .group = "vxm", .function = "vxm"}},
    {power_law,
     "s",
     {.suite = "graphs", .group = "vxm", .function = "vxm", .graph.frontier = 1e-4}},
    {power_law,
     "s",
     {.suite = "graphs", .group = "vxm", .function = "vxm", .graph.frontier = 0.01}},
    {power_law, "s", {.suite = "graphs", .group = "vxm", .function = "vxm", .graph.frontier = 0.3}},

    {searched, "s", {.suite = "analytics", .group = "components", .function = "components"}},
    {searched, "s", {.suite = "analytics", .group = "triangles", .function = "triangles"}},
    {power_law, "s", {.suite = "analytics", .group = "pagerank", .function = "pagerank"}},

    {qr_shapes, "d", {.suite = "spai", .group = "batched least squares", .function = "qr"}},
    {convdiff, "d", {.suite = "spai", .group = "static SPAI", .function = "spai"}},
    {convdiff,
     "d",
     {.suite = "spai",
      .group = "adaptive SPAI",
      .function = "spai",
      .spai = {.adaptive = 1, .eps = 0.2}}},
    {large_convdiff,
     "d",
     {.suite = "solve",
      .group = "BiCGStab with SPAI",
      .function = "solve",
      .plan = {.kind = ROCSPX_PACKED},
      .preconditioner = PRECONDITION_SPAI}},
    {poisson,
     "d",
     {.suite = "solve",
      .group = "CG with FSAI",
      .function = "solve",
      .plan = {.kind = ROCSPX_PACKED},
      .solve = {.method = ROCSPX_CG},
      .preconditioner = PRECONDITION_FSAI}},
};

/* Moves the last case up behind the last one that it can share a matrix with. */
static void place_last_case(case_list *list, int last) {
  const bench_case moved = list->cases[last];
  int same_matrix = last - 1;
  int same_precision = -1;
  for (int other = 0; other < last; other++)
    if (strcmp(list->cases[other].source.name, moved.source.name) == 0) {
      same_matrix = other;
      same_precision = list->cases[other].value_type == moved.value_type ? other : same_precision;
    }
  const int place = 1 + (same_precision >= 0 ? same_precision : same_matrix);
  memmove(&list->cases[place + 1], &list->cases[place], (size_t)(last - place) * sizeof moved);
  list->cases[place] = moved;
}

static void append_part(case_list *list, const suite_part *part, const bench_case *defaults) {
  bench_case model = part->model;
  model.alpha = defaults->alpha;
  if (model.function == NULL)
    model.function = defaults->function;
  for (const char *const *matrix = part->matrices; *matrix != NULL; matrix++) {
    model.source = (matrix_source){SOURCE_GENERATOR, *matrix};
    append_precisions(list, model, part->precisions);
  }
}

void append_suite(case_list *list, bench_case model) {
  for (const suite_part *part = parts; part < parts + sizeof parts / sizeof *parts; part++)
    if (strcmp(model.suite, "all") == 0 || strcmp(model.suite, part->model.suite) == 0)
      append_part(list, part, &model);
  if (list->count == 0)
    fatal("there is no suite '%s'; --help lists them", model.suite);
  for (int last = 1; last < list->count; last++)
    place_last_case(list, last);
}
