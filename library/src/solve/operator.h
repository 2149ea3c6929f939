/* The caller's operators. */
#pragma once

#include <rocspx/solve.h>

#include "operator/common.h"

typedef enum map_role { MAP_A, MAP_PRECONDITIONER, MAP_ADJOINT, MAP_COUNT } map_role;

typedef struct linear_map {
  const char *name; /* the argument's, or null if it was not given */
  rocspx_operator given;
  rocspx_type type; /* of its vectors */
  int64_t rows;
  int64_t cols;
  int64_t between_rows; /* of the vector from the first plan to the second, if there are two */
  int input_exponent;   /* an input with a norm of 2 to this power keeps its result in range */
  int exponent;         /* the iterations multiply its result by 2 to this power */
} linear_map;

/* Copies the caller's operator, and checks all that does not depend on the vectors. */
rocspx_status read_operator(const rocspx_context *context, const rocspx_operator *given,
                            const char *name, linear_map *map);

/* Checks that it maps vectors like x to vectors like y, or if it may be narrower then like those in
 * single precision. Sets its type and lengths. */
rocspx_status fit_operator(linear_map *map, const rocspx_dense *x, const rocspx_dense *y,
                           bool may_be_narrower);

/* For count contiguous vectors in each array, which lie that many bytes apart. */
rocspx_status apply_operator(const linear_map *map, int64_t count, int64_t bytes_apart,
                             const void *x, void *between, void *y);
