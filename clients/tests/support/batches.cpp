#include "support/batches.hpp"

#include <algorithm>

namespace {

std::vector<rocspx_block> lay_out(const Blocks &blocks) {
  std::vector<rocspx_block> list;
  int64_t start = 1;
  for (const Block &block : blocks) {
    list.push_back({start, block.rows(), block.cols(), block.rows() + 1});
    start += (block.rows() + 1) * block.cols();
  }
  return list;
}

} // namespace

Block::Block(rocspx_type type, int64_t rows, int64_t cols)
    : type_(type), rows_(rows), cols_(cols), bytes_(rows * cols * rocspx_type_size(type)) {}

Block Block::random(rocspx_type type, int64_t rows, int64_t cols, uint64_t seed) {
  Block block(type, rows, cols);
  fill_random(block.bytes_.data(), type, rows * cols, seed);
  return block;
}

std::complex<double> Block::at(int64_t row, int64_t column) const {
  const wide_value value = get_value(bytes_.data(), type_, row + column * rows_);
  return {static_cast<double>(value.real), static_cast<double>(value.imag)};
}

void Block::set(int64_t row, int64_t column, std::complex<double> value) {
  set_value(bytes_.data(), type_, row + column * rows_, {value.real(), value.imag()});
}

double Block::distance(const Block &other) const {
  double largest = 0;
  for (int64_t column = 0; column < cols_; column++)
    for (int64_t row = 0; row < rows_; row++) {
      const double difference = std::abs(at(row, column) - other.at(row, column));
      largest = std::isnan(difference) ? difference : std::max(largest, difference);
    }
  return largest;
}

DeviceBatch::DeviceBatch(TestContext &context, rocspx_type type, const Blocks &blocks)
    : type_(type), list_(lay_out(blocks)), device_list_(context, list_),
      data_(context, pack(blocks)),
      view_(rocspx_listed_batch(type, static_cast<int64_t>(blocks.size()), 0, 0,
                                static_cast<const rocspx_block *>(device_list_.data()),
                                data_.data())) {
  for (const Block &block : blocks) {
    view_.rows = std::max(view_.rows, block.rows());
    view_.cols = std::max(view_.cols, block.cols());
  }
}

std::vector<char> DeviceBatch::pack(const Blocks &blocks) const {
  const int64_t size = rocspx_type_size(type_);
  std::vector<char> bytes(size, static_cast<char>(0xff));
  for (const Block &block : blocks)
    for (int64_t column = 0; column < block.cols(); column++) {
      const char *first = static_cast<const char *>(block.view().data);
      bytes.insert(bytes.end(), first + column * block.rows() * size,
                   first + (column + 1) * block.rows() * size);
      bytes.insert(bytes.end(), size, static_cast<char>(0xff));
    }
  return bytes;
}

Blocks DeviceBatch::download() const {
  const int64_t size = rocspx_type_size(type_);
  const std::vector<char> bytes = data_.download();
  Blocks blocks;
  for (const rocspx_block &place : list_) {
    const Block &block = blocks.emplace_back(type_, place.rows, place.cols);
    for (int64_t column = 0; column < place.cols; column++)
      std::copy_n(&bytes[(place.start + column * place.col_stride) * size], place.rows * size,
                  static_cast<char *>(block.view().data) + column * place.rows * size);
  }
  EXPECT_TRUE(pack(blocks) == bytes) << "a write between the columns";
  return blocks;
}

DeviceQr::DeviceQr(TestContext &context, rocspx_type type, const Blocks &blocks)
    : a(context, type, blocks),
      tau(context, nullptr, a.view().count * a.view().cols * rocspx_type_size(type)),
      ranks(context, nullptr, a.view().count * int64_t{sizeof(int64_t)}),
      desc{sizeof desc, a.view(), rocspx_row_major(type, a.view().cols, a.view().count, tau.data()),
           static_cast<int64_t *>(ranks.data()), 0} {}
