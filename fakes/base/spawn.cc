#include "clrig/fakes/base/spawn.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>

// The C library's other name for clone. Sanitizers take the usual one for a fork.
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
extern "C" int __clone(int (*function)(void*), void* stack, int flags, void* argument, ...);

namespace clrig::internal {
namespace {

constexpr int kMostDescriptors = 8;
constexpr size_t kStackSize = size_t{64} << 10;

// Both children borrow the host's memory while its thread waits, so that a large host starts them
// as fast as a small one. They may only make system calls, hence the plain arrays.
struct Plan {
  int program;
  int descriptors[kMostDescriptors];  // NOLINT(modernize-avoid-c-arrays)
  int count;
  char* const* arguments;
  char* const* environment;
  void* second_stack;
  int error;
};

[[gnu::no_sanitize("address", "thread", "undefined")]] int Execute(void* data) {
  Plan& plan = *static_cast<Plan*>(data);
  // First out of each other's way, then into place.
  const auto program = syscall(SYS_fcntl, plan.program, F_DUPFD_CLOEXEC, kMostDescriptors);
  for (int i = 0; i < plan.count; ++i) {
    plan.descriptors[i] = static_cast<int>(
        syscall(SYS_fcntl, plan.descriptors[i], F_DUPFD_CLOEXEC, kMostDescriptors));
  }
  bool placed = true;
  for (int i = 0; placed && i < plan.count; ++i)
    placed = syscall(SYS_dup3, plan.descriptors[i], i, 0) == i;
  if (placed) syscall(SYS_execveat, program, "", plan.arguments, plan.environment, AT_EMPTY_PATH);
  plan.error = errno;
  return 1;
}

// Only a child that never calls exec can end without a signal to its parent.
[[gnu::no_sanitize("address", "thread", "undefined")]] int StartAndLeave(void* data) {
  Plan& plan = *static_cast<Plan*>(data);
  if (__clone(Execute, plan.second_stack, CLONE_VM | CLONE_VFORK | SIGCHLD, data) < 0)
    plan.error = errno;
  return 0;
}

}  // namespace

void SpawnDetached(const File& program, std::vector<std::string> arguments,
                   std::span<const int> descriptors) {
  std::vector<char*> words;
  words.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) words.push_back(argument.data());
  words.push_back(nullptr);
  std::vector<char*> environment;
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    if (!std::string_view(*entry).starts_with("LD_PRELOAD=")) environment.push_back(*entry);
  }
  environment.push_back(nullptr);

  std::vector<std::byte> stacks(2 * kStackSize);
  Plan plan{program.get(),
            {},
            static_cast<int>(descriptors.size()),
            words.data(),
            environment.data(),
            stacks.data() + kStackSize,
            0};
  std::ranges::copy(descriptors, std::begin(plan.descriptors));

  // The host's handlers must not run in the children.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const int child =
      __clone(StartAndLeave, stacks.data() + stacks.size(), CLONE_VM | CLONE_VFORK, &plan);
  if (child < 0) {
    plan.error = errno;
  } else {
    waitpid(child, nullptr, __WALL);
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  errno = plan.error;
  if (plan.error != 0) ThrowErrno("cannot start the helper process");
}

}  // namespace clrig::internal
