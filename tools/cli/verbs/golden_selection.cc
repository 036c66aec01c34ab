#include "tools/cli/verbs/golden_selection.h"

#include <algorithm>
#include <fstream>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "clrig/fakes/pocl/cache_folder.h"
#include "tools/cli/verbs/option_values.h"

namespace clrig::internal::cli {
namespace {

constexpr size_t kMostShards = 1'000'000;

// Anywhere in the label. Only * is special, so a label that is pasted matches itself.
bool Matches(std::string_view pattern, std::string_view label) {
  while (true) {
    const std::string_view piece = pattern.substr(0, pattern.find('*'));
    const size_t found = label.find(piece);
    if (found == std::string_view::npos) return false;
    if (piece.size() == pattern.size()) return true;
    label.remove_prefix(found + piece.size());
    pattern.remove_prefix(piece.size() + 1);
  }
}

}  // namespace

std::vector<Option> GoldenSelection::Declare() {
  return {{.name = "--filter",
           .help = "Only the cases with this in their FILE or FILE:NAME; * stands for any text",
           .target = &filters_,
           .value_name = "PATTERN"},
          {.name = "--exclude",
           .help = "Leave out the cases that match",
           .target = &exclusions_,
           .value_name = "PATTERN"},
          {.name = "--shard",
           .help = "Only the Ith of N parts of the files, counted from 1",
           .target = &shard_,
           .value_name = "I/N"}};
}

void GoldenSelection::ReadOptions() {
  if (shard_.empty()) return;
  if (const size_t slash = shard_.find('/'); slash != std::string::npos) {
    const size_t number = ReadWholeNumber("--shard's I", shard_.substr(0, slash));
    shard_count_ = ReadWholeNumber("--shard's N", shard_.substr(slash + 1));
    shard_index_ = number - 1;
    if (number >= 1 && number <= shard_count_ && shard_count_ <= kMostShards) return;
  }
  throw UsageError(
      fmt::format(R"(--shard takes I/N with 1 <= I <= N <= {}, not "{}")", kMostShards, shard_));
}

void GoldenSelection::FollowBazel() {
  bazel_filter_ = Variable("TESTBRIDGE_TEST_ONLY");
  const std::string count = Variable("TEST_TOTAL_SHARDS");
  if (count.empty()) return;
  if (!shard_.empty()) throw UsageError("--shard cannot be used in a test that Bazel shards");
  shard_count_ = ReadWholeNumber("TEST_TOTAL_SHARDS", count);
  shard_index_ = ReadWholeNumber("TEST_SHARD_INDEX", Variable("TEST_SHARD_INDEX"));
  if (shard_index_ >= shard_count_ || shard_count_ > kMostShards) {
    throw UsageError(fmt::format(
        "TEST_SHARD_INDEX must be below TEST_TOTAL_SHARDS, and that at most {}", kMostShards));
  }
  const std::string status_file = Variable("TEST_SHARD_STATUS_FILE");
  if (!status_file.empty() && !std::ofstream(status_file))
    throw UsageError(fmt::format(R"(cannot write TEST_SHARD_STATUS_FILE "{}")", status_file));
}

bool GoldenSelection::PassesOptions(const std::string& label) const {
  const auto matches = [&](const std::string& pattern) { return Matches(pattern, label); };
  return (filters_.empty() || std::ranges::any_of(filters_, matches)) &&
         std::ranges::none_of(exclusions_, matches);
}

GoldenSelection::Chosen GoldenSelection::Select(const std::vector<std::string>& files) const {
  std::vector<CasesOfFile> chosen;
  bool any_passed = false;
  for (const std::string& file : files) {
    CasesOfFile cases = golden::ListCases(file);
    std::erase_if(cases, [&](const golden::CaseId& id) { return !PassesOptions(id.Label()); });
    any_passed = any_passed || !cases.empty();
    // Bazel gives one filter to all the tests of a command, so it may match nothing here.
    std::erase_if(cases,
                  [&](const golden::CaseId& id) { return !Matches(bazel_filter_, id.Label()); });
    if (!cases.empty()) chosen.push_back(std::move(cases));
  }
  if (!any_passed && !files.empty())
    throw UsageError("--filter and --exclude leave no case; --list without them shows all");

  // A shard is a run of neighbours, which often share a program.
  const auto start_of = [&](size_t shard) {
    return chosen.begin() +
           static_cast<std::ptrdiff_t>((shard * chosen.size() + shard_count_ - 1) / shard_count_);
  };
  std::vector<CasesOfFile> own(start_of(shard_index_), start_of(shard_index_ + 1));
  chosen.erase(start_of(shard_index_), start_of(shard_index_ + 1));
  return {std::move(own), std::move(chosen)};
}

}  // namespace clrig::internal::cli
