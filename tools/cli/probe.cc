#include "clrig/tools/cli/probe.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <exception>
#include <memory>
#include <system_error>

#include <fmt/core.h>

namespace clrig::internal::cli {
namespace {

constexpr unsigned kSeconds = 120;
constexpr size_t kTextSize = 16384;

[[noreturn]] void RunAndExit(const std::function<std::string()>& probe, char* text) {
  alarm(kSeconds);
  try {
    probe().copy(text, kTextSize - 1);
    _exit(0);
  } catch (const std::exception& error) {
    std::string(error.what()).copy(text, kTextSize - 1);
    _exit(1);
  }
}

[[noreturn]] void ThrowErrno() {
  throw std::system_error(errno, std::generic_category(), "cannot start a probe");
}

}  // namespace

ProbeResult Probe(const std::function<std::string()>& probe) {
  // Not a pipe, which a driver's own child could hold open.
  void* const memory =
      mmap(nullptr, kTextSize, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) ThrowErrno();
  const auto unmap = [](char* text) { munmap(text, kTextSize); };
  const std::unique_ptr<char, decltype(unmap)> text(static_cast<char*>(memory), unmap);

  static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
  static_cast<void>(std::fflush(stdout));
  const pid_t child = fork();
  if (child == 0) RunAndExit(probe, text.get());
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) != child) ThrowErrno();

  if (WIFEXITED(status)) return {.passed = status == 0, .text = text.get()};
  if (WTERMSIG(status) == SIGALRM) return {.text = fmt::format("no answer in {} s", kSeconds)};
  return {.text = fmt::format("crashed ({})", strsignal(WTERMSIG(status)))};
}

}  // namespace clrig::internal::cli
