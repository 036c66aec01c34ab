#include "tools/cli/output/kept_objects.h"

#include <cstdint>
#include <map>
#include <string>

#include <fmt/core.h>

#include "clrig/fakes/base/words.h"
#include "clrig/fakes/report/dependencies.h"
#include "clrig/fakes/report/rules.h"
#include "clrig/runtime/internal/check.h"

namespace clrig::internal::cli {

bool IsKeptUntilExit(const Finding& finding) {
  return finding.rule == "leak" && finding.severity == Severity::kWarning;
}

Finding SumOfKept(const std::vector<Finding>& kept) {
  uint64_t total = 0;
  std::map<std::string, uint64_t> counts;
  for (const Finding& finding : kept) {
    total += finding.count;
    counts[report::MakerOfLeak(finding)] += finding.count;
  }
  counts.erase("");
  std::vector<std::string> shares;
  shares.reserve(counts.size());
  for (const auto& [maker, count] : counts)
    shares.push_back(fmt::format("{} made by {}", count, maker));
  return report::NewFinding(report::Rule::kLeak, Severity::kWarning,
                            fmt::format("{} {} kept until exit{}; --report or --strict says where",
                                        Count(total, "object"), total == 1 ? "is" : "are",
                                        shares.empty() ? "" : " (" + Join(shares, ", ") + ')'));
}

}  // namespace clrig::internal::cli
