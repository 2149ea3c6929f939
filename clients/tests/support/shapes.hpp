// The patterns that have broken sparse kernels before.
#pragma once

#include "support/matrices.hpp"

struct Shape {
  std::string name;
  Pattern pattern;
};

const std::vector<Shape> &edge_shapes();

// Rows of these lengths, with random columns that are unsorted and may repeat.
Pattern rows_of_lengths(const std::vector<int64_t> &lengths, int64_t cols, uint64_t seed = 0);

// Runs of empty, short, middling and long rows, in a mix that the seed decides.
Pattern random_pattern(uint64_t seed);

Pattern pattern_of(const HostMatrix &matrix);
