#include "clrig/tools/golden/output/source_hints.h"

#include <algorithm>
#include <span>
#include <vector>

#include "clrig/fakes/base/words.h"

namespace clrig::internal::golden {
namespace {

using Tokens = std::span<const std::string_view>;

// Without comments and blanks.
std::vector<std::string_view> Tokenize(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    const std::string_view token = text.substr(0, TokenLength(text));
    if (!Trim(token).empty() && !token.starts_with("//") && !token.starts_with("/*"))
      tokens.push_back(token);
    text.remove_prefix(token.size());
  }
  return tokens;
}

// Empty if a macro defines the function.
Tokens BodyOf(Tokens tokens, std::string_view function) {
  bool after_name = false;
  size_t depth = 0;
  size_t begin = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (depth == 0 && tokens[i] == function) after_name = true;
    if (depth == 0 && tokens[i] == ";") after_name = false;
    if (tokens[i] == "{" && depth++ == 0) begin = i;
    if (tokens[i] != "}" || depth == 0) continue;
    --depth;
    if (depth == 0 && after_name) return tokens.subspan(begin, i - begin);
  }
  return {};
}

// Returns whether any work-item function is called.
bool NoteWorkItems(Tokens tokens, SourceHints& hints) {
  bool found = false;
  for (size_t i = 0; i + 2 < tokens.size(); ++i) {
    const bool of_group = tokens[i].starts_with("get_local_") || tokens[i] == "get_group_id" ||
                          tokens[i] == "get_num_groups";
    if (!of_group && !tokens[i].starts_with("get_global_")) continue;
    found = true;
    hints.uses_groups |= of_group;
    if (tokens[i + 2] == "1") hints.dimensions = std::max<size_t>(hints.dimensions, 2);
    if (tokens[i + 2] == "2") hints.dimensions = 3;
  }
  return found;
}

void NoteImages(Tokens tokens, SourceHints& hints) {
  for (size_t i = 0; i + 2 < tokens.size(); ++i) {
    const std::string_view call = tokens[i];
    if (!call.starts_with("read_image") && !call.starts_with("write_image")) continue;
    Scalar scalar = Scalar::kFloat;
    if (call.ends_with("imagei")) scalar = Scalar::kInt;
    if (call.ends_with("imageui")) scalar = Scalar::kUint;
    if (call.ends_with("imageh")) scalar = Scalar::kHalf;
    hints.pixels.try_emplace(std::string(tokens[i + 2]), scalar);
  }
}

}  // namespace

SourceHints FindHints(std::string_view source, std::string_view kernel) {
  const std::vector<std::string_view> tokens = Tokenize(source);
  const Tokens body = BodyOf(tokens, kernel);
  SourceHints hints;
  if (!NoteWorkItems(body, hints)) NoteWorkItems(tokens, hints);
  NoteImages(body, hints);
  NoteImages(tokens, hints);
  return hints;
}

}  // namespace clrig::internal::golden
