#include "clrig/fakes/sim/history.h"

#include <ostream>
#include <stdexcept>

#include "clrig/runtime/internal/check.h"

namespace clrig {

void ArgumentRecord::RequireValueOfSize(size_t size) const {
  if (value.size() == size) return;
  throw std::invalid_argument(value.empty()
                                  ? "the argument is not a value"
                                  : "the argument has " + internal::Count(value.size(), "byte") +
                                        ", not " + std::to_string(size));
}

std::ostream& operator<<(std::ostream& out, const CommandRecord& record) {
  out << record.function;
  if (!record.kernel.empty())
    out << " " << internal::Quoted(record.kernel) << " over " << record.range.ToString();
  if (record.status < 0) out << ", ended with " << ErrorName(record.status);
  return out;
}

}  // namespace clrig
