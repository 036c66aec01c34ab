// The place of a load or a store that clrig has caught.

#ifndef CLRIG_FAKES_REPORT_HOST_FAULT_H_
#define CLRIG_FAKES_REPORT_HOST_FAULT_H_

#include "clrig/fakes/base/fault_handler.h"
#include "clrig/fakes/report/finding.h"

namespace clrig::internal::report {

// On the thread that has made it. The stack goes from its instruction outwards.
Finding::Call CallOf(const HostFault& fault);

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_HOST_FAULT_H_
