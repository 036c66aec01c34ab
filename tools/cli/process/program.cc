#include "tools/cli/process/program.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <thread>

#include <fmt/core.h>

#include "clrig/fakes/base/file.h"
#include "clrig/tools/cli/verb.h"
#include "tools/cli/process/group_witness.h"
#include "tools/cli/process/processes.h"

namespace clrig::internal::cli {
namespace {

// What the program should inherit, and clrig must change for itself.
struct SignalState {
  sigset_t mask;
  struct sigaction on_child;
};

sigset_t AllSignals() {
  sigset_t all;
  sigfillset(&all);
  return all;
}

SignalState TakeOverSignals() {
  SignalState before{};
  const sigset_t all = AllSignals();
  sigprocmask(SIG_BLOCK, &all, &before.mask);
  // While SIGCHLD is ignored, a child's status is thrown away.
  const struct sigaction by_default{};
  sigaction(SIGCHLD, &by_default, &before.on_child);
  return before;
}

std::vector<char*> Pointers(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

pid_t Start(const ProgramOptions& program, const Environment& environment,
            const SignalState& signals) {
  std::vector<std::string> command = program.command;
  std::vector<std::string> variables;
  for (const auto& [name, value] : environment) variables.push_back(name + '=' + value);
  const std::vector<char*> argv = Pointers(command);
  const std::vector<char*> envp = Pointers(variables);

  int failure[2];  // carries errno if exec fails, and closes if it succeeds
  if (pipe2(failure, O_CLOEXEC) != 0) ThrowErrno("cannot start a process");
  const pid_t parent = getpid();
  // A sweep starts thousands, and has much debug information to copy. The child makes only system
  // calls, and clrig has no signal handlers that could run in it.
  const pid_t child = vfork();  // NOLINT(bugprone-unsafe-functions)
  if (child < 0) ThrowErrno("cannot start a process");
  if (child == 0) {
    // The one signal that cannot be passed on.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(kExitBroken);
    for (const auto& [number, own] : program.streams) dup2(own, number);
    sigaction(SIGCHLD, &signals.on_child, nullptr);
    sigprocmask(SIG_SETMASK, &signals.mask, nullptr);
    if (program.before_exec) program.before_exec();
    execvpe(argv[0], argv.data(), envp.data());
    const int error = errno;
    _exit(write(failure[1], &error, sizeof(error)) > 0 ? kExitBadInput : kExitBroken);
  }
  close(failure[1]);
  int error = 0;
  const bool failed = read(failure[0], &error, sizeof(error)) > 0;
  close(failure[0]);
  if (!failed) return child;
  waitpid(child, nullptr, 0);
  throw UsageError(fmt::format(R"(cannot run "{}": {})", command[0], std::strerror(error)));
}

// The other end of a pipe must notice when the program closes its end.
void LetGoOfStreams() {
  const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
  if (nothing < 0) return;
  dup2(nothing, STDIN_FILENO);
  dup2(nothing, STDOUT_FILENO);
  if (nothing > STDOUT_FILENO) close(nothing);
}

// Leaves out what concerns clrig itself, and what the program has sent.
bool IsFromOutside(const siginfo_t& info, pid_t child) {
  if (info.si_code > 0) return info.si_code == SI_KERNEL;
  return info.si_pid != child && info.si_pid != getpid();
}

bool AsksToEnd(int signal) {
  return signal == SIGHUP || signal == SIGINT || signal == SIGQUIT || signal == SIGTERM;
}

// Returns false if none came before the interval was over, or a descriptor ready.
bool AwaitSignal(const ProgramOptions& program, siginfo_t& info) {
  const sigset_t all = AllSignals();
  timespec interval = {.tv_sec = 0, .tv_nsec = 100'000'000};
  if (program.awaited) {
    std::vector<pollfd> awaited = program.awaited();
    awaited.push_back({signalfd(-1, &all, SFD_CLOEXEC), POLLIN, 0});
    ppoll(awaited.data(), awaited.size(), &interval, nullptr);
    close(awaited.back().fd);
    interval = {};
  }
  return sigtimedwait(&all, &info, &interval) > 0;
}

std::vector<siginfo_t> TakePending(const sigset_t& signals) {
  std::vector<siginfo_t> taken;
  const timespec at_once{};
  for (siginfo_t info{}; sigtimedwait(&signals, &info, &at_once) > 0;) taken.push_back(info);
  return taken;
}

void PassOn(const siginfo_t& info, bool program_has_it, Ending& ending) {
  if (!IsFromOutside(info, ending.process)) return;
  if (!program_has_it) kill(ending.process, info.si_signo);
  if (AsksToEnd(info.si_signo)) ending.interruption = info.si_signo;
}

// Waits for a signal, and sees to it that the program gets each once.
void RelaySignals(const ProgramOptions& program, GroupWitness& witness, Ending& ending) {
  siginfo_t first{};
  const bool came = AwaitSignal(program, first);
  if (came ? !IsFromOutside(first, ending.process) : witness.IsFresh()) return;
  // `timeout` and service managers signal clrig, and the rest of its group just afterwards.
  if (came && AsksToEnd(first.si_signo) && !witness.HasSeen(first.si_signo))
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  const sigset_t to_group = witness.Take();
  std::vector<siginfo_t> signals = TakePending(to_group);
  if (came) signals.push_back(first);
  const bool is_in_group = getpgid(ending.process) == getpgrp();
  for (const siginfo_t& info : signals)
    PassOn(info, is_in_group && sigismember(&to_group, info.si_signo) == 1, ending);
}

// The program's status, if that has changed. Processes that clrig has adopted are buried too.
std::optional<int> Reap(pid_t program) {
  std::optional<int> changed;
  int status = 0;
  for (pid_t child = 0; (child = waitpid(-1, &status, WNOHANG | WUNTRACED)) > 0;) {
    if (child == program) changed = status;
  }
  return changed;
}

void StopIfOverdue(const ProgramOptions& program, std::chrono::nanoseconds age, Ending& ending) {
  if (!program.time_limit || age <= *program.time_limit) return;
  if (program.warning_signal == 0 ||
      (ending.timed_out && age > *program.time_limit + std::chrono::seconds(1))) {
    kill(ending.process, SIGKILL);
  } else if (!ending.timed_out) {
    kill(ending.process, program.warning_signal);
  }
  ending.timed_out = true;
}

void Suffer(int signal) {
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, signal);
  static_cast<void>(std::signal(signal, SIG_DFL));
  static_cast<void>(raise(signal));
  sigprocmask(SIG_UNBLOCK, &only, nullptr);
  sigprocmask(SIG_BLOCK, &only, nullptr);
}

Ending RunToItsEnd(const ProgramOptions& program, const Environment& environment,
                   const std::function<void()>& watch) {
  static const SignalState inherited = TakeOverSignals();
  GroupWitness witness;
  const std::vector<siginfo_t> early = TakePending(AllSignals());
  const auto start = std::chrono::steady_clock::now();
  Ending ending{.process = Start(program, environment, inherited)};
  if (program.on_start) program.on_start();
  if (program.streams.empty()) LetGoOfStreams();
  for (const siginfo_t& info : early) PassOn(info, /*program_has_it=*/false, ending);
  while (true) {
    RelaySignals(program, witness, ending);
    const std::optional<int> status = Reap(ending.process);
    if (status && !WIFSTOPPED(*status)) {
      if (WIFEXITED(*status)) ending.status = WEXITSTATUS(*status);
      if (WIFSIGNALED(*status)) ending.signal = WTERMSIG(*status);
      return ending;
    }
    watch();
    if (!status) {
      StopIfOverdue(program, std::chrono::steady_clock::now() - start, ending);
    } else if (WSTOPSIG(*status) != SIGSTOP) {
      // The shell's job control waits for clrig. SIGSTOP comes from someone who knows the program.
      Suffer(WSTOPSIG(*status));
    }
  }
}

// Some helpers end only when they notice that the program has, as Python's do.
std::vector<std::string> AwaitLeftovers(const Offspring& offspring,
                                        const std::function<void()>& watch) {
  constexpr int kLooks = 100;
  for (int look = 0;; ++look) {
    std::vector<std::string> running = offspring.Running();
    if (running.empty() || look == kLooks) return running;
    watch();
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

}  // namespace

Ending RunProgram(const ProgramOptions& program, const Environment& environment,
                  const std::function<void()>& watch) {
  const Offspring offspring;
  Ending ending = RunToItsEnd(program, environment, watch);
  if (ending.timed_out) {
    offspring.Kill();
  } else if (program.lists_leftovers && ending.Succeeded()) {
    ending.leftovers = AwaitLeftovers(offspring, watch);
  }
  watch();
  return ending;
}

int EndLike(const Ending& ending) {
  if (ending.signal == 0) return ending.status;
  // A core file of clrig's would take the place of the program's.
  prctl(PR_SET_DUMPABLE, 0);
  Suffer(ending.signal);
  // The first process of a container is immune to its own signals.
  constexpr int kShellOffset = 128;
  return kShellOffset + ending.signal;
}

}  // namespace clrig::internal::cli
