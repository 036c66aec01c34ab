// What a kernel has to do with the size of sub-groups.

#ifndef CLRIG_FAKES_ENGINE_COMMON_SUB_GROUP_USE_H_
#define CLRIG_FAKES_ENGINE_COMMON_SUB_GROUP_USE_H_

#include <cstdint>

namespace clrig::internal::engine {

enum class SubGroupUse : uint8_t {
  kNone,
  kBlind,
  kTelling,  // it asks for the size, or combines floats or atomic functions in an order that
             // follows
};

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_COMMON_SUB_GROUP_USE_H_
