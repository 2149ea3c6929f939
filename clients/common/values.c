#include "common/values.h"

#include "common/parallel.h"
#include "common/random.h"

static void set_part(void *array, rocspx_type type, int64_t part, long double number) {
  if (is_single_type(type))
    ((float *)array)[part] = (float)number;
  else
    ((double *)array)[part] = (double)number;
}

void set_value(void *array, rocspx_type type, int64_t position, wide_value value) {
  if (is_complex_type(type)) {
    set_part(array, type, 2 * position, value.real);
    set_part(array, type, 2 * position + 1, value.imag);
  } else {
    set_part(array, type, position, value.real);
  }
}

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
