#include "fakes/engine/llvm/helper/compile/clang.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <stdexcept>
#include <system_error>

#include "fakes/engine/llvm/helper/compile/toolchain.h"

namespace clrig::internal::helper {
namespace {

std::string PathOf(const File& file) { return "/proc/self/fd/" + std::to_string(file.get()); }

}  // namespace

Clang::Clang(const std::string& folder, const std::vector<engine::Header>& headers, Part part) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) ThrowErrno("cannot open a pipe");
  const File far_end(ends[0]);
  gate_ = File(ends[1]);
  std::vector<File> texts;
  for (const engine::Header& header : headers)
    texts.emplace_back(File::InMemory("clrig-header")).WriteAt(0, header.text + "\n");

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const auto pass = [&](const File& file) {
    posix_spawn_file_actions_adddup2(&actions, file.get(), file.get());
    return PathOf(file);
  };
  // It reads each file of flags to its end, in turn.
  const std::string& program = Toolchain::Get().clang;
  std::vector<std::string> words = {program, "@" + pass(far_end), "@" + pass(flags_), "-o", "-",
                                    "-"};
  if (part == Part::kCompiler) words.insert(words.begin() + 1, "-cc1");
  for (size_t i = 0; i < headers.size(); ++i) {
    const std::string path =
        (headers[i].name.starts_with('/') && part == Part::kDriver ? "" : "./") + headers[i].name;
    for (const std::string& word : {std::string("-remap-file"), path + ";" + pass(texts[i])}) {
      if (part == Part::kDriver) words.emplace_back("-Xclang");
      words.push_back(word);
    }
  }
  posix_spawn_file_actions_adddup2(&actions, source_.get(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output_.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, log_.get(), STDERR_FILENO);
  // A folder that has gone only matters if an #include needs it, and then the log says so.
  posix_spawn_file_actions_addchdir_np(&actions,
                                       access(folder.c_str(), X_OK) == 0 ? folder.c_str() : "/");

  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  const int error =
      posix_spawn(&process_, program.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot run " + program);
}

Clang::Result Clang::Run(const std::vector<std::string>& flags, std::string_view source) {
  std::string escaped;
  for (const std::string& flag : flags) {
    for (const char c : flag) escaped.append(1, '\\') += c;
    escaped += '\n';
  }
  flags_.WriteAt(0, escaped);
  source_.WriteAt(0, source);
  gate_ = File();
  int status = 0;
  while (waitpid(process_, &status, 0) < 0 && errno == EINTR) {
  }
  Result result{status == 0, ReadWholeFile(PathOf(output_)), ReadWholeFile(PathOf(log_))};
  if (!WIFEXITED(status) || WEXITSTATUS(status) > 1)
    throw std::runtime_error(Toolchain::Get().clang +
                             " has crashed: " + result.log.substr(0, 1000));
  return result;
}

}  // namespace clrig::internal::helper
