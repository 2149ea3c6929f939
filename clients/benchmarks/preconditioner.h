/* The matrices of the preconditioner that a case names. */
#pragma once

#include "session.h"

enum { MOST_FACTORS = 2 };

/* Its factors are applied in turn. */
typedef struct preconditioner {
  int count;
  rocspx_matrix *factors[MOST_FACTORS];
} preconditioner;

preconditioner preconditioner_create(const bench_case *which, const rocspx_matrix *matrix);
void preconditioner_release(preconditioner *made);

/* Whether the case names ILU or IC, which are plans and have no matrices. */
bool has_incomplete_factors(const bench_case *which);

/* IC(0) if the case names it, and otherwise ILU(0). */
rocspx_plan *create_incomplete_factors(const bench_case *which, rocspx_matrix *matrix);

rocspx_matrix *create_fsai(const bench_case *which, const rocspx_matrix *matrix);
