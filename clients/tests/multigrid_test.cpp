// Algebraic multigrid.
#include <cmath>

#include "support/triangles.hpp"

namespace {

// A grid's Laplacian whose first row is tied to the ground.
Entries grounded_grid(int64_t width, int64_t height, double factor = 1) {
  Entries entries = neumann_grid(width, height, factor);
  for (int64_t row = 0; row < width; row++)
    entries.push_back({row, row, factor});
  return entries;
}

std::complex<double> element_of(const Vectors &vectors, int64_t row, int64_t column = 0) {
  const rocspx_dense view = vectors.host();
  const wide_value value = get_element(&view, row, column);
  return {static_cast<double>(value.real), static_cast<double>(value.imag)};
}

// The Laplacian of a square grid with free edges, whose cells conduct as the function of their
// numbers says. Each link has the harmonic mean of its two cells.
template <typename Function>
Entries diffusion_grid(int64_t side, Function conductivity) {
  Entries entries;
  for (const Entry &link : neumann_grid(side, side))
    if (link.row != link.column) {
      const double weight = 2 / (1 / conductivity(link.row) + 1 / conductivity(link.column));
      entries.insert(entries.end(),
                     {{link.row, link.column, -weight}, {link.row, link.row, weight}});
    }
  return entries;
}

class Multigrid : public DeviceTest {
protected:
  static constexpr int64_t side = 24;
  static constexpr int64_t size = side * side;

  rocspx_status create(const Matrix &matrix) {
    rocspx_plan *made = nullptr;
    const rocspx_status status = rocspx_plan_create_amg(matrix.get(), &options, &made);
    EXPECT_EQ(made != nullptr, status == ROCSPX_OK);
    plan.reset(made);
    return status;
  }

  rocspx_status create(int64_t rows, const Entries &entries) {
    return create(HostMatrix(rows, rows, entries).upload(context()));
  }

  rocspx_amg_level level(int64_t depth) const {
    rocspx_amg_level info = sized<rocspx_amg_level>();
    must(rocspx_plan_describe_level(plan.get(), depth, &info));
    return info;
  }

  // For b = A times random numbers, which a singular matrix can solve too.
  int64_t iterations_on(const HostMatrix &host, rocspx_solve_method method = ROCSPX_CG) {
    System system(context(), host, method);
    system.b.upload();
    must(rocspx_spmv(system.plan.get(), rocspx_real(1), system.b.device(), rocspx_real(0),
                     system.x.device()));
    system.x.fetch();
    for (int64_t row = 0; row < host->rows; row++)
      system.b.set(row, {element_of(system.x, row).real(), element_of(system.x, row).imag()});
    must(create(system.matrix));
    system.preconditioner = operator_of(plan);
    EXPECT_TRUE(system.converges());
    return system.report.iterations;
  }

  void TearDown() override { plan.reset(); }

