// A run's survey on its way from the program's processes to the command. It lies in the run
// directory's folder and is always up to date, so it outlasts a crash.

#ifndef CLRIG_FAKES_ICD_SURVEY_FILE_H_
#define CLRIG_FAKES_ICD_SURVEY_FILE_H_

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "clrig/fakes/explore/survey.h"
#include "clrig/fakes/icd/run_directory.h"

namespace clrig::internal::icd {

// Writes down a process's choices. It keeps a reference to `run directory`.
std::function<void(const Choice&)> SurveyWriter(const RunDirectory& run_directory);

struct SurveyFile {
  // Empty if no process has written one. `origins` are the run's notices of that kind.
  static SurveyFile Read(const std::string& folder, const std::vector<Notice>& origins);

  explore::Survey survey{};
  std::chrono::steady_clock::time_point last_entry{};
};

}  // namespace clrig::internal::icd

#endif  // CLRIG_FAKES_ICD_SURVEY_FILE_H_
