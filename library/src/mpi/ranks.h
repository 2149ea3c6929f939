/* How ranks stay in step when one of them fails.
 *
 * Every meeting of the ranks is the same MPI call, a sum of a fixed size that counts the failures
 * too. So a rank that has failed need not know which meeting the others have reached. Any other
 * collective call comes straight after a meeting at which all were well. */
#pragma once

#include "mpi/call.h"

typedef struct ranks {
  MPI_Comm communicator;
  int own;
  int count;
} ranks;

rocspx_status find_ranks(MPI_Comm communicator, ranks *all);

/* The most numbers that one meeting sums: enough for a step of GMRES at its default restart. */
enum { MEETING_NUMBERS = 62 };

/* Replaces each number by its sum over the ranks. A rank that brings a failure gets it back, and
 * the others get that of the first such rank. */
rocspx_status sum_over_ranks(const ranks *all, rocspx_status status, double *numbers, int count);

static inline rocspx_status agree(const ranks *all, rocspx_status status) {
  const rocspx_status shared = sum_over_ranks(all, status, NULL, 0);
  return status != ROCSPX_OK ? status : shared;
}

/* For the end of a series of meetings that a rank may have left early. It attends the others'
 * meetings, which then fail, until they have all left too. */
rocspx_status agree_on_leaving(const ranks *all, rocspx_status status);

typedef struct setting {
  const char *name;
  double value;
} setting;

/* Fails on all ranks unless each has rank 0's values. */
rocspx_status require_same(const ranks *all, const setting *settings, int count);
