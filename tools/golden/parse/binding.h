#ifndef CLRIG_TOOLS_GOLDEN_PARSE_BINDING_H_
#define CLRIG_TOOLS_GOLDEN_PARSE_BINDING_H_

#include <cstddef>
#include <cstdint>
#include <variant>
#include <vector>

#include "clrig/tools/golden/parse/case.h"
#include "clrig/tools/golden/parse/signature.h"

namespace clrig::internal::golden {

struct LocalBytes {
  size_t size = 0;
};

using ValueBytes = std::vector<std::byte>;

// What one clSetKernelArg passes.
using BoundArgument = std::variant<BufferArgument, ValueBytes, LocalBytes, SamplerArgument>;

// One for each parameter, in order. Throws CaseError unless the step's arguments suit the
// signature.
std::vector<BoundArgument> BindArguments(const KernelStep& step, const Signature& signature,
                                         const std::vector<BufferSpec>& buffers);

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_PARSE_BINDING_H_
