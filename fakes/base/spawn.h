// Starts a program that the host cannot tell from its own process: it is no child of the host's, so
// `wait` does not see it and SIGCHLD does not come.

#ifndef CLRIG_FAKES_BASE_SPAWN_H_
#define CLRIG_FAKES_BASE_SPAWN_H_

#include <span>
#include <string>
#include <vector>

#include "clrig/fakes/base/file.h"

namespace clrig::internal {

// The program gets `descriptors` as its 0, 1, 2 and so on, at most 8, and starts with all signals
// blocked. Its environment is the host's, less LD_PRELOAD. Throws std::system_error.
void SpawnDetached(const File& program, std::vector<std::string> arguments,
                   std::span<const int> descriptors);

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_BASE_SPAWN_H_
