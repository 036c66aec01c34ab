#include "fakes/report/internal/addr2line.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <sstream>

namespace clrig::internal::report {
namespace {

std::string OutputOf(std::vector<std::string> command) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return "";
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  std::vector<char*> words(command.size() + 1);
  for (size_t i = 0; i < command.size(); ++i) words[i] = command[i].data();
  // None of the program's variables, which may preload a sanitizer or name a debuginfod server.
  std::array<char*, 1> environment{};
  pid_t child = 0;
  const bool started =
      posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environment.data()) == 0;
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);

  std::string output;
  std::array<char, 4096> chunk{};
  for (ssize_t size = 0; (size = read(ends[0], chunk.data(), chunk.size())) != 0;) {
    if (size > 0) output.append(chunk.data(), static_cast<size_t>(size));
    if (size < 0 && errno != EINTR) break;
  }
  close(ends[0]);
  while (started && waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  return output;
}

}  // namespace

std::vector<Finding::Frame> AskAddr2line(const std::string& module, uint64_t address) {
  std::array<char, 16> digits{};
  char* const end = std::to_chars(digits.begin(), digits.end(), address, 16).ptr;
  std::istringstream lines(OutputOf({"addr2line", "--functions", "--inlines", "--exe=" + module,
                                     std::string(digits.data(), end)}));
  std::vector<Finding::Frame> frames;
  // A place is "file:line", perhaps with a remark after it.
  for (std::string function, place; std::getline(lines, function) && std::getline(lines, place);) {
    const size_t colon = place.rfind(':');
    int line = 0;
    if (colon != std::string::npos)
      std::from_chars(&place[colon + 1], place.data() + place.size(), line);
    if (line == 0) return {};
    frames.push_back({.function = function, .file = place.substr(0, colon), .line = line});
  }
  return frames;
}

}  // namespace clrig::internal::report
