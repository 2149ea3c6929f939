// Every rank holds a whole test problem on the host, and gives the library only its own part.
#pragma once

#include <rocspx/mpi.h>

#include "support/system.hpp"

int own_rank();
int rank_count();
inline bool is_last_rank() {
  return own_rank() == rank_count() - 1;
}

template <typename Value>
Value on_last_rank(Value spoiled, Value sound) {
  return is_last_rank() ? spoiled : sound;
}

enum class Deal { evenly, to_odd_ranks, to_the_last_rank };
constexpr Deal deals[] = {Deal::evenly, Deal::to_odd_ranks, Deal::to_the_last_rank};

// This rank's run of rows or columns.
struct Share {
  Share(int64_t length, Deal deal);

  // Its rows of the whole.
  HostMatrix of(const HostMatrix &matrix) const;
  rocspx_dense of(rocspx_dense vectors) const;

  int64_t first;
  int64_t count;
};

using MpiMatrix = std::unique_ptr<rocspx_mpi_matrix, Destroyer<rocspx_mpi_matrix_destroy>>;
using MpiPlan = std::unique_ptr<rocspx_mpi_plan, Destroyer<rocspx_mpi_plan_destroy>>;

MpiMatrix spread(TestContext &context, const HostMatrix &whole, Deal rows = Deal::evenly,
                 Deal cols = Deal::evenly);
MpiPlan plan_of(const MpiMatrix &matrix, rocspx_operation operation = ROCSPX_FORWARD,
                const rocspx_plan_options *product = nullptr, bool gpu_aware = false);
rocspx_operator operator_of(const MpiPlan &plan);
rocspx_matrix *diagonal_block_of(const MpiMatrix &matrix);

// This rank's values of the whole, from host memory.
rocspx_status set_values(const MpiMatrix &matrix, const HostMatrix &whole,
                         Deal rows = Deal::evenly);

// The last rank failed with this text, and each other rank says so and quotes it.
testing::AssertionResult last_rank_failed(rocspx_status status, rocspx_status expected,
                                          const std::string &text);
