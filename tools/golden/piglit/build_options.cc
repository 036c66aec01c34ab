#include "clrig/tools/golden/piglit/build_options.h"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "clrig/tools/golden/data/files.h"
#include "clrig/tools/golden/parse/search_option.h"
#include "clrig/tools/golden/piglit/literals.h"

namespace clrig::internal::golden::piglit {
namespace {

namespace fs = std::filesystem;

bool HasNullBuffer(const Test& test) {
  return std::ranges::any_of(test.inputs, [](const auto& input) {
    return input.second.kind == Argument::Kind::kBuffer &&
           input.second.contents == Argument::Contents::kNull;
  });
}

// Empty if there is no such folder.
std::string IncludeOption(const fs::path& folder) {
  std::error_code error;
  const std::string path = fs::canonical(folder, error);
  return error ? "" : SearchOption(path);
}

// piglit's own paths start at the working folder. These make the file run from anywhere.
std::string IncludeOptions(const TestFile& file, const std::string& path) {
  const std::string source = file.program.path.empty() ? path : PathBeside(path, file.program.path);
  std::string options = IncludeOption(PathBeside(source, "."));
  for (Words words(file.build_options); !words.empty();) {
    const std::string_view word = words.Take("an option");
    if (!word.starts_with("-I")) continue;
    const fs::path folder = word == "-I" ? words.Peek() : word.substr(2);
    if (folder.is_relative()) options += IncludeOption(PathBeside(path, folder));
  }
  return options;
}

}  // namespace

std::string PortableOptions(const TestFile& file, const std::string& path) {
  std::string options = file.build_options;
  if (file.program.is_binary) return options;
  if (file.program.contents.find("include") != std::string::npos)
    options += IncludeOptions(file, path);
  if (std::ranges::any_of(file.tests, HasNullBuffer)) options += " -cl-kernel-arg-info";
  return options;
}

std::string WithLanguageVersion(const std::string& options, int version) {
  // There is no -cl-std=CL1.0.
  if (version <= 10 || options.find("-cl-std") != std::string::npos) return options;
  return fmt::format("{} -cl-std=CL{}.{}", options, version / 10, version % 10);
}

}  // namespace clrig::internal::golden::piglit
