// The options that choose a table and a device, for every verb that needs them.

#ifndef CLRIG_TOOLS_CLI_BACKEND_H_
#define CLRIG_TOOLS_CLI_BACKEND_H_

#include <memory>
#include <string>
#include <vector>

#include "clrig/runtime/api.h"
#include "clrig/runtime/platform.h"
#include "clrig/tools/cli/verb.h"

namespace clrig::internal::cli {

struct Backend {
  std::unique_ptr<Api> api;
  DeviceConfig device;
  // Names the platform and the device that answered, since a loader may pick another than expected.
  std::string description;
};

class BackendOptions {
 public:
  // The options point into this object.
  std::vector<Option> Declare();

  // Throws if the backend has no device.
  Backend Open() const;

 private:
  std::string backend_ = "pocl";
};

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_BACKEND_H_
