// The text of a program's lines, by the names and numbers that the compiler has for them.

#ifndef CLRIG_FAKES_ENGINE_LLVM_SOURCE_LINES_H_
#define CLRIG_FAKES_ENGINE_LLVM_SOURCE_LINES_H_

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "clrig/fakes/engine/common/program_image.h"
#include "clrig/fakes/engine/llvm/helper/observations.h"

namespace clrig::internal::engine {

class SourceLines {
 public:
  explicit SourceLines(const std::vector<Unit>& units) : units_(units) {}

  // Without its indentation. Empty if it cannot be found.
  const std::string& TextOf(const helper::SourceLine& line);

  // The compiler adds a number to the name of a variable if its function has another of that name.
  const std::string& NameInSource(const std::string& variable);

 private:
  const std::vector<Unit>& units_;
  std::map<std::tuple<uint32_t, std::string, uint32_t>, std::string> known_;
  std::map<std::string, std::string> names_;
};

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_LLVM_SOURCE_LINES_H_
