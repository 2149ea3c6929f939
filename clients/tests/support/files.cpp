#include "support/files.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include <zlib.h>

TemporaryFolder::TemporaryFolder() {
  std::string name = std::filesystem::temp_directory_path() / "rocspx-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw std::runtime_error("cannot make " + name);
  folder_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string TemporaryFolder::write(const std::string &contents, const std::string &name) const {
  std::ofstream(path(name), std::ios::binary) << contents;
  return path(name);
}

std::string read_bytes(const std::string &path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

std::string gzipped(const std::string &contents) {
  const TemporaryFolder folder;
  gzFile file = gzopen(folder.path("packed").c_str(), "wb");
  gzwrite(file, contents.data(), static_cast<unsigned>(contents.size()));
  gzclose(file);
  return read_bytes(folder.path("packed"));
}

std::string data_path(const std::string &relative) {
  const char *folder = std::getenv("ROCSPX_TEST_DATA");
  return std::filesystem::path(folder != nullptr ? folder : ROCSPX_DEFAULT_TEST_DATA) / relative;
}

std::vector<std::string> data_files(const std::string &folder) {
  std::vector<std::string> paths;
  for (const auto &file : std::filesystem::directory_iterator(data_path(folder)))
    if (file.path().filename().string().find(".mtx") != std::string::npos)
      paths.push_back(file.path());
  std::sort(paths.begin(), paths.end());
  return paths;
}
