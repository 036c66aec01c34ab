#include "clrig/runtime/forwarding_api.h"

namespace clrig {

#define CLRIG_FORWARD(Result, name, parameters, arguments) \
  Result ForwardingApi::name parameters { return target_.name arguments; }
CLRIG_ENTRY_POINTS(CLRIG_FORWARD)
#undef CLRIG_FORWARD

}  // namespace clrig
