#ifndef CLRIG_TOOLS_CLI_COMMAND_LINE_H_
#define CLRIG_TOOLS_CLI_COMMAND_LINE_H_

#include "clrig/tools/cli/verb.h"

namespace clrig::internal::cli {

// Sets the options of the verb that the arguments name, and returns it. Returns null after printing
// help that was asked for. Throws UsageError.
Verb* ParseCommandLine(const Verbs& verbs, int argc, const char* const* argv);

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_COMMAND_LINE_H_
