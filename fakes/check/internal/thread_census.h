// Whether any thread of this process can still act.

#ifndef CLRIG_FAKES_CHECK_INTERNAL_THREAD_CENSUS_H_
#define CLRIG_FAKES_CHECK_INTERNAL_THREAD_CENSUS_H_

#include <sys/types.h>

#include <span>

namespace clrig::internal::check {

// True if each thread but the caller is asleep, and is either one of `blocked` or clrig's own.
// False if Linux will not say.
bool AllThreadsAreAmong(std::span<const pid_t> blocked);

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_INTERNAL_THREAD_CENSUS_H_
