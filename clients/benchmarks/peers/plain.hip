#include "peers/plain.h"

#include <algorithm>
#include <limits>
#include <vector>

#include "common/gpu.h"
#include "platform_reduce.hpp"
#include "platform_scan.hpp"
#include "platform_sort.hpp"

extern "C" {
#include "common/fatal.h"
}

namespace {

namespace platform = rocspx::platform;

constexpr int block_threads = 256;

struct Rows {
  const int32_t *offsets;
  const int32_t *columns;
  const float *weights;
};

struct Vector {
  int32_t *indices;
  float *values;
  int count;
};

// Each rule says which terms count, and what they are.
struct MaskedProduct {
  __device__ float term(float value, const Rows &rows, int32_t entry) const {
    return value * rows.weights[entry];
  }
  __device__ bool counts(int32_t column, float /*term*/) const { return mask[column] != 0; }
  const uint8_t *mask;
};

struct Unvisited {
  __device__ float term(float /*value*/, const Rows & /*rows*/, int32_t /*entry*/) const {
    return 0;
  }
  __device__ bool counts(int32_t column, float /*term*/) const { return levels[column] < 0; }
  const int32_t *levels;
};

struct Shorter {
  __device__ float term(float value, const Rows &rows, int32_t entry) const {
    return value + rows.weights[entry];
  }
  __device__ bool counts(int32_t column, float term) const { return term < distances[column]; }
  const float *distances;
};

struct Add {
  __host__ __device__ float operator()(float a, float b) const {
    return takes_least ? (b < a ? b : a) : a + b;
  }
  bool takes_least;
};

template <typename Visit>
__device__ void for_each_thread(int count, Visit visit) {
  for (int64_t position = int64_t{blockIdx.x} * blockDim.x + threadIdx.x; position < count;
       position += int64_t{gridDim.x} * blockDim.x)
    visit(static_cast<int>(position));
}

// Counting writes each vertex's count to starts, and collecting reads their sums from there.
template <typename Rule, bool collects>
__global__ void walk_rows(Rows rows, Vector u, Rule rule, int32_t *starts, Vector terms) {
  for_each_thread(u.count, [&](int position) {
    const int32_t row = u.indices[position];
    const float value = u.values[position];
    int32_t next = collects ? starts[position] : 0;
    for (int32_t entry = rows.offsets[row], end = rows.offsets[row + 1]; entry < end; entry++) {
      const int32_t column = rows.columns[entry];
      const float term = rule.term(value, rows, entry);
      if (!rule.counts(column, term))
        continue;
      if (collects) {
        terms.indices[next] = column;
        terms.values[next] = term;
      }
      next++;
    }
    if (!collects)
      starts[position] = next;
  });
}

__global__ void set_levels(Vector found, int32_t level, int32_t *levels) {
  for_each_thread(found.count, [&](int position) { levels[found.indices[position]] = level; });
}

__global__ void set_distances(Vector found, float *distances) {
  for_each_thread(found.count, [&](int position) {
    distances[found.indices[position]] = found.values[position];
  });
}

__global__ void fill(int count, float value, float *array) {
  for_each_thread(count, [&](int position) { array[position] = value; });
}

void check(hipError_t error) {
  if (error != hipSuccess)
    fatal("the plain peer failed: %s", hipGetErrorString(error));
}

} // namespace

struct plain_graph {
  plain_graph(const rocspx_matrix_desc &matrix, void *given_stream)
      : rows{static_cast<const int32_t *>(matrix.offsets),
             static_cast<const int32_t *>(matrix.columns),
             static_cast<const float *>(matrix.values)},
        vertices(static_cast<int>(std::max(matrix.rows, matrix.cols))),
        stream(static_cast<hipStream_t>(given_stream)), starts(reserve<int32_t>(matrix.rows + 1)),
        runs(reserve<int>(1)), terms(reserve_vector(matrix.nnz)), spare(reserve_vector(matrix.nnz)),
        frontier(reserve_vector(vertices)) {
    while (int64_t{1} << key_bits < matrix.cols)
      key_bits++;
    size_t needed[3] = {};
    const int most = static_cast<int>(matrix.nnz);
    scan(needed[0], vertices);
    sort(needed[1], most);
    reduce(needed[2], {terms.indices, terms.values, most}, {}, frontier);
    scratch_bytes = *std::max_element(needed, needed + 3) + 1;
    scratch = reserve<char>(static_cast<int64_t>(scratch_bytes));
  }

  ~plain_graph() { std::for_each(allocations.begin(), allocations.end(), gpu_free); }
  plain_graph(const plain_graph &) = delete;
  plain_graph &operator=(const plain_graph &) = delete;

