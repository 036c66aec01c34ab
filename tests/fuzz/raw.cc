// The first three bytes give the scalar type, the width and the count, 0 for none.

#include <optional>
#include <sstream>

#include "clrig/tests/fuzz/target.h"
#include "clrig/tools/golden/data/case_error.h"
#include "clrig/tools/golden/data/raw_array.h"

namespace clrig::fuzz {

namespace golden = internal::golden;

std::vector<std::string> Seeds() { return {"\1\2\2abcdef", std::string("\11\0\0abcdefgh", 11)}; }

bool Accepts(std::string_view input) {
  if (input.size() < 3) return false;
  const auto byte = [&](size_t i) -> size_t { return static_cast<unsigned char>(input[i]); };
  const golden::ElementType type = {golden::kScalars.at(byte(0) % golden::kScalars.size()),
                                    golden::kWidths.at(byte(1) % golden::kWidths.size())};
  const std::optional<size_t> count = byte(2) == 0 ? std::nullopt : std::optional(byte(2));
  const std::string file(input.substr(3));
  std::istringstream stream(file);
  golden::ArrayBudget budget;
  try {
    const golden::Array array = golden::ReadRawArray(stream, file.size(), type, count, budget);
    Require(array.count() == count.value_or(array.count()), "the count is kept");
    const std::string_view memory(reinterpret_cast<const char*>(array.bytes().data()),
                                  array.bytes().size());
    std::string packed;
    for (size_t i = 0; i < array.value_count(); ++i) {
      packed += memory.substr(array.OffsetOf(i), SizeOf(type.scalar));
    }
    Require(file == memory || file == packed, "the array holds the file's bytes");
    return true;
  } catch (const golden::CaseError&) {
    return false;
  }
}

}  // namespace clrig::fuzz
