/* A dense operand, on the host and on the device. */
#pragma once

#include "session.h"

typedef struct operand {
  rocspx_dense host;
  rocspx_dense device;
} operand;

/* Reads the file, which must have the shape's type and sizes; with a null path, random values. */
operand operand_create(const bench_session *session, rocspx_dense shape, const char *path,
                       uint64_t seed);

/* The file of --rhs, or null if there is none or it says "ones". */
const char *rhs_file(const bench_case *which);

/* b as --rhs gives it, and by default random. */
operand operand_create_rhs(const bench_session *session, const bench_case *which,
                           rocspx_dense shape, uint64_t seed);

/* For a host array with no gaps. */
void fill_with_ones(rocspx_dense dense);

void operand_upload(const bench_session *session, const operand *dense);

void operand_release(const bench_session *session, operand *dense);

int64_t operand_bytes(const operand *dense);

/* A host copy of the device data, for rocspx_mtx_release_dense to free. */
rocspx_dense operand_download(const bench_session *session, const operand *dense);
