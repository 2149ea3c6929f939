#include "timing.h"

#include <stdlib.h>
#include <time.h>

#include "common/fatal.h"

enum {
  LARGE_BYTES = 100 * 1000 * 1000, /* from here a few calls outlast the events' own cost */
  LARGE_BATCH = 3,
  SMALL_BATCH = 200,
  LARGE_BATCHES = 15,
  /* A small product's time is the host's for a launch, so these outlast a passing disturbance. */
  SMALL_BATCHES = 101,
  WARM_UP_US = 30000, /* the device has idled while the host verified, and its clocks have fallen */
  WAITING_CALLS = 7
};

double clock_us(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static int compare_samples(const void *first, const void *second) {
  const double a = *(const double *)first;
  const double b = *(const double *)second;
  return (a > b) - (a < b);
}

timing summarise_samples(double *samples, int64_t count) {
  qsort(samples, (size_t)count, sizeof *samples, compare_samples);
  const double median = samples[count / 2];
  return (timing){median, (samples[3 * count / 4] - samples[count / 4]) / median};
}

static int64_t count_calls(const bench_session *session, int64_t usual) {
  if (session->settings.timed_calls > 0)
    return session->settings.timed_calls;
  return session->is_emulated ? 1 : usual;
}

timing time_enqueued(const bench_session *session, gpu_work *work, void *data, int64_t bytes) {
  const bool is_large = bytes >= LARGE_BYTES;
  const int64_t full_batch = is_large ? LARGE_BATCH : SMALL_BATCH;
  const int64_t calls =
      count_calls(session, (is_large ? LARGE_BATCHES : SMALL_BATCHES) * full_batch);
  const int batch = (int)(calls < full_batch ? calls : full_batch);
  const int64_t batches = (calls + batch - 1) / batch;
  double *samples = allocate(batches, sizeof *samples);
  for (double warm_us = 0; warm_us < WARM_UP_US && !session->is_emulated;)
    warm_us += gpu_time(session->device.stream, work, data, batch);
  for (int64_t sample = 0; sample < batches; sample++) {
    const int count = sample + 1 < batches ? batch : (int)(calls - sample * batch);
    samples[sample] = gpu_time(session->device.stream, work, data, count) / count;
  }
  const timing result = summarise_samples(samples, batches);
  free(samples);
  return result;
}

timing time_waiting(const bench_session *session, gpu_work *work, gpu_work *undo, void *data) {
  const int64_t calls = count_calls(session, WAITING_CALLS);
  const int64_t warm_up = session->is_emulated ? 0 : 1;
  double *samples = allocate(warm_up + calls, sizeof *samples);
  for (int64_t call = 0; call < warm_up + calls; call++) {
    if (call > 0 && undo != NULL)
      undo(data);
    require_ok(rocspx_context_synchronize(session->context));
    const double start = clock_us();
    work(data);
    samples[call] = clock_us() - start;
  }
  const timing result = summarise_samples(samples + warm_up, calls);
  free(samples);
  return result;
}

timing time_set_up(const bench_session *session, gpu_work *work, gpu_work *undo, void *data) {
  bench_session brief = *session;
  if (brief.settings.timed_calls > WAITING_CALLS)
    brief.settings.timed_calls = WAITING_CALLS;
  return time_waiting(&brief, work, undo, data);
}
