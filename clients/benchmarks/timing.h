/* How every figure is timed: a warm-up, then the median of several batches. */
#pragma once

#include "common/gpu.h"
#include "session.h"

typedef struct timing {
  double median_us; /* of one call */
  double spread;    /* between the batches' quartiles, over their median */
} timing;

double clock_us(void);

/* For work that only enqueues, by device events. The bytes that it moves set a batch's length. */
timing time_enqueued(const bench_session *session, gpu_work *work, void *data, int64_t bytes);

/* For work that waits, by the host's clock. Undo, which may be null, follows each call but the last
 * and is not timed. */
timing time_waiting(const bench_session *session, gpu_work *work, gpu_work *undo, void *data);

/* The same for what only prepares the timed calls, so that a large -i does not repeat it. */
timing time_set_up(const bench_session *session, gpu_work *work, gpu_work *undo, void *data);

/* Reorders the samples. */
timing summarise_samples(double *samples, int64_t count);
