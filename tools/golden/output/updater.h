// Rewrites expected files with what the kernels gave.

#ifndef CLRIG_TOOLS_GOLDEN_OUTPUT_UPDATER_H_
#define CLRIG_TOOLS_GOLDEN_OUTPUT_UPDATER_H_

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "clrig/tools/golden/data/disagreement.h"
#include "clrig/tools/golden/output/data_files.h"
#include "clrig/tools/golden/parse/case_id.h"

namespace clrig::internal::golden {

// One serves a whole run, so that a file which cases share does not flip between them.
class Updater {
 public:
  struct Outcome {
    std::vector<std::string> lines;  // what changed, and what could not
    std::vector<const Disagreement*> refused;
  };

  // No file that the case reads will be replaced.
  void SpareInputsOf(const CaseId& id);

  // For each case whose values were compared, also one that passed.
  Outcome Update(const CaseId& id, const std::vector<Disagreement>& disagreements);

 private:
  // Returns what changed, or throws std::runtime_error with the reason why nothing did.
  std::string Rewrite(const CaseId& id, const Disagreement& disagreement, const DataFiles& files);

  DataFileFinder finder_;
  // For each file, the first expectation of this run that its contents suit.
  std::map<std::filesystem::path, std::string> owners_;
  std::map<std::filesystem::path, std::string> readers_;
};

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_OUTPUT_UPDATER_H_
