#include "clrig/fakes/report/report_file.h"

#include "clrig/fakes/base/words.h"
#include "clrig/fakes/report/json.h"
#include "clrig/fakes/report/sarif.h"

namespace clrig::internal::report {

std::string ReportText(const std::string& path, const std::vector<Finding>& findings,
                       size_t suppressed) {
  return Lower(path).ends_with(".sarif") ? ToSarif(findings, suppressed)
                                         : ToJson(findings, suppressed);
}

bool IsReport(std::istream& file) {
  constexpr size_t kEnough = 100;
  std::string start;
  for (char next = 0; start.size() < kEnough && file >> next;) start += next;
  return start.starts_with(R"({"version":1,"findings":[)") ||
         start.starts_with(R"({"version":"2.1.0","runs":[{"tool":{"driver":{"name":"clrig",)");
}

}  // namespace clrig::internal::report
