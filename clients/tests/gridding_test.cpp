// Gridding plans, against their definition.
#include <cmath>

#include "support/product.hpp"

extern "C" {
#include "common/gridding_reference.h"
}

namespace {

constexpr rocspx_operation both_ways[] = {ROCSPX_FORWARD, ROCSPX_ADJOINT};

// Random samples over three periods, of which every third lies on a cell or halfway between two.
struct Gridding {
  Gridding(TestContext &owner, const std::vector<int64_t> &sizes, int64_t count, int64_t width,
           rocspx_type type)
      : context(owner), axes(static_cast<int64_t>(sizes.size())), samples(count),
        coordinates(owner, is_single_type(type) ? ROCSPX_F32 : ROCSPX_F64, count,
                    {axes, width % 2 == 0, 1, true}, 1),
        weights(owner, width % 2 == 0 ? ROCSPX_F32 : ROCSPX_F64, count, {1, true, 1}, 2) {
    desc.width = width;
    desc.vector_type = type;
    std::copy(sizes.begin(), sizes.end(), desc.sizes);
    for (const int64_t size : sizes)
      cells *= size;
    place([&](int64_t sample, int64_t axis, double random) {
      const double position = 1.5 * random * static_cast<double>(desc.sizes[axis]);
      return sample % 3 == 0 ? std::round(2 * position) / 2 : position;
    });
  }

  // position(sample, axis, a random number from -1 to 1)
  void place(const std::function<double(int64_t, int64_t, double)> &position) {
    random_stream random = random_at(7, samples);
    for (int64_t sample = 0; sample < samples; sample++)
      for (int64_t axis = 0; axis < axes; axis++)
        coordinates.set(sample, {position(sample, axis, 2 * random_unit(&random) - 1), 0}, axis);
    coordinates.upload();
    weights.upload();
    desc.coordinates = coordinates.device();
  }

  rocspx_status create(rocspx_operation operation) {
    rocspx_plan *made = nullptr;
    const rocspx_status status =
        rocspx_plan_create_gridding(context.get(), &desc, operation, &made);
    plan.reset(made);
    return status;
  }

  rocspx_plan_info info() const {
    auto known = sized<rocspx_plan_info>();
    must(rocspx_plan_describe(plan.get(), &known));
    return known;
  }

  Vectors input(rocspx_operation operation, const Layout &layout = {}) const {
    return {context, desc.vector_type, operation == ROCSPX_FORWARD ? cells : samples, layout, 3};
  }

  Vectors output(rocspx_operation operation, const Layout &layout = {}) const {
    return {context, desc.vector_type, operation == ROCSPX_FORWARD ? samples : cells, layout, 4};
  }

  void enqueue(rocspx_scalar alpha, const Vectors &x, rocspx_scalar beta, const Vectors &y) const {
    x.upload();
    y.upload();
    must(rocspx_spmv(plan.get(), alpha, x.device(), beta, y.device()));
  }

  testing::AssertionResult matches(rocspx_operation operation, rocspx_scalar alpha,
                                   const Vectors &x, rocspx_scalar beta, const Vectors &y,
                                   int64_t row_step = 1) const {
    rocspx_gridding_desc on_host = desc;
    on_host.coordinates = coordinates.host();
    if (desc.weights.data != nullptr)
      on_host.weights = weights.host();
    const std::vector<char> result = y.download();
    expected_product expected =
        reference_gridding(&on_host, operation, alpha, x.host(), beta, y.host(), row_step);
    const mismatch wrong =
        find_mismatch(&expected, every_nth_row(y.view_of(result.data()), row_step));
    expected_product_release(&expected);
    if (!wrong.found)
      return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << info().algorithm << " of width " << desc.width << " in "
           << precision_letter(desc.vector_type) << " on " << desc.sizes[0] << " x "
           << desc.sizes[1] << " x " << desc.sizes[2] << ": " << wrong.text;
  }

  // Runs the check with a plan of each kernel: interpolation, and both kinds of spreading.
  void for_each_plan(const std::function<void(rocspx_operation)> &check) {
    for (int kind = 0; kind < 3; kind++) {
      desc.reproducible = kind == 2 ? 1 : 0;
      const rocspx_operation operation = kind == 0 ? ROCSPX_FORWARD : ROCSPX_ADJOINT;
      must(create(operation));
      check(operation);
    }
  }

  void expect_right(const Layout &layout = {}, double beta = 0.5) {
    const rocspx_scalar alpha =
        is_complex_type(desc.vector_type) ? rocspx_complex(0.5, -2) : rocspx_real(-2);
    for_each_plan([&](rocspx_operation operation) {
      const Vectors x = input(operation, layout);
      Vectors y = output(operation, layout);
      if (beta == 0)
        y.fill({NAN, NAN});
      enqueue(alpha, x, rocspx_real(beta), y);
      EXPECT_TRUE(matches(operation, alpha, x, rocspx_real(beta), y));
    });
  }

