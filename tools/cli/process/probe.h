// Tries something that may crash or hang, such as loading a driver, in a process of its own.

#ifndef CLRIG_TOOLS_CLI_PROCESS_PROBE_H_
#define CLRIG_TOOLS_CLI_PROCESS_PROBE_H_

#include <functional>
#include <string>

namespace clrig::internal::cli {

struct ProbeResult {
  bool passed = false;
  std::string text;  // what the probe returned or threw, or how it ended
};

// Needs a process with one thread.
ProbeResult Probe(const std::function<std::string()>& probe);

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_PROCESS_PROBE_H_
