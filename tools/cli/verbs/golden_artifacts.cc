#include "tools/cli/verbs/golden_artifacts.h"

#include <algorithm>
#include <filesystem>
#include <system_error>

#include <fmt/core.h>

#include "clrig/fakes/pocl/cache_folder.h"
#include "clrig/fakes/report/text.h"
#include "tools/cli/verbs/golden_new_case.h"

namespace clrig::internal::cli {

std::vector<Option> GoldenArtifacts::Declare() {
  return {{.name = "--update",
           .help = "Rewrite the expected files that differ, and create missing ones",
           .target = &update_},
          {.name = "--new",
           .help = "Each PATH is an OpenCL C file: write a starter case beside it",
           .target = &new_},
          {.name = "--artifacts",
           .help = "Where failing cases leave their data and pictures (a new temporary folder)",
           .target = &folder_path_,
           .value_name = "DIR"}};
}

void GoldenArtifacts::Validate() {
  if (update_ && !Variable("CI").empty()) {
    throw UsageError(
        "--update is refused because CI is set: it would accept any result. Update on your own "
        "machine, and commit the files");
  }
  if (update_ && new_)
    throw UsageError("--new and --update are two steps: write the case, look it over, then update");
  std::error_code ignored;
  const std::filesystem::file_status status = std::filesystem::status(folder_path_, ignored);
  if (exists(status) && !is_directory(status))
    throw UsageError(Printable(fmt::format("--artifacts {}: not a folder", folder_path_)));
  folder_.emplace(folder_path_.empty() ? Variable("TEST_UNDECLARED_OUTPUTS_DIR") : folder_path_);
}

int GoldenArtifacts::WriteNewCases(const std::vector<std::string>& paths,
                                   BackendOptions& backend_options) {
  const SimulatorOptions options = backend_options.ReadSimulatorOptions();
  backend_options.RequireOneDevice("--new", "it writes one case");
  const Backend backend = backend_options.Open(options);
  int status = kExitClean;
  for (const std::string& path : paths) status = std::max(status, WriteNewCase(path, backend));
  return status;
}

void GoldenArtifacts::SpareInputsOf(const std::vector<std::string>& case_files) {
  if (!update_) return;
  for (const std::string& file : case_files) {
    for (const golden::CaseId& id : golden::ListCases(file)) updater_.SpareInputsOf(id);
  }
}

GoldenArtifacts::Handled GoldenArtifacts::Handle(const golden::CaseId& id,
                                                 const golden::CheckedResult& checked,
                                                 const std::string& device) {
  if (checked.disagreements.empty() && checked.result.outcome != GoldenOutcome::kPassed) return {};
  Handled handled;
  const auto say = [&](const std::vector<std::string>& lines) {
    for (const std::string& line : lines) handled.text += "  " + Printable(line) + '\n';
  };
  if (!update_) {
    golden::CaseId on_device = id;
    if (!device.empty()) on_device.name += (id.name.empty() ? "" : "-") + device;
    for (const golden::Disagreement& each : checked.disagreements)
      say(folder_->Save(on_device, each));
    return handled;
  }
  const golden::Updater::Outcome outcome = updater_.Update(id, checked.disagreements);
  say(outcome.lines);
  for (const golden::Disagreement* each : outcome.refused) say(folder_->Save(id, *each));
  handled.updated = !checked.disagreements.empty() && outcome.refused.empty();
  return handled;
}

}  // namespace clrig::internal::cli
