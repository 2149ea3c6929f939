/* rocspx: sparse linear algebra on GPUs. This header includes all the others.
 *
 * Conventions of the whole API:
 * - A call that can fail returns a rocspx_status. On failure its outputs are untouched and
 *   rocspx_last_error() says why.
 * - Descriptions, options and reports start with struct_size: set it to the struct's sizeof. A
 *   field left at zero takes its default, and null options mean all defaults.
 * - A call either "enqueues" work on its context's stream and returns, or "waits" for that stream.
 */
#ifndef ROCSPX_ROCSPX_H
#define ROCSPX_ROCSPX_H

#include <rocspx/algebra.h>
#include <rocspx/analytics.h>
#include <rocspx/base.h>
#include <rocspx/context.h>
#include <rocspx/convert.h>
#include <rocspx/dense.h>
#include <rocspx/edges.h>
#include <rocspx/graph.h>
#include <rocspx/gridding.h>
#include <rocspx/ilu.h>
#include <rocspx/io.h>
#include <rocspx/matrix.h>
#include <rocspx/multigrid.h>
#include <rocspx/operator.h>
#include <rocspx/precondition.h>
#include <rocspx/qr.h>
#include <rocspx/solve.h>
#include <rocspx/spai.h>
#include <rocspx/spmv.h>
#include <rocspx/triangular.h>

#endif
