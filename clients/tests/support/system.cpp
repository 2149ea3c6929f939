#include "support/system.hpp"

#include <cmath>

#include "support/shapes.hpp"

std::string method_name(rocspx_solve_method method) {
  const char *const names[] = {"bicgstab", "cg", "gmres", "fgmres", "minres", "lsmr"};
  return names[method];
}

HostMatrix dominant_matrix(const Pattern &pattern, matrix_types types, bool hermitian) {
  Entries entries;
  for (const Entry &entry : HostMatrix(pattern, types).entries()) {
    if (entry.row == entry.column)
      continue;
    entries.push_back(entry);
    if (hermitian)
      entries.push_back({entry.column, entry.row, std::conj(entry.value)});
  }
  std::vector<double> diagonal(pattern.cols, 0.25);
  for (const Entry &entry : entries)
    diagonal[entry.row] += std::abs(entry.value);
  for (int64_t row = 0; row < pattern.cols; row++)
    entries.insert(entries.end(), 2, {row, row, diagonal[row] / 2});
  return {pattern.cols, pattern.cols, entries, types};
}

Entries tridiagonal(int64_t rows, double below, double diagonal, double above) {
  Entries entries = {{0, 0, diagonal}};
  for (int64_t row = 1; row < rows; row++)
    entries.insert(entries.end(),
                   {{row - 1, row, above}, {row, row - 1, below}, {row, row, diagonal}});
  return entries;
}

Entries neumann_grid(int64_t width, int64_t height, double factor) {
  Entries entries;
  for (int64_t point = 0; point < width * height; point++) {
    const int64_t x = point % width;
    const std::pair<bool, int64_t> neighbours[] = {{point >= width, point - width},
                                                   {x > 0, point - 1},
                                                   {x + 1 < width, point + 1},
                                                   {point + width < width * height, point + width}};
    double degree = 0;
    for (const auto &[exists, neighbour] : neighbours)
      if (exists) {
        entries.push_back({point, neighbour, -factor});
        degree++;
      }
    entries.push_back({point, point, degree * factor});
  }
  return entries;
}

Ones::Ones(TestContext &context, rocspx_type type, int64_t rows)
    : Vectors(context, type, rows, {}, 0) {
  fill({1, 0});
  upload();
}

Pattern random_square(int64_t rows, uint64_t seed) {
  std::vector<int64_t> lengths(rows);
  random_stream random = random_at(seed, rows);
  for (int64_t &length : lengths)
    length = random_below(&random, 5);
  return rows_of_lengths(lengths, rows, seed);
}

Plan plan_of(const Matrix &matrix, rocspx_operation operation) {
  auto options = sized<rocspx_plan_options>();
  options.kind = operation == ROCSPX_FORWARD ? ROCSPX_IN_PLACE : ROCSPX_PACKED;
  options.reproducible = 1;
  rocspx_plan *plan = nullptr;
  must(rocspx_plan_create(matrix.get(), operation, &options, &plan));
  return Plan(plan);
}

rocspx_operator operator_of(const Plan &plan, const Plan &second_plan) {
  auto result = sized<rocspx_operator>();
  result.plan = plan.get();
  result.second_plan = second_plan.get();
  return result;
}

Solver solver_of(TestContext &context, const rocspx_operator &a,
                 const rocspx_operator *preconditioner) {
  rocspx_solver *solver = nullptr;
  must(rocspx_solver_create(context.get(), &a, preconditioner, &solver));
  return Solver(solver);
}

rocspx_operator CountedPlan::as_operator() {
  auto result = sized<rocspx_operator>();
  result.apply_data = this;
  result.apply = [](void *data, rocspx_dense x, rocspx_dense y) {
    auto *self = static_cast<CountedPlan *>(data);
    self->calls++;
    return rocspx_spmv(self->plan, rocspx_real(1), x, rocspx_real(0), y);
  };
  return result;
}

HostVector column_of(const rocspx_dense &host, int64_t column) {
  HostVector result(host.rows);
  for (int64_t row = 0; row < host.rows; row++) {
    const wide_value value = get_element(&host, row, column);
    result[row] = {value.real, value.imag};
  }
  return result;
}

HostVector downloaded(const Vectors &vectors, int64_t column) {
  return column_of(vectors.view_of(vectors.download().data()), column);
}

HostVector operator*(const HostMatrix &matrix, const HostVector &x) {
  HostVector y(matrix->rows);
  for (const Entry &entry : matrix.entries())
    y[entry.row] += HostVector::value_type(entry.value) * x[entry.column];
  return y;
}

HostVector operator*(double factor, HostVector x) {
  for (auto &element : x)
    element *= factor;
  return x;
}

HostVector operator-(HostVector a, const HostVector &b) {
  for (size_t row = 0; row < a.size(); row++)
    a[row] -= b.at(row);
  return a;
}

double norm_of(const HostVector &vector) {
  long double squares = 0;
  for (const auto &element : vector)
    squares += std::norm(element);
  return static_cast<double>(std::sqrt(squares));
}

System::System(TestContext &owner, const HostMatrix &source, rocspx_solve_method method,
               const Layout &layout)
    : context(owner), host(source), matrix(source.upload(owner)), plan(plan_of(matrix)),
      a(operator_of(plan)), b(owner, source->value_type, source->rows, layout, 2),
      x(owner, source->value_type, source->rows, layout, 3) {
  options.method = method;
  x.fill({NAN, NAN});
}

void System::make_ones_the_solution() {
  x.fill({1, 0});
  host_multiply(&host.desc(), x.host(), b.host());
  x.fill({NAN, NAN});
}

void System::precondition_with(rocspx_matrix *inverse) {
  preconditioner_plans[0] = plan_of(Matrix(inverse));
  preconditioner = operator_of(preconditioner_plans[0]);
}

void System::use_jacobi() {
  rocspx_matrix *inverse = nullptr;
  must(rocspx_jacobi(matrix.get(), &inverse));
  precondition_with(inverse);
}

void System::use_fsai(int64_t power) {
  auto fsai = sized<rocspx_fsai_options>();
  fsai.power = power;
  rocspx_matrix *made = nullptr;
  must(rocspx_fsai(matrix.get(), &fsai, &made));
  const Matrix factor(made);
  preconditioner_plans[0] = plan_of(factor);
  preconditioner_plans[1] = plan_of(factor, ROCSPX_ADJOINT);
  preconditioner = operator_of(preconditioner_plans[0], preconditioner_plans[1]);
}

rocspx_status System::solve() {
  b.upload();
  x.upload();
  return rocspx_solve(context.get(), &a, preconditioner_or_null(), b.device(), x.device(), &options,
                      &report);
}

testing::AssertionResult System::report_is_true() const {
  const std::vector<char> solution = x.download();
  const host_residual truth = find_residual(&host.desc(), x.view_of(solution.data()), b.host());
  if (std::abs(report.residual - truth.relative) <= truth.rounding + 1e-9 * truth.relative)
    return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "the residual is " << truth.relative << ", and the report says " << report.residual;
}

testing::AssertionResult System::converges() {
  const testing::AssertionResult outcome = succeeded(solve());
  if (!outcome)
    return outcome;
  const double by_default = is_single_type(host->value_type) ? 1e-5 : 1e-8;
  if (!(report.residual <= (options.tolerance > 0 ? options.tolerance : by_default)))
    return testing::AssertionFailure() << "success, with a residual of " << report.residual;
  return report_is_true();
}
