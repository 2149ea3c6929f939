// A linear system that is solved over the ranks, beside the same system on one device.
#pragma once

#include "mpi/spread.hpp"

struct SpreadSystem {
  SpreadSystem(TestContext &context, const HostMatrix &whole, rocspx_solve_method method,
               Deal deal = Deal::evenly)
      : single(context, whole, method), share(whole->rows, deal),
        matrix(spread(context, whole, deal, deal)), plan(plan_of(matrix)), options(single.options) {
    a.apply = rocspx_mpi_apply;
    a.apply_data = plan.get();
  }

  rocspx_matrix *diagonal_block() const {
    auto info = sized<rocspx_mpi_matrix_info>();
    must(rocspx_mpi_matrix_describe(matrix.get(), &info));
    return info.diagonal_block;
  }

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
  rocspx_operator a = sized<rocspx_operator>();
  rocspx_solve_options options;
  rocspx_solve_report report = sized<rocspx_solve_report>();
};
