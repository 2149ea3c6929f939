#include <math.h>
#include <stdlib.h>

#include <rocspx/edges.h>

#include "core/call.h"
#include "core/types.h"
#include "core/versioned.h"
#include "io/edge_columns.h"
#include "io/edges_parse.h"
#include "io/entry_sort.h"
#include "io/host_csr.h"
#include "io/read_request.h"

/* Weights are real, so symmetrize uses the imaginary part to mark the reverses that it adds. */
static const double from_file = 0;
static const double reversed = 1;

/* NaNs come last, and equal one another. */
static int compare_weights(const void *first, const void *second) {
  const double a = ((const entry_part *)first)->value;
  const double b = ((const entry_part *)second)->value;
  return isnan(a) || isnan(b) ? (isnan(a) != 0) - (isnan(b) != 0) : (a > b) - (a < b);
}

/* Of parallel edges with one weight, keeps as many as the file has in either direction. Returns the
 * end of those kept. */
static int64_t drop_needless_reverses(entry_list *list, int64_t edge, int64_t end, int64_t kept) {
  if (end - edge > 1)
    qsort(entry_list_parts(list, edge), (size_t)(end - edge), 2 * sizeof(entry_part),
          compare_weights);
  while (edge < end) {
    const file_entry first = entry_list_get(list, edge);
    const entry_part weight = {.value = first.real};
    int64_t counts[2] = {0, 0};
    for (; edge < end && compare_weights(entry_list_parts(list, edge), &weight) == 0; edge++)
      counts[entry_list_get(list, edge).imag != from_file]++;
    for (int64_t copy = max_int64(counts[0], counts[1]); copy > 0; copy--)
      entry_list_set(list, kept++, first);
  }
  return kept;
}

static rocspx_status symmetrize(entry_list *list) {
  const int64_t listed = list->count;
  for (int64_t index = 0; index < listed; index++) {
    const file_entry edge = entry_list_get(list, index);
    TRY(entry_list_append(list, (file_entry){edge.column, edge.row, edge.real, reversed}));
  }
  TRY(entry_list_sort(list));
  int64_t kept = 0;
  for (int64_t first = 0, next = 0; first < list->count; first = next) {
    while (next < list->count && entry_list_same_position(list, first, next))
      next++;
    kept = drop_needless_reverses(list, first, next, kept);
  }
  list->count = kept;
  return ROCSPX_OK;
}

static rocspx_status choose_value_type(const rocspx_edges_options *options, rocspx_type *type) {
  const rocspx_type asked = options->value_type;
  REQUIRE_ARGUMENT(asked == ROCSPX_NO_TYPE || asked == ROCSPX_F32 || asked == ROCSPX_F64,
                   "options->value_type is %s; use ROCSPX_F32 or F64", type_name(asked).text);
  REQUIRE_ARGUMENT(asked == ROCSPX_NO_TYPE || !options->pattern,
                   "options->value_type is %s, but options->pattern asks for no values",
                   type_name(asked).text);
  *type = asked != ROCSPX_NO_TYPE || options->pattern ? asked : ROCSPX_F64;
  return ROCSPX_OK;
}

static rocspx_status check_column_names(const rocspx_edges_options *options) {
  static const char *const roles[] = {"source", "target", "weight"};
  const char *const names[] = {options->source_column, options->target_column,
                               options->weight_column};
  for (int role = 0; role < 3; role++)
    REQUIRE_ARGUMENT(names[role] == NULL || *names[role] != '\0',
                     "options->%s_column is empty; give a heading or a number, or null",
                     roles[role]);
  REQUIRE_ARGUMENT((options->source_column == NULL) == (options->target_column == NULL),
                   "options->%s_column is null; name both vertices' columns or neither",
                   roles[options->target_column == NULL]);
  REQUIRE_ARGUMENT(options->weight_column == NULL || !options->pattern,
                   "options->weight_column is \"%.40s\", but options->pattern asks for no values",
                   options->weight_column);
  return ROCSPX_OK;
}

/* A few edges can ask for gigabytes of offsets, if their vertices are identifiers. */
static rocspx_status make_csr(const char *path, const entry_list *list, rocspx_matrix_desc *csr) {
  const rocspx_status status = entry_list_to_csr(list, csr);
  REQUIRE(status != ROCSPX_OUT_OF_MEMORY || csr->rows <= 2 * list->count, status,
          "%s: the host has no room for a row for each vertex up to %" PRId64 "; " RENUMBER, path,
          csr->rows - 1);
  return status;
}

rocspx_status rocspx_edges_read(const char *path, const rocspx_edges_options *options,
                                rocspx_matrix_desc *matrix) {
  API_CALL();
  REQUIRE_POINTER(path);
  rocspx_edges_options settings;
  TRY(read_versioned(&settings, sizeof settings, options, "options"));
  rocspx_matrix_desc csr = {.format = ROCSPX_CSR,
                            .offset_type = settings.offset_type,
                            .index_type = settings.index_type,
                            .base = settings.base};
  TRY(check_read_request(matrix, csr));
  TRY(choose_value_type(&settings, &csr.value_type));
  TRY(check_column_names(&settings));

  entry_list list __attribute__((cleanup(entry_list_release))) =
      entry_list_empty(ROCSPX_FILE_MAX_ROWS, settings.symmetrize != 0);
  name_table table __attribute__((cleanup(name_table_release))) = {0};
  rocspx_vertex_names names __attribute__((cleanup(rocspx_vertex_names_release))) = {0};
  TRY(edges_parse(path, &settings, csr.value_type, &list, &table, &csr.rows));
  if (settings.names != NULL)
    TRY(name_table_sort(&table, path, &list, &names));
  csr.cols = csr.rows;
  TRY(settings.symmetrize ? symmetrize(&list) : entry_list_sort(&list));
  TRY(make_csr(path, &list, &csr));
  write_versioned(matrix, &csr, sizeof csr);
  if (settings.names != NULL) {
    *settings.names = names;
    names.names = NULL;
  }
  return ROCSPX_OK;
}
