#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "report.h"

void print_heading(const bench_session *session) {
  printf("%s, reading at %.0f GB/s\n", session->device.device_name,
         session->read_bytes_per_us / 1e3);
  printf("%-9s %-18s %s %-16s %10s %10s %6s %6s %6s  %-17s %10s %6s  %s\n", "function", "matrix",
         "r", "case", "entries", "time us", "spread", "GB/s", "floor", "best peer", "peer us",
         "ratio", "check");
}

void print_row(const bench_session *session, const bench_result *result) {
  static const char *const verdicts[] = {"not verified", "verified", "WRONG", "NOT SOLVED"};
  const double time_us = result->time.median_us;
  printf("%-9s %-18s %c %-16s %10" PRId64 " %10.1f %5.1f%%", result->which.function,
         result_matrix_name(result), precision_letter(result->value_type), result->variant,
         result->nnz, time_us, 100 * result->time.spread);
  if (result->floor_bytes > 0)
    printf(" %6.0f %5.0f%%", (double)result->floor_bytes / time_us / 1e3,
           100 * result_floor_us(session, result) / time_us);
  else
    printf(" %6s %6s", "-", "-");
  const peer_time *peer = result_best_peer(result);
  if (peer != NULL)
    printf("  %-17s %10.1f %5.2fx", peer->name, peer->time_us, peer->time_us / time_us);
  else
    printf("  %-17s %10s %6s", "-", "-", "-");
  printf("  %s\n", verdicts[result->verdict]);
}

void print_fields(const bench_result *result) {
  printf("\n  %-14s %" PRId64 " x %" PRId64 "\n", "shape", result->rows, result->cols);
  for (const result_field *field = result->fields; field < result->fields + result->field_count;
       field++)
    if (field->kind == FIELD_NUMBER)
      printf("  %-14s %.*g\n", field->key, field->number == trunc(field->number) ? 15 : 6,
             field->number);
    else
      printf("  %-14s %s\n", field->key, field->text);
}

/* One figure of merit over a group of cases. */
typedef struct tally {
  int count;
  double log_sum;
  double worst;
  const bench_result *worst_case;
} tally;

static void tally_add(tally *figures, const bench_result *result, double figure) {
  if (figures->count++ == 0 || figure < figures->worst) {
    figures->worst = figure;
    figures->worst_case = result;
  }
  figures->log_sum += log(figure);
}

static void print_tally(FILE *out, const char *what, const tally *figures, double scale,
                        const char *unit) {
  if (figures->count > 0)
    fprintf(out, "    %-28s geometric mean %.2f%s, worst %.2f%s (%s, %c)\n", what,
            scale * exp(figures->log_sum / figures->count), unit, scale * figures->worst, unit,
            result_matrix_name(figures->worst_case),
            precision_letter(figures->worst_case->value_type));
}

static const char *group_of(const bench_result *result) {
  return result->which.group != NULL ? result->which.group : "all cases";
}

static bool same_group(const bench_result *a, const bench_result *b) {
  return strcmp(group_of(a), group_of(b)) == 0;
}

/* The ratio to one peer, where a group's peers do different jobs and the best says too little. */
static void print_peer_tally(FILE *out, const char *name, const bench_result *first,
                             const bench_result *end) {
  tally ratios = {0};
  for (const bench_result *result = first; result < end; result++)
    for (int peer = 0; same_group(result, first) && peer < result->peer_count; peer++)
      if (strcmp(result->peers[peer].name, name) == 0)
        tally_add(&ratios, result, result->peers[peer].time_us / result->time.median_us);
  char what[64];
  snprintf(what, sizeof what, "speed over %s:", name);
  print_tally(out, what, &ratios, 1, "x");
}

static void print_group(FILE *out, const bench_session *session, const bench_result *first,
                        const bench_result *end) {
  tally ratios = {0};
  tally floors = {0};
  int cases = 0;
  int verified = 0;
  for (const bench_result *result = first; result < end; result++) {
    if (!same_group(result, first))
      continue;
    cases++;
    verified += result->verdict == VERIFIED;
    const peer_time *peer = result_best_peer(result);
    if (peer != NULL)
      tally_add(&ratios, result, peer->time_us / result->time.median_us);
    if (result->floor_bytes > 0)
      tally_add(&floors, result, result_floor_us(session, result) / result->time.median_us);
  }
  fprintf(out, "  %s: %d of %d verified\n", group_of(first), verified, cases);
  print_tally(out, "speed over the best peer:", &ratios, 1, "x");
  for (int peer = 0; first->which.operation != ROCSPX_FORWARD && peer < first->peer_count; peer++)
    print_peer_tally(out, first->peers[peer].name, first, end);
  print_tally(out, "share of the floor:", &floors, 100, "%");
}

void print_summary(const bench_session *session, const bench_result *results, int count) {
  FILE *out = session->settings.json ? stderr : stdout;
  fprintf(out, "\nSummary\n");
  for (const bench_result *result = results; result < results + count; result++) {
    const bench_result *first = results;
    while (!same_group(first, result))
      first++;
    if (first == result)
      print_group(out, session, first, results + count);
  }
}
