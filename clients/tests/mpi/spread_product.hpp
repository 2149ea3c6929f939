// A product over the ranks, beside the whole matrix's product on the host.
#pragma once

#include "mpi/spread.hpp"

struct Request {
  rocspx_operation operation = ROCSPX_FORWARD;
  Deal rows = Deal::evenly;
  Deal cols = Deal::evenly;
  rocspx_plan_options options = sized<rocspx_plan_options>();
  Layout layout;
  bool gpu_aware = false;
};

// Each rank has whole vectors, and gives the product its own rows of them.
struct SpreadProduct {
  SpreadProduct(TestContext &context, const HostMatrix &whole, const Request &request)
      : operation(request.operation), forward(operation == ROCSPX_FORWARD), op_a(op_of(whole)),
        type(request.options.vector_type != ROCSPX_NO_TYPE ? request.options.vector_type
                                                           : whole->value_type),
        x_share(op_a->cols, forward ? request.cols : request.rows),
        y_share(op_a->rows, forward ? request.rows : request.cols),
        matrix(spread(context, whole, request.rows, request.cols)),
        plan(plan_of(matrix, request.operation, &request.options, request.gpu_aware)),
        x(context, type, op_a->cols, request.layout, 1),
        y(context, type, op_a->rows, request.layout, 2) {}

  HostMatrix op_of(const HostMatrix &whole) const {
    return forward ? whole : whole.transposed(operation == ROCSPX_ADJOINT);
  }

  // Later products are compared with this matrix's.
  void expect(const HostMatrix &whole) { op_a = op_of(whole); }

  std::vector<char> run(rocspx_scalar alpha, rocspx_scalar beta) const {
    x.upload();
    y.upload();
    must(rocspx_mpi_spmv(plan.get(), alpha, x_share.of(x.device()), beta, y_share.of(y.device())));
    return y.download();
  }

  testing::AssertionResult matches(const std::vector<char> &result, rocspx_scalar alpha,
                                   rocspx_scalar beta) const {
    expected_product expected =
        reference_product(&y_share.of(op_a).desc(), alpha, x.host(), beta, y_share.of(y.host()));
    const mismatch wrong = find_mismatch(&expected, y_share.of(y.view_of(result.data())));
    expected_product_release(&expected);
    return wrong.found ? testing::AssertionFailure() << wrong.text : testing::AssertionSuccess();
  }

  testing::AssertionResult is_right(rocspx_scalar alpha = rocspx_real(-1.5),
                                    rocspx_scalar beta = rocspx_real(0.5)) const {
    return matches(run(alpha, beta), alpha, beta);
  }

  rocspx_operation operation;
  bool forward;
  HostMatrix op_a;
  rocspx_type type;
  Share x_share;
  Share y_share;
  MpiMatrix matrix;
  MpiPlan plan;
  Vectors x;
  Vectors y;
};

constexpr rocspx_operation operations[] = {ROCSPX_FORWARD, ROCSPX_TRANSPOSE, ROCSPX_ADJOINT};

// Not square, unsorted, and with repeats.
inline HostMatrix scattered(rocspx_type type) {
  return {rows_of_lengths(std::vector<int64_t>(90, 6), 70), {type, ROCSPX_I64, ROCSPX_I64, 0}};
}
