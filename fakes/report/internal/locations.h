// The lines that a finding is about, for tools that show it beside the source.

#ifndef CLRIG_FAKES_REPORT_INTERNAL_LOCATIONS_H_
#define CLRIG_FAKES_REPORT_INTERNAL_LOCATIONS_H_

#include <filesystem>
#include <string>
#include <vector>

#include "clrig/fakes/report/finding.h"
#include "fakes/report/internal/source_files.h"

namespace clrig::internal::report {

struct Location {
  Finding::Frame frame;
  std::filesystem::path path;  // as Project::PathOf gives it
  std::string role;            // "written by clEnqueueWriteBuffer on queue 1"
};

// Every place that is printed. The first is the one to blame: a line of the user's kernel, or else
// the user's own line in the latest call.
std::vector<Location> LocationsOf(const Finding& finding, const Project& project);

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_INTERNAL_LOCATIONS_H_
