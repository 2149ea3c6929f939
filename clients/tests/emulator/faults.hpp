#pragma once

#include <string>

#include <gtest/gtest.h>

#include "platform.hpp"

// Runs the launch. Empty if its kernel did nothing wrong.
inline std::string fault_of_launch(const emulator::Launch &launch) {
  EXPECT_EQ(emulator::enqueue(launch, nullptr), hipSuccess);
  const hipError_t error = hipStreamSynchronize(nullptr);
  return error == hipSuccess ? "" : hipGetErrorString(error);
}
