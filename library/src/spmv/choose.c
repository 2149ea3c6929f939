#include "spmv/choose.h"

#include <math.h>

#include "spmv/cost.h"
#include "spmv/layout.h"
#include "spmv/stopwatch.h"
#include "spmv/tiles/tiles.h"

/* csr_copy is the in-place kernel on a copy of the matrix, and accepts anything. */
const spmv_algorithm *const layouts[LAYOUT_COUNT] = {&csr_copy_algorithm,   &pages_algorithm,
                                                     &panels_algorithm,     &stencil_algorithm,
                                                     &dictionary_algorithm, &diagonals_algorithm};

typedef struct candidate {
  const spmv_algorithm *layout;
  product_work work;
  double time_us; /* by the cost model */
} candidate;

typedef struct ranking {
  candidate fastest_first[LAYOUT_COUNT];
  int count;
} ranking;

static void insert(ranking *ranked, candidate added) {
  int place = ranked->count++;
  for (; place > 0 && ranked->fastest_first[place - 1].time_us > added.time_us; place--)
    ranked->fastest_first[place] = ranked->fastest_first[place - 1];
  ranked->fastest_first[place] = added;
}

static rocspx_status rank_layouts(const matrix_plan *plan, const plan_source *source,
                                  ranking *ranked) {
  for (int index = 0; index < LAYOUT_COUNT; index++) {
    const spmv_algorithm *layout = layouts[index];
    product_work work = {0};
    if (algorithm_suits_options(layout, &plan->options))
      TRY(layout->estimate(plan, source, &work));
    if (work.launches > 0)
      insert(ranked, (candidate){layout, work, model_time_us(plan, layout, work)});
  }
  return ROCSPX_OK;
}

static rocspx_status build(matrix_plan *plan, const candidate *chosen, plan_source source) {
  source.estimate = chosen->work;
  return layout_build(plan, chosen->layout, &source);
}

static rocspx_status build_named(matrix_plan *plan, const plan_source *source,
                                 const ranking *ranked) {
  for (int place = 0; place < ranked->count; place++)
    if (ranked->fastest_first[place].layout->name == plan->options.algorithm)
      return build(plan, &ranked->fastest_first[place], *source);
  return ROCSPX_OK;
}

static rocspx_status build_best_by_model(matrix_plan *plan, plan_source *source,
                                         const ranking *ranked) {
  const candidate *candidates = ranked->fastest_first;
  for (int place = 0; place < ranked->count && plan->algorithm == NULL; place++) {
    source->rival_us = place + 1 < ranked->count ? candidates[place + 1].time_us : INFINITY;
    TRY(build(plan, &candidates[place], *source));
  }
  return ROCSPX_OK;
}

static rocspx_status keep_if_faster(matrix_plan *plan, const candidate *next,
                                    const plan_source *source, double *least_us) {
  TRIAL_PLAN(trial, plan);
  double time_us = INFINITY;
  TRY(build(&trial, next, *source));
  if (trial.algorithm != NULL)
    TRY(time_product(&trial, &time_us));
  if (time_us < *least_us) {
    *least_us = time_us;
    algorithm_exchange(plan, &trial);
  }
  return ROCSPX_OK;
}

/* A layout that the model puts far behind is mostly padding, and might not even fit the device. */
static rocspx_status build_best_by_timing(matrix_plan *plan, const plan_source *source,
                                          const ranking *ranked) {
  enum { LARGEST_MODEL_ERROR = 4 };
  double least_us = INFINITY;
  double limit_us = INFINITY;
  for (int place = 0; place < ranked->count; place++) {
    const candidate *next = &ranked->fastest_first[place];
    if (next->time_us > limit_us)
      break;
    TRY(keep_if_faster(plan, next, source, &least_us));
    if (plan->algorithm != NULL)
      limit_us = fmin(limit_us, LARGEST_MODEL_ERROR * next->time_us);
  }
  return ROCSPX_OK;
}

rocspx_status choose_layout(matrix_plan *plan, plan_source *source) {
  ranking ranked = {0};
  source->rival_us = INFINITY;
  TRY(estimate_gathers(plan, source, &source->gathers));
  TRY(rank_layouts(plan, source, &ranked));
  TRY(build_named(plan, source, &ranked));
  if (plan->algorithm != NULL)
    return ROCSPX_OK;
  return plan->options.tune ? build_best_by_timing(plan, source, &ranked)
                            : build_best_by_model(plan, source, &ranked);
}