  rocspx_amg_options options = sized<rocspx_amg_options>();
  Plan plan;
};

TEST_F(Multigrid, ConvergesInEveryTypeAndIndexType) {
  for (const matrix_types &types :
       {matrix_types{ROCSPX_F32, ROCSPX_I32, ROCSPX_I32, 1},
        matrix_types{ROCSPX_F64, ROCSPX_I64, ROCSPX_I64, 1},
        matrix_types{ROCSPX_C32, ROCSPX_I64, ROCSPX_I32, 0}, plain_types(ROCSPX_C64)}) {
    EXPECT_LE(iterations_on(HostMatrix(size, size, grounded_grid(side, side), types)), 14);
    EXPECT_EQ(level(0).levels, 2);
  }
}

TEST_F(Multigrid, PoissonTakesFewIterationsAndLittleMemory) {
  const HostMatrix poisson = HostMatrix::generated("poisson:20");
  const Matrix matrix = poisson.upload(context());
  const int64_t csr_bytes = poisson->nnz * 12 + poisson->rows * 4;
  const int64_t before = context().live_bytes();
  context().reset_peak();
  ASSERT_OK(create(matrix));
  rocspx_plan_info info = sized<rocspx_plan_info>();
  must(rocspx_plan_describe(plan.get(), &info));
  EXPECT_EQ(info.bytes, context().live_bytes() - before);
  EXPECT_LE(info.bytes, 4 * csr_bytes);
  EXPECT_LE(context().peak_bytes() - before, 7 * csr_bytes);
  EXPECT_LE(iterations_on(poisson), 12);
}

TEST_F(Multigrid, AnisotropyConvectionAndSingularSystems) {
  EXPECT_LE(iterations_on(HostMatrix::generated("aniso:10")), 12);
  EXPECT_LE(iterations_on(HostMatrix::generated("convdiff:10"), ROCSPX_BICGSTAB), 9);
  EXPECT_LE(iterations_on(HostMatrix(size, size, neumann_grid(side, side, 0.1))), 14);
}

TEST_F(Multigrid, DegreeOneToleratesStrongConvection) {
  constexpr double speed = 20;
  Entries entries = grounded_grid(side, side);
  for (int64_t cell = 0; cell < size; cell++) {
    entries.push_back({cell, cell, speed});
    if (cell >= side)
      entries.push_back({cell, cell - side, -speed});
  }
  options.degree = 1;
  EXPECT_LE(iterations_on(HostMatrix(size, size, entries), ROCSPX_GMRES), 25);
}

TEST_F(Multigrid, JumpsInTheCoefficientsCostNoIterations) {
  const auto islands = [](int64_t cell) { return cell % 8 > 3 && cell / side % 8 > 3 ? 1e6 : 1; };
  const auto squares = [](int64_t cell) { return (cell / 3 + cell / side / 3) % 2 == 0 ? 1e6 : 1; };
  const auto rough = [](int64_t cell) { return std::pow(1.15, cell * cell % 97); };
  for (Entries entries : {diffusion_grid(side, islands), diffusion_grid(side, squares),
                          diffusion_grid(side, rough)}) {
    entries.push_back({0, 0, 1});
    EXPECT_LE(iterations_on(HostMatrix(size, size, entries)), 13);
  }
}

// The last pivot is the rounding of the heavy cells, which is far above that of its own light one.
TEST_F(Multigrid, SingularSystemsWithJumps) {
  for (const rocspx_type type : {ROCSPX_F32, ROCSPX_F64})
    for (const double heavy : {700.3, 1100.7, 1900.1, 3100.9}) {
      const auto conductivity = [&](int64_t cell) {
        return cell < 20 ? heavy + static_cast<double>(cell) : 0.1;
      };
      const HostMatrix laplacian(36, 36, diffusion_grid(6, conductivity), plain_types(type));
      EXPECT_LE(iterations_on(laplacian), 6) << heavy;
    }
}

// The cycle magnifies whatever rounding leaves of the constants in a residual.
TEST_F(Multigrid, AFixedCountOnASingularSystemIsNoFailure) {
  constexpr int64_t rows = 12 * 12;
  for (const rocspx_type type : {ROCSPX_F32, ROCSPX_F64})
    for (const rocspx_solve_method method : {ROCSPX_CG, ROCSPX_MINRES}) {
      const auto conductivity = [](int64_t cell) { return 0.3 + static_cast<double>(cell % 7); };
      System system(context(),
                    HostMatrix(rows, rows, diffusion_grid(12, conductivity), plain_types(type)),
                    method);
      for (int64_t row = 0; row < rows; row++)
        system.b.set(row, {static_cast<long double>(row), 0});
      const Ones constants(context(), type, rows);
      must(create(system.matrix));
      system.preconditioner = operator_of(plan);
      system.options.null_space = constants.device();
      system.options.iterations = 50;
      ASSERT_OK(system.solve());
      EXPECT_LT(system.report.residual, is_single_type(type) ? 1e-3 : 1e-12);
    }
}

// Each small component collapses to one unknown, whose diagonal entry is only rounding.
TEST_F(Multigrid, LaplacianOfManyComponentsAndIsolatedVertices) {
  constexpr int64_t components = 150;
  Entries entries;
  for (int64_t part = 0; part < components; part++)
    for (const Entry &entry : neumann_grid(2, 2, 0.1 + 0.37 * static_cast<double>(part)))
      entries.push_back({entry.row + 5 * part, entry.column + 5 * part, entry.value});
  EXPECT_LE(iterations_on(HostMatrix(5 * components, 5 * components, entries)), 8);
}

TEST_F(Multigrid, PhasesAndDirichletRowsCostNoIterations) {
  Entries entries = grounded_grid(side, side);
  const auto angle = [](int64_t row) { return static_cast<double>(row * row % 97); };
  for (Entry &entry : entries)
    entry.value *= std::polar(1.0, angle(entry.row) - angle(entry.column));
  EXPECT_LE(iterations_on(HostMatrix(size, size, entries, plain_types(ROCSPX_C64))), 14);

  entries = neumann_grid(side, side);
  for (Entry &entry : entries)
    if (entry.row < side && entry.row != entry.column)
      entry.value = 0;
  EXPECT_LE(iterations_on(HostMatrix(size, size, entries), ROCSPX_GMRES), 14);
}

TEST_F(Multigrid, ANearNullVectorUndoesAScaling) {
  const auto scale = [](int64_t row) { return std::pow(-1.7, static_cast<double>(row * row % 7)); };
  Entries entries = grounded_grid(side, side);
  for (Entry &entry : entries)
    entry.value *= scale(entry.row) * scale(entry.column);
  const HostMatrix scaled(size, size, entries);
  EXPECT_GT(iterations_on(scaled), 20);
  // The second vector depends on the first.
  for (const int64_t count : {1, 2}) {
    Vectors near_null(context(), ROCSPX_F32, size, {count}, 0);
    for (int64_t row = 0; row < size; row++)
      for (int64_t vector = 0; vector < count; vector++)
        near_null.set(row, {1 / scale(row), 0}, vector);
    near_null.upload();
    options.near_null = near_null.device();
    EXPECT_LE(iterations_on(scaled), 15);
  }
}

TEST_F(Multigrid, ABlockSizeKeepsTheUnknownsOfANodeApart) {
  constexpr int64_t nodes = 16 * 16;
  Entries entries;
  for (const Entry &entry : grounded_grid(16, 16))
    for (const int64_t place : {0, 1, 2, 3})
      entries.push_back({2 * entry.row + place / 2, 2 * entry.column + place % 2,
                         entry.value * (place % 3 == 0 ? 1 : -0.9)});
  options.block_size = 2;
  EXPECT_LE(iterations_on(HostMatrix(2 * nodes, 2 * nodes, entries)), 35);
  EXPECT_EQ(level(1).rows % 2, 0);
}

TEST_F(Multigrid, TheCycleIsHermitianPositiveAndReproducible) {
  Entries entries = grounded_grid(side, side);
  for (Entry &entry : entries)
    entry.value *= std::polar(1.0, 0.01 * static_cast<double>(entry.row - entry.column));
  const Matrix matrix = HostMatrix(size, size, entries, plain_types(ROCSPX_C64)).upload(context());
  for (options.degree = 1; options.degree <= 3; options.degree++) {
    ASSERT_OK(create(matrix));
    Solved solved(context(), plan, {2, true, 1});
    solved.run();
    const auto form = [&](int64_t left, int64_t right) {
      std::complex<double> sum = 0;
      for (int64_t row = 0; row < size; row++)
        sum += std::conj(element_of(solved.b, row, left)) * element_of(solved.x, row, right);
      return sum;
    };
    EXPECT_GT(form(0, 0).real(), 0);
    EXPECT_LT(std::abs(form(0, 1) - std::conj(form(1, 0))), 1e-12 * form(0, 0).real());
    ASSERT_OK(create(matrix));
    Solved again(context(), plan, {2, true, 1});
    again.run();
    EXPECT_EQ(again.x.bytes(), solved.x.bytes());
  }
}

TEST_F(Multigrid, ARefreshTakesNewValuesAndRecoversFromBadOnes) {
  const HostMatrix first(size, size, grounded_grid(side, side));
  const DeviceCsr arrays(context(), first);
  ASSERT_OK(create(arrays.wrap(context())));
  Solved before(context(), plan);
  before.run();
  arrays.values.upload(HostMatrix(size, size, grounded_grid(side, side, NAN))->values);
  EXPECT_FAILS(rocspx_plan_refresh(plan.get()), ROCSPX_NOT_FINITE, "row 0 has NaN");
  EXPECT_INVALID(
      rocspx_spmv(plan.get(), rocspx_real(1), before.b.device(), rocspx_real(0), before.x.device()),
      "last refresh failed");
  arrays.values.upload(HostMatrix(size, size, grounded_grid(side, side, 4))->values);
  ASSERT_OK(rocspx_plan_refresh(plan.get()));
  Solved after(context(), plan);
  after.run();
  for (int64_t row = 0; row < size; row++)
    ASSERT_NEAR(4 * element_of(after.x, row).real(), element_of(before.x, row).real(), 1e-10);
}

TEST_F(Multigrid, StoresFloatsWhereTheirRangeAllows) {
  options.stored_type = ROCSPX_F32;
  for (const double factor : {0.3, 1e60, 1e-60}) {
    EXPECT_LE(iterations_on(HostMatrix(size, size, grounded_grid(side, side, factor))), 14);
    EXPECT_EQ(level(1).stored_type, factor == 0.3 ? ROCSPX_F32 : ROCSPX_F64);
  }
}

TEST_F(Multigrid, SmallAndDominantMatricesHaveOneLevel) {
  EXPECT_EQ(iterations_on(HostMatrix(50, 50, tridiagonal(50, -1, 2, -1))), 1);
  EXPECT_TRUE(level(0).is_inverted);
  EXPECT_LE(iterations_on(HostMatrix(200, 200, tridiagonal(200, 1, 4, 1))), 8);
  EXPECT_EQ(level(0).levels, 1);
  EXPECT_FALSE(level(0).is_inverted);
  ASSERT_OK(create(0, {}));
  ASSERT_OK(rocspx_plan_refresh(plan.get()));
}

TEST_F(Multigrid, AHubDoesNotFillTheNextLevel) {
  constexpr int64_t rows = 2100;
  Entries entries = tridiagonal(rows, -1, 2.01, -1);
  for (int64_t row = 1; row < rows; row++)
    entries.insert(entries.end(), {{0, row, -0.01}, {row, 0, -0.01}, {0, 0, 0.01}});
  EXPECT_LE(iterations_on(HostMatrix(rows, rows, entries)), 16);
  EXPECT_LT(level(1).nnz, level(0).nnz);
}

TEST_F(Multigrid, ScalarsAndGraphs) {
  ASSERT_OK(create(size, grounded_grid(side, side)));
  expect_scalars_and_graphs_work(context(), plan, false);
}

TEST_F(Multigrid, RefusesBadArguments) {
  const Entries sound = tridiagonal(3, -1, 2, -1);
  EXPECT_INVALID(create(Matrix()), "matrix is null");
  EXPECT_FAILS(create(2, {{0, 0, 1}, {1, 0, 1}}), ROCSPX_BREAKDOWN, "row 1 has zero");
  Vectors near_null(context(), ROCSPX_F64, 3, {}, 0);
  near_null.fill({NAN, 0});
  near_null.upload();
  options.near_null = near_null.device();
  EXPECT_FAILS(create(3, sound), ROCSPX_NOT_FINITE, "options->near_null has NaN");
  EXPECT_INVALID(create(1, {{0, 0, 1}}), "options->near_null has 3 rows");
  options.strength = NAN;
  EXPECT_INVALID(create(3, sound), "options->strength is nan");
  options.block_size = 2;
  EXPECT_INVALID(create(3, sound), "does not divide the 3 rows");
  options.degree = -1;
  EXPECT_INVALID(create(3, sound), "options->degree is -1");
  rocspx_amg_level info = sized<rocspx_amg_level>();
  const Plan product = plan_of(HostMatrix(3, 3, sound).upload(context()));
  EXPECT_INVALID(rocspx_plan_describe_level(product.get(), 0, &info), "has no levels");
}

TEST_F(Multigrid, SurvivesEachFailedAllocation) {
  const Matrix matrix = HostMatrix(130, 130, tridiagonal(130, -1, 2, -1)).upload(context());
  options.block_size = 2;
  EXPECT_GT(context().fail_each_allocation([&] { return create(matrix); }), 20);
}

TEST_F(Multigrid, ARefreshThatRunsOutOfMemoryCanBeTriedAgain) {
  ASSERT_OK(create(130, tridiagonal(130, -1, 2, -1)));
  Solved before(context(), plan);
  before.run();
  const auto refresh_and_recover = [&] {
    const rocspx_status status = rocspx_plan_refresh(plan.get());
    return status == ROCSPX_OK || rocspx_plan_refresh(plan.get()) == ROCSPX_OK
               ? status
               : ROCSPX_INVALID_ARGUMENT;
  };
  EXPECT_GT(context().fail_each_allocation(refresh_and_recover), 0);
  Solved after(context(), plan);
  after.run();
  for (int64_t row = 0; row < 130; row++)
    ASSERT_EQ(element_of(after.x, row), element_of(before.x, row));
}

} // namespace
