#include "clrig/tools/golden/output/data_files.h"

#include <optional>
#include <string_view>
#include <vector>

#include "clrig/tools/golden/data/case_error.h"
#include "clrig/tools/golden/data/files.h"
#include "clrig/tools/golden/output/draft_file.h"

namespace clrig::internal::golden {
namespace {

// The file's steps or the case's own; of a table, the entries of both, the case's first.
std::vector<const Node*> PartsOf(const Node& root, const CaseId& id, std::string_view key) {
  const Node* cases = root.Find("cases");
  const bool is_listed = cases != nullptr && id.index < cases->Items().size();
  const Node* own = is_listed ? cases->Items()[id.index].Find(key) : nullptr;
  const Node* shared = root.Find(key);
  std::vector<const Node*> parts;
  if (key == "steps") {
    if (const Node* steps = own != nullptr ? own : shared) {
      for (const Node& step : steps->Items()) parts.push_back(&step);
    }
    return parts;
  }
  for (const Node* table : {own, shared}) {
    if (table == nullptr) continue;
    for (const Node& entry : table->Entries()) {
      if (table == own || own == nullptr || own->Find(entry.key()) == nullptr)
        parts.push_back(&entry);
    }
  }
  return parts;
}

std::optional<NamedFile> FileOf(const Node& part, const CaseId& id) {
  const Node* data = part.kind() == Node::Kind::kTable ? part.Find("data") : &part;
  const std::optional<DataFile> file = data != nullptr ? ParseDataFile(*data) : std::nullopt;
  if (!file) return std::nullopt;
  return NamedFile{RealPathOf(PathBeside(id.path, file->name)), file->format};
}

}  // namespace

DataFiles DataFileFinder::Find(const CaseId& id) {
  try {
    if (id.path != path_) {
      root_ = Node::ParseToml(ReadTextFile(id.path));
      path_ = id.path;
    }
    DataFiles files;
    for (const std::string_view key : {"buffers", "steps"}) {
      for (const Node* part : PartsOf(root_, id, key)) {
        if (const auto file = FileOf(*part, id)) files.inputs.insert(file->real_path);
      }
    }
    for (const Node* part : PartsOf(root_, id, "expect")) {
      if (const auto file = FileOf(*part, id)) files.expected[part->key()] = *file;
    }
    return files;
  } catch (const CaseError&) {
    return {};
  }
}

}  // namespace clrig::internal::golden
