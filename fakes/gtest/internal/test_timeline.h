// What --clrig_timeline does for one Rig.

#ifndef CLRIG_FAKES_GTEST_INTERNAL_TEST_TIMELINE_H_
#define CLRIG_FAKES_GTEST_INTERNAL_TEST_TIMELINE_H_

#include <string>

#include "clrig/fakes/report/finding_list.h"
#include "clrig/fakes/trace/tracer.h"

namespace clrig::internal {

// For the test's thread.
class TestTimeline {
 public:
  // Throws as Tracer::WriteTimeline does.
  TestTimeline(std::string path, Api& target, Api& driver);

  Api& api() { return tracer_; }
  void Mark(const Finding& finding) { findings_.Add(finding); }

  // Replaces the file, unless that shows a failure. Fails the test if it cannot.
  void Write(bool checked, bool failed) const;

 private:
  const std::string path_;
  const std::string setting_;
  Tracer tracer_;
  report::FindingList findings_;
};

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_GTEST_INTERNAL_TEST_TIMELINE_H_
