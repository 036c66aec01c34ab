// HLS sources in a folder of their own, and a device that runs them.

#ifndef CLRIG_TESTS_FAKES_ENGINE_LLVM_HLS_PROJECT_H_
#define CLRIG_TESTS_FAKES_ENGINE_LLVM_HLS_PROJECT_H_

#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "clrig/fakes/engine/stand_in.h"
#include "clrig/tests/fakes/sim/evidence/observed.h"

namespace clrig::test {

// By their names. Those in `vendor/` are headers in a folder of -I, and a `.cfg` is a
// configuration.
using ProjectFiles = std::map<std::string, std::string>;

inline std::vector<std::byte> CompileProject(const ProjectFiles& files) {
  const std::filesystem::path folder = std::filesystem::path(testing::TempDir()) / "project";
  std::filesystem::remove_all(folder);
  std::filesystem::create_directories(folder / "vendor");
  StandInSources project{.sources = {}, .include_folders = {folder / "vendor"}};
  for (const auto& [name, text] : files) {
    std::ofstream(folder / name) << text;
    if (name.ends_with(".h")) continue;
    (name.ends_with(".cfg") ? project.configs : project.sources).push_back(folder / name);
  }
  return CompileStandIn(project);
}

struct HlsHost : Observed {
  explicit HlsHost(const ProjectFiles& files, SimulatorOptions options = {})
      : Observed(std::move(options)),
        program(Program::FromBinaries(context, std::vector{device}, {CompileProject(files)})) {
    program.Build();
  }

  template <class... Arguments>
  void Call(const std::string& kernel, const Arguments&... arguments) {
    Run(Kernel(program, kernel).SetArgs(arguments...), 1);
  }

  // For each: the rule, then the file's name and the line of its first site, and the message.
  std::vector<std::string> Said() const {
    std::vector<std::string> all;
    for (const Finding& finding : Findings()) {
      std::string text = finding.rule;
      if (!finding.sites.empty()) {
        text += " " + std::filesystem::path(finding.sites[0].file).filename().string() + ":" +
                std::to_string(finding.sites[0].line);
      }
      all.push_back(text + " " + finding.message);
    }
    return all;
  }

  Program program;
};

inline auto Says(const std::string& start, const std::string& words) {
  return testing::ElementsAre(
      testing::AllOf(testing::StartsWith(start), testing::HasSubstr(words)));
}

}  // namespace clrig::test

#endif  // CLRIG_TESTS_FAKES_ENGINE_LLVM_HLS_PROJECT_H_
