// Contexts, memory, errors and growing structs.
#include <cstring>
#include <set>

#include "support/product.hpp"

namespace {

using Context = DeviceTest;

TEST(Base, TheLibraryHasTheHeadersVersion) {
  EXPECT_EQ(rocspx_version(), ROCSPX_VERSION);
}

TEST(Base, EachStatusHasItsOwnName) {
  std::set<std::string> names;
  for (unsigned status = ROCSPX_OK; status <= ROCSPX_INVALID_FILE; status++)
    names.insert(rocspx_status_name(static_cast<rocspx_status>(status)));
  EXPECT_EQ(names.size(), ROCSPX_INVALID_FILE + 1);
  EXPECT_STREQ(rocspx_status_name(ROCSPX_TOO_LARGE), "ROCSPX_TOO_LARGE");
  EXPECT_STREQ(rocspx_status_name(static_cast<rocspx_status>(999)), "an unknown status");
}

TEST(Base, TheCallersOwnMessageBecomesOneBoundedLine) {
  rocspx_set_last_error("two\nlines");
  EXPECT_STREQ(rocspx_last_error(), "two?lines");
  rocspx_set_last_error(rocspx_last_error() + 4);
  EXPECT_STREQ(rocspx_last_error(), "lines");
  rocspx_set_last_error(std::string(100000, 'x').c_str());
  EXPECT_LT(std::string(rocspx_last_error()).size(), 5000U);
  rocspx_set_last_error(nullptr);
  EXPECT_STREQ(rocspx_last_error(), "");
}

TEST(Base, TypesHaveTheirSizes) {
  EXPECT_EQ(rocspx_type_size(ROCSPX_F32), 4);
  EXPECT_EQ(rocspx_type_size(ROCSPX_C64), 16);
  EXPECT_EQ(rocspx_type_size(ROCSPX_NO_TYPE), 0);
  EXPECT_EQ(rocspx_type_size(static_cast<rocspx_type>(UINT32_MAX)), 0);
}

TEST_F(Context, DescribesItsDevice) {
  const rocspx_context_info info = context().info();
  EXPECT_TRUE(info.lanes == 32 || info.lanes == 64);
  EXPECT_GT(info.multiprocessors, 0);
  EXPECT_GE(info.shared_bytes, 48 * 1024);
  EXPECT_STRNE(info.device_name, "");
  EXPECT_EQ(info.stream, context().stream());
}

TEST_F(Context, EachSpoiledArgumentIsNamed) {
  rocspx_context *created = nullptr;
  EXPECT_INVALID(rocspx_context_create(0, nullptr, nullptr), "context is null");
  EXPECT_INVALID(rocspx_context_create(4096, nullptr, &created), "device is 4096");
  EXPECT_INVALID(rocspx_context_create(-2, nullptr, &created), "device is -2");
  auto options = sized<rocspx_context_options>();
  options.allocate = [](void *, size_t, void *) -> void * { return nullptr; };
  EXPECT_INVALID(rocspx_context_create(0, &options, &created), "options->release is null");
  options.release = [](void *, void *, size_t, void *) {};
  EXPECT_FAILS(rocspx_context_create(0, &options, &created), ROCSPX_OUT_OF_MEMORY, "allocator");
  options.allocate = [](void *data, size_t, void *) -> void * { return data; };
  alignas(16) char bytes[16];
  options.allocator_data = bytes + 4;
  EXPECT_INVALID(rocspx_context_create(0, &options, &created), "not aligned");
  EXPECT_EQ(created, nullptr);

  EXPECT_INVALID(rocspx_context_set_stream(nullptr, nullptr), "context is null");
  EXPECT_INVALID(rocspx_context_synchronize(nullptr), "context is null");
  EXPECT_INVALID(rocspx_context_describe(context().get(), nullptr), "info is null");
  rocspx_context_destroy(nullptr);
}

TEST_F(Context, MemoryCallsCheckTheirArguments) {
  rocspx_context *handle = context().get();
  void *memory = &memory;
  EXPECT_INVALID(rocspx_malloc(handle, -3, &memory), "bytes is -3");
  EXPECT_INVALID(rocspx_malloc(handle, 1, nullptr), "memory is null");
  const int64_t allocations = context().allocation_count();
  EXPECT_FAILS(rocspx_malloc(handle, INT64_C(1) << 60, &memory), ROCSPX_OUT_OF_MEMORY,
               "1152921504606846976 bytes");
  EXPECT_EQ(context().allocation_count(), allocations);
  EXPECT_EQ(memory, &memory);

  ASSERT_OK(rocspx_malloc(handle, 0, &memory));
  EXPECT_EQ(memory, nullptr);
  EXPECT_OK(rocspx_copy(handle, nullptr, nullptr, 0));
  ASSERT_OK(rocspx_malloc(handle, 8, &memory));
  EXPECT_INVALID(rocspx_copy(handle, memory, nullptr, 8), "source is null");
  EXPECT_INVALID(rocspx_copy(handle, nullptr, memory, 8), "destination is null");
  EXPECT_OK(rocspx_free(handle, memory));
  EXPECT_INVALID(rocspx_free(handle, memory), "freed already");
}

TEST_F(Context, PinnedMemoryIsTheHostsAndNotTheAllocators) {
  const int64_t allocations = context().allocation_count();
  void *pinned = nullptr;
  EXPECT_INVALID(rocspx_malloc_pinned(context().get(), -1, &pinned), "bytes is -1");
  ASSERT_OK(rocspx_malloc_pinned(context().get(), sizeof(int32_t), &pinned));
  EXPECT_EQ(context().allocation_count(), allocations);
  const DeviceArray device(context(), std::vector<int32_t>{42});
  ASSERT_OK(rocspx_copy(context().get(), pinned, device.data(), sizeof(int32_t)));
  EXPECT_EQ(*static_cast<int32_t *>(pinned), 42);
  EXPECT_OK(rocspx_free(context().get(), pinned));
  EXPECT_INVALID(rocspx_free(context().get(), pinned), "freed already");
}

TEST_F(Context, TheDefaultsMultiplyAndMayBeDestroyedInAnyOrder) {
  const HostMatrix host(1, 1, {{0, 0, 3}});
  rocspx_context *plain = nullptr;
  rocspx_matrix *matrix = nullptr;
  rocspx_plan *plan = nullptr;
  ASSERT_OK(rocspx_context_create(ROCSPX_CURRENT_DEVICE, nullptr, &plain));
  ASSERT_OK(rocspx_matrix_upload(plain, &host.desc(), &matrix));
  ASSERT_OK(rocspx_plan_create(matrix, ROCSPX_FORWARD, nullptr, &plan));
  rocspx_context_destroy(plain);
  rocspx_matrix_destroy(matrix);

  const DeviceArray x(context(), std::vector<double>{5});
  const DeviceArray y(context(), std::vector<double>{1});
  ASSERT_OK(rocspx_spmv(plan, rocspx_real(1), rocspx_vector(ROCSPX_F64, 1, x.data()),
                        rocspx_real(1), rocspx_vector(ROCSPX_F64, 1, y.data())));
  rocspx_plan_destroy(plan);
  gpu_stream_wait(nullptr);
  EXPECT_EQ(y.download<double>()[0], 16);
}

TEST_F(Context, FreesWhatRemainsWithItsLastObject) {
  Matrix matrix = HostMatrix::generated("stencil5:3").upload(context());
  void *forgotten = nullptr;
  ASSERT_OK(rocspx_malloc(context().get(), 100, &forgotten));
  context().destroy_handle();
  EXPECT_OK(rocspx_matrix_validate(matrix.get()));
  matrix.reset();
  EXPECT_EQ(context().live_bytes(), 0);
}

TEST_F(Context, LeavesTheCurrentDeviceAsItWas) {
  if (gpu_device_count() < 2)
    GTEST_SKIP() << "there is only one device";
  static int device_seen = -1;
  auto options = sized<rocspx_context_options>();
  options.allocate = [](void *, size_t bytes, void *) {
    device_seen = gpu_current_device();
    return gpu_malloc(static_cast<int64_t>(bytes));
  };
  options.release = [](void *, void *memory, size_t, void *stream) {
    gpu_stream_wait(stream);
    gpu_free(memory);
  };
  rocspx_context *second = nullptr;
  ASSERT_OK(rocspx_context_create(1, &options, &second));
  EXPECT_EQ(device_seen, 1);
  EXPECT_EQ(gpu_current_device(), 0);
  EXPECT_INVALID(rocspx_free(second, &options), "not from this context");
  EXPECT_EQ(gpu_current_device(), 0);
  rocspx_context_destroy(second);
  EXPECT_EQ(gpu_current_device(), 0);
}

TEST_F(Context, OptionsMayComeFromAnOlderOrANewerHeader) {
  struct {
    rocspx_context_options known;
    int64_t added;
  } newer;
  std::memset(&newer, 0xab, sizeof newer);
  rocspx_context *created = nullptr;
  EXPECT_INVALID(rocspx_context_create(0, &newer.known, &created), "options->struct_size");
  newer.known.struct_size = 0;
  EXPECT_INVALID(rocspx_context_create(0, &newer.known, &created), "struct_size is 0");

  newer.known.struct_size = sizeof(void *);
  EXPECT_INVALID(rocspx_context_create(0, &newer.known, &created), "struct_size is 8");

  newer.known.stream = nullptr;
  newer.known.struct_size = offsetof(rocspx_context_options, allocate);
  ASSERT_OK(rocspx_context_create(0, &newer.known, &created));
  rocspx_context_destroy(created);

  newer.known = {};
  newer.known.struct_size = sizeof newer;
  EXPECT_FAILS(rocspx_context_create(0, &newer.known, &created), ROCSPX_NOT_SUPPORTED, "newer");
  newer.added = 0;
  ASSERT_OK(rocspx_context_create(0, &newer.known, &created));
  rocspx_context_destroy(created);
}

TEST_F(Context, AReportIsFilledOnlyAsFarAsItsStructSize) {
  auto info = sized<rocspx_context_info>();
  info.struct_size = offsetof(rocspx_context_info, lanes);
  info.lanes = -7;
  ASSERT_OK(rocspx_context_describe(context().get(), &info));
  EXPECT_GT(info.multiprocessors, 0);
  EXPECT_EQ(info.lanes, -7);
  EXPECT_EQ(info.struct_size, offsetof(rocspx_context_info, lanes));
}

} // namespace
