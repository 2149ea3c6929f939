/* What the benchmark measures: one case, and a list of them. */
#pragma once

#include <stdbool.h>

#include <rocspx/rocspx.h>

typedef enum source_kind { SOURCE_GENERATOR, SOURCE_MTX, SOURCE_EDGES } source_kind;

typedef struct matrix_source {
  source_kind kind;
  const char *name; /* a generator with its size, or a path */
} matrix_source;

typedef struct graph_case {
  bool symmetrize; /* these four are for an edge list */
  bool pattern;
  bool renumber;
  const char *columns[3]; /* the source, the target and the weight; null where not named */
  bool has_source;
  const char *source_name; /* as it was given */
  int64_t source;          /* its number, unless the vertices are renumbered */
  double frontier;         /* the share of the rows that vxm starts from, or 0 for one source */
  rocspx_direction direction;
  double window;
} graph_case;

typedef enum preconditioner_kind {
  PRECONDITION_NONE,
  PRECONDITION_JACOBI,
  PRECONDITION_SPAI,
  PRECONDITION_FSAI,
  PRECONDITION_ILU,
  PRECONDITION_IC,
  PRECONDITION_AMG
} preconditioner_kind;

/* One measurement. Zero is each field's default, but for function and alpha. */
typedef struct bench_case {
  const char *suite;
  const char *group; /* the line of the summary that counts this case */
  const char *function;
  matrix_source source;
  int64_t tile;
  int64_t tile_to;
  bool keep_values; /* in the tiled copies */
  rocspx_type value_type;
  char index_types; /* s, m or d */

  rocspx_format format;
  double max_fill;
  rocspx_operation operation;
  rocspx_plan_options plan;
  bool stores_single; /* the plan rounds the values to single precision */
  bool real_matrix;   /* with vectors of value_type, which is complex */
  bool column_major;
  rocspx_scalar alpha;
  rocspx_scalar beta;
  int64_t vectors;

  graph_case graph;

  rocspx_spai_options spai;

  rocspx_triangle triangle;
  rocspx_ordering ordering;
  double shift;
  double relative_shift;

  rocspx_amg_options amg;
  const char *near_null_path;

  rocspx_solve_options solve;
  preconditioner_kind preconditioner;
  const char *rhs_path;

  const char *second_path; /* B of a sparse product or sum; null for A */
  const char *x_path;
  const char *y_path;
  const char *out_path;
} bench_case;

/* Whether the function takes the matrix as a graph, whose repeated entries are parallel edges. */
bool is_graph_case(const bench_case *which);

typedef struct case_list {
  bench_case *cases;
  int count;
} case_list;

void case_list_append(case_list *list, bench_case added);

/* Adds the model once for each letter, or once in its matrix's own precision if there are none. */
void append_precisions(case_list *list, bench_case model, const char *letters);

/* As --plan spells it. */
const char *plan_kind_name(rocspx_plan_kind kind);
