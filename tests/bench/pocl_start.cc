#include "clrig/tests/bench/pocl_start.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>

#include "clrig/tests/bench/measure.h"
#include "clrig/tests/support/pocl.h"

namespace clrig {
namespace {

constexpr const char* kPoclFlag = "--first_result_on_pocl";
constexpr int kAnswerDescriptor = 100;

}  // namespace

Answer AskNewProcess(std::string flag) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw std::runtime_error("no pipe");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], kAnswerDescriptor);
  std::string self = "/proc/self/exe";
  const std::array<char*, 3> arguments = {self.data(), flag.data(), nullptr};
  const auto start = std::chrono::steady_clock::now();
  pid_t child = 0;
  const int error = posix_spawn(&child, self.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  double value = 0;
  const bool answered = error == 0 && read(ends[0], &value, sizeof(value)) == sizeof(value);
  const std::chrono::duration<double> real = std::chrono::steady_clock::now() - start;
  close(ends[0]);
  if (error == 0) waitpid(child, nullptr, 0);
  if (!answered) throw std::runtime_error("no answer to " + flag);
  return {value, real.count()};
}

void AnswerAndExit(double value) {
  _exit(write(kAnswerDescriptor, &value, sizeof(value)) == sizeof(value) ? 0 : 1);
}

double SecondsToFirstResultOnPocl() {
  const Answer cpu = AskNewProcess(kPoclFlag);
  return std::min(cpu.value, cpu.seconds);
}

void AnswerIfStartingPocl(int argc, char** argv) {
  if (argc != 2 || std::string(argv[1]) != kPoclFlag) return;
  const Adder adder(test::PoclDevice());
  adder.queue.Launch(adder.kernel, 1);
  adder.RequireSum(1);
  AnswerAndExit(CpuSeconds());
}

}  // namespace clrig
