#include "fakes/gtest/internal/test_timeline.h"

#include <exception>
#include <iostream>
#include <utility>

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/base/printable.h"
#include "clrig/fakes/trace/timeline_file.h"
#include "fakes/gtest/internal/test_result.h"

namespace clrig::internal {
namespace {

constinit Mutex file_mutex;  // guards both below
constinit bool file_is_cleared = false;
constinit bool file_shows_a_failure = false;

std::string SettingOf(const Simulator* simulator) {
  if (simulator == nullptr) return "a real driver";
  const SimulatorOptions& options = simulator->options();
  return "device " + options.devices.front().name() + ", schedule " + options.schedule.ToString();
}

std::string TestName() { return RunningTest().empty() ? "Rig" : RunningTest().front(); }

}  // namespace

TestTimeline::TestTimeline(std::string path, const Simulator* simulator)
    : path_(std::move(path)), setting_(SettingOf(simulator)) {
  const Lock lock(file_mutex);
  if (!file_is_cleared) trace::ClearTimelineFile(path_);
  file_is_cleared = true;
}

void TestTimeline::Write(const trace::Log& log, bool checked, bool failed) const {
  const Lock lock(file_mutex);
  if (file_shows_a_failure) return;
  file_shows_a_failure = failed;
  try {
    trace::WriteTimelineFile(path_, log.Copy(), findings_.findings(),
                             {TestName(), setting_, checked});
    if (failed)
      std::cout << "note: the timeline of this failure is in " << Printable(path_) << "\n";
  } catch (const std::exception& error) {
    Fail(error.what());
  }
}

}  // namespace clrig::internal
