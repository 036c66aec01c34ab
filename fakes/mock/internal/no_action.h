#ifndef CLRIG_FAKES_MOCK_INTERNAL_NO_ACTION_H_
#define CLRIG_FAKES_MOCK_INTERNAL_NO_ACTION_H_

#include "clrig/runtime/api.h"

namespace clrig::internal::mock {

// Answers for a mock that has neither an action nor a delegate: success if the caller asked for
// nothing back, and otherwise CL_INVALID_OPERATION. It has no state and is never destroyed.
Api& NoActionTable();

}  // namespace clrig::internal::mock

#endif  // CLRIG_FAKES_MOCK_INTERNAL_NO_ACTION_H_
