/* rocspx-bench: runs a function, verifies it and times it beside the vendor's library. */
#include <locale.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/fatal.h"
#include "functions.h"

static void run_case(bench_session *session, const case_list *list, int index,
                     bench_result *result) {
  const bench_case *which = &list->cases[index];
  *result = (bench_result){.which = *which};
  if (which->suite != NULL)
    fprintf(stderr, "[%d/%d] %s: %s\n", index + 1, list->count, which->group, which->source.name);
  find_function(which->function)->run(session, which, result);

  if (session->settings.json) {
    print_json(session, result);
  } else {
    if (index == 0)
      print_heading(session);
    print_row(session, result);
    if (list->count == 1)
      print_fields(result);
  }
  if (fflush(stdout) != 0)
    fatal("the results could not be written");
}

int main(int argc, char **argv) {
  setlocale(LC_CTYPE, "C.UTF-8");
  /* Each case takes gigabytes. Keeping them for the next saves faulting them in again. */
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  run_settings settings;
  case_list list = {0};
  parse_command_line(argc, argv, &settings, &list);

  bench_session session;
  session_open(&session, settings);
  bench_result *results = allocate(list.count, sizeof *results);
  bool any_wrong = false;
  for (int index = 0; index < list.count; index++) {
    run_case(&session, &list, index, &results[index]);
    any_wrong = any_wrong || results[index].verdict >= WRONG;
  }
  if (list.count > 1)
    print_summary(&session, results, list.count);
  if (session.is_emulated)
    fprintf(settings.json ? stderr : stdout,
            "\nThe emulator ran this on the host: its times mean nothing.\n");

  session_close(&session);
  free(results);
  free(list.cases);
  return any_wrong ? EXIT_WRONG_RESULT : EXIT_SUCCESS;
}
