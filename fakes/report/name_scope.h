// Lets a caller that has its own word for a memory object, as a golden case does, put that word in
// findings and timelines.

#ifndef CLRIG_FAKES_REPORT_NAME_SCOPE_H_
#define CLRIG_FAKES_REPORT_NAME_SCOPE_H_

#include <cstdint>
#include <string>
#include <string_view>

namespace clrig::internal::report {

// While it lives, what its thread makes has this name, which must outlive it.
class NameScope {
 public:
  explicit NameScope(std::string_view name);
  NameScope(const NameScope&) = delete;
  NameScope& operator=(const NameScope&) = delete;
  ~NameScope();

  // Empty outside any scope.
  static std::string_view Current();

 private:
  const std::string_view outer_;
};

// `buffer "x"`, or without a name `buffer 2`.
std::string NameOrNumber(std::string_view noun, std::string_view name, uint64_t number);

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_NAME_SCOPE_H_
