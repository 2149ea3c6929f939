/* A small MRI reconstruction. A interpolates from a periodic grid to samples on radial spokes, with
 * real weights; the image is found from the samples by conjugate gradients on A^H A. The vector
 * arithmetic is on the host here, to keep the eye on the two products. */
#include <complex.h>
#include <math.h>

#include "sample.h"

enum { SIDE = 16, CELLS = SIDE * SIDE, SPOKES = 40, SAMPLES = SPOKES * SIDE, TAPS = 4, STEPS = 12 };

static rocspx_matrix *make_gridding(rocspx_context *context) {
  static int32_t offsets[SAMPLES + 1];
  static int32_t columns[SAMPLES * TAPS];
  static float weights[SAMPLES * TAPS];
  const double golden_angle = 1.9416110387254666;
  int32_t entry = 0;
  for (int sample = 0; sample < SAMPLES; sample++) {
    const int spoke = sample / SIDE;
    const double radius = sample % SIDE - SIDE / 2.0;
    const double x = SIDE + radius * cos(spoke * golden_angle);
    const double y = SIDE + radius * sin(spoke * golden_angle);
    for (int tap = 0; tap < TAPS; tap++, entry++) {
      const int cell_x = (int)x + tap % 2;
      const int cell_y = (int)y + tap / 2;
      columns[entry] = cell_y % SIDE * SIDE + cell_x % SIDE; /* it wraps, so rows are unsorted */
      weights[entry] = (float)((1 - fabs(cell_x - x)) * (1 - fabs(cell_y - y)));
    }
    offsets[sample + 1] = entry;
  }
  const rocspx_matrix_desc csr = {.struct_size = sizeof csr,
                                  .value_type = ROCSPX_F32,
                                  .rows = SAMPLES,
                                  .cols = CELLS,
                                  .nnz = entry,
                                  .offsets = offsets,
                                  .columns = columns,
                                  .values = weights};
  rocspx_matrix *matrix = NULL;
  check(rocspx_matrix_upload(context, &csr, &matrix));
  return matrix;
}

typedef struct normal_operator {
  rocspx_context *context;
  rocspx_plan *forward;
  rocspx_plan *adjoint;
  rocspx_dense grid;
  rocspx_dense samples;
} normal_operator;

/* result = A^H A image */
static void apply(const normal_operator *normal, const float complex *image,
                  float complex *result) {
  const rocspx_scalar one = rocspx_real(1);
  const rocspx_scalar zero = rocspx_real(0);
  check(rocspx_copy(normal->context, normal->grid.data, image, CELLS * sizeof *image));
  check(rocspx_spmv(normal->forward, one, normal->grid, zero, normal->samples));
  check(rocspx_spmv(normal->adjoint, one, normal->samples, zero, normal->grid));
  check(rocspx_copy(normal->context, result, normal->grid.data, CELLS * sizeof *result));
}

static float real_dot(const float complex *a, const float complex *b) {
  float sum = 0;
  for (int cell = 0; cell < CELLS; cell++)
    sum += crealf(conjf(a[cell]) * b[cell]);
  return sum;
}

/* Starts from zero with the right-hand side in residual. Returns the share of it that remains. */
static float conjugate_gradients(const normal_operator *normal, float complex *residual,
                                 float complex *image) {
  float complex direction[CELLS] = {0};
  float complex product[CELLS];
  const float first = real_dot(residual, residual);
  float previous = first;
  for (int step = 0; step < STEPS; step++) {
    const float current = real_dot(residual, residual);
    printf("step %2d: residual %.2e\n", step, sqrtf(current / first));
    for (int cell = 0; cell < CELLS; cell++)
      direction[cell] = residual[cell] + current / previous * direction[cell];
    apply(normal, direction, product);
    const float length = current / real_dot(direction, product);
    for (int cell = 0; cell < CELLS; cell++) {
      image[cell] += length * direction[cell];
      residual[cell] -= length * product[cell];
    }
    previous = current;
  }
  return sqrtf(real_dot(residual, residual) / first);
}

int main(void) {
  normal_operator normal = {.grid = rocspx_vector(ROCSPX_C32, CELLS, NULL),
                            .samples = rocspx_vector(ROCSPX_C32, SAMPLES, NULL)};
  check(rocspx_context_create(ROCSPX_CURRENT_DEVICE, NULL, &normal.context));
  check(rocspx_malloc(normal.context, CELLS * sizeof(float complex), &normal.grid.data));
  check(rocspx_malloc(normal.context, SAMPLES * sizeof(float complex), &normal.samples.data));
  rocspx_matrix *gridding = make_gridding(normal.context);
  const rocspx_plan_options options = {.struct_size = sizeof options,
                                       .kind = ROCSPX_PACKED,
                                       .reproducible = 1,
                                       .vector_type = ROCSPX_C32};
  check(rocspx_plan_create(gridding, ROCSPX_FORWARD, &options, &normal.forward));
  check(rocspx_plan_create(gridding, ROCSPX_ADJOINT, &options, &normal.adjoint));

  float complex truth[CELLS];
  float complex residual[CELLS];
  float complex image[CELLS] = {0};
  for (int cell = 0; cell < CELLS; cell++)
    truth[cell] = cexpf(0.1F * I * (float)cell);
  apply(&normal, truth, residual); /* A^H of the samples that a scan would give */
  const float remaining = conjugate_gradients(&normal, residual, image);

  rocspx_plan_destroy(normal.forward);
  rocspx_plan_destroy(normal.adjoint);
  rocspx_matrix_destroy(gridding);
  rocspx_context_destroy(normal.context);
  return remaining < 0.02F ? EXIT_SUCCESS : EXIT_FAILURE;
}
