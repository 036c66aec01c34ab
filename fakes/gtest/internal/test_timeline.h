// What --clrig_timeline does for one Rig.

#ifndef CLRIG_FAKES_GTEST_INTERNAL_TEST_TIMELINE_H_
#define CLRIG_FAKES_GTEST_INTERNAL_TEST_TIMELINE_H_

#include <string>

#include "clrig/fakes/report/finding_list.h"
#include "clrig/fakes/sim/simulator.h"
#include "clrig/fakes/trace/log.h"

namespace clrig::internal {

// For the test's thread.
class TestTimeline {
 public:
  // `simulator` is null for POCL. Throws as Tracer::WriteTimeline does.
  TestTimeline(std::string path, const Simulator* simulator);

  void Mark(const Finding& finding) { findings_.Add(finding); }

  // Replaces the file, unless that shows a failure. Fails the test if it cannot.
  void Write(const trace::Log& log, bool checked, bool failed) const;

 private:
  const std::string path_;
  const std::string setting_;
  report::FindingList findings_;
};

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_GTEST_INTERNAL_TEST_TIMELINE_H_
