// A table that names the host bugs in the calls that pass through it, over any other table.
//
//   clrig::Simulator simulator;
//   clrig::Checker checker(simulator);
//   RunApplication(checker);
//   for (const clrig::Finding& finding : checker.TakeFinalFindings()) std::cerr << finding;
//
// docs/rules.md has the rules. A Rig, `clrig run` and `clrig golden` have a checker already.

#ifndef CLRIG_FAKES_CHECK_CHECKER_H_
#define CLRIG_FAKES_CHECK_CHECKER_H_

#include <memory>
#include <vector>

#include "clrig/fakes/check/checker_control.h"
#include "clrig/fakes/report/finding.h"
#include "clrig/runtime/forwarding_api.h"

namespace clrig {
namespace internal::check {

class CallDecoder;

}  // namespace internal::check
namespace internal::report {

class Collector;
class Sink;

}  // namespace internal::report

// Thread-safe. Every call of the program must pass through it, from the first.
class Checker final : public ForwardingApi, public internal::check::CheckerControl {
 public:
  // `target` must outlive the checker. A Simulator, also below ForwardingApis, adds evidence of
  // what kernels touch, and serves one checker at a time.
  explicit Checker(Api& target);

  // For clrig's own tools: findings go to `sink`, and the two members below return none.
  Checker(Api& target, internal::report::Sink& sink);

  ~Checker() override;

  // What is certain already, and has not been taken before.
  std::vector<Finding> TakeFindings();

  // The same, and what shows only when the program has ended, such as leaks. After a program that
  // has not `succeeded`, its refused calls count, and what it left unreleased does not.
  std::vector<Finding> TakeFinalFindings(bool succeeded = true);

#define CLRIG_DECLARE(Result, name, parameters, arguments) Result name parameters override;
  CLRIG_ENTRY_POINTS(CLRIG_DECLARE)
#undef CLRIG_DECLARE

 private:
  internal::DeviceControl* device() const override;
  void Excuse(Omission omission, const void* handle) override;
  void CheckMappedMemory() override;
  void Settle() override;
  void StartAnew() override;
  std::vector<const void*> Held() override;
  Finding SetAside(const void* handle) override;
  void EndTest() override;

  std::shared_ptr<internal::report::Collector> collector_;  // only its maker needs the type
  std::unique_ptr<internal::check::CallDecoder> decoder_;
};

}  // namespace clrig

#endif  // CLRIG_FAKES_CHECK_CHECKER_H_
