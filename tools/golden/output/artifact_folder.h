// Where failing cases leave their data.

#ifndef CLRIG_TOOLS_GOLDEN_OUTPUT_ARTIFACT_FOLDER_H_
#define CLRIG_TOOLS_GOLDEN_OUTPUT_ARTIFACT_FOLDER_H_

#include <filesystem>
#include <string>
#include <vector>

#include "clrig/tools/golden/data/disagreement.h"
#include "clrig/tools/golden/parse/case_id.h"

namespace clrig::internal::golden {

// Processes that were forked after it was made may use it side by side.
class ArtifactFolder {
 public:
  // It is made when first needed. If `path` is empty, it is a new one in the temporary folder.
  explicit ArtifactFolder(const std::filesystem::path& path);

  // Writes the actual values, and a picture of 2-D ones. Returns lines that say where, or why not.
  std::vector<std::string> Save(const CaseId& id, const Disagreement& disagreement) const;

 private:
  void Make() const;

  const bool is_temporary_;
  const std::filesystem::path path_;
};

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_OUTPUT_ARTIFACT_FOLDER_H_
