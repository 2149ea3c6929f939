#include "support/graphs.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>

namespace {

constexpr Number no_index = -7;

template <typename Function>
void with_element(rocspx_type type, Function function) {
  switch (type) {
  case ROCSPX_BOOL:
    return function(uint8_t{});
  case ROCSPX_I32:
    return function(int32_t{});
  case ROCSPX_U32:
    return function(uint32_t{});
  case ROCSPX_I64:
    return function(int64_t{});
  case ROCSPX_F32:
    return function(float{});
  case ROCSPX_F64:
    return function(double{});
  default:
    return;
  }
}

std::vector<char> pack(rocspx_type type, const Numbers &numbers) {
  std::vector<char> bytes(numbers.size() * rocspx_type_size(type));
  with_element(type, [&](auto element) {
    for (size_t position = 0; position < numbers.size(); position++) {
      element = static_cast<decltype(element)>(numbers[position]);
      std::memcpy(&bytes[position * sizeof element], &element, sizeof element);
    }
  });
  return bytes;
}

template <typename Field>
Numbers column_of(const Terms &terms, int64_t capacity, Number filler, Field field) {
  Numbers numbers(std::max<size_t>(terms.size(), capacity), filler);
  std::transform(terms.begin(), terms.end(), numbers.begin(), field);
  return numbers;
}

} // namespace

Pattern generated(const std::string &name) {
  return pattern_of(HostMatrix::generated(name));
}

Pattern random_digraph(uint64_t seed) {
  random_stream random = random_at(seed, 0);
  std::vector<int64_t> lengths(1 + random_below(&random, 2500));
  for (int64_t &length : lengths)
    length = random_below(&random, random_below(&random, 200) == 0 ? 900 : 4);
  lengths[0] = 3;
  return rows_of_lengths(lengths, static_cast<int64_t>(lengths.size()), seed);
}

bool is_floating(rocspx_type type) {
  return type == ROCSPX_F32 || type == ROCSPX_F64;
}

Number lowest(rocspx_type type) {
  if (is_floating(type))
    return -INFINITY;
  return type == ROCSPX_I32 || type == ROCSPX_I64 ? -highest(type) - 1 : 0;
}

Number highest(rocspx_type type) {
  Number number = 1;
  if (type != ROCSPX_BOOL)
    with_element(type,
                 [&](auto element) { number = std::numeric_limits<decltype(element)>::max(); });
  return is_floating(type) ? INFINITY : number;
}

bool same_number(Number a, Number b) {
  return a == b || (std::isnan(a) && std::isnan(b));
}

Numbers draw(const Numbers &choices, size_t count, uint64_t seed) {
  random_stream random = random_at(seed, 0);
  Numbers numbers(count);
  for (Number &number : numbers)
    number = choices[random_below(&random, static_cast<int64_t>(choices.size()))];
  return numbers;
}

DeviceNumbers::DeviceNumbers(TestContext &context, rocspx_type type, const Numbers &numbers)
    : type_(type), count_(static_cast<int64_t>(numbers.size())),
      array_(context, pack(type, numbers).data(), count_ * rocspx_type_size(type),
             rocspx_type_size(type)) {}

Numbers DeviceNumbers::download() const {
  Numbers numbers(count_, 1);
  with_element(type_, [&](auto element) {
    const auto elements = array_.download<decltype(element)>();
    numbers.assign(elements.begin(), elements.end());
  });
  return numbers;
}

std::ostream &operator<<(std::ostream &out, const Term &term) {
  return out << term.index << ": " << term.value;
}

DeviceSparse::DeviceSparse(TestContext &context, const matrix_types &types, const Terms &terms,
                           int64_t capacity)
    : base_(types.base),
      indices_(context, types.index,
               column_of(terms, capacity, no_index, [&](Term term) { return term.index + base_; })),
      values_(context, types.value,
              column_of(terms, capacity, 1, [](Term term) { return term.value; })),
      count_(context, ROCSPX_I64, {static_cast<Number>(terms.size())}) {
  view = {types.index,
          types.value,
          indices_.view().data,
          values_.view().data,
          indices_.view().rows,
          static_cast<int64_t>(terms.size()),
          nullptr};
}

void DeviceSparse::keep_count_on_device() {
  view.device_count = static_cast<int64_t *>(count_.view().data);
  view.count = -1;
}

