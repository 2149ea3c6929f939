/* The plan of a gridding, or of its adjoint. */
#include "core/plan.h"
#include "gridding/bins.h"
#include "spmv/launch.h"

/* In three dimensions a wider window leaves a box so small a bin that its atomics cost more than
 * gathering does. */
enum { WIDEST_SCATTERED_WINDOW = 6 };

typedef struct gridding_algorithm {
  const char *name;
  device_error (*launch)(void *stream, const gridding_layout *layout,
                         const spmv_operands *operands);
} gridding_algorithm;

static const gridding_algorithm algorithms[] = {
    [INTERPOLATE] = {"interpolate", launch_interpolate},
    [SCATTER_SAMPLES] = {"spread_scatter", launch_scatter_samples},
    [GATHER_SAMPLES] = {"spread_gather", launch_gather_samples}};

typedef struct gridding_plan {
  rocspx_plan base;
  const gridding_algorithm *algorithm;
  gridding_layout layout;
} gridding_plan;

static rocspx_status apply(rocspx_plan *base, const spmv_operands *all) {
  const gridding_plan *plan = (const gridding_plan *)base;
  for (int64_t first = 0; first < all->y.cols; first += SPMV_MOST_VECTORS) {
    const spmv_operands some = {all->alpha, columns_of(all->x, first, SPMV_MOST_VECTORS), all->beta,
                                columns_of(all->y, first, SPMV_MOST_VECTORS)};
    TRY_DEVICE(plan->algorithm->launch(base->context->stream, &plan->layout, &some));
  }
  return ROCSPX_OK;
}

static const plan_methods methods = {.apply = apply};

static gridding_method choose_method(const rocspx_gridding_desc *gridding, bool is_forward) {
  if (is_forward)
    return INTERPOLATE;
  const bool is_wide =
      count_axes(gridding) == GRID_AXES && gridding->width > WIDEST_SCATTERED_WINDOW;
  return gridding->reproducible || is_wide ? GATHER_SAMPLES : SCATTER_SAMPLES;
}

rocspx_status rocspx_plan_create_gridding(rocspx_context *context,
                                          const rocspx_gridding_desc *gridding,
                                          rocspx_operation operation, rocspx_plan **plan) {
  API_CALL();
  REQUIRE_POINTER(context);
  REQUIRE_POINTER(gridding);
  REQUIRE_POINTER(plan);
  REQUIRE_ARGUMENT(operation <= ROCSPX_ADJOINT,
                   "operation is %u; use ROCSPX_FORWARD, TRANSPOSE or ADJOINT", operation);
  rocspx_gridding_desc given;
  TRY(read_gridding(context, gridding, &given));

  const bool is_forward = operation == ROCSPX_FORWARD;
  const gridding_method method = choose_method(&given, is_forward);
  const int64_t samples = given.coordinates.rows;
  const rocspx_plan model = {.methods = &methods,
                             .context = context,
                             .rows = is_forward ? samples : count_cells(&given),
                             .cols = is_forward ? count_cells(&given) : samples,
                             .vector_type = given.vector_type,
                             .algorithm = algorithms[method].name,
                             .reproducible = method != SCATTER_SAMPLES};
  gridding_plan *created = NULL;
  TRY(plan_allocate(model, sizeof *created, &created));
  created->algorithm = &algorithms[method];
  const rocspx_status status =
      build_gridding_layout(&created->base.memory, &given, method, &created->layout);
  return plan_hand_over(status, &created->base, plan);
}
