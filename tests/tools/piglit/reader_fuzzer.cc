// A libFuzzer target for the reader of piglit's files. It aborts if a promise is broken.

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <set>
#include <string>
#include <string_view>

#include "clrig/tools/golden/data/case_error.h"
#include "clrig/tools/golden/data/size_limits.h"
#include "clrig/tools/golden/piglit/parse_file.h"

namespace clrig::internal::golden::piglit {
namespace {

void Require(bool promise) {
  if (!promise) std::abort();
}

// What the runner relies on.
void CheckArgument(const Argument& argument) {
  if (argument.kind == Argument::Kind::kSampler) return;
  Require(argument.count <= kMaxArrayBytes / argument.type.size());
  Require(argument.values.empty() == (argument.contents != Argument::Contents::kValues));
  for (const Number value : argument.values) {
    try {
      CheckFits(value, argument.type.scalar);
    } catch (const CaseError&) {
      std::abort();
    }
  }
}

void Read(std::string_view text, Form form) {
  try {
    const TestFile file = ParseTestFile(text, form);
    std::set<std::string> names;
    for (const Test& test : file.tests) {
      Require(names.insert(test.name).second && test.dimensions >= 1 && test.dimensions <= 3);
      for (const auto& [index, input] : test.inputs) CheckArgument(input);
      for (const auto& [index, output] : test.outputs) CheckArgument(output);
    }
  } catch (const CaseError& error) {
    const auto breaks = std::ranges::count_if(text, [](char c) { return c == '\n' || c == '\r'; });
    Require(error.line() >= 1 && error.line() <= breaks + 1);
  }
}

}  // namespace
}  // namespace clrig::internal::golden::piglit

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace piglit = clrig::internal::golden::piglit;
  const std::string text(data, data + size);
  piglit::Read(text, piglit::Form::kSource);
  piglit::Read(text, piglit::Form::kProgramTest);
  return 0;
}
