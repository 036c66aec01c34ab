// The files that `clrig golden` writes: expected data, what failing cases gave, and new cases.

#ifndef CLRIG_TOOLS_CLI_VERBS_GOLDEN_ARTIFACTS_H_
#define CLRIG_TOOLS_CLI_VERBS_GOLDEN_ARTIFACTS_H_

#include <optional>
#include <string>
#include <vector>

#include "clrig/tools/cli/verb.h"
#include "clrig/tools/golden/checked_case.h"
#include "clrig/tools/golden/output/artifact_folder.h"
#include "clrig/tools/golden/output/updater.h"
#include "tools/cli/verbs/backend.h"

namespace clrig::internal::cli {

// Forked workers may share it after Validate. But for an update one process must see all cases, one
// at a time, to know which of them share a file.
class GoldenArtifacts {
 public:
  // The options point into this object.
  std::vector<Option> Declare();

  // Comes before all that follows. Throws UsageError.
  void Validate();

  bool updating() const { return update_; }
  bool starts_new_cases() const { return new_; }

  // Writes a case beside each source, prints what it did, and returns the exit status.
  int WriteNewCases(const std::vector<std::string>& paths, BackendOptions& backend_options);

  // Before the first case: an update leaves alone what any case of these files reads.
  void SpareInputsOf(const std::vector<std::string>& case_files);

  struct Handled {
    std::string text{};    // whole lines, to print below the case
    bool updated = false;  // it had disagreements, and all were rewritten
  };

  // After each case, also one that passed. `device` is one of several, or empty.
  Handled Handle(const golden::CaseId& id, const golden::CheckedResult& checked,
                 const std::string& device);

 private:
  bool update_ = false;
  bool new_ = false;
  std::string folder_path_;
  std::optional<golden::ArtifactFolder> folder_;
  golden::Updater updater_;
};

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_VERBS_GOLDEN_ARTIFACTS_H_
