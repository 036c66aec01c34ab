#include "clrig/tests/fuzz/target.h"
#include "clrig/tools/golden/data/case_error.h"
#include "clrig/tools/golden/piglit/parse_file.h"

namespace clrig::fuzz {
namespace {

namespace golden = internal::golden;

constexpr std::string_view kConfig = R"(
[config]
name: sums
clc_version_min: 11
kernel_name: add
dimensions: 2
global_size: 2 2 0
build_options: -D N=4

[test]
name: floats
local_size: 2 1 0
arg_out: 0 buffer float[4] 1.5 nan -inf 0x1p3 tolerance 2 ulp
arg_in: 1 buffer int2[2] repeat 1 -2
arg_in: 2 uchar 7

[test]
arg_in: 0 buffer half[2] 1 \
  2
arg_out: 1 buffer long[3] repeat 5 tolerance 1
arg_in: 2 buffer int[8] NULL
)";

bool Parses(std::string_view input, golden::piglit::Form form) {
  try {
    golden::piglit::ParseTestFile(input, form);
    return true;
  } catch (const golden::CaseError& error) {
    Require(error.line() > 0, "a refusal names a line");
    return false;
  }
}

}  // namespace

std::vector<std::string> Seeds() {
  return {"/*!" + std::string(kConfig) + "!*/\nkernel void add() {}\n",
          std::string(kConfig) + "\n[program source]\nkernel void add() {}\n"};
}

bool Accepts(std::string_view input) {
  const bool as_source = Parses(input, golden::piglit::Form::kSource);
  return Parses(input, golden::piglit::Form::kProgramTest) || as_source;
}

}  // namespace clrig::fuzz
