// A linear system that is solved over the ranks, beside the same system on one device.
#pragma once

#include <cmath>

#include "mpi/spread.hpp"

struct SpreadSystem {
  SpreadSystem(TestContext &context, const HostMatrix &whole, rocspx_solve_method method,
               Deal deal = Deal::evenly, const rocspx_plan_options *product = nullptr)
      : single(context, whole, method), share(whole->rows, deal),
        matrix(spread(context, whole, deal, deal)), plan(plan_of(matrix, ROCSPX_FORWARD, product)),
        a(operator_of(plan)), options(single.options) {}

  rocspx_matrix *diagonal_block() const { return diagonal_block_of(matrix); }

  // The solution is left in this rank's rows of single.x.
  rocspx_status solve(const rocspx_operator *preconditioner = nullptr) {
    single.b.upload();
    single.x.upload();
    return rocspx_mpi_solve(single.context.get(), MPI_COMM_WORLD, &a, preconditioner,
                            share.of(single.b.device()), share.of(single.x.device()), &options,
                            &report);
  }

  System single;
  Share share;
  MpiMatrix matrix;
  MpiPlan plan;
  rocspx_operator a;
  rocspx_solve_options options;
  rocspx_solve_report report = sized<rocspx_solve_report>();
};

// Solves on one device, and compares this rank's rows with those of the solve before.
inline testing::AssertionResult equals_single_solve(SpreadSystem &system, double tolerance) {
  const Vectors &x = system.single.x;
  const std::vector<char> spread_x = x.download();
  const testing::AssertionResult converged = system.single.converges();
  if (!converged)
    return converged;
  const std::vector<char> single_x = x.download();
  const rocspx_dense found = system.share.of(x.view_of(spread_x.data()));
  const rocspx_dense wanted = system.share.of(x.view_of(single_x.data()));
  for (int64_t row = 0; row < wanted.rows; row++) {
    const wide_value a = get_element(&found, row, 0);
    const wide_value b = get_element(&wanted, row, 0);
    if (!(std::hypot(a.real - b.real, a.imag - b.imag) <= tolerance))
      return testing::AssertionFailure() << "row " << row << ": " << a.real << ", not " << b.real;
  }
  return testing::AssertionSuccess();
}
