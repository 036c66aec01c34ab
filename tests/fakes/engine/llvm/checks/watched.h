// Runs compiled kernels, and puts their findings and footprints in few words.

#ifndef CLRIG_TESTS_FAKES_ENGINE_LLVM_CHECKS_WATCHED_H_
#define CLRIG_TESTS_FAKES_ENGINE_LLVM_CHECKS_WATCHED_H_

#include <numeric>
#include <string>
#include <vector>

#include "clrig/tests/fakes/sim/evidence/observed.h"

namespace clrig::test {

using Need = internal::FootprintRequest::Need;

// "0..4 8..12"
inline std::string Words(const ByteSet& bytes) {
  std::string text;
  for (const auto [begin, end] : bytes.runs())
    text += (text.empty() ? "" : " ") + std::to_string(begin) + ".." + std::to_string(end);
  return text;
}

// A line for each: the severity, the rule, the message after the name of kernel "k", the element
// and the work-item.
inline std::string Words(const std::vector<Finding>& findings) {
  std::string text;
  for (const Finding& finding : findings) {
    constexpr std::string_view kSubject = "kernel \"k\" ";
    if (!text.empty()) text += '\n';
    text += (finding.severity == Severity::kError ? "error[" : "warning[") + finding.rule + "] ";
    text += finding.message.substr(finding.message.starts_with(kSubject) ? kSubject.size() : 0);
    if (!finding.objects.empty()) text += " | " + finding.objects[0].name;
    if (finding.sites.empty()) continue;
    text += " | by";
    for (const uint64_t id : finding.sites[0].work_item) text += " " + std::to_string(id);
  }
  return text;
}

struct Watched : Observed {
  explicit Watched(SimulatorOptions options = {}) : Observed(std::move(options)) {
    observer->plan.footprint.need = Need::kCertain;
  }

  // 0, 1, 2 and so on.
  Buffer<int> Counting(size_t size, cl_mem_flags flags = CL_MEM_READ_WRITE) const {
    std::vector<int> values(size);
    std::iota(values.begin(), values.end(), 0);
    return {context, values, flags};
  }

  // Runs the program's kernel "k", and returns its findings.
  template <class... Arguments>
  std::vector<Finding> Launch(const Program& program, const NDRange& range,
                              const Arguments&... arguments) {
    observer->recordings.clear();
    Run(Kernel(program, "k").SetArgs(arguments...), range);
    return Findings();
  }

  // Of the latest launch.
  std::string Touched(size_t argument) const {
    for (const auto& footprint : observer->recordings) {
      if (!footprint) continue;
      const Footprint::Accesses accesses = footprint->Of(argument);
      return "read " + Words(accesses.read) + "; wrote " + Words(accesses.written);
    }
    return "no footprint";
  }
};

}  // namespace clrig::test

#endif  // CLRIG_TESTS_FAKES_ENGINE_LLVM_CHECKS_WATCHED_H_
