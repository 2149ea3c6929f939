/* The gridding operator as a stored matrix. */
#include "convert/assemble.h"
#include "core/matrix.h"
#include "gridding/gridding_desc.h"
#include "gridding/window.h"

enum { MOST_KEY_BITS = 62 };

/* On a grid that is narrower than the window, several entries fall on one cell and are added. */
static rocspx_status assemble_entries(arena *scratch, const rocspx_gridding_desc *gridding,
                                      int64_t entry_count, const rocspx_matrix_desc *csr) {
  window_entries_args args = {.source = source_of(gridding),
                              .grid = grid_of(gridding),
                              .real_type = csr->value_type,
                              .format = key_format_for(csr->cols, false)};
  TRY(upload_window(scratch, gridding, &args.window));
  TRY(arena_allocate(scratch, entry_count + 1, sizeof *args.keys, &args.keys));
  TRY(arena_allocate(scratch, entry_count, rocspx_type_size(csr->value_type), &args.values));
  TRY_DEVICE(launch_list_window_entries(scratch->context->stream, &args));
  TRY(assemble_keys(scratch, args.keys, args.values, entry_count, csr));
  return context_wait(scratch->context);
}

rocspx_status rocspx_gridding_to_csr(rocspx_context *context, const rocspx_gridding_desc *gridding,
                                     rocspx_matrix **matrix) {
  API_CALL();
  REQUIRE_POINTER(context);
  REQUIRE_POINTER(gridding);
  REQUIRE_POINTER(matrix);
  rocspx_gridding_desc given;
  TRY(read_gridding(context, gridding, &given));

  const int64_t samples = given.coordinates.rows;
  const int64_t cells = count_cells(&given);
  int64_t entry_count = samples;
  int64_t nnz = samples;
  for (int axis = 0; axis < count_axes(&given); axis++) {
    entry_count *= given.width;
    nnz *= min_int64(given.width, given.sizes[axis]);
  }
  REQUIRE(bits_for(samples) + bits_for(cells) <= MOST_KEY_BITS, ROCSPX_TOO_LARGE,
          "the matrix would be %" PRId64 " x %" PRId64 ", past the limit of 2^%d positions",
          samples, cells, MOST_KEY_BITS);
  TRY(require_device_room(context, (double)assembly_bytes(entry_count)));

  const rocspx_matrix_desc shape = {.struct_size = sizeof shape,
                                    .value_type = real_type_of(&given),
                                    .offset_type = position_type_for(max_int64(nnz, cells)),
                                    .index_type = position_type_for(max_int64(samples, cells)),
                                    .rows = samples,
                                    .cols = cells,
                                    .nnz = nnz};
  SCRATCH_ARENA(scratch, context);
  rocspx_matrix *csr = NULL;
  TRY(matrix_create_with_arrays(context, &shape, &csr));
  return matrix_hand_over(assemble_entries(&scratch, &given, entry_count, &csr->desc), csr, matrix);
}
