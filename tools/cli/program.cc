#include "clrig/tools/cli/program.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>

#include <fmt/core.h>

#include "clrig/tools/cli/verb.h"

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

[[noreturn]] void ThrowCannotStart() {
  throw std::system_error(errno, std::generic_category(), "cannot start a process");
}

pid_t Start(const ProgramOptions& program, const Environment& environment,
            const SignalState& signals) {
  std::vector<std::string> command = program.command;
  std::vector<std::string> variables;
  for (const auto& [name, value] : environment) variables.push_back(name + '=' + value);
  const std::vector<char*> argv = Pointers(command);
  const std::vector<char*> envp = Pointers(variables);

  int failure[2];  // carries errno if exec fails, and closes if it succeeds
  if (pipe2(failure, O_CLOEXEC) != 0) ThrowCannotStart();
  const pid_t parent = getpid();
  // A sweep starts thousands, and has much debug information to copy. The child makes only system
  // calls, and clrig has no signal handlers that could run in it.
  const pid_t child = vfork();  // NOLINT(bugprone-unsafe-functions)
  if (child < 0) ThrowCannotStart();
  if (child == 0) {
    // The one signal that cannot be passed on.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(kExitBroken);
    if (const auto& streams = program.streams) {
      dup2(streams->input, STDIN_FILENO);
      dup2(streams->output, STDOUT_FILENO);
      dup2(streams->error, STDERR_FILENO);
    }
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

// A terminal signals the whole process group, so the program has those already. Its hang-up goes
// to the leader of the session alone.
bool IsForProgram(const siginfo_t& info, pid_t child) {
  if (info.si_code > 0) return info.si_signo == SIGHUP && getsid(0) == getpid();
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

}  // namespace

Ending RunProgram(const ProgramOptions& program, const Environment& environment,
                  const std::function<void()>& watch) {
  static const SignalState inherited = TakeOverSignals();
  const auto start = std::chrono::steady_clock::now();
  Ending ending{.process = Start(program, environment, inherited)};
  const pid_t child = ending.process;
  if (!program.streams) LetGoOfStreams();
  while (true) {
    siginfo_t info{};
    if (AwaitSignal(program, info)) {
      if (IsForProgram(info, child)) kill(child, info.si_signo);
      if (AsksToEnd(info.si_signo) && info.si_pid != child) ending.interruption = info.si_signo;
    }
    int status = 0;
    const bool changed = waitpid(child, &status, WNOHANG | WUNTRACED) == child;
    watch();
    if (!changed) {
      StopIfOverdue(program, std::chrono::steady_clock::now() - start, ending);
      continue;
    }
    if (WIFEXITED(status)) ending.status = WEXITSTATUS(status);
    if (WIFSIGNALED(status)) ending.signal = WTERMSIG(status);
    if (!WIFSTOPPED(status)) return ending;
    // The shell's job control waits for clrig. SIGSTOP comes from someone who knows the program.
    if (WSTOPSIG(status) != SIGSTOP) Suffer(WSTOPSIG(status));
  }
}

int EndLike(Ending ending) {
  if (ending.signal == 0) return ending.status;
  // A core file of clrig's would take the place of the program's.
  prctl(PR_SET_DUMPABLE, 0);
  Suffer(ending.signal);
  // The first process of a container is immune to its own signals.
  constexpr int kShellOffset = 128;
  return kShellOffset + ending.signal;
}

}  // namespace clrig::internal::cli