  TestContext &context;
  int64_t axes;
  int64_t samples;
  int64_t cells = 1;
  Vectors coordinates;
  Vectors weights;
  rocspx_gridding_desc desc = sized<rocspx_gridding_desc>();
  Plan plan;
};

using GriddingPlan = DeviceTest;

TEST_F(GriddingPlan, EachWidthIsRightInEachDimensionAndType) {
  const std::vector<int64_t> grids[] = {{275}, {19, 67}, {9, 10, 17}};
  int turn = 0;
  for (int64_t width = 2; width <= 8; width++)
    for (const auto &sizes : grids)
      Gridding(context(), sizes, 70, width, value_types[turn++ % 4]).expect_right({}, 0);
}

// The size of a cell and the width choose among five shapes of bin.
TEST_F(GriddingPlan, EachShapeOfBinInterpolates) {
  for (const rocspx_type type : {ROCSPX_C32, ROCSPX_C64})
    for (const int64_t width : {4, 6, 8}) {
      Gridding gridding(context(), {9, 9, 35}, 60, width, type);
      ASSERT_OK(gridding.create(ROCSPX_FORWARD));
      const Vectors x = gridding.input(ROCSPX_FORWARD);
      const Vectors y = gridding.output(ROCSPX_FORWARD);
      gridding.enqueue(rocspx_real(1), x, rocspx_real(0), y);
      EXPECT_TRUE(gridding.matches(ROCSPX_FORWARD, rocspx_real(1), x, rocspx_real(0), y));
    }
}

TEST_F(GriddingPlan, TheReferenceCanCheckSomeOfTheRows) {
  Gridding gridding(context(), {5, 6, 9}, 45, 4, ROCSPX_C32);
  gridding.for_each_plan([&](rocspx_operation operation) {
    const Vectors x = gridding.input(operation, {2, true});
    const Vectors y = gridding.output(operation, {2});
    gridding.enqueue(rocspx_real(2), x, rocspx_real(3), y);
    EXPECT_TRUE(gridding.matches(operation, rocspx_real(2), x, rocspx_real(3), y, 7));
    EXPECT_FALSE(gridding.matches(operation, rocspx_real(2.01), x, rocspx_real(3), y, 7));
  });
}

TEST_F(GriddingPlan, GridsMayBeNarrowerThanTheWindow) {
  const std::vector<int64_t> grids[] = {{1}, {3}, {1, 1}, {2, 17}, {9, 1}, {1, 1, 1}, {3, 9, 2}};
  int turn = 0;
  for (const auto &sizes : grids)
    for (const int64_t width : {2, 5, 8})
      Gridding(context(), sizes, 40, width, value_types[turn++ % 4]).expect_right();
}

TEST_F(GriddingPlan, VectorsComeInAnyCountAndOrder) {
  for (const Layout &layout : {Layout{3, true, 1, true}, {8, false, 3}, {11, true}}) {
    Gridding(context(), {9, 20}, 45, 4, ROCSPX_C32).expect_right(layout);
    Gridding(context(), {5, 4, 9}, 45, 3, ROCSPX_F64).expect_right(layout);
  }
  Gridding(context(), {7}, 5, 3, ROCSPX_C64).expect_right({67});
}

TEST_F(GriddingPlan, NoSamplesAreValid) {
  Gridding none(context(), {5, 9}, 0, 4, ROCSPX_C32);
  none.desc.coordinates.data = nullptr;
  none.expect_right({2});
  rocspx_matrix *csr = nullptr;
  ASSERT_OK(rocspx_gridding_to_csr(context().get(), &none.desc, &csr));
  EXPECT_EQ(describe(Matrix(csr).get()).cols, 45);
}

TEST_F(GriddingPlan, WeightsPeriodsAndWindowsAreHeeded) {
  const double table[] = {1, 0.9, -0.25, 0.3, 0.125};
  for (const rocspx_type type : value_types) {
    Gridding gridding(context(), {12, 7}, 60, is_complex_type(type) ? 5 : 4, type);
    gridding.desc.weights = gridding.weights.device();
    gridding.desc.period = 2 * M_PI;
    gridding.place([](int64_t sample, int64_t, double random) {
      return random * (sample % 5 == 0 ? 1e30 : 9);
    });
    gridding.desc.beta = M_PI * static_cast<double>(gridding.desc.width);
    gridding.expect_right();
    gridding.desc.beta = 0;
    gridding.desc.table = table;
    gridding.desc.table_length = std::size(table);
    gridding.expect_right();
  }
}

TEST_F(GriddingPlan, ACrowdedCellIsSharedAndSumsTheSameEachTime) {
  const int64_t samples = context().is_slow() ? 8300 : 300000;
  for (const auto &sizes : {std::vector<int64_t>{20, 40}, {9, 9, 17}}) {
    Gridding crowd(context(), sizes, samples, 3, ROCSPX_C64);
    crowd.place([](int64_t sample, int64_t, double random) {
      return sample % 100 == 0 ? 20 * random : 4 + random / 2;
    });
    crowd.expect_right();
    const Vectors x = crowd.input(ROCSPX_ADJOINT);
    const Vectors y = crowd.output(ROCSPX_ADJOINT);
    crowd.enqueue(rocspx_real(1), x, rocspx_real(0), y);
    const std::vector<char> first = y.download();
    ASSERT_OK(crowd.create(ROCSPX_TRANSPOSE));
    EXPECT_TRUE(crowd.info().reproducible);
    crowd.enqueue(rocspx_real(1), x, rocspx_real(0), y);
    EXPECT_EQ(y.download(), first);
  }
}

TEST_F(GriddingPlan, TheFirstCallCanBeCapturedAndAZeroAlphaReadsNoX) {
  Gridding gridding(context(), {10, 20}, 50, 4, ROCSPX_C32);
  gridding.for_each_plan([&](rocspx_operation operation) {
    Vectors x = gridding.input(operation, {2});
    const Vectors y = gridding.output(operation, {2});
    const DeviceScalar alpha(context(), ROCSPX_C32, rocspx_real(1));
    const DeviceScalar beta(context(), ROCSPX_C32, rocspx_real(3));
    const int64_t allocations = context().allocation_count();
    std::function<void()> apply = [&] {
      EXPECT_OK(rocspx_spmv(gridding.plan.get(), alpha.get(), x.device(), beta.get(), y.device()));
    };
    void *graph = gpu_graph_capture(
        context().stream(), [](void *data) { (*static_cast<decltype(apply) *>(data))(); }, &apply);
    ASSERT_NE(graph, nullptr);
    EXPECT_EQ(context().allocation_count(), allocations);
    for (const double factor : {2.0, 0.0}) {
      alpha.set(rocspx_real(factor));
      x.upload();
      y.upload();
      gpu_graph_launch(graph, context().stream());
      EXPECT_TRUE(gridding.matches(operation, rocspx_real(factor), x, rocspx_real(3), y));
      x.fill({NAN, NAN});
    }
    gpu_graph_destroy(graph);
  });
}

TEST_F(GriddingPlan, TheMatrixIsTheSameOperator) {
  for (const auto &sizes : {std::vector<int64_t>{30}, {3, 11}, {6, 2, 7}}) {
    Gridding gridding(context(), sizes, 25, 5, sizes.size() == 2 ? ROCSPX_F32 : ROCSPX_F64);
    gridding.desc.weights = gridding.weights.device();
    rocspx_matrix *made = nullptr;
    context().fail_each_allocation(
        [&] { return rocspx_gridding_to_csr(context().get(), &gridding.desc, &made); });
    const Matrix csr(made);
    EXPECT_OK(rocspx_matrix_validate(csr.get()));
    for (const rocspx_operation operation : both_ways) {
      rocspx_plan *plan = nullptr;
      ASSERT_OK(rocspx_plan_create(csr.get(), operation, nullptr, &plan));
      gridding.plan.reset(plan);
      const Vectors x = gridding.input(operation);
      const Vectors y = gridding.output(operation);
      gridding.enqueue(rocspx_real(1), x, rocspx_real(0), y);
      EXPECT_TRUE(gridding.matches(operation, rocspx_real(1), x, rocspx_real(0), y));
    }
  }
}

TEST_F(GriddingPlan, APlanIsSmallAndSurvivesEachFailedAllocation) {
  Gridding gridding(context(), {24, 24, 24}, 500, 6, ROCSPX_C32);
  gridding.desc.weights = gridding.weights.device();
  gridding.for_each_plan([&](rocspx_operation operation) {
    gridding.plan.reset();
    const int64_t before = context().live_bytes();
    EXPECT_GT(context().fail_each_allocation([&] { return gridding.create(operation); }), 0);
    EXPECT_EQ(gridding.info().bytes, context().live_bytes() - before);
    EXPECT_LE(gridding.info().bytes, 32 * gridding.samples + 8 * gridding.cells / 10);
  });
}

TEST_F(GriddingPlan, BadDescriptionsAreNamed) {
  Gridding gridding(context(), {8, 8}, 40, 4, ROCSPX_C32);
  const rocspx_gridding_desc good = gridding.desc;
  const auto create_with = [&](const std::function<void(rocspx_gridding_desc &)> &change) {
    gridding.desc = good;
    change(gridding.desc);
    return gridding.create(ROCSPX_FORWARD);
  };
  const double table[] = {1, NAN};
  EXPECT_INVALID(create_with([](auto &desc) { desc.width = 9; }), "width is 9");
  EXPECT_INVALID(create_with([](auto &desc) { desc.width = 1; }), "width is 1");
  EXPECT_INVALID(create_with([](auto &desc) { desc.sizes[0] = 0; }), "sizes[0] is 0");
  EXPECT_INVALID(create_with([](auto &desc) { desc.sizes[2] = 4; }), "has 3 axes");
  EXPECT_INVALID(create_with([](auto &desc) { desc.period = -1; }), "period is -1");
  EXPECT_INVALID(create_with([](auto &desc) { desc.beta = NAN; }), "beta is");
  EXPECT_INVALID(create_with([](auto &desc) { desc.table_length = 3; }), "table is null");
  EXPECT_INVALID(create_with([](auto &desc) { desc.vector_type = ROCSPX_I32; }), "vector_type");
  EXPECT_INVALID(create_with([](auto &desc) { desc.weights = desc.coordinates; }), "40 x 2");
  EXPECT_INVALID(create_with([](auto &desc) { desc.coordinates.data = nullptr; }), "coordinates");
  EXPECT_FAILS(create_with([](auto &desc) { desc.sizes[1] = INT64_MAX; }), ROCSPX_TOO_LARGE,
               "sizes[1]");
  EXPECT_FAILS(create_with([&](auto &desc) {
                 desc.table = table;
                 desc.table_length = 2;
               }),
               ROCSPX_NOT_FINITE, "table[1]");
  gridding.desc = good;
  gridding.coordinates.set(37, {NAN, 0}, 0);
  gridding.coordinates.set(21, {INFINITY, 0}, 1);
  gridding.coordinates.upload();
  EXPECT_FAILS(gridding.create(ROCSPX_ADJOINT), ROCSPX_NOT_FINITE, "sample 21 along axis 1");
}

// The triangle of width 2 has the transform sinc(f / 2)^2.
TEST(GriddingCorrection, UndoesATableAndRefusesAZero) {
  double table[] = {1, 0.5, 0};
  auto desc = sized<rocspx_gridding_desc>();
  desc.sizes[0] = 3;
  desc.sizes[1] = 10;
  desc.width = 2;
  desc.table = table;
  desc.table_length = 3;
  double corrections[10];
  ASSERT_OK(rocspx_gridding_correction(&desc, 1, 7, corrections));
  for (int k = -3; k <= 3; k++) {
    const double half = M_PI * k / 10;
    EXPECT_NEAR(corrections[k + 3], k == 0 ? 1 : std::pow(half / std::sin(half), 2), 1e-13);
  }
  EXPECT_INVALID(rocspx_gridding_correction(&desc, 2, 1, corrections), "axis is 2");
  EXPECT_INVALID(rocspx_gridding_correction(&desc, 0, 4, corrections), "count is 4");
  table[1] = table[2] = 1;
  EXPECT_FAILS(rocspx_gridding_correction(&desc, 1, 10, corrections), ROCSPX_BREAKDOWN, "mode 5");
}

// Interpolating a corrected wave gives that wave at the samples.
TEST_F(GriddingPlan, TheCorrectionUndoesTheDefaultWindow) {
  constexpr int size = 32;
  Gridding gridding(context(), {size}, 20, 8, ROCSPX_C64);
  ASSERT_OK(gridding.create(ROCSPX_FORWARD));
  double corrections[size / 2];
  ASSERT_OK(rocspx_gridding_correction(&gridding.desc, 0, size / 2, corrections));
  const rocspx_dense positions = gridding.coordinates.host();
  for (const int k : {-8, 0, 5}) {
    const auto wave = [&](long double at) { return std::polar(1.0L, 2 * M_PI * k * at / size); };
    Vectors x = gridding.input(ROCSPX_FORWARD);
    Vectors y = gridding.output(ROCSPX_FORWARD);
    for (int cell = 0; cell < size; cell++)
      x.set(cell, {wave(cell).real(), wave(cell).imag()});
    gridding.enqueue(rocspx_real(corrections[k + size / 4]), x, rocspx_real(0), y);
    y.fetch();
    for (int sample = 0; sample < gridding.samples; sample++) {
      const wide_value value = get_value(y.bytes().data(), ROCSPX_C64, sample);
      const WideComplex expected = wave(get_element(&positions, sample, 0).real);
      EXPECT_LT(std::abs(WideComplex(value.real, value.imag) - expected), 1e-6);
    }
  }
}

} // namespace
