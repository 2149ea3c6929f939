#include "support/formats.hpp"

#include <cmath>
#include <cstring>
#include <set>

namespace {

constexpr int64_t stride_padding = 3;
constexpr wide_value never_used = {NAN, NAN};

std::vector<char> bytes_of(const void *array, rocspx_type type, int64_t count) {
  const char *first = static_cast<const char *>(array);
  return {first, first + count * rocspx_type_size(type)};
}

std::vector<int64_t> diagonals_of(const HostMatrix &csr) {
  std::set<int64_t> diagonals;
  for (const Entry &entry : csr.entries())
    diagonals.insert(entry.column - entry.row);
  return {diagonals.rbegin(), diagonals.rend()};
}

void double_array(void *array, rocspx_type type, int64_t count) {
  for (int64_t position = 0; position < count; position++) {
    const wide_value value = get_value(array, type, position);
    set_value(array, type, position, {2 * value.real, 2 * value.imag});
  }
}

} // namespace

int64_t count_slots(const HostMatrix &csr, rocspx_format format) {
  if (format == ROCSPX_CSR || format == ROCSPX_COO)
    return csr->nnz;
  if (format == ROCSPX_ELL)
    return csr->rows * host_matrix_longest_row(&csr.desc());
  return static_cast<int64_t>(diagonals_of(csr).size()) *
         (format == ROCSPX_DIA ? csr->rows : csr->cols);
}

StoredMatrix::StoredMatrix(TestContext &context, const HostMatrix &csr, rocspx_format format,
                           bool shifted)
    : meaning_(csr.retyped(types_of(&csr.desc()))), desc_(csr.desc()),
      indices_(bytes_of(csr->columns, csr->index_type, csr->nnz)),
      values_(bytes_of(csr->values, csr->value_type, csr->nnz)) {
  desc_.format = format;
  if (format == ROCSPX_ELL)
    lay_out_ell();
  else if (format != ROCSPX_CSR)
    lay_out_dia();

  const auto upload = [&](const std::vector<char> &bytes, rocspx_type type) {
    return arrays_
        .emplace_back(std::make_unique<DeviceArray>(context, bytes.data(), bytes.size(),
                                                    shifted ? rocspx_type_size(type) : 0))
        ->data();
  };
  desc_.values = upload(values_, desc_.value_type);
  desc_.columns = desc_.diagonals = upload(indices_, desc_.index_type);
  desc_.offsets = upload(bytes_of(csr->offsets, csr->offset_type, csr->rows + 1), csr->offset_type);
}

void StoredMatrix::lay_out_ell() {
  const rocspx_matrix_desc *csr = &meaning_.desc();
  desc_.width = host_matrix_longest_row(csr);
  desc_.stride = csr->rows + stride_padding;
  indices_.assign(desc_.width * desc_.stride * rocspx_type_size(csr->index_type), -1);
  values_.assign(desc_.width * desc_.stride * rocspx_type_size(csr->value_type), -1);
  for (int64_t row = 0; row < csr->rows; row++) {
    // Odd rows have their padding first.
    const int64_t length = row_end(csr, row) - row_begin(csr, row);
    int64_t position = (row % 2) * (desc_.width - length) * desc_.stride + row;
    for (int64_t entry = row_begin(csr, row); entry < row_end(csr, row); entry++) {
      set_index(indices_.data(), csr->index_type, position, entry_column(csr, entry) + csr->base);
      set_value(values_.data(), csr->value_type, position, entry_value(csr, entry));
      position += desc_.stride;
    }
  }
}

void StoredMatrix::lay_out_dia() {
  const bool by_column = desc_.format == ROCSPX_DIA_BY_COLUMN;
  std::map<std::pair<int64_t, int64_t>, std::complex<double>> sums;
  for (const Entry &entry : meaning_.entries())
    sums[{entry.row, entry.column}] += entry.value;
  std::vector<int64_t> diagonals = diagonals_of(meaning_);
  diagonals.push_back(INT32_MIN);
  desc_.width = static_cast<int64_t>(diagonals.size());
  desc_.stride = (by_column ? desc_.cols : desc_.rows) + stride_padding;
  indices_.resize(desc_.width * rocspx_type_size(desc_.index_type));
  values_.resize(desc_.width * desc_.stride * rocspx_type_size(desc_.value_type));

  std::vector<Entry> entries;
  for (int64_t position = 0; position < desc_.width * desc_.stride; position++) {
    const int64_t diagonal = diagonals[position / desc_.stride];
    const int64_t row = position % desc_.stride - (by_column ? diagonal : 0);
    const int64_t column = row + diagonal;
    wide_value value = never_used;
    if (row >= 0 && row < desc_.rows && column >= 0 && column < desc_.cols) {
      const auto found = sums.find({row, column});
      entries.push_back({row, column, found != sums.end() ? found->second : 0});
      value = {entries.back().value.real(), entries.back().value.imag()};
    }
    set_index(indices_.data(), desc_.index_type, position / desc_.stride, diagonal);
    set_value(values_.data(), desc_.value_type, position, value);
  }
  meaning_ = HostMatrix(desc_.rows, desc_.cols, entries, types_of(&desc_));
}

Matrix StoredMatrix::wrap(TestContext &context) const {
  rocspx_matrix *matrix = nullptr;
  must(rocspx_matrix_wrap(context.get(), &desc_, &matrix));
  return Matrix(matrix);
}

void StoredMatrix::double_values() {
  const rocspx_type type = desc_.value_type;
  double_array(const_cast<void *>(meaning_->values), type, meaning_->nnz);
  double_array(values_.data(), type, static_cast<int64_t>(values_.size()) / rocspx_type_size(type));
  arrays_[0]->upload(values_.data());
}

void StoredMatrix::spoil(TestContext &context) const {
  gpu_fill(context.stream(), arrays_[0]->data(), 0xff, static_cast<int64_t>(values_.size()));
  gpu_fill(context.stream(), arrays_[1]->data(), 0xff, static_cast<int64_t>(indices_.size()));
}
