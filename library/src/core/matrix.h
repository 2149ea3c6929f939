#pragma once

#include "core/context.h"
#include "core/description.h"

/* How a matrix's values follow from other matrices' (convert/recipe.h). */
typedef struct matrix_recipe {
  /* Only enqueues, but for FSAI and SPAI. */
  rocspx_status (*compute_values)(const rocspx_matrix *result);
  rocspx_matrix *operands[2]; /* retained, or null */
  bool is_copy[2];            /* the operand is the recipe's own, and is refreshed with it */
  arena memory;
} matrix_recipe;

struct rocspx_matrix {
  int64_t references; /* the caller's handle, each plan and each recipe */
  rocspx_context *context;
  rocspx_matrix_desc desc;
  arena memory;          /* empty when the arrays are the caller's */
  matrix_recipe *recipe; /* null unless the matrix is refreshable */
};

void matrix_drop_recipe(rocspx_matrix *matrix);

/* A matrix with this description that owns nothing yet. */
rocspx_status matrix_create(rocspx_context *context, const rocspx_matrix_desc *desc,
                            rocspx_matrix **matrix);

/* Gives the matrix arrays of its own, of the sizes that its description calls for. CSR gets its
 * offsets even if it has no entries. */
rocspx_status matrix_allocate_arrays(rocspx_matrix *matrix);

/* Both of those. */
rocspx_status matrix_create_with_arrays(rocspx_context *context, const rocspx_matrix_desc *desc,
                                        rocspx_matrix **matrix);

/* Declares a matrix pointer that is released when its scope ends. Retain it to hand it on. */
#define SCOPED_MATRIX(name)                                                                        \
  rocspx_matrix *(name) __attribute__((cleanup(matrix_release_at_scope_end))) = NULL

void matrix_release_at_scope_end(rocspx_matrix **matrix);

/* As read_description, and the arrays are aligned device memory. */
rocspx_status read_device_description(const rocspx_context *context,
                                      const rocspx_matrix_desc *given, const char *name,
                                      rocspx_matrix_desc *desc);

/* Ends a call that makes a matrix: hands it to the caller if all went well, else releases it. */
rocspx_status matrix_hand_over(rocspx_status status, rocspx_matrix *made, rocspx_matrix **matrix);

/* The argument "matrix" is square CSR with floating values. */
rocspx_status require_square_csr(const rocspx_matrix *matrix);

rocspx_matrix *matrix_retain(rocspx_matrix *matrix);
void matrix_release(rocspx_matrix *matrix);

/* For calls that take only some matrices. The name is the argument's. */
rocspx_status require_csr(const rocspx_matrix *matrix, const char *name);
rocspx_status require_floating_values(const rocspx_matrix *matrix, const char *name);

/* What validation learns on its way. */
typedef struct pattern_summary {
  int64_t longest_row; /* of CSR */
} pattern_summary;

/* Checks every offset and index. The summary may be null. Waits. */
rocspx_status matrix_validate(const rocspx_matrix *matrix, pattern_summary *summary);

/* For a caller whose own kernel reads CSR's columns anyway, and that turns to matrix_validate if
 * one is bad. A row longer than length_limit is refused too. Waits. */
rocspx_status matrix_validate_offsets(const rocspx_matrix *matrix, int64_t length_limit,
                                      pattern_summary *summary);
