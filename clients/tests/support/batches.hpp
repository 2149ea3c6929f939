// Dense blocks for tests of batched QR, on the host and on the device.
#pragma once

#include <complex>

#include "support/context.hpp"

extern "C" {
#include "common/least_squares.h"
}

// Column-major, in host memory.
class Block {
public:
  // Zeros.
  Block(rocspx_type type, int64_t rows, int64_t cols);
  static Block random(rocspx_type type, int64_t rows, int64_t cols, uint64_t seed);

  int64_t rows() const { return rows_; }
  int64_t cols() const { return cols_; }
  rocspx_dense view() const { return rocspx_column_major(type_, rows_, cols_, bytes_.data()); }

  std::complex<double> at(int64_t row, int64_t column) const;
  void set(int64_t row, int64_t column, std::complex<double> value);

  // The largest difference between elements, or NaN.
  double distance(const Block &other) const;
  bool operator==(const Block &other) const { return bytes_ == other.bytes_; }

private:
  rocspx_type type_;
  int64_t rows_;
  int64_t cols_;
  std::vector<char> bytes_;
};

using Blocks = std::vector<Block>;

// A listed batch with NaN after each column, which download checks to be still there.
class DeviceBatch {
public:
  DeviceBatch(TestContext &context, rocspx_type type, const Blocks &blocks);

  const std::vector<rocspx_block> &list() const { return list_; }
  rocspx_batch view() const { return view_; }
  Blocks download() const;

private:
  std::vector<char> pack(const Blocks &blocks) const;

  rocspx_type type_;
  std::vector<rocspx_block> list_;
  DeviceArray device_list_;
  DeviceArray data_;
  rocspx_batch view_;
};

// Blocks on the device, with room for their factors.
struct DeviceQr {
  DeviceQr(TestContext &context, rocspx_type type, const Blocks &blocks);

  DeviceBatch a;
  DeviceArray tau;
  DeviceArray ranks;
  rocspx_qr_desc desc;
};
