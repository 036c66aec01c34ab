// The program's event and destructor callbacks. Rule: blocking-in-callback.

#ifndef CLRIG_FAKES_CHECK_RULES_CALLBACKS_H_
#define CLRIG_FAKES_CHECK_RULES_CALLBACKS_H_

#include <functional>
#include <memory>

#include "clrig/fakes/base/mutex.h"
#include "fakes/check/state/checker_state.h"

namespace clrig::internal::check {

// Each registers one that tells the state what the callback shows, and then calls the program's.
// They take the lock themselves.
cl_int SetEventCallback(const std::shared_ptr<CheckerState>& state, cl_event event, cl_int status,
                        raw::EventCallback notify, void* user_data);
cl_int SetMemoryDestructor(const std::shared_ptr<CheckerState>& state, cl_mem memory,
                           raw::MemoryDestructorCallback notify, void* user_data);
cl_int SetContextDestructor(const std::shared_ptr<CheckerState>& state, cl_context context,
                            raw::ContextDestructorCallback notify, void* user_data);

// For a current call that a callback must not make. Returns whether this thread is in one.
bool CheckNotInCallback(CheckerState& state) CLRIG_REQUIRES(state.mutex);

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_RULES_CALLBACKS_H_
