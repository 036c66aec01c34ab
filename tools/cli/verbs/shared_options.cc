#include "tools/cli/verbs/shared_options.h"

namespace clrig::internal::cli {

std::vector<Option> SharedOptions::Declare(std::initializer_list<std::vector<Option>> own) {
  std::vector<Option> options = backend.Declare();
  for (const Option& option : report.Declare()) options.push_back(option);
  options.push_back(verdict.Declare());
  options.push_back({.name = "--native-places",
                     .help = "Name places in native code, and not the lines of Python or .NET",
                     .target = &native_places});
  for (const std::vector<Option>& group : own)
    options.insert(options.end(), group.begin(), group.end());
  options.push_back({.name = "PROGRAM",
                     .help = "The program and its arguments, after --",
                     .target = &command,
                     .required = true});
  return options;
}

RunRequest SharedOptions::ReadRequest() {
  verdict.ReadOption();
  RunRequest request = backend.ReadRequest(command);
  request.settings.coverage = !report.coverage.empty();
  backend.RequireSimulator("--coverage", request.settings.coverage);
  request.settings.script_lines = !native_places;
  request.settings.check = !report.no_check;
  if (request.settings.simulator) request.settings.simulator->check_kernels = !report.no_check;
  return request;
}

void MakeJudged(RunRequest& request, Reporter& reporter) {
  request.is_judged = true;
  request.on_remark = Say;
  request.program.lists_leftovers = true;
  request.program.on_start = [&reporter] { reporter.NoteStart(); };
}

}  // namespace clrig::internal::cli
