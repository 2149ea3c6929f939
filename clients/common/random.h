/* Random numbers that depend only on a seed and a position, so that any number of threads generate
 * the same data. */
#pragma once

#include <stdint.h>

/* The finaliser of SplitMix64. */
static inline uint64_t mix_bits(uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
  bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
  return bits ^ (bits >> 31);
}

typedef struct random_stream {
  uint64_t state;
} random_stream;

static inline random_stream random_at(uint64_t seed, int64_t position) {
  const random_stream stream = {mix_bits(mix_bits(seed + 1) + (uint64_t)position)};
  return stream;
}

static inline uint64_t random_bits(random_stream *stream) {
  stream->state += UINT64_C(0x9e3779b97f4a7c15);
  return mix_bits(stream->state);
}

/* In [0, 1). */
static inline double random_unit(random_stream *stream) {
  return (double)(random_bits(stream) >> 11) * 0x1p-53;
}

/* In 0 to limit - 1. */
static inline int64_t random_below(random_stream *stream, int64_t limit) {
  return (int64_t)(random_bits(stream) % (uint64_t)limit);
}