  template <typename... Parameters>
  void launch(void (*kernel)(Parameters...), int threads, Parameters... arguments) const {
    const int64_t blocks =
        std::clamp<int64_t>((int64_t{threads} + block_threads - 1) / block_threads, 1,
                            platform::max_blocks(block_threads));
    void *addresses[] = {&arguments...};
    check(platform::start_kernel(kernel, static_cast<unsigned>(blocks), block_threads, 0, stream,
                                 addresses));
  }

  // w may be u. Returns its count.
  template <typename Rule>
  int step(Vector u, Rule rule, Add add, Vector w) {
    launch(walk_rows<Rule, false>, u.count, rows, u, rule, starts, terms);
    scan(scratch_bytes, u.count);
    const int count = read(starts + u.count);
    if (count == 0)
      return 0;
    launch(walk_rows<Rule, true>, u.count, rows, u, rule, starts, terms);
    reduce(scratch_bytes, sort(scratch_bytes, count), add, w);
    return read(runs);
  }

  void start_from(int32_t source) {
    gpu_copy(stream, frontier.indices, &source, sizeof source);
    gpu_fill(stream, frontier.values, 0, sizeof(float));
    gpu_stream_wait(stream);
    frontier.count = 1;
  }

  std::vector<void *> allocations;
  Rows rows;
  int vertices;
  hipStream_t stream;
  int32_t *starts;
  int *runs;
  Vector terms;
  Vector spare;
  Vector frontier;
  int key_bits = 1;
  void *scratch = nullptr; // while it is null, the three calls that take bytes only set them
  size_t scratch_bytes = 0;

private:
  template <typename Element>
  Element *reserve(int64_t count) {
    allocations.push_back(gpu_malloc(count * int64_t{sizeof(Element)}));
    return static_cast<Element *>(allocations.back());
  }

  Vector reserve_vector(int64_t count) {
    return {reserve<int32_t>(count), reserve<float>(count), 0};
  }

  int read(const int *number) const {
    int copy = 0;
    gpu_copy(stream, &copy, number, sizeof copy);
    gpu_stream_wait(stream);
    return copy;
  }

  void scan(size_t &bytes, int count) const {
    check(platform::exclusive_sum<int32_t>(scratch, bytes, starts, starts, 0, int64_t{count} + 1,
                                           stream));
  }

  Vector sort(size_t &bytes, int count) const {
    platform::DoubleBuffer<uint32_t> keys{reinterpret_cast<uint32_t *>(terms.indices),
                                          reinterpret_cast<uint32_t *>(spare.indices)};
    platform::DoubleBuffer<uint32_t> values{reinterpret_cast<uint32_t *>(terms.values),
                                            reinterpret_cast<uint32_t *>(spare.values)};
    check(platform::sort_pairs(scratch, bytes, keys, values, count, key_bits, stream));
    return {reinterpret_cast<int32_t *>(platform::current(keys)),
            reinterpret_cast<float *>(platform::current(values)), count};
  }

  void reduce(size_t &bytes, Vector sorted, Add add, Vector w) const {
    check(platform::reduce_by_key(scratch, bytes, sorted.indices, sorted.values, sorted.count,
                                  w.indices, w.values, runs, add, stream));
  }
};

plain_graph *plain_create(const rocspx_matrix_desc *matrix, void *stream) {
  const bool is_served = matrix->nnz > 0 && matrix->offset_type == ROCSPX_I32 &&
                         matrix->base == 0 &&
                         (matrix->value_type == ROCSPX_F32 || matrix->values == nullptr);
  return is_served ? new plain_graph(*matrix, stream) : nullptr;
}

void plain_destroy(plain_graph *graph) {
  delete graph;
}

int64_t plain_vxm(plain_graph *graph, const int32_t *u_indices, const float *u_values,
                  int64_t u_count, const uint8_t *mask, int32_t *w_indices, float *w_values) {
  const Vector u = {const_cast<int32_t *>(u_indices), const_cast<float *>(u_values),
                    static_cast<int>(u_count)};
  return graph->step(u, MaskedProduct{mask}, Add{false}, {w_indices, w_values, 0});
}

void plain_bfs(plain_graph *graph, int32_t source, int32_t *levels) {
  Vector &frontier = graph->frontier;
  gpu_fill(graph->stream, levels, 0xff, graph->vertices * int64_t{sizeof *levels});
  graph->start_from(source);
  for (int32_t level = 0; frontier.count > 0; level++) {
    graph->launch(set_levels, frontier.count, frontier, level, levels);
    frontier.count = graph->step(frontier, Unvisited{levels}, Add{true}, frontier);
  }
}

void plain_sssp(plain_graph *graph, int32_t source, float *distances) {
  Vector &frontier = graph->frontier;
  graph->launch(fill, graph->vertices, graph->vertices, std::numeric_limits<float>::infinity(),
                distances);
  graph->start_from(source);
  while (frontier.count > 0) {
    graph->launch(set_distances, frontier.count, frontier, distances);
    frontier.count = graph->step(frontier, Shorter{distances}, Add{true}, frontier);
  }
}