Terms DeviceSparse::download() const {
  const Numbers indices = indices_.download();
  const Numbers values = values_.download();
  Terms terms(view.device_count != nullptr ? static_cast<int64_t>(count_.download()[0])
                                           : view.count);
  for (size_t position = 0; position < terms.size(); position++)
    terms[position] = {static_cast<int64_t>(indices.at(position)) - base_, values.at(position)};
  return terms;
}

HostGraph::HostGraph(const Pattern &pattern, matrix_types given_types, const Numbers &choices,
                     uint64_t seed)
    : types(given_types), cols(pattern.cols) {
  for (const std::vector<int64_t> &columns : pattern.rows) {
    const Numbers weights = draw(choices, columns.size(), mix_bits(seed) + rows.size());
    rows.emplace_back();
    for (size_t entry = 0; entry < columns.size(); entry++)
      rows.back().push_back({columns[entry], types.value == ROCSPX_NO_TYPE ? 1 : weights[entry]});
  }
}

HostGraph::HostGraph(const HostMatrix &matrix)
    : types(types_of(&matrix.desc())), cols(matrix->cols), rows(matrix->rows) {
  for (const Entry &entry : matrix.entries())
    rows[entry.row].push_back({entry.column, entry.value.real()});
}

Matrix HostGraph::upload_matrix(TestContext &context) const {
  Numbers offsets = {static_cast<Number>(types.base)};
  Numbers columns;
  Numbers weights;
  for (const Terms &row : rows) {
    for (const Term &edge : row) {
      columns.push_back(edge.index + types.base);
      weights.push_back(edge.value);
    }
    offsets.push_back(offsets.back() + row.size());
  }
  const std::vector<char> arrays[] = {pack(types.offset, offsets), pack(types.index, columns),
                                      pack(types.value, weights)};
  auto desc = sized<rocspx_matrix_desc>();
  desc.value_type = types.value;
  desc.offset_type = types.offset;
  desc.index_type = types.index;
  desc.base = types.base;
  desc.rows = row_count();
  desc.cols = cols;
  desc.nnz = static_cast<int64_t>(columns.size());
  desc.offsets = columns.empty() ? nullptr : arrays[0].data();
  desc.columns = arrays[1].data();
  desc.values = arrays[2].data();
  rocspx_matrix *matrix = nullptr;
  must(rocspx_matrix_upload(context.get(), &desc, &matrix));
  return Matrix(matrix);
}

Graph HostGraph::upload(TestContext &context, const rocspx_graph_options *options) const {
  rocspx_graph *graph = nullptr;
  must(rocspx_graph_create(upload_matrix(context).get(), options, &graph));
  return Graph(graph);
}

Terms random_vector(int64_t rows, double share, const Numbers &choices, uint64_t seed) {
  const Numbers values = draw(choices, rows, seed);
  random_stream random = random_at(seed, 1);
  Terms terms;
  for (int64_t row = 0; row < rows; row++)
    if (random_unit(&random) < share)
      terms.push_back({row, values[row]});
  std::shuffle(terms.begin(), terms.end(), std::mt19937_64(seed));
  return terms;
}

Traversal run_bfs(TestContext &context, rocspx_graph *graph, const HostGraph &host, int64_t source,
                  rocspx_direction direction) {
  const DeviceNumbers levels(context, host.types.offset, Numbers(host.cols, no_index));
  const DeviceNumbers parents(context, host.types.index, Numbers(host.cols, no_index));
  auto options = sized<rocspx_bfs_options>();
  options.parents = parents.view();
  options.direction = direction;
  must(rocspx_bfs(graph, source + host.types.base, &options, levels.view()));
  Traversal result = {levels.download(), parents.download()};
  for (Number &parent : result.parents)
    parent -= parent < 0 ? 0 : host.types.base;
  return result;
}

Numbers run_sssp(TestContext &context, rocspx_graph *graph, const HostGraph &host, int64_t source,
                 rocspx_type type, double window) {
  const DeviceNumbers distances(context, type, Numbers(host.cols, 0));
  auto options = sized<rocspx_sssp_options>();
  options.window = window;
  must(rocspx_sssp(graph, source + host.types.base, &options, distances.view()));
  return distances.download();
}

Terms run_product(TestContext &context, ProductCall call, rocspx_graph *graph,
                  const matrix_types &types, const Terms &u, const rocspx_vxm_options &options,
                  int64_t capacity) {
  DeviceSparse w(context, types, {}, capacity);
  must(call(graph, DeviceSparse(context, types, u).view, &options, &w.view));
  return w.download();
}
