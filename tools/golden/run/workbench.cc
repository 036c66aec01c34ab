#include "clrig/tools/golden/run/workbench.h"

#include <algorithm>

#include "clrig/fakes/coverage/source_files.h"
#include "clrig/fakes/device/device_control.h"
#include "clrig/fakes/device/find_below.h"

namespace clrig::internal::golden {

const Device& Workbench::device() {
  if (!device_) device_ = FindDevices(api_, config_).front();
  return *device_;
}

const Context& Workbench::context() {
  if (!context_) context_.emplace(device());
  return *context_;
}

Program Workbench::Build(const std::string& source, const std::string& options,
                         const std::string& file, bool is_offline) {
  // A built program can take megabytes, and a suite may have thousands.
  constexpr size_t kMostKept = 256;
  const coverage::SourceFile scope(file);
  const std::string counted_file = coverage::SourceFile::Current();
  const auto known = std::ranges::find_if(programs_, [&](const Built& built) {
    return built.source == source && built.options == options &&
           built.counted_file == counted_file && built.is_offline == is_offline;
  });
  if (known != programs_.end()) {
    programs_.splice(programs_.begin(), programs_, known);
  } else {
    Built built{source, options, counted_file, is_offline,
                MakeProgram(context(), source, is_offline)};
    try {
      built.program.Build({.options = options});
    } catch (const BuildError& error) {
      built.error = error;
    }
    programs_.push_front(std::move(built));
    if (programs_.size() > kMostKept) programs_.pop_back();
  }
  if (const std::optional<BuildError>& error = programs_.front().error) throw BuildError(*error);
  return programs_.front().program;
}

Program Workbench::MakeProgram(const Context& context, const std::string& source,
                               bool is_offline) const {
  DeviceControl* const simulator = FindBelow<DeviceControl>(api_);
  if (is_offline && simulator != nullptr) simulator->CompileOffline(context.get());
  return Program::FromSource(context, source);
}

void Workbench::Reset() {
  programs_.clear();
  context_.reset();
  device_.reset();
}

}  // namespace clrig::internal::golden
