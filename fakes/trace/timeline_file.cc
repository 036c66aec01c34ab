#include "clrig/fakes/trace/timeline_file.h"

#include <strings.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "clrig/fakes/base/file.h"
#include "clrig/runtime/internal/check.h"

namespace clrig::internal::trace {
namespace {

auto WriterFor(const std::string& path) {
  const std::string ending = path.substr(std::min(path.rfind('.'), path.size()));
  if (strcasecmp(ending.c_str(), ".html") == 0) return ToPage;
  if (strcasecmp(ending.c_str(), ".json") == 0) return ToTraceEvents;
  throw std::invalid_argument("the timeline " + Quoted(path) +
                              " must end in .html, for a page, or in .json, for Perfetto");
}

void Save(const std::string& path, const std::string& text) {
  if (!WriteWholeFile(path, text)) ThrowErrno("cannot write the timeline " + Quoted(path));
}

// Other tools write Chrome's format too, so a trace is known by its last lines as well.
bool HoldsTimeline(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  constexpr std::streamsize kHeadLength = 512;
  std::string head(kHeadLength, '\0');
  file.read(head.data(), kHeadLength);
  if (head.find("<title>clrig timeline</title>") != std::string::npos) return true;
  if (!head.starts_with(R"({"traceEvents":[)")) return false;
  file.clear();
  file.seekg(0);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(R"(],"displayTimeUnit":"ns","otherData":{"title":)")) return true;
  }
  return false;
}

}  // namespace

void CheckTimelineFile(const std::string& path) {
  WriterFor(path);
  std::error_code not_a_file;
  if (std::filesystem::file_size(path, not_a_file) == 0 || not_a_file || HoldsTimeline(path))
    return;
  throw std::invalid_argument("the timeline would replace " + Quoted(path) +
                              ", which is no timeline of clrig's");
}

void ClearTimelineFile(const std::string& path) {
  CheckTimelineFile(path);
  Save(path, "");
}

void WriteTimelineFile(const std::string& path, const Chunks& chunks,
                       const std::vector<Finding>& findings, Heading heading) {
  const auto write = WriterFor(path);
  Save(path, write(LayOut(chunks, findings, std::move(heading))));
}

}  // namespace clrig::internal::trace
