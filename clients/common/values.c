#include "common/values.h"

#include "common/parallel.h"
#include "common/random.h"

void fill_random(void *array, rocspx_type type, int64_t count, uint64_t seed) {
  const int64_t parts = is_complex_type(type) ? 2 * count : count;
  PARALLEL_FOR(parts)
  for (int64_t part = 0; part < parts; part++) {
    random_stream random = random_at(seed, part);
    set_part(array, type, part, 2 * random_unit(&random) - 1);
  }
}

char precision_letter(rocspx_type type) {
  if (is_complex_type(type))
    return is_single_type(type) ? 'c' : 'z';
  return is_single_type(type) ? 's' : 'd';
}
