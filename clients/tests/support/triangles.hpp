// What the tests of triangular solves and of incomplete factors share.
#pragma once

#include "support/system.hpp"

extern "C" {
#include "common/triangles.h"
}

// Square patterns that try the schedule: a chain, an arrow, a dense block, and rows whose lengths
// lie around each size of a group of lanes and of a batch.
std::vector<Shape> triangular_shapes();

// The right-hand sides and the solutions of a plan.
struct Solved {
  Solved(TestContext &context, const Plan &solver, const Layout &layout = {});

  // Enqueues x = plan * b.
  void enqueue() const;

  // Solves into NaN, and fetches x.
  void run();

  rocspx_plan *plan;
  rocspx_plan_info info;
  Vectors b;
  Vectors x;
};

// The plan keeps the promises of rocspx_spmv about its scalars, and a graph can replay it.
void expect_scalars_and_graphs_work(TestContext &context, const Plan &plan,
                                    bool with_refresh = true);
