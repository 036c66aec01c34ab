// Whether any thread of this process can still act.

#ifndef CLRIG_FAKES_BASE_THREAD_ACTIVITY_H_
#define CLRIG_FAKES_BASE_THREAD_ACTIVITY_H_

#include <sys/types.h>

#include <map>
#include <optional>
#include <span>
#include <string>

namespace clrig::internal {

// For each of the program's threads, how often it has been switched out. If two of these are equal,
// no thread has run in between, so none can have woken another unseen.
using Sleepers = std::map<pid_t, std::string>;

// Nothing unless every thread but the caller sleeps until another wakes it, or if Linux will not
// say. The threads in `blocked` are in OpenCL calls that cannot return. Unless
// `trusts_blocked`, they may be waiting for a device, which then calls back on them.
std::optional<Sleepers> FindOnlySleepers(std::span<const pid_t> blocked, bool trusts_blocked);

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_BASE_THREAD_ACTIVITY_H_
