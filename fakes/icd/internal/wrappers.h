// The wrappers that a run needs for itself. Each keeps a reference to its arguments.

#ifndef CLRIG_FAKES_ICD_INTERNAL_WRAPPERS_H_
#define CLRIG_FAKES_ICD_INTERNAL_WRAPPERS_H_

#include <memory>

#include "clrig/fakes/icd/run_directory.h"
#include "clrig/runtime/api.h"
#include "fakes/icd/internal/handle_pages.h"

namespace clrig::internal::icd {

// A forked child's simulator does not know the `inherited` objects. Releasing one succeeds, as
// destructors will. The first other use gets a warning that explains the refusal.
std::unique_ptr<Api> CountCalls(Api& target, const RunDirectory& run_directory,
                                HandlePages::Issued inherited);

// Counts the launches that `target` accepts. If `names_devices`, it also sends the name of each
// device that gets a queue, since a loader may pick another than expected.
std::unique_ptr<Api> CountLaunches(Api& target, const RunDirectory& run_directory,
                                   bool names_devices);

}  // namespace clrig::internal::icd

#endif  // CLRIG_FAKES_ICD_INTERNAL_WRAPPERS_H_
