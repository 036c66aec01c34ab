#include "clrig/tests/fuzz/target.h"

#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <set>
#include <sstream>

namespace clrig::fuzz {
namespace {

class ScratchFolder {
 public:
  ScratchFolder() { Require(mkdtemp(path_.data()) != nullptr, "a scratch folder can be made"); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::string& path() const { return path_; }

 private:
  std::string path_ = std::filesystem::temp_directory_path() / "clrig-fuzz.XXXXXX";
};

}  // namespace

void Require(bool holds, const char* property) {
  if (holds) return;
  std::cerr << "does not hold: " << property << '\n';
  std::abort();
}

std::vector<std::string> FilesBelow(const std::string& folder, std::string_view ending) {
  std::set<std::string> paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.path().native().ends_with(ending)) paths.insert(entry.path());
  }
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    std::ostringstream contents;
    contents << std::ifstream(path, std::ios::binary).rdbuf();
    files.push_back(contents.str());
  }
  return files;
}

std::string WriteScratch(const std::string& name, std::string_view contents) {
  static const ScratchFolder kFolder;
  std::string path = kFolder.path() + "/" + name;
  std::filesystem::remove(path);  // Truncating a file makes ext4 write it out.
  std::ofstream(path, std::ios::binary) << contents;
  return path;
}

std::string WithoutFolders(std::string_view input) {
  std::string text(input);
  if (text.find('=') == std::string::npos) return text;
  std::ranges::replace_if(text, [](char c) { return c == '/' || c == '\\'; }, '_');
  return text;
}

}  // namespace clrig::fuzz

// libFuzzer's entry points.
// NOLINTBEGIN(readability-identifier-naming)

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* corpus = std::getenv("CLRIG_FUZZ_CORPUS");
  if (corpus == nullptr) return 0;
  size_t number = 0;
  for (const std::string& seed : clrig::fuzz::Seeds()) {
    std::ofstream(std::string(corpus) + "/seed-" + std::to_string(++number), std::ios::binary)
        << seed;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  clrig::fuzz::Accepts({reinterpret_cast<const char*>(data), size});
  return 0;
}

// NOLINTEND(readability-identifier-naming)
