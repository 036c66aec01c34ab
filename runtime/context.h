// A context over one or more devices of one platform.
//
//   clrig::Context context(clrig::FindDevices(api));

#ifndef CLRIG_RUNTIME_CONTEXT_H_
#define CLRIG_RUNTIME_CONTEXT_H_

#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "clrig/runtime/device.h"

namespace clrig {

struct ContextOptions {
  // Pairs of name and value, without a terminator. CL_CONTEXT_PLATFORM is added unless it is there.
  std::vector<cl_context_properties> properties{};

  // Gets the driver's error messages, on any thread, for as long as a copy of the Context lives.
  // What it throws is dropped.
  std::function<void(std::string_view message)> on_error{};
};

class Context : public Handle<cl_context> {
 public:
  using Handle::Handle;
  explicit Context(const Device& device, ContextOptions options = {});
  explicit Context(std::span<const Device> devices, ContextOptions options = {});

  // The devices are borrowed: they are valid while the context is.
  std::vector<Device> Devices() const;

  std::vector<cl_image_format> ImageFormats(cl_mem_object_type type,
                                            cl_mem_flags flags = CL_MEM_READ_WRITE) const;

 private:
  std::shared_ptr<void> error_callback_;
};

}  // namespace clrig

#endif  // CLRIG_RUNTIME_CONTEXT_H_
