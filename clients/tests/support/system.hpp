// A linear system on the device, and matrices that the solvers should be able to solve.
#pragma once

#include "support/product.hpp"

extern "C" {
#include "common/solution.h"
}

constexpr rocspx_solve_method solve_methods[] = {ROCSPX_CG, ROCSPX_BICGSTAB, ROCSPX_GMRES,
                                                 ROCSPX_FGMRES, ROCSPX_MINRES};

inline bool needs_hermitian(rocspx_solve_method method) {
  return method == ROCSPX_CG || method == ROCSPX_MINRES;
}

std::string method_name(rocspx_solve_method method);

// Random values at a square pattern's entries, which keep their order and repeats, and a diagonal
// that dominates them by a narrow margin. A Hermitian matrix also gets each entry's mirror image,
// and is positive definite.
HostMatrix dominant_matrix(const Pattern &pattern, matrix_types types, bool hermitian);

Entries tridiagonal(int64_t rows, double below, double diagonal, double above);

// The Laplacian of a grid with free edges, times a factor. The constants are its null space.
Entries neumann_grid(int64_t width, int64_t height, double factor = 1);

// A vector of ones, already on the device.
struct Ones : Vectors {
  Ones(TestContext &context, rocspx_type type, int64_t rows);
};

// Unsorted, with repeats.
Pattern random_square(int64_t rows, uint64_t seed);

// Reproducible, and so packed unless it is forward.
Plan plan_of(const Matrix &matrix, rocspx_operation operation = ROCSPX_FORWARD);
rocspx_operator operator_of(const Plan &plan, const Plan &second_plan = {});

using Solver = std::unique_ptr<rocspx_solver, Destroyer<rocspx_solver_destroy>>;

Solver solver_of(TestContext &context, const rocspx_operator &a,
                 const rocspx_operator *preconditioner = nullptr);

// A plan as a function that counts its calls.
struct CountedPlan {
  rocspx_plan *plan;
  int64_t calls = 0;

  rocspx_operator as_operator();
};

// Host arithmetic in higher precision.
using HostVector = std::vector<std::complex<long double>>;

HostVector column_of(const rocspx_dense &host, int64_t column = 0);
HostVector downloaded(const Vectors &vectors, int64_t column = 0);
HostVector operator*(const HostMatrix &matrix, const HostVector &x);
HostVector operator*(double factor, HostVector x);
HostVector operator-(HostVector a, const HostVector &b);
double norm_of(const HostVector &vector);

class System {
public:
  // b is random, and x is NaN.
  System(TestContext &owner, const HostMatrix &source, rocspx_solve_method method = ROCSPX_BICGSTAB,
         const Layout &layout = {});

  // b = A * 1
  void make_ones_the_solution();

  void precondition_with(rocspx_matrix *inverse); // takes it over
  void use_jacobi();
  void use_fsai(int64_t power = 1);

  const rocspx_operator *preconditioner_or_null() const {
    return preconditioner.struct_size > 0 ? &preconditioner : nullptr;
  }

  // Uploads b and x first.
  rocspx_status solve();

  // The report's residual is that of x on the device.
  testing::AssertionResult report_is_true() const;

  // Solves, with success and a true report.
  testing::AssertionResult converges();

  TestContext &context;
  HostMatrix host;
  Matrix matrix;
  Plan plan;
  Plan preconditioner_plans[2];
  rocspx_operator a;
  rocspx_operator preconditioner{}; // none while its struct_size is 0
  Vectors b;
  Vectors x;
  rocspx_solve_options options = sized<rocspx_solve_options>();
  rocspx_solve_report report = sized<rocspx_solve_report>();
};

// Runs on each method for square systems.
class MethodTest : public DeviceTest, public testing::WithParamInterface<rocspx_solve_method> {
public:
  static auto all() { return testing::ValuesIn(solve_methods); }
  static std::string name(const testing::TestParamInfo<ParamType> &info) {
    return method_name(info.param);
  }

protected:
  // One that suits the method.
  static HostMatrix random_matrix(int64_t rows, rocspx_type type = ROCSPX_F64, uint64_t seed = 0) {
    return dominant_matrix(random_square(rows, seed), plain_types(type),
                           needs_hermitian(GetParam()));
  }

  System system_of(const HostMatrix &matrix, const Layout &layout = {}) {
    return {context(), matrix, GetParam(), layout};
  }
};
