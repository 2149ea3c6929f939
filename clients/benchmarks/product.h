/* What -f spmv and -f sddmm share: their operands' shape, their check and their peers' timing. */
#pragma once

#include "common/reference.h"
#include "peers/product_peers.h"
#include "report.h"

/* The case's vectors of that length, in its order, without data. */
rocspx_dense vector_shape(const bench_case *which, rocspx_type type, int64_t length);

/* Stores the case's alpha and beta in the problem, in the type of its operands. */
void set_peer_scalars(product_problem *problem);

/* The result of one call, on the host. With beta = 0 it starts from NaN, unless y was given. */
rocspx_dense multiply_once(const product_problem *problem, gpu_work *work, void *data);

/* Runs the work once, gives the verdict if the session verifies, and writes --out. Call it after
 * the timing, to catch what one call leaves for the next. */
void check_product(const product_problem *problem, const expected_product *expected, gpu_work *work,
                   void *data, bench_result *result);

/* 0 if the peer does not apply or is wrong. */
double time_product_peer(const product_problem *problem, const expected_product *expected,
                         const product_peer *peer, int64_t bytes);
