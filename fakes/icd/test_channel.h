// How a test runner in the program and the command talk about tests. The runner says where each
// begins and what it excuses, and then waits for a verdict, since only the command can name places
// and knows the suppressions.

#ifndef CLRIG_FAKES_ICD_TEST_CHANNEL_H_
#define CLRIG_FAKES_ICD_TEST_CHANNEL_H_

#include <poll.h>

#include <cstdint>
#include <string>
#include <tuple>

#include "clrig/fakes/base/file.h"
#include "clrig/fakes/icd/run_directory.h"

namespace clrig::internal::icd {

// Names the counter that holds the number of the test that is running, for a process and for all
// that it starts.
inline constexpr const char* kTestsVariable = "CLRIG_TESTS";

// The text of a kExcuse notice. A test's number is the counter of its kTest notice.
struct Excuse {
  static auto Fields(auto& self) {
    return std::tie(self.test, self.rule, self.place, self.is_expected);
  }

  Counter test = 0;
  std::string rule{};
  std::string place{};
  bool is_expected = false;
};

// The text of a kQuestion notice.
struct Question {
  static auto Fields(auto& self) { return std::tie(self.test, self.has_succeeded); }

  Counter test = 0;
  bool has_succeeded = false;  // its body has, so what it expects must have come
};

// A runner's end. All are thread-safe. BeginTest gives 0 if the run has no room for the test.
Counter BeginTest(const RunDirectory& run_directory, const std::string& name);
void EndTest(const RunDirectory& run_directory, Counter test);
bool HasEnded(const RunDirectory& run_directory, Counter test);
void SendExcuse(const RunDirectory& run_directory, const Excuse& excuse);

// What the test has done wrong since it last asked: a line with the place, and then the findings.
// Empty if there is nothing, or no command listens.
std::string AskForVerdict(const RunDirectory& run_directory, const Question& question);

// The command's end. Without one, no test is judged.
class VerdictDesk {
 public:
  // Throws std::system_error.
  explicit VerdictDesk(const RunDirectory& run_directory);

  // It is ready once a question has been sent, until Reset.
  pollfd Awaited() const { return {bell_.get(), POLLIN, 0}; }
  void Reset() const;

  void Answer(const Notice& question, const std::string& verdict) const;

 private:
  const RunDirectory& run_directory_;
  File bell_;
};

}  // namespace clrig::internal::icd

#endif  // CLRIG_FAKES_ICD_TEST_CHANNEL_H_
