#include "clrig/runtime/context.h"

#include <utility>

#include "clrig/runtime/internal/callbacks.h"

namespace clrig {
namespace {

using ErrorCallbacks = internal::Callbacks<std::string_view>;

void CL_CALLBACK ReportError(const char* message, const void* /*details*/, size_t /*size*/,
                             void* key) {
  internal::Quietly([&] {
    if (const auto callback = ErrorCallbacks::Find(key))
      callback(message == nullptr ? "" : message);
  });
}

bool NamesPlatform(const std::vector<cl_context_properties>& properties) {
  for (size_t i = 0; i < properties.size(); i += 2) {
    if (properties[i] == CL_CONTEXT_PLATFORM) return true;
  }
  return false;
}

}  // namespace

Context::Context(const Device& device, ContextOptions options)
    : Context(std::span(&device, 1), std::move(options)) {}

Context::Context(std::span<const Device> devices, ContextOptions options) {
  constexpr std::string_view kCall = "clCreateContext";
  if (devices.empty()) throw Error(kCall, CL_INVALID_VALUE, "a context needs at least one device");
  Api& api = devices.front().api();
  std::vector<cl_context_properties>& properties = options.properties;
  if (properties.size() % 2 != 0) {
    throw Error(kCall, CL_INVALID_PROPERTY, "properties come in pairs, without a terminator");
  }
  if (!NamesPlatform(properties)) {
    properties.push_back(CL_CONTEXT_PLATFORM);
    properties.push_back(
        reinterpret_cast<cl_context_properties>(devices.front().Info<CL_DEVICE_PLATFORM>()));
  }
  properties.push_back(0);
  if (options.on_error)
    error_callback_.reset(ErrorCallbacks::Add(std::move(options.on_error)), &ErrorCallbacks::Take);

  const std::vector<cl_device_id> raw = internal::RawDevices(devices);
  cl_context context =
      internal::Create(kCall, internal::Count(raw.size(), "device"), [&](cl_int* code) {
        return api.clCreateContext(properties.data(), static_cast<cl_uint>(raw.size()), raw.data(),
                                   error_callback_ ? &ReportError : nullptr, error_callback_.get(),
                                   code);
      });
  Handle::operator=({api, context, Ownership::kAdopt});
}

std::vector<Device> Context::Devices() const {
  return internal::BorrowDevices(api(), Info<CL_CONTEXT_DEVICES>());
}

std::vector<cl_image_format> Context::ImageFormats(cl_mem_object_type type,
                                                   cl_mem_flags flags) const {
  const auto list = [&](cl_uint count, cl_image_format* out, cl_uint* count_ret) {
    internal::Check(api().clGetSupportedImageFormats(get(), flags, type, count, out, count_ret),
                    "clGetSupportedImageFormats", "the context's image formats");
  };
  cl_uint count = 0;
  list(0, nullptr, &count);
  std::vector<cl_image_format> formats(count);
  if (count != 0) list(count, formats.data(), nullptr);
  return formats;
}

}  // namespace clrig
