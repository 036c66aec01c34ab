#include "clrig/fakes/icd/test_channel.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <thread>

#include "clrig/fakes/base/codec.h"

namespace clrig::internal::icd {
namespace {

// A pipe that the command reads.
constexpr const char* kBellFile = "/bell";

// A test's counter holds the run's `findings_of_tests` from when the test last asked, or one of
// these.
constexpr int64_t kAlwaysAsk = -1;
constexpr int64_t kEnded = -2;

// The values of a question's counter.
enum Answered : int8_t { kNotYet, kWithNothing, kInAFile };

std::string VerdictFile(const RunDirectory& run_directory, Counter question) {
  return run_directory.folder() + "/verdict-" + std::to_string(question);
}

// Returns whether a command still listens.
bool Ring(const RunDirectory& run_directory) {
  const std::string path = run_directory.folder() + kBellFile;
  const int probe = open(path.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC);
  if (probe < 0) return false;
  // As a reader too, this process gets no SIGPIPE if the command has just gone.
  const int reader = open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  const bool has_rung = reader >= 0 && (write(probe, "", 1) == 1 || errno == EAGAIN);
  close(probe);
  if (reader >= 0) close(reader);
  return has_rung;
}

}  // namespace

Counter BeginTest(const RunDirectory& run_directory, const std::string& name) {
  return run_directory.Send({Notice::Kind::kTest, name}, run_directory.counts().findings_of_tests)
      .value_or(0);
}

void EndTest(const RunDirectory& run_directory, Counter test) {
  run_directory.counter(test) = kEnded;
}

bool HasEnded(const RunDirectory& run_directory, Counter test) {
  return run_directory.counter(test) == kEnded;
}

void SendExcuse(const RunDirectory& run_directory, const Excuse& excuse) {
  run_directory.Send({Notice::Kind::kExcuse, Encoded(excuse)});
  run_directory.counter(excuse.test) = kAlwaysAsk;
}

std::string AskForVerdict(const RunDirectory& run_directory, const Question& question) {
  std::atomic<int64_t>& last_asked = run_directory.counter(question.test);
  // Most tests have no finding, and should not wait for another process.
  const int64_t findings = run_directory.counts().findings_of_tests;
  if (last_asked != kAlwaysAsk && last_asked.exchange(findings) == findings) return "";
  const std::optional<Counter> sent =
      run_directory.Send({Notice::Kind::kQuestion, Encoded(question)});
  if (!sent) return "";
  const std::atomic<int64_t>& answered = run_directory.counter(*sent);
  constexpr std::chrono::microseconds kLongestPause(5000);
  for (std::chrono::microseconds pause(50); answered == kNotYet && Ring(run_directory);) {
    std::this_thread::sleep_for(pause);
    pause = std::min(pause * 3 / 2, kLongestPause);
  }
  return answered == kInAFile ? ReadWholeFile(VerdictFile(run_directory, *sent)) : "";
}

VerdictDesk::VerdictDesk(const RunDirectory& run_directory) : run_directory_(run_directory) {
  const std::string path = run_directory.folder() + kBellFile;
  if (mkfifo(path.c_str(), S_IRUSR | S_IWUSR) != 0) ThrowErrno("cannot make " + path);
  // With no writer it would be ready all the time.
  bell_ = File(open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC));
}

void VerdictDesk::Reset() const {
  std::array<char, 4096> rings{};
  while (read(bell_.get(), rings.data(), rings.size()) > 0) {
  }
}

void VerdictDesk::Answer(const Notice& question, const std::string& verdict) const {
  const std::string path = VerdictFile(run_directory_, question.counter);
  // If it cannot be written, the findings still fail the run.
  const bool has_file = !verdict.empty() && WriteWholeFile(path, verdict);
  run_directory_.counter(question.counter) = has_file ? kInAFile : kWithNothing;
}

}  // namespace clrig::internal::icd
