#include "clrig/tools/golden/data/raw_array.h"

#include <fmt/core.h>

#include "clrig/tools/golden/data/case_error.h"
#include "clrig/tools/golden/data/files.h"

namespace clrig::internal::golden {
namespace {

// The bytes that an element takes in the file.
size_t StoredSize(uint64_t file_size, ElementType type, std::optional<size_t> count) {
  const size_t padded = type.size();
  const size_t packed = type.width * SizeOf(type.scalar);
  const auto suits = [&](size_t size) {
    return file_size % size == 0 && (!count || file_size / size == *count);
  };
  if (packed != padded && suits(packed) && suits(padded)) {
    throw CaseError(fmt::format(
        R"({} bytes are {} elements of {} with padding, or {} without; give the buffer a "count")",
        file_size, file_size / padded, type.name(), file_size / packed));
  }
  if (suits(padded)) return padded;
  if (suits(packed)) return packed;
  throw CaseError(
      fmt::format("the file has {} bytes, which are not {} elements of {}, {} bytes each",
                  file_size, count ? std::to_string(*count) : "whole", type.name(), padded));
}

}  // namespace

Array ReadRawArray(std::istream& stream, uint64_t file_size, ElementType type,
                   std::optional<size_t> count, ArrayBudget& budget) {
  if (file_size == 0) throw CaseError("the file is empty");
  const size_t stored = StoredSize(file_size, type, count);
  Array array = budget.Allocate(type, file_size / stored);
  if (stored == type.size()) {
    ReadExactly(stream, array.bytes());
  } else {
    for (size_t i = 0; i < array.count(); ++i) {
      ReadExactly(stream, array.bytes().subspan(i * type.size(), stored));
    }
  }
  return array;
}

}  // namespace clrig::internal::golden
