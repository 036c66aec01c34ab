// Where failing cases leave their data.

#ifndef CLRIG_TOOLS_GOLDEN_OUTPUT_ARTIFACT_FOLDER_H_
#define CLRIG_TOOLS_GOLDEN_OUTPUT_ARTIFACT_FOLDER_H_

#include <filesystem>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "clrig/tools/golden/internal/case_id.h"
#include "clrig/tools/golden/internal/disagreement.h"

namespace clrig::internal::golden {

class ArtifactFolder {
 public:
  // It is made when first needed. If `path` is empty, it is a new one in the temporary folder.
  explicit ArtifactFolder(std::filesystem::path path) : path_(std::move(path)) {}

  // Writes the actual values, and a picture of 2-D ones. Returns lines that say where, or why not.
  std::vector<std::string> Save(const CaseId& id, const Disagreement& disagreement);

 private:
  void Make();

  // A file name without its ending, which no other buffer of this run has.
  std::string ClaimStem(const CaseId& id, const std::string& buffer);

  std::filesystem::path path_;
  std::set<std::string> stems_;
};

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_OUTPUT_ARTIFACT_FOLDER_H_
