#include "tests/fakes/engine/llvm/work_items/cases.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace clrig::test {
namespace {

constexpr const char* kCaseMacros = R"(
#define G ((int)get_global_id(0))
#define L ((int)get_local_id(0))
#define W ((int)get_group_id(0))
#define SYNC(space) barrier(CLK_##space##_MEM_FENCE)
#define TEN(x) x x x x x x x x x x
#define TOO_LARGE_TO_INLINE(v) if (v == 9999) { TEN(TEN(TEN(v = v * v + 1;))) }
typedef struct { char c; int i; } Padded;
typedef struct { int x, y, z; } Triple;
)";

std::string VerdictOf(const std::string& severity, const std::string& rule,
                      std::vector<int> lines) {
  std::ranges::sort(lines);
  std::string text = severity + '[' + rule + ']';
  for (const int line : lines) text += ' ' + std::to_string(line);
  return text + '\n';
}

}  // namespace

std::string ErrorAt(const std::string& rule, const std::vector<int>& lines) {
  return VerdictOf("error", rule, lines);
}

std::string WarningAt(const std::string& rule, const std::vector<int>& lines) {
  return VerdictOf("warning", rule, lines);
}

std::string Verdicts(const std::vector<Finding>& findings) {
  std::vector<std::string> verdicts;
  for (const Finding& finding : findings) {
    std::vector<int> lines;
    for (const Finding::Site& site : finding.sites) {
      if (site.role != "called from") lines.push_back(site.line);
    }
    // The later ones tell where the value has come from.
    if (finding.rule == "uninitialized-memory") lines.resize(std::min<size_t>(lines.size(), 1));
    verdicts.push_back(
        (finding.severity == Severity::kError ? ErrorAt : WarningAt)(finding.rule, lines));
  }
  std::ranges::sort(verdicts);
  return std::accumulate(verdicts.begin(), verdicts.end(), std::string());
}

std::string KernelSource(const std::string& parameters, const std::vector<std::string>& lines,
                         const std::string& functions) {
  std::string source = kCaseMacros;
  source += "#line 101\n" + functions + "\nkernel void k(" + parameters + ") {\n#line 1\n";
  for (const std::string& line : lines) source += line + '\n';
  return source + '}';
}

std::vector<Finding> FindingsOfCase(Observed& host, const KernelCase& each,
                                    const std::string& options) {
  constexpr size_t kSize = 256;
  std::vector<int> counting(kSize);
  std::iota(counting.begin(), counting.end(), 0);
  const Buffer a(host.context, std::vector<int>(kSize));
  const Buffer b(host.context, counting);
  const Buffer<int> u(host.context, kSize);
  const Buffer ro(host.context, counting, CL_MEM_READ_ONLY);
  const std::string source = KernelSource(
      "global int* a, global int* b, global int* u, global int* ro, local int* l, int n",
      each.lines, each.functions);
  Kernel kernel(host.Build(source, "-w " + options), "k");
  host.Run(kernel.SetArgs(a, b, u, ro, Local<int>(kSize), 16), NDRange(32).WithLocal({16}));
  if (!each.a.empty()) {
    std::vector<int> got = host.queue.Read(a.Slice(0, each.a.size()));
    for (size_t i = 0; i < got.size(); ++i) {
      if (each.a[i] == kAnyValue) got[i] = kAnyValue;
    }
    EXPECT_EQ(got, each.a);
  }
  return host.Findings();
}

void InEachOrder(const std::function<void(Observed&)>& check, const Profile& profile) {
  using Need = internal::FootprintRequest::Need;
  for (const auto& [schedule, all_cores] : {std::pair("late", false),
                                            {"late,falling-items", false},
                                            {"late,shuffled-items=3", false},
                                            {"late", true}}) {
    SCOPED_TRACE(std::string(schedule) + (all_cores ? ", on all cores" : ""));
    Observed host({.devices = {profile},
                   .schedule = Schedule::Parse(schedule).value(),
                   .all_cores = all_cores});
    // The checks must hold with a footprint and without.
    host.observer->plan.footprint.need = all_cores ? Need::kCertain : Need::kNone;
    check(host);
  }
}

void ExpectCases(const std::vector<KernelCase>& cases, const std::string& options,
                 const Profile& profile) {
  // One message for each case is enough.
  std::vector<bool> has_failed(cases.size());
  InEachOrder(
      [&](Observed& host) {
        for (size_t i = 0; i < cases.size(); ++i) {
          if (has_failed[i]) continue;
          SCOPED_TRACE(::testing::PrintToString(cases[i].lines));
          std::vector<Finding> findings;
          EXPECT_NO_THROW(findings = FindingsOfCase(host, cases[i], options));
          has_failed[i] = Verdicts(findings) != cases[i].findings;
          EXPECT_EQ(Verdicts(findings), cases[i].findings);
        }
      },
      profile);
}

}  // namespace clrig::test
