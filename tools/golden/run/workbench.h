// What cases that run one after another share: a device, a context, and the programs built so far.

#ifndef CLRIG_TOOLS_GOLDEN_RUN_WORKBENCH_H_
#define CLRIG_TOOLS_GOLDEN_RUN_WORKBENCH_H_

#include <list>
#include <optional>
#include <string>
#include <utility>

#include "clrig/runtime/platform.h"
#include "clrig/runtime/program.h"

namespace clrig::internal::golden {

// For one thread. Each member throws Error if a call fails, and can then be tried again.
class Workbench {
 public:
  // Makes no call yet. `api` must outlive it.
  Workbench(Api& api, DeviceConfig config) : api_(api), config_(std::move(config)) {}

  Api& api() const { return api_; }
  const DeviceConfig& config() const { return config_; }
  const Device& device();
  const Context& context();

  // Built once, or throws the same BuildError again. `file` has the source's text.
  Program Build(const std::string& source, const std::string& options, const std::string& file,
                bool is_offline = false);

  // An offline one can be built for a simulated device that has no compiler.
  Program MakeProgram(const Context& context, const std::string& source, bool is_offline) const;

  // After a failed command, which may have left the context unusable.
  void Reset();

 private:
  struct Built {
    std::string source;
    std::string options;
    std::string counted_file;  // empty without coverage
    bool is_offline;
    Program program{};
    std::optional<BuildError> error{};
  };

  Api& api_;
  const DeviceConfig config_;
  std::optional<Device> device_;
  std::optional<Context> context_;
  std::list<Built> programs_;  // the latest used first
};

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_RUN_WORKBENCH_H_
