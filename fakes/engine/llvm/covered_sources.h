// Finds the text and the file of each source that a program's coverage names.

#ifndef CLRIG_FAKES_ENGINE_LLVM_COVERED_SOURCES_H_
#define CLRIG_FAKES_ENGINE_LLVM_COVERED_SOURCES_H_

#include <vector>

#include "clrig/fakes/coverage/program_map.h"
#include "clrig/fakes/engine/common/program_image.h"

namespace clrig::internal::engine {

// Also drops the lines that turn out to have no statement.
coverage::ProgramMap WithSources(coverage::ProgramMap map, const std::vector<Unit>& units);

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_LLVM_COVERED_SOURCES_H_
