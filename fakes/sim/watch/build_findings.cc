#include "fakes/sim/watch/build_findings.h"

#include <string>
#include <utility>
#include <vector>

#include "clrig/fakes/report/build_log.h"
#include "clrig/fakes/report/call_scope.h"
#include "clrig/fakes/report/rules.h"

namespace clrig::internal::sim {
namespace {

Finding UnlistedFinding(const std::string& what, std::vector<Finding::Site> sites,
                        std::string fix) {
  Finding finding =
      report::NewFinding(report::Rule::kUnlistedFeature, Severity::kWarning,
                         "the program uses " + what + ", which the device does not list");
  for (Finding::Site& site : sites) site.role = "used at";
  finding.sites = std::move(sites);
  finding.calls = {report::CallScope::Current().As("built by")};
  finding.subject = what;
  finding.fix = std::move(fix);
  return finding;
}

}  // namespace

void ReportUnlisted(Journal& journal, const Program::Build& build,
                    const engine::BuildOptions& options) {
  if (!journal.observer || build.status != CL_BUILD_SUCCESS) return;
  if (!options.ListsLanguage(build.device->profile)) {
    journal.observer->Found(UnlistedFinding("the version of OpenCL C that -cl-std names", {},
                                            "pass a version from CL_DEVICE_OPENCL_C_ALL_VERSIONS; "
                                            "with opencl.hpp, define CL_HPP_CL_1_2_DEFAULT_BUILD"));
  }
  for (const engine::UnlistedUse& use : build.module->unlisted()) {
    journal.observer->Found(
        UnlistedFinding(use.feature, report::FirstErrorIn(use.log).sites,
                        "another compiler may refuse it, so put it under #ifdef " + use.feature +
                            ", or test on a device that has it, such as full"));
  }
}

}  // namespace clrig::internal::sim
