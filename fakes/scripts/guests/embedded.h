// Files of this folder, which the build puts into the command.

#ifndef CLRIG_FAKES_SCRIPTS_GUESTS_EMBEDDED_H_
#define CLRIG_FAKES_SCRIPTS_GUESTS_EMBEDDED_H_

#include <string_view>

namespace clrig::internal::scripts {

extern const std::string_view kPytestPlugin;

// Frames.cs, compiled. Empty if the build had no C# compiler.
extern const std::string_view kFramesAssemblyBytes;

}  // namespace clrig::internal::scripts

#endif  // CLRIG_FAKES_SCRIPTS_GUESTS_EMBEDDED_H_
