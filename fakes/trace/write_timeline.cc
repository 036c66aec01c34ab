// Apart from tracer.cc, so that a process which only records does not link the writers.

#include "clrig/fakes/report/places.h"
#include "clrig/fakes/trace/log.h"
#include "clrig/fakes/trace/timeline_file.h"
#include "clrig/fakes/trace/tracer.h"

namespace clrig {

void Tracer::WriteTimeline(const std::string& path, const std::vector<Finding>& findings) const {
  internal::trace::WriteTimelineFile(path, log_->Copy(), findings,
                                     {.title = std::string(internal::report::BaseName(path))});
}

}  // namespace clrig
