#include "solve/operator.h"

#include "core/types.h"
#include "core/versioned.h"

rocspx_status read_operator(const rocspx_context *context, const rocspx_operator *given,
                            const char *name, linear_map *map) {
  *map = (linear_map){.name = name};
  TRY(read_versioned(&map->given, sizeof map->given, given, name));
  const rocspx_plan *plan = map->given.plan;
  const rocspx_plan *second_plan = map->given.second_plan;
  if (map->given.apply != NULL) {
    REQUIRE_ARGUMENT(plan == NULL && second_plan == NULL, "%s has both a plan and apply", name);
    return ROCSPX_OK;
  }
  REQUIRE_ARGUMENT(plan != NULL, "%s->plan and %s->apply are both null", name, name);
  REQUIRE_ARGUMENT(plan->context == context, "%s->plan belongs to another context", name);
  REQUIRE_ARGUMENT(second_plan == NULL || second_plan->context == context,
                   "%s->second_plan belongs to another context", name);
  return ROCSPX_OK;
}

/* Takes the length of the plan's x, and gives that of its y. */
static rocspx_status check_plan(const linear_map *map, const rocspx_plan *plan, const char *field,
                                rocspx_type b_type, int64_t *length) {
  REQUIRE_ARGUMENT(plan->vector_type == map->type, "%s->%s takes %s, but %s %s", map->name, field,
                   type_name(plan->vector_type).text,
                   map->type == b_type ? "b.type is" : "the plan before it takes",
                   type_name(map->type).text);
  REQUIRE_ARGUMENT(plan->cols == *length,
                   "%s->%s is %" PRId64 " x %" PRId64 ", but its input has %" PRId64 " rows",
                   map->name, field, plan->rows, plan->cols, *length);
  *length = plan->rows;
  return ROCSPX_OK;
}

rocspx_status fit_operator(linear_map *map, const rocspx_dense *x, const rocspx_dense *y,
                           bool may_be_narrower) {
  const rocspx_plan *plan = map->given.plan;
  map->type = x->type;
  map->rows = y->rows;
  map->cols = x->rows;
  if (plan == NULL)
    return ROCSPX_OK;
  if (may_be_narrower && plan->vector_type == single_precision_of(x->type))
    map->type = plan->vector_type;
  int64_t length = x->rows;
  TRY(check_plan(map, plan, "plan", x->type, &length));
  if (map->given.second_plan != NULL) {
    map->between_rows = length;
    TRY(check_plan(map, map->given.second_plan, "second_plan", x->type, &length));
  }
  REQUIRE_ARGUMENT(length == y->rows || x->rows != y->rows,
                   "%s is %" PRId64 " x %" PRId64 ", which is not square, but b and x both have "
                   "%" PRId64 " rows",
                   map->name, length, x->rows, x->rows);
  REQUIRE_ARGUMENT(length == y->rows,
                   "%s is %" PRId64 " x %" PRId64 ", but its result needs %" PRId64 " rows",
                   map->name, length, x->rows, y->rows);
  return ROCSPX_OK;
}

static rocspx_status multiply(rocspx_plan *plan, rocspx_dense x, rocspx_dense y) {
  return rocspx_spmv(plan, rocspx_real(1), x, rocspx_real(0), y);
}

rocspx_status apply_operator(const linear_map *map, int64_t count, int64_t bytes_apart,
                             const void *x, void *between, void *y) {
  const rocspx_operator *given = &map->given;
  if (given->apply != NULL) {
    for (int64_t offset = 0; offset < count * bytes_apart; offset += bytes_apart) {
      const rocspx_dense input = rocspx_vector(map->type, map->cols, (const char *)x + offset);
      const rocspx_dense output = rocspx_vector(map->type, map->rows, (char *)y + offset);
      TRY(callback_status(given->apply(given->apply_data, input, output), map->name, "apply"));
    }
    return ROCSPX_OK;
  }
  const int64_t stride = bytes_apart / rocspx_type_size(map->type);
  const rocspx_dense input = rocspx_strided(map->type, map->cols, count, 1, stride, x);
  const rocspx_dense output = rocspx_strided(map->type, map->rows, count, 1, stride, y);
  if (given->second_plan == NULL)
    return multiply(given->plan, input, output);
  const rocspx_dense middle =
      rocspx_strided(map->type, map->between_rows, count, 1, stride, between);
  TRY(multiply(given->plan, input, middle));
  return multiply(given->second_plan, middle, output);
}
