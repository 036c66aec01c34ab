// The data files that a case names, found without reading them.

#ifndef CLRIG_TOOLS_GOLDEN_OUTPUT_DATA_FILES_H_
#define CLRIG_TOOLS_GOLDEN_OUTPUT_DATA_FILES_H_

#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "clrig/tools/golden/parse/case_id.h"
#include "clrig/tools/golden/parse/data_file.h"
#include "clrig/tools/golden/parse/node.h"

namespace clrig::internal::golden {

struct NamedFile {
  std::filesystem::path real_path;  // so that two spellings of one file are equal
  DataFormat format = DataFormat::kNpy;
};

struct DataFiles {
  std::set<std::filesystem::path> inputs;
  std::map<std::string, NamedFile> expected;  // by buffer
};

class DataFileFinder {
 public:
  // Finds none for a file that is not in clrig's format.
  DataFiles Find(const CaseId& id);

 private:
  // The last file, since its cases come one after another.
  std::string path_;
  Node root_;
};

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_OUTPUT_DATA_FILES_H_
