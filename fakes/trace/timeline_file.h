// The file that --timeline names.

#ifndef CLRIG_FAKES_TRACE_TIMELINE_FILE_H_
#define CLRIG_FAKES_TRACE_TIMELINE_FILE_H_

#include <string>
#include <vector>

#include "clrig/fakes/report/finding.h"
#include "clrig/fakes/trace/timeline.h"

namespace clrig::internal::trace {

// All throw std::invalid_argument unless `path` ends in .html or .json. The first two are for
// before the run, and also throw it for a file that holds anything but a timeline. The last two
// throw std::system_error if it cannot be written.
void CheckTimelineFile(const std::string& path);
void ClearTimelineFile(const std::string& path);
void WriteTimelineFile(const std::string& path, const Chunks& chunks,
                       const std::vector<Finding>& findings, Heading heading);

// One page that needs nothing else.
std::string ToPage(const Timeline& timeline);

// Chrome's trace event format, as Perfetto reads it.
std::string ToTraceEvents(const Timeline& timeline);

}  // namespace clrig::internal::trace

#endif  // CLRIG_FAKES_TRACE_TIMELINE_FILE_H_
