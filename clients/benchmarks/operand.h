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

void operand_release(const bench_session *session, operand *dense);

int64_t operand_bytes(const operand *dense);

/* A host copy of the device data, for rocspx_mtx_release_dense to free. */
rocspx_dense operand_download(const bench_session *session, const operand *dense);
