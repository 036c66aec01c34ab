// Tables of small kernels, whose findings must not depend on how their work-items are run.

#ifndef CLRIG_TESTS_FAKES_ENGINE_LLVM_WORK_ITEMS_CASES_H_
#define CLRIG_TESTS_FAKES_ENGINE_LLVM_WORK_ITEMS_CASES_H_

#include <functional>
#include <string>
#include <vector>

#include "clrig/tests/fakes/sim/evidence/observed.h"

namespace clrig::test {

// The body of a kernel that runs on 32 work-items in groups of 16. Its arguments have 256 ints:
// `a` is zero, `b` and the read-only `ro` count from 0, and nothing has written `u` or the local
// `l`. The argument `n` is 16. G, L and W are the global, local and group IDs, and SYNC(LOCAL) is a
// barrier with that flag.
struct KernelCase {
  std::vector<std::string> lines;
  std::string findings{};   // as Verdicts gives them
  std::vector<int> a{};     // its first elements afterwards; the host reads only these
  std::string functions{};  // they begin at line 101
};

inline constexpr int kAnyValue = -12345;  // in KernelCase::a

// The macros of a case, then the kernel "k".
std::string KernelSource(const std::string& parameters, const std::vector<std::string>& lines,
                         const std::string& functions = "");

// Runs a case once.
std::vector<Finding> FindingsOfCase(Observed& host, const KernelCase& each,
                                    const std::string& options = "");

// In rising, falling and shuffled order, and on all cores.
void InEachOrder(const std::function<void(Observed&)>& check, const Profile& profile = {});

void ExpectCases(const std::vector<KernelCase>& cases, const std::string& options = "",
                 const Profile& profile = {});

// A line for each, sorted: the severity, the rule, and the kernel's lines in rising order, without
// their callers.
std::string Verdicts(const std::vector<Finding>& findings);

std::string ErrorAt(const std::string& rule, const std::vector<int>& lines);
std::string WarningAt(const std::string& rule, const std::vector<int>& lines);

inline std::string RaceAt(int one, int other) { return ErrorAt("work-item-race", {one, other}); }
inline std::string MildRaceAt(int one, int other) {
  return WarningAt("work-item-race", {one, other});
}

// The line that uses an undefined value, and the one that stores one which the host then reads.
inline std::string UsedAt(int line) { return ErrorAt("uninitialized-memory", {line}); }
inline std::string StoredAt(int line) { return WarningAt("uninitialized-memory", {line}); }

}  // namespace clrig::test

#endif  // CLRIG_TESTS_FAKES_ENGINE_LLVM_WORK_ITEMS_CASES_H_
