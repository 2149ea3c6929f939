// Files for tests: temporary ones, and the public data that may lie beside the checkout.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

// A fresh folder that is removed with all that it holds.
class TemporaryFolder {
public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder &) = delete;
  TemporaryFolder &operator=(const TemporaryFolder &) = delete;

  std::string path(const std::string &name) const { return folder_ / name; }

  // Returns the path.
  std::string write(const std::string &contents, const std::string &name = "test.mtx") const;

private:
  std::filesystem::path folder_;
};

std::string read_bytes(const std::string &path);
std::string gzipped(const std::string &contents);

// A path in ROCSPX_TEST_DATA, which by default is ../shared from the checkout.
std::string data_path(const std::string &relative);

// The sorted paths of the files in a folder of the data whose names hold ".mtx".
std::vector<std::string> data_files(const std::string &folder);

#define SKIP_WITHOUT_DATA(relative)                                                                \
  if (!std::filesystem::exists(data_path(relative)))                                               \
  GTEST_SKIP() << data_path(relative) << " is not there"
