#include "clrig/tools/golden/data/npy.h"

#include <sstream>

#include "clrig/tests/fuzz/target.h"
#include "clrig/tools/golden/data/case_error.h"

namespace clrig::fuzz {
namespace {

namespace golden = internal::golden;

bool Reads(std::string_view input, golden::ElementType type) {
  std::istringstream stream{std::string(input)};
  golden::ArrayBudget budget;
  try {
    const golden::Array array = golden::ReadNpy(stream, input.size(), type, budget);
    Require(array.value_count() < input.size(), "each value comes from the file");
    return true;
  } catch (const golden::CaseError&) {
    return false;
  }
}

}  // namespace

std::vector<std::string> Seeds() {
  std::vector<std::string> seeds = FilesBelow("testdata/golden", ".npy");
  std::erase_if(seeds, [](const std::string& seed) { return seed.size() > 2048; });
  const std::string header = "{'descr': '>f2', 'fortran_order': True, 'shape': (2, 1, 3)}\n";
  seeds.push_back(std::string("\x93NUMPY\2\0", 8) + static_cast<char>(header.size()) +
                  std::string(3, '\0') + header + "abcdefghijkl");
  return seeds;
}

bool Accepts(std::string_view input) {
  const bool as_doubles = Reads(input, {golden::Scalar::kDouble, 1});
  for (const golden::Scalar scalar : golden::kScalars) {
    Require(!Reads(input, {scalar, 3}) || as_doubles, "a double takes what any type takes");
  }
  if (as_doubles) {
    input.remove_suffix(1);
    Require(!Reads(input, {golden::Scalar::kDouble, 1}), "a cut file is refused");
  }
  return as_doubles;
}

}  // namespace clrig::fuzz
