/* The plan of a matrix, and the algorithms that it chooses among. */
#pragma once

#include "core/matrix.h"
#include "core/plan.h"
#include "core/types.h"
#include "spmv/launch.h"

typedef struct matrix_plan matrix_plan;

/* What one product has to do. cost.c turns that into a time. */
typedef struct product_work {
  double bytes;       /* of the layout, which are read once */
  double gathers;     /* separate runs of x that a multiprocessor fetches from the last cache */
  double steps;       /* of decoding and summing, where a tile of CSR takes one for an entry */
  double round_trips; /* to memory, one after another, in the longest-lived block */
  int launches;       /* 0 if the layout cannot hold the matrix */
  int64_t tile_steps; /* for a layout whose sample also decides the size of its tiles */
} product_work;

/* What an algorithm prepares itself from. */
typedef struct plan_source {
  /* In place, A itself. Otherwise op(A) as CSR, with the type in which the plan stores values. Only
   * a compressed plan's source has the values too, and a layout may then code them. */
  rocspx_matrix_desc matrix;
  pattern_summary pattern;
  /* For a packed plan, the position in A's values of each entry. Null data: the entry's own. */
  index_array origins;
  /* All entries are one float, as in a pattern. Some layouts find any other single value too. */
  bool has_one_value;
  double gathers;        /* of x, when tiles of CSR are multiplied; see product_work */
  double rival_us;       /* the next best layout's time; prepare may decline if its own is worse */
  product_work estimate; /* of the layout that is being prepared */
} plan_source;

/* One way to compute a product. */
typedef struct spmv_algorithm {
  const char *name;
  bool reproducible;
  bool can_compensate;
  bool suits_several_vectors; /* the cost model counts one read of it for all of them */
  size_t state_bytes;
  /* For a layout. It looks at a sample of the matrix at most, and assumes the best of the rest. */
  rocspx_status (*estimate)(const matrix_plan *plan, const plan_source *source, product_work *work);
  /* Fills the plan's zeroed state, with device memory from the plan's arena, and sets *accepted; or
   * leaves it false, to give way to the next algorithm. Null accepts with no state. */
  rocspx_status (*prepare)(matrix_plan *plan, const plan_source *source, bool *accepted);
  rocspx_status (*multiply)(const matrix_plan *plan,
                            const spmv_operands *operands); /* one vector */
  /* For the vectors that wide/ does not serve. If it is null, they go one by one. */
  rocspx_status (*multiply_several)(const matrix_plan *plan, const spmv_operands *operands);
} spmv_algorithm;

/* A layout's own values. A layout that codes them sets values. Any other sets count, and sources if
 * they are not in CSR's order, and layout.c takes them from the matrix. */
typedef struct packed_values {
  int64_t count;
  index_array sources; /* where each value comes from; -1 for padding */
  /* Where each value of the matrix goes. A layout that holds this anyway needs no sources later. */
  const uint32_t *destinations;
  bool has_one_value; /* and only enough copies of it for one tile */
  rocspx_type type;
  void *values;
} packed_values;

struct matrix_plan {
  rocspx_plan base;
  rocspx_matrix *matrix; /* null once a plan that takes no refresh is made */
  rocspx_operation operation;
  rocspx_plan_options options; /* with the defaults filled in */
  const spmv_algorithm *algorithm;
  void *state;
  packed_values packed;
};

/* Null for a plan of another kind. */
const matrix_plan *as_matrix_plan(const rocspx_plan *plan);

extern const spmv_algorithm scale_algorithm;
extern const spmv_algorithm csr_tiles_algorithm;
extern const spmv_algorithm csr_scatter_algorithm;
extern const spmv_algorithm slots_algorithm;
extern const spmv_algorithm ell_scatter_algorithm;

bool algorithm_suits_options(const spmv_algorithm *algorithm, const rocspx_plan_options *options);

/* For a plan with no algorithm. If this one declines, the plan stays as it was. */
rocspx_status algorithm_prepare(matrix_plan *plan, const spmv_algorithm *algorithm,
                                const plan_source *source);

rocspx_status multiply_one_by_one(const matrix_plan *plan, const spmv_operands *operands);

/* Declares a plan like the given one but with no algorithm, on which to try one. Whatever it holds
 * is freed when its scope ends. */
#define TRIAL_PLAN(name, model)                                                                    \
  matrix_plan name __attribute__((cleanup(algorithm_discard))) = trial_plan_like(model)

matrix_plan trial_plan_like(const matrix_plan *model);

/* Frees the plan's algorithm with all of its memory. */
void algorithm_discard(matrix_plan *plan);

/* Exchanges the algorithms of a plan and a trial, with all of their memory. */
void algorithm_exchange(matrix_plan *plan, matrix_plan *trial);

static inline rocspx_context *plan_context(const matrix_plan *plan) {
  return plan->base.context;
}
static inline void *plan_stream(const matrix_plan *plan) {
  return plan_context(plan)->stream;
}
static inline bool plan_is_of_pattern(const matrix_plan *plan) {
  return plan->options.stored_type == ROCSPX_NO_TYPE;
}
static inline int64_t plan_vector_bytes(const matrix_plan *plan) {
  return rocspx_type_size(plan->base.vector_type);
}

/* At most count of the vectors, from first on. */
static inline spmv_operands some_vectors(const spmv_operands *all, int64_t first, int64_t count) {
  return (spmv_operands){all->alpha, columns_of(all->x, first, count), all->beta,
                         columns_of(all->y, first, count)};
}
