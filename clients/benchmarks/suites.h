/* The fixed sets of cases. */
#pragma once

#include "options.h"

/* Adds the cases of model.suite, ordered so that those of one matrix and precision are adjacent. */
void append_suite(case_list *list, bench_case model);

/* Adds the model once for each letter, or once in its matrix's own precision if there are none. */
void append_precisions(case_list *list, bench_case model, const char *letters);
