#include "clrig/tools/golden/output/data_files.h"

#include <optional>
#include <span>
#include <string_view>

#include "clrig/tools/golden/internal/case_error.h"
#include "clrig/tools/golden/internal/files.h"
#include "clrig/tools/golden/output/draft_file.h"

namespace clrig::internal::golden {
namespace {

// The parts of the case's own `key`, or else of the file's.
std::span<const Node> PartsOf(const Node& root, const CaseId& id, std::string_view key) {
  const Node* cases = root.Find("cases");
  const bool is_listed = cases != nullptr && id.index < cases->Items().size();
  const Node* found = is_listed ? cases->Items()[id.index].Find(key) : nullptr;
  if (found == nullptr) found = root.Find(key);
  if (found == nullptr) return {};
  return found->kind() == Node::Kind::kTable ? found->Entries() : found->Items();
}

std::optional<std::filesystem::path> FileOf(const Node& part, const CaseId& id) {
  const Node* data = part.kind() == Node::Kind::kTable ? part.Find("data") : &part;
  if (data == nullptr || data->kind() != Node::Kind::kString) return std::nullopt;
  return RealPathOf(PathBeside(id.path, data->AsString()));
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
      for (const Node& part : PartsOf(root_, id, key)) {
        if (const auto file = FileOf(part, id)) files.inputs.insert(*file);
      }
    }
    for (const Node& part : PartsOf(root_, id, "expect")) {
      if (const auto file = FileOf(part, id)) files.expected[part.key()] = *file;
    }
    return files;
  } catch (const CaseError&) {
    return {};
  }
}

}  // namespace clrig::internal::golden
