#ifndef CLRIG_TESTS_TOOLS_GOLDEN_CASE_FILES_H_
#define CLRIG_TESTS_TOOLS_GOLDEN_CASE_FILES_H_

#include <unistd.h>

#include <fstream>
#include <string>
#include <string_view>

#include <gtest/gtest.h>

namespace clrig::test {

// Writes a file in a folder of this process's own, and returns its path.
inline std::string WriteFile(const std::string& name, std::string_view contents) {
  static const std::string kFolder = [] {
    std::string folder = testing::TempDir() + "golden.XXXXXX";
    EXPECT_NE(mkdtemp(folder.data()), nullptr);
    return folder;
  }();
  std::string path = kFolder + "/" + name;
  std::ofstream(path, std::ios::binary) << contents;
  return path;
}

inline std::string WriteCase(std::string_view contents) {
  return WriteFile("case.golden.toml", contents);
}

// `text` with the first `from` replaced.
inline std::string Replaced(std::string_view text, std::string_view from, std::string_view to) {
  return std::string(text).replace(text.find(from), from.size(), to);
}

}  // namespace clrig::test

#endif  // CLRIG_TESTS_TOOLS_GOLDEN_CASE_FILES_H_
