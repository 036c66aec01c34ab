#include "clrig/fakes/trace/internal/timeline_file.h"

#include <strings.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <stdexcept>
#include <system_error>
#include <utility>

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
  std::ofstream file(path, std::ios::binary);
  if (file << text) file.close();
  if (file) return;
  const int error = errno;
  throw std::system_error(error, std::generic_category(),
                          "cannot write the timeline " + Quoted(path));
}

}  // namespace

void ClearTimelineFile(const std::string& path) {
  WriterFor(path);
  Save(path, "");
}

void WriteTimelineFile(const std::string& path, const Chunks& chunks,
                       const std::vector<Finding>& findings, Heading heading) {
  const auto write = WriterFor(path);
  Save(path, write(LayOut(chunks, findings, std::move(heading))));
}

}  // namespace clrig::internal::trace
