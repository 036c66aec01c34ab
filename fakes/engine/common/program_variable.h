// A variable that all of a program's kernels share, and that keeps its value between launches.

#ifndef CLRIG_FAKES_ENGINE_COMMON_PROGRAM_VARIABLE_H_
#define CLRIG_FAKES_ENGINE_COMMON_PROGRAM_VARIABLE_H_

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace clrig::internal::engine {

// A program's lie in one block of memory, by rising offsets. The block's first byte belongs to
// none, and is zero until the engine has given them their first values.
struct ProgramVariable {
  static auto Fields(auto& self) {
    return std::tie(self.name, self.offset, self.size, self.strides, self.is_global,
                    self.is_read_only);
  }

  std::string Describe() const {
    const std::string space = is_global ? "global" : "constant";
    return name.empty() ? "an unnamed " + space + " object" : space + " variable \"" + name + '"';
  }

  std::string name;  // empty for a literal
  uint64_t offset = 0;
  uint64_t size = 0;
  std::vector<uint64_t> strides{};  // of an array: the bytes that each of its indices counts
  bool is_global = true;            // and not `constant`
  bool is_read_only = false;
};

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_COMMON_PROGRAM_VARIABLE_H_
