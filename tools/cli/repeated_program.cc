#include "clrig/tools/cli/repeated_program.h"

#include <unistd.h>

#include <utility>

#include "clrig/runtime/internal/check.h"

namespace clrig::internal::cli {

Option CompareOption(std::vector<std::string>& paths) {
  return {.name = "--compare",
          .help = "Also compare this file, or those in this folder, if the program writes them",
          .target = &paths,
          .value_name = "PATH"};
}

RepeatedProgram::RepeatedProgram(const std::vector<std::string>& command,
                                 std::vector<std::string> compared)
    : files_(command, std::move(compared)) {}

RepeatedProgram::Capture RepeatedProgram::Run(RunRequest request, bool shown) {
  RunStreams streams(input_, shown);
  request.program.streams = streams.ForProgram();
  request.program.awaited = [&] { return streams.Awaited(); };
  request.on_tick = [&] { streams.Pump(); };
  request.on_end = [this, own = request.on_end](const std::string& folder) {
    orphanage_.Clear();
    if (own) own(folder);
  };
  RunResult result = RunOnce(request);
  // Nobody is asked to type what no run shows a prompt for.
  if (isatty(STDIN_FILENO) != 0) input_.Seal();
  auto [output, error] = std::move(streams).Finish();
  return {std::move(result), std::move(output), std::move(error)};
}

std::map<std::string, std::string> RepeatedProgram::TakeFiles() {
  std::map<std::string, std::string> files;
  for (auto& [path, text] : files_.Take())
    files.emplace("the file " + Quoted(path), std::move(text));
  return files;
}

void RepeatedProgram::BecomeWorker() {
  input_.Seal();
  Orphanage::Adopt();
}

}  // namespace clrig::internal::cli
