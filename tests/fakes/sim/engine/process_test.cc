// How the helper process gets on with its host.

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>
#include <thread>

#include "clrig/tests/fakes/sim/host.h"

namespace clrig::test {
namespace {

namespace fs = std::filesystem;

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

constexpr const char* kProcessSource = R"(
kernel void increment(global int* x) { ++*x; }
kernel void spin(volatile global int* x) { while (*x) {} }
)";

// Sets an environment variable while it lives.
class Variable {
 public:
  Variable(const char* name, const std::string& value) : name_(name) {
    if (const char* old = std::getenv(name)) old_ = old;
    setenv(name, value.c_str(), 1);
  }
  ~Variable() { old_ ? setenv(name_, old_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> old_;
};

struct Counter : Host {
  using Host::Host;

  int Next() const {
    queue.Launch(Kernel(program, "increment").SetArgs(count));
    return queue.Read(count.Slice(0, 1)).front();
  }

  Program program = Build(kProcessSource);
  Buffer<int> count{context, std::vector<int>(100'000, 0)};  // large enough to be shared
};

class HelperProcess : public testing::Test {
 protected:
  // The live helpers that this test has started, which carry its mark in their environment.
  std::vector<pid_t> Helpers() const {
    std::vector<pid_t> found;
    for (const auto& entry : fs::directory_iterator("/proc")) {
      std::string name;
      std::string environment;
      std::getline(std::ifstream(entry.path() / "comm"), name);
      if (name == "clrig-engine")
        std::getline(std::ifstream(entry.path() / "environ"), environment, '\1');
      if (environment.find(mark_) != std::string::npos)
        found.push_back(std::stoi(entry.path().filename()));
    }
    return found;
  }

  bool AllHelpersEnd() const {
    for (int i = 0; i < 2000 && !Helpers().empty(); ++i)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    return Helpers().empty();
  }

 private:
  const std::string mark_ =
      std::to_string(std::chrono::steady_clock::now().time_since_epoch().count());
  const Variable variable_{"CLRIG_TEST_MARK", mark_};
};

TEST_F(HelperProcess, IsNotStartedForBodies) {
  Host host;
  host.queue.Launch(host.Define("k", [] {}));
  host.Build("a placeholder");
  host.queue.Finish();
  EXPECT_THAT(Helpers(), IsEmpty());
}

TEST_F(HelperProcess, IsOnePerSimulatorAndEndsWithItButNotWithItsThread) {
  std::optional<Counter> first;
  std::thread([&] { first.emplace(); }).join();
  const std::vector<pid_t> started = Helpers();
  EXPECT_EQ(first->Next(), 1);
  EXPECT_EQ(Helpers(), started);
  {
    const Counter second;
    EXPECT_EQ(second.Next(), 1);
    EXPECT_EQ(first->Next(), 2);
    EXPECT_THAT(Helpers(), SizeIs(2));
  }
  first.reset();
  EXPECT_TRUE(AllHelpersEnd());
}

TEST_F(HelperProcess, EndsInMidKernelWhenItsHostIsKilled) {
  std::array<int, 2> ready{};
  ASSERT_EQ(pipe(ready.data()), 0);
  const pid_t host = fork();
  if (host == 0) {
    const Counter counter;
    counter.Next();
    close(ready[1]);
    counter.queue.Launch(Kernel(counter.program, "spin").SetArgs(counter.count));
    counter.queue.Finish();
    _exit(0);
  }
  close(ready[1]);
  // This also shows that the helper has not kept the pipe, which is not closed on exec.
  pollfd end{ready[0], POLLIN, 0};
  EXPECT_EQ(poll(&end, 1, 100'000), 1);
  close(ready[0]);
  EXPECT_THAT(Helpers(), testing::Not(IsEmpty()));
  kill(host, SIGKILL);
  waitpid(host, nullptr, 0);
  EXPECT_TRUE(AllHelpersEnd());
}

TEST_F(HelperProcess, IsReplacedIfItWasKilledWhileIdle) {
  Counter counter;
  EXPECT_EQ(counter.Next(), 1);
  ASSERT_THAT(Helpers(), SizeIs(1));
  kill(Helpers().front(), SIGKILL);
  ASSERT_TRUE(AllHelpersEnd());
  EXPECT_EQ(counter.Next(), 2);
  EXPECT_THAT(counter.simulator.TakeFailures(), IsEmpty());
}

TEST_F(HelperProcess, IsNoChildOfTheHost) {
  sigset_t child;
  sigemptyset(&child);
  sigaddset(&child, SIGCHLD);
  pthread_sigmask(SIG_BLOCK, &child, nullptr);
  {
    const Counter counter;
    EXPECT_EQ(counter.Next(), 1);
    EXPECT_EQ(waitpid(-1, nullptr, WNOHANG | __WALL), -1);
  }
  EXPECT_TRUE(AllHelpersEnd());
  sigset_t pending;
  sigpending(&pending);
  EXPECT_EQ(sigismember(&pending, SIGCHLD), 0);
  pthread_sigmask(SIG_UNBLOCK, &child, nullptr);
}

TEST_F(HelperProcess, NeedsNothingOfItsHost) {
  const auto before = std::signal(SIGCHLD, SIG_IGN);
  const Variable cache("POCL_CACHE_DIR", "/dev/null/cache");
  const Variable path("PATH", "");
  const Variable devices("POCL_DEVICES", "none");
  const Host host;
  const Buffer<int> out(host.context, 1);
  host.queue.Launch(
      Kernel(host.Build("kernel void uncached(global int* x) { *x = 8; }"), "uncached")
          .SetArgs(out));
  EXPECT_THAT(host.queue.Read(out), ElementsAre(8));
  std::ignore = std::signal(SIGCHLD, before);
}

TEST_F(HelperProcess, IsNeitherSharedNorEndedByAForkedChild) {
  std::optional<Counter> counter(std::in_place);
  EXPECT_EQ(counter->Next(), 1);
  const std::vector<pid_t> own = Helpers();
  const pid_t child = fork();
  if (child == 0) {
    const bool counts = counter->Next() == 2 && counter->Next() == 3 && Helpers().size() == 2;
    counter.reset();
    _exit(counts ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(counter->Next(), 2);
  EXPECT_THAT(Helpers(), testing::IsSupersetOf(own));
}

TEST_F(HelperProcess, SharesNoMemoryWithAChildOfAHostThatHasClosedItsDescriptors) {
  const auto in_child = [](const auto& succeeds) {
    const pid_t child = fork();
    if (child == 0) _exit(succeeds() ? 0 : 1);
    int status = -1;
    waitpid(child, &status, 0);
    return status == 0;
  };
  EXPECT_TRUE(in_child([&] {
    const Counter counter;
    counter.Next();
    closefrom(STDERR_FILENO + 1);
    const bool child_counts = in_child([&] {
      counter.queue.Write(counter.count.Slice(0, 1), std::vector{10});
      return counter.Next() == 11;
    });
    return child_counts && counter.Next() == 2;
  }));
}

TEST_F(HelperProcess, WithoutPoclBodiesStillRunAndTheRestSaysWhy) {
  const Variable library("CLRIG_POCL_LIBRARY", "/dev/null/libpocl.so");
  const auto says_why = AllOf(HasSubstr("POCL is missing"), HasSubstr("install pocl-opencl-icd"));
  Counter counter;
  EXPECT_THAT(counter.program.BuildLog(counter.device), says_why);
  EXPECT_THROW(counter.Next(), Error);
  EXPECT_THAT(counter.simulator.TakeFailures(), ElementsAre(says_why));
  counter.simulator.DefineKernel("increment", [](std::span<int> x) { ++x[0]; });
  EXPECT_EQ(counter.Next(), 1);

  Host insisting({.engine = KernelEngine::kPocl});
  EXPECT_THAT([&] { insisting.Build(kProcessSource); },
              testing::ThrowsMessage<BuildError>(says_why));
  EXPECT_THAT(insisting.simulator.TakeFailures(), ElementsAre(says_why));
}

}  // namespace
}  // namespace clrig::test
