// A table that notes every call and command on its way to another, and draws them as a timeline.
//
//   clrig::Simulator simulator;
//   clrig::Checker checker(simulator);
//   clrig::Tracer tracer(checker, simulator);
//   RunApplication(tracer);
//   tracer.WriteTimeline("run.html", checker.TakeFinalFindings());

#ifndef CLRIG_FAKES_TRACE_TRACER_H_
#define CLRIG_FAKES_TRACE_TRACER_H_

#include <memory>
#include <string>
#include <vector>

#include "clrig/fakes/report/finding.h"
#include "clrig/runtime/forwarding_api.h"

namespace clrig {
namespace internal::trace {

class Log;
class Recorder;

}  // namespace internal::trace

// Thread-safe. It changes neither what the program sees nor the simulator's schedule.
class Tracer final : public ForwardingApi {
 public:
  explicit Tracer(Api& target) : Tracer(target, target) {}

  // `driver` is the table below all of `target`'s wrappers, and answers the tracer's own queries.
  // Both must outlive the tracer.
  Tracer(Api& target, Api& driver);

  Tracer(Api& target, Api& driver, std::unique_ptr<internal::trace::Log> log);
  ~Tracer() override;

  // Draws all that has happened so far: a page if `path` ends in .html, a trace for Perfetto if in
  // .json. Throws std::invalid_argument for another ending, and std::system_error if it cannot
  // write.
  void WriteTimeline(const std::string& path, const std::vector<Finding>& findings = {}) const;

#define CLRIG_DECLARE(Result, name, parameters, arguments) Result name parameters override;
  CLRIG_ENTRY_POINTS(CLRIG_DECLARE)
#undef CLRIG_DECLARE

 private:
  friend internal::trace::Log& LogOf(const Tracer& tracer) { return *tracer.log_; }

  std::unique_ptr<internal::trace::Log> log_;
  std::unique_ptr<internal::trace::Recorder> recorder_;
};

}  // namespace clrig

#endif  // CLRIG_FAKES_TRACE_TRACER_H_
