#ifndef CLRIG_TOOLS_GOLDEN_PARSE_SIGNATURE_H_
#define CLRIG_TOOLS_GOLDEN_PARSE_SIGNATURE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "clrig/tools/golden/data/element_type.h"

namespace clrig::internal::golden {

struct Parameter {
  enum class Kind : uint8_t {
    kBuffer,
    kLocal,
    kValue,
    kImage,
    kSampler,
    kUnsupported,  // A pipe or a queue.
    kUnknown,      // The program does not describe its parameters.
  };

  Kind kind = Kind::kUnknown;
  std::string name{};
  std::string type_name{};  // As the kernel spells it, without a pointer's star.
  // What is passed or pointed to, if it is a scalar or a vector.
  std::optional<ElementType> type{};

  bool is_const = false;  // Memory that the kernel cannot write.
};

using Signature = std::vector<Parameter>;

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_PARSE_SIGNATURE_H_
