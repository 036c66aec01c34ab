#include "clrig/fakes/sim/history.h"

#include <ostream>
#include <stdexcept>

#include "clrig/runtime/internal/check.h"

namespace clrig {

void internal::RequireValueOfSize(const std::vector<std::byte>& value, size_t size) {
  if (value.size() == size) return;
  throw std::invalid_argument(value.empty()
                                  ? "the argument is not a value"
                                  : "the argument has " + internal::Count(value.size(), "byte") +
                                        ", not " + std::to_string(size));
}

std::ostream& operator<<(std::ostream& out, const ArgumentRecord& argument) {
  if (argument.memory != nullptr) return out << "memory object " << argument.memory;
  if (argument.sampler != nullptr) return out << "sampler " << argument.sampler;
  if (argument.svm != nullptr) return out << "SVM pointer " << argument.svm;
  if (argument.local_bytes != 0) return out << internal::Count(argument.local_bytes, "local byte");
  out << (argument.value.empty() ? "null" : "bytes");
  constexpr std::string_view kDigits = "0123456789abcdef";
  for (const std::byte byte : argument.value) {
    out << ' ' << kDigits[std::to_integer<size_t>(byte) / 16]
        << kDigits[std::to_integer<size_t>(byte) % 16];
  }
  return out;
}

std::ostream& operator<<(std::ostream& out, const CommandRecord& record) {
  out << record.function;
  if (!record.kernel.empty())
    out << " " << internal::Quoted(record.kernel) << " over " << record.range.ToString();
  if (record.status < 0) out << ", ended with " << ErrorName(record.status);
  return out;
}

}  // namespace clrig
