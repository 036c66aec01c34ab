#include "clrig/fakes/coverage/coverage_file.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <system_error>
#include <vector>

#define XXH_INLINE_ALL
#define XXH_NO_XXH3
#include <xxhash.h>

#include "clrig/fakes/base/file.h"
#include "clrig/fakes/base/words.h"
#include "clrig/fakes/coverage/lcov.h"
#include "clrig/fakes/coverage/source_files.h"

namespace clrig::internal::coverage {
namespace {

namespace fs = std::filesystem;

std::string CannotWrite(const std::string& path, const std::string& cause) {
  return "cannot write the coverage \"" + path + "\": " + cause;
}

std::string LastError() { return std::generic_category().message(errno); }

std::string DraftBeside(const fs::path& path) {
  return path.parent_path() / (".clrig-coverage-" + std::to_string(gettid()));
}

void ReplaceFile(const std::string& path, const std::string& text) {
  const std::string draft = DraftBeside(path);
  if (WriteWholeFile(draft, text) && std::rename(draft.c_str(), path.c_str()) == 0) return;
  const std::string cause = LastError();
  unlink(draft.c_str());
  throw std::runtime_error(CannotWrite(path, cause));
}

// As when the file's name is forgotten before a list of files.
bool HoldsOtherWork(const fs::path& path) {
  if (path.extension() == ".info" || path.extension() == ".lcov") return false;
  std::string start(3, '\0');
  std::ifstream file(path);
  return file.read(start.data(), 3).gcount() > 0 && start != "TN:" && start != "SF:";
}

// "blur-0123456789abcdef.cl". Whatever has that name has that text.
std::string NameOfCopy(const Source& source) {
  constexpr size_t kLongestStem = 64;
  const fs::path name = source.name;
  std::string stem = name.stem().string().substr(0, kLongestStem);
  std::erase_if(stem, [](char c) { return !IsWordCharacter(c); });
  std::array<char, 16> digits{};
  const uint64_t hash = XXH64(source.text.data(), source.text.size(), 0);
  return (stem.empty() ? "source" : stem) + '-' +
         std::string(digits.begin(), std::to_chars(digits.begin(), digits.end(), hash, 16).ptr) +
         (name.extension() == ".h" ? ".h" : ".cl");
}

}  // namespace

CoverageFile::CoverageFile(const std::string& path) {
  const auto require = [&path](bool holds, const std::string& cause) {
    if (!holds) throw std::invalid_argument(CannotWrite(path, cause));
  };
  require(!IsStream(path), "it must be a plain file, since sources are saved beside it");
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::absolute(path, error), error);
  require(!error && real.has_filename(), error ? error.message() : "it is no file's name");
  path_ = real;
  require(FitsLcov(real.parent_path() / "source"), "lcov's format cannot hold its folder's name");
  const bool may_write = access(path_.c_str(), W_OK) == 0 || errno == ENOENT;
  require(may_write, LastError());
  require(!HoldsOtherWork(real), "it would replace a file that is not in lcov's format");
  const std::string draft = DraftBeside(real);
  const bool has_room = WriteWholeFile(draft, "TN:\n");
  const std::string cause = LastError();
  unlink(draft.c_str());
  require(has_room, cause);
}

std::string CoverageFile::Save(const Source& source) const {
  const std::string copy = fs::path(path_).parent_path() / NameOfCopy(source);
  if (ReadWholeFile(copy) != source.text) ReplaceFile(copy, source.text);
  return copy;
}

void CoverageFile::Write(const Record& record) const {
  Lcov lcov;
  try {
    for (const CountedProgram& program : record.Read()) {
      std::vector<std::string> paths;
      for (uint32_t i = 0; i < program.map.sources.size(); ++i) {
        const Source& source = program.map.sources[i];
        // The file may have changed or gone since the build.
        const std::string path = RealPathIfSame(source.path, program.map, i);
        const bool needs_copy = !source.text.empty() && (path.empty() || !FitsLcov(path));
        paths.push_back(needs_copy ? Save(source) : path);
      }
      lcov.Add(program, paths);
    }
    ReplaceFile(path_, lcov.Text());
  } catch (const std::out_of_range&) {
    throw std::runtime_error(CannotWrite(path_, "the program has written over the counts"));
  }
}

}  // namespace clrig::internal::coverage
