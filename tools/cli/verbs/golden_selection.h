// Which golden cases a run takes: those of its paths that pass the filters and fall to its shard.

#ifndef CLRIG_TOOLS_CLI_VERBS_GOLDEN_SELECTION_H_
#define CLRIG_TOOLS_CLI_VERBS_GOLDEN_SELECTION_H_

#include <cstddef>
#include <string>
#include <vector>

#include "clrig/tools/cli/verb.h"
#include "clrig/tools/golden/case_list.h"

namespace clrig::internal::cli {

// Cases of one file, at least one. They stay together, since they share a program.
using CasesOfFile = std::vector<golden::CaseId>;

class GoldenSelection {
 public:
  // The options point into this object.
  std::vector<Option> Declare();

  // Throws UsageError.
  void ReadOptions();

  // Adds the filter and the shard that Bazel asks for, and tells it that sharding is understood.
  // Throws UsageError.
  void FollowBazel();

  struct Chosen {
    std::vector<CasesOfFile> own;
    std::vector<CasesOfFile> of_other_shards;
  };

  // Throws UsageError if the options leave no case for any shard.
  Chosen Select(const std::vector<std::string>& files) const;

 private:
  bool PassesOptions(const std::string& label) const;

  std::vector<std::string> filters_;
  std::vector<std::string> exclusions_;
  std::string shard_;
  std::string bazel_filter_;
  size_t shard_index_ = 0;
  size_t shard_count_ = 1;
};

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_VERBS_GOLDEN_SELECTION_H_
