#include "tools/cli/process/probe.h"

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <exception>
#include <memory>
#include <system_error>

#include <fmt/core.h>

#include "clrig/fakes/base/shared_data.h"

namespace clrig::internal::cli {
namespace {

constexpr unsigned kSeconds = 120;
using Text = std::array<char, 16384>;

[[noreturn]] void RunAndExit(const std::function<std::string()>& probe, Text& text) {
  alarm(kSeconds);
  try {
    probe().copy(text.data(), text.size() - 1);
    _exit(0);
  } catch (const std::exception& error) {
    std::string(error.what()).copy(text.data(), text.size() - 1);
    _exit(1);
  }
}

[[noreturn]] void ThrowCannotProbe() {
  throw std::system_error(errno, std::generic_category(), "cannot start a probe");
}

}  // namespace

ProbeResult Probe(const std::function<std::string()>& probe) {
  // Not a pipe, which a driver's own child could hold open.
  const std::shared_ptr<Text> text = MakeShared<Text>();

  static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
  static_cast<void>(std::fflush(stdout));
  const pid_t child = fork();
  if (child == 0) RunAndExit(probe, *text);
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) != child) ThrowCannotProbe();

  if (WIFEXITED(status)) return {.passed = status == 0, .text = text->data()};
  if (WTERMSIG(status) == SIGALRM) return {.text = fmt::format("no answer in {} s", kSeconds)};
  return {.text = fmt::format("crashed ({})", strsignal(WTERMSIG(status)))};
}

}  // namespace clrig::internal::cli
