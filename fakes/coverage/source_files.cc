#include "clrig/fakes/coverage/source_files.h"

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <utility>

#include "clrig/fakes/base/file.h"
#include "clrig/fakes/base/words.h"
#include "clrig/fakes/coverage/record.h"

namespace clrig::internal::coverage {
namespace {

thread_local const SourceFile* current_source_file = nullptr;

}  // namespace

SourceFile::SourceFile(const std::string& path) : outer_(std::exchange(current_source_file, this)) {
  std::error_code error;
  if (Record::Active() != nullptr) path_ = std::filesystem::canonical(path, error);
}

SourceFile::~SourceFile() { current_source_file = outer_; }

std::string SourceFile::Current() {
  return current_source_file == nullptr ? "" : current_source_file->path_;
}

std::vector<std::string_view> SplitLines(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const size_t end = std::min(text.find_first_of("\r\n"), text.size());
    lines.push_back(text.substr(0, end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

std::string RealPathIfSame(const std::string& path, const ProgramMap& map, uint32_t source) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return "";
  const std::string contents = ReadWholeFile(path);
  const std::vector<std::string_view> theirs = SplitLines(contents);
  const std::vector<std::string_view> ours = SplitLines(map.sources.at(source).text);
  for (const Function& function : map.functions) {
    for (const Line& line : function.lines) {
      const size_t i = line.place.line - 1;
      if (line.place.source == source &&
          (i >= theirs.size() || i >= ours.size() || Trim(theirs[i]) != Trim(ours[i])))
        return "";
    }
  }
  return std::filesystem::canonical(path, error);
}

}  // namespace clrig::internal::coverage
