// A backend and the tables above it. A Rig makes one, and ends it, unless static variables keep
// objects of it: opencl.hpp's default context, say. It then waits for the next Rig, or for the
// exit.

#ifndef CLRIG_FAKES_GTEST_INTERNAL_STATION_H_
#define CLRIG_FAKES_GTEST_INTERNAL_STATION_H_

#include <sys/types.h>
#include <unistd.h>

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "clrig/fakes/gtest/rig.h"
#include "clrig/fakes/report/collector.h"
#include "clrig/fakes/report/suppressions.h"
#include "clrig/fakes/stack/stack.h"
#include "fakes/gtest/internal/real_driver.h"
#include "fakes/gtest/internal/statics.h"

namespace clrig::internal {

// For the test's thread.
class Station {
 public:
  // One that waits and fits, or else a new one. Throws as Rig's constructor does.
  static std::unique_ptr<Station> Open(Backend backend, SimulatorOptions options, bool checked);

  static void Close(std::unique_ptr<Station> station);

  // Whether one waits, and so holds objects that no Rig can use now.
  static bool IsAnyWaiting();

  // Resolved.
  struct Remains {
    std::vector<Finding> findings;  // what destructors did wrong, and the leaks of what they lost
    std::vector<Finding> kept;      // the leaks of what a variable holds to the very end
  };

  // Once the static variables are destroyed.
  static Remains RemainsAtExit();

  Station(Backend backend, SimulatorOptions options);

  // One of the two is null.
  Simulator* simulator() const { return simulator_.get(); }
  RealDriver* real_driver() const { return real_driver_.get(); }

  stack::Stack& stack() { return *stack_; }
  report::Collector& collector() { return collector_; }

  // After this, what static variables keep is no leak, and what they have lost or forgotten is one.
  void SetKeptAside();

  // Whether it has found objects that were not kept when it was opened.
  bool keeps_new_objects() const { return keeps_new_objects_; }

  // Calls SetKeptAside, and ends the pending commands and the C++ bodies.
  void EndTest();

  // These last until it is closed.
  report::Collector::Filter filter;
  const report::Suppressions* suppressions = nullptr;  // the test's, also for what it keeps
  bool may_keep_new_objects = true;

 private:
  static Api* TableOf(const void* handle);

  void BuildStack(bool checked);
  std::vector<const void*> Held();  // but for those in leaked_
  std::set<const void*> InStatics(const std::vector<const void*>& handles,
                                  Reach reach = Reach::kVariablesAndHeap) const;
  Finding LeakOf(const void* handle);
  void JudgeOrphans();
  void AddRemains(Remains& remains);

  const Backend backend_;
  const pid_t process_ = getpid();  // a fork lacks its threads, and shares its memory
  std::unique_ptr<Simulator> simulator_;
  std::unique_ptr<RealDriver> real_driver_;
  report::Collector collector_{[this](Finding& finding) { return !filter || filter(finding); }};
  std::optional<stack::Stack> stack_;

  std::map<const void*, std::optional<Finding>> kept_;  // each with its leak, under a checker
  std::set<const void*> leaked_;                        // and judged by an earlier test
  std::set<const void*> owned_orphans_;  // kept past their context, and left to a destructor
  bool keeps_new_objects_ = false;
};

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_GTEST_INTERNAL_STATION_H_
