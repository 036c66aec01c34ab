// The keys that say what is built, on which devices, and whether it should fail.

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "clrig/fakes/report/rules.h"
#include "clrig/runtime/error_codes.h"
#include "clrig/tools/golden/data/case_error.h"
#include "clrig/tools/golden/data/files.h"
#include "clrig/tools/golden/data/size_limits.h"
#include "clrig/tools/golden/parse/parse.h"
#include "clrig/tools/golden/parse/search_option.h"

namespace clrig::internal::golden {
namespace {

template <typename Read>
ProgramFile ReadProgramFile(const Node& path, const std::string& case_path, const Read& read) {
  const std::string& name = path.AsString();
  std::string contents =
      AtLine(path.line(), name, [&] { return read(PathBeside(case_path, name)); });
  if (contents.empty()) path.Fail(name + ": the file is empty");
  return {.path = name,
          .line = path.line(),
          .contents = std::move(contents),
          .real_path = PathBeside(case_path, name)};
}

std::string IncludeOption(const Node& blamed, const std::filesystem::path& folder) {
  std::error_code error;
  const std::string path = folder.empty() ? "." : folder.lexically_normal().string();
  if (!std::filesystem::is_directory(path, error))
    blamed.Fail(fmt::format(R"("{}" is not a folder)", blamed.AsString()));
  return SearchOption(path);
}

std::string ParseOptions(const Node& root, const std::string& case_path,
                         const ProgramFile& source) {
  std::string options;
  if (const Node* given = root.Find("options")) {
    for (const Node& option : given->Items()) options += ' ' + option.AsString();
  }
  if (source.contents.find("include") != std::string::npos)
    options +=
        IncludeOption(*root.Find("source"),
                      std::filesystem::path(PathBeside(case_path, source.path)).parent_path());
  if (const Node* folders = root.Find("include")) {
    for (const Node& folder : folders->Items())
      options += IncludeOption(folder, PathBeside(case_path, folder.AsString()));
  }
  return options;
}

cl_int ParseCode(const Node& code) {
  const bool is_name = code.kind() == Node::Kind::kString && !code.IsNumber();
  const Number number = is_name ? ErrorFromName(code.AsString()).value_or(0) : code.AsNumber();
  if (!(number < 0 && number >= CL_INT_MIN) || number != static_cast<cl_int>(number))
    code.FailAsNot(R"(an error code, such as "CL_INVALID_WORK_GROUP_SIZE" or -54)");
  return static_cast<cl_int>(number);
}

std::string ParseRule(const Node& rule) {
#define CLRIG_NAME(constant, name, kind) name,
  const std::vector<std::string> names = {CLRIG_RULES(CLRIG_NAME)};
#undef CLRIG_NAME
  if (std::ranges::count(names, rule.AsString()) == 0)
    rule.Fail(
        fmt::format(R"(unknown rule "{}"; {})", rule.AsString(), Suggest(rule.AsString(), names)));
  return rule.AsString();
}

}  // namespace

void ParseProgram(const Node& root, const std::string& case_path, Case& golden) {
  if (const Node* binary = root.Find("binary")) {
    if (binary->kind() == Node::Kind::kString) {
      golden.binary_file = ReadProgramFile(*binary, case_path, [](const std::string& path) {
        return ReadFile(path, kMaxBinaryBytes);
      });
    } else if (binary->kind() != Node::Kind::kBool) {
      binary->FailAsNot("true, false or a path");
    }
    golden.runs_binary = golden.binary_file || binary->AsBool();
  }
  if (!golden.binary_file || root.Find("source") != nullptr) {
    golden.source = ReadProgramFile(root.Require("source", "the case"), case_path, ReadTextFile);
    golden.source->options = ParseOptions(root, case_path, *golden.source);
    golden.source->is_offline = golden.runs_binary;
    return;
  }
  for (const char* key : {"options", "include"}) {
    if (const Node* given = root.Find(key)) given->Fail(fmt::format(R"("{}" needs "source")", key));
  }
}

std::vector<Requirement> ParseRequirements(const Node& root) {
  std::vector<Requirement> requirements;
  const Node* const extensions = root.Find("requires");
  if (extensions == nullptr) return requirements;
  for (const Node& extension : extensions->Items()) {
    const std::string& name = extension.AsString();
    if (!name.starts_with("cl") || name.find_first_of(" ,") != std::string::npos)
      extension.FailAsNot(R"(an extension, such as "cl_khr_fp64", or an array of them)");
    requirements.push_back({name, extension.line()});
  }
  return requirements;
}

std::optional<ExpectedFailure> ParseFailure(const Node& root) {
  const Node* const fails = root.Find("fails");
  if (fails == nullptr) return std::nullopt;
  fails->AllowOnly({"build", "code", "finding"});
  const Node* const way = fails->FindOneOf({"build", "code", "finding"});
  if (way == nullptr) fails->Fail(R"("fails" needs "build", "code" or "finding")");
  if (way->key() == "code")
    return ExpectedFailure{
        .kind = ExpectedFailure::Kind::kCode, .line = way->line(), .code = ParseCode(*way)};
  if (way->key() == "finding")
    return ExpectedFailure{
        .kind = ExpectedFailure::Kind::kFinding, .line = way->line(), .text = ParseRule(*way)};
  const bool is_any = way->kind() == Node::Kind::kBool && way->AsBool();
  if (!is_any && way->kind() != Node::Kind::kString) way->FailAsNot("true, or a part of the log");
  return ExpectedFailure{.kind = ExpectedFailure::Kind::kBuild,
                         .line = way->line(),
                         .text = is_any ? "" : way->AsString()};
}

}  // namespace clrig::internal::golden
