#include "clrig/tools/cli/repeated_program.h"

#include <unistd.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "clrig/runtime/internal/check.h"

namespace clrig::internal::cli {
namespace {

std::string WithoutLines(std::string_view text, const std::vector<std::string>& marks) {
  std::string kept;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    text.remove_prefix(line.size());
    if (std::ranges::none_of(marks, [line](const std::string& mark) {
          return line.find(mark) != std::string_view::npos;
        }))
      kept += line;
  }
  return kept;
}

}  // namespace

std::vector<Option> ComparisonOptions::Declare() {
  return {{.name = "--compare",
           .help = "Also compare this file, or those in this folder, if the program writes them",
           .target = &compared,
           .value_name = "PATH"},
          {.name = "--ignore",
           .help = "Do not compare the lines of output that hold this text",
           .target = &ignored,
           .value_name = "TEXT"}};
}

RepeatedProgram::RepeatedProgram(const std::vector<std::string>& command, ComparisonOptions options)
    : files_(command, std::move(options.compared)), ignored_(std::move(options.ignored)) {}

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

void RepeatedProgram::DropIgnoredLines(std::map<std::string, std::string>& outputs) const {
  if (ignored_.empty()) return;
  for (auto& [name, text] : outputs) text = WithoutLines(text, ignored_);
}

std::vector<std::string> RepeatedProgram::Warnings() const {
  std::vector<std::string> warnings;
  for (const std::string& path : files_.unwritten())
    warnings.push_back("warning: the program wrote nothing at --compare " + Quoted(path));
  return warnings;
}

void RepeatedProgram::BecomeWorker() {
  input_.Seal();
  Orphanage::Adopt();
}

}  // namespace clrig::internal::cli
