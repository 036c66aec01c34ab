#include "tools/cli/verbs/golden_new_case.h"

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <vector>

#include <fmt/core.h>

#include "clrig/fakes/report/text.h"
#include "clrig/tools/golden/checked_case.h"
#include "clrig/tools/golden/data/case_error.h"
#include "clrig/tools/golden/output/draft_file.h"
#include "clrig/tools/golden/output/starter_case.h"
#include "tools/cli/output/reporter.h"

namespace clrig::internal::cli {
namespace {

namespace fs = std::filesystem;

void Complain(const fs::path& path, const std::string& cause) { Say(path.string() + ": " + cause); }

// What goes wrong when the case runs, but for its lack of expected files. Empty if nothing does.
std::string Try(const fs::path& source, const golden::Starter& starter,
                golden::CheckedRunner& runner, Simulator& simulator) {
  golden::DraftFile draft(source);
  draft.Write(golden::StarterText(source, {&starter, 1}));
  const golden::CheckedResult checked = runner.Run({draft.path()});
  const std::vector<std::string> failures = simulator.TakeFailures();
  const auto error = std::ranges::find(checked.findings, Severity::kError, &Finding::severity);
  if (error != checked.findings.end()) return error->message;
  if (!failures.empty()) return failures.front();
  const bool ran = !checked.disagreements.empty() || checked.result.problems.empty();
  return ran ? "" : checked.result.problems.back().message;
}

// Gives each kernel the least room in which it runs. On a real driver a wrong guess could crash.
void FitRooms(const fs::path& source, const Backend& backend,
              std::vector<golden::Starter>& starters) {
  if (backend.simulator == nullptr) return;
  golden::CheckedRunner runner(*backend.api, {.device = backend.device},
                               {.schedules = golden::UsualSchedules(), .updating = true});
  for (golden::Starter& starter : starters) {
    const std::string problem = Try(source, starter, runner, *backend.simulator);
    if (problem.empty()) continue;
    const auto* room = std::find_if(
        golden::kRooms.begin() + 1, golden::kRooms.end(), [&](const golden::Room& wider) {
          return Try(source, {starter.kernel, wider}, runner, *backend.simulator).empty();
        });
    if (room != golden::kRooms.end()) {
      starter.room = *room;
    } else {
      Complain(source, fmt::format(R"(edit the case of kernel "{}", which does not run yet: {})",
                                   starter.kernel->name, problem));
    }
  }
}

std::vector<golden::KernelOutline> Outline(const fs::path& source, const Backend& backend) {
  golden::Workbench workbench(*backend.api, backend.device);
  return golden::OutlineKernels(workbench, golden::ReadSource(source));
}

void Write(const fs::path& source, const fs::path& target, const Backend& backend) {
  const std::vector<golden::KernelOutline> kernels = Outline(source, backend);
  std::vector<golden::Starter> starters;
  for (const golden::KernelOutline& kernel : kernels) {
    const std::string obstacle = golden::WhyNoStarter(kernel);
    if (obstacle.empty()) {
      starters.push_back({&kernel});
    } else {
      Complain(source, fmt::format(R"(kernel "{}" is left out: {})", kernel.name, obstacle));
    }
  }
  if (starters.empty()) throw golden::CaseError("it has no kernel to write a case for");
  FitRooms(source, backend, starters);

  golden::DraftFile draft(target);
  draft.Write(golden::StarterText(source, starters));
  draft.Create();
  fmt::print("wrote {} with {} {}; look it over, then run it with --update\n",
             Printable(target.string()), starters.size(), starters.size() == 1 ? "case" : "cases");
}

}  // namespace

int WriteNewCase(const std::string& source_path, const Backend& backend) {
  const fs::path target = fs::path(source_path).replace_extension(".golden.toml");
  try {
    if (source_path.ends_with(".toml")) throw golden::CaseError("--new takes an OpenCL C file");
    std::error_code ignored;
    if (exists(fs::symlink_status(target, ignored))) {
      Complain(target, "it exists already, and --new never overwrites");
      return kExitBadInput;
    }
    Write(source_path, target, backend);
    return kExitClean;
  } catch (const golden::LineError& error) {
    Complain(source_path, error.what());
  } catch (const std::system_error& error) {
    Complain(target, "cannot write it: " + error.code().message());
  }
  return kExitBadInput;
}

}  // namespace clrig::internal::cli
