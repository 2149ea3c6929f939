#include "cases.h"

#include <stdlib.h>
#include <string.h>

#include "common/fatal.h"

bool is_graph_case(const bench_case *which) {
  static const char *const graph_functions[] = {"vxm",      "bfs",        "sssp",
                                                "pagerank", "components", "triangles"};
  for (size_t known = 0; known < sizeof graph_functions / sizeof *graph_functions; known++)
    if (strcmp(which->function, graph_functions[known]) == 0)
      return true;
  return false;
}

void case_list_append(case_list *list, bench_case added) {
  list->cases = realloc(list->cases, (size_t)(list->count + 1) * sizeof added);
  if (list->cases == NULL)
    fatal("the host has no room for the list of cases");
  list->cases[list->count++] = added;
}

void append_precisions(case_list *list, bench_case model, const char *letters) {
  static const char known[] = "sdcz";
  static const rocspx_type types[] = {ROCSPX_F32, ROCSPX_F64, ROCSPX_C32, ROCSPX_C64};
  if (letters == NULL) {
    case_list_append(list, model);
    return;
  }
  if (*letters == '\0' || letters[strspn(letters, known)] != '\0')
    fatal("-r is '%s'; use s, d, c or z, or several of them", letters);
  for (const char *letter = letters; *letter != '\0'; letter++) {
    model.value_type = types[strchr(known, *letter) - known];
    case_list_append(list, model);
  }
}

const char *plan_kind_name(rocspx_plan_kind kind) {
  static const char *const names[] = {"inplace", "packed", "compressed"};
  return names[kind];
}
