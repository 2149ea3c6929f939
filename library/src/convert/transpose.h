#pragma once

#include "core/matrix.h"

/* The transpose of valid CSR, in arrays of its own, with the same types and base. Its rows are
 * sorted, and repeats stay apart in their old order. A matrix with no values gives one with none.
 * Only enqueues, but for freeing its scratch. */
rocspx_status transpose_csr(rocspx_context *context, const rocspx_matrix_desc *source,
                            bool conjugate, rocspx_matrix **result);

/* The same, with a recipe (recipe.h). */
rocspx_status refreshable_transpose(const rocspx_matrix *source, bool conjugate,
                                    rocspx_matrix **result);
