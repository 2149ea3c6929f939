#include "io/read_request.h"

#include "core/description.h"
#include "core/error.h"
#include "core/versioned.h"

rocspx_status check_read_request(const rocspx_matrix_desc *matrix, rocspx_matrix_desc wanted) {
  TRY(check_versioned(matrix, "matrix"));
  REQUIRE_ARGUMENT(matrix->struct_size > offsetof(rocspx_matrix_desc, values),
                   "matrix->struct_size is %zu, too small to hold the arrays", matrix->struct_size);
  if (wanted.index_type == ROCSPX_NO_TYPE)
    wanted.index_type = ROCSPX_I32;
  if (wanted.offset_type == ROCSPX_NO_TYPE)
    wanted.offset_type = ROCSPX_I64;
  return check_index_types(&wanted);
}
