// Program's members that build, compile and link.

#include <algorithm>
#include <utility>

#include "clrig/runtime/internal/callbacks.h"
#include "clrig/runtime/program.h"

namespace clrig {
namespace {

using BuildCallbacks = internal::Callbacks<>;

// BuildOptions as the C calls take them.
class RawOptions {
 public:
  explicit RawOptions(const BuildOptions& options)
      : text_(options.options), devices_(internal::RawDevices(options.devices)) {}

  cl_uint device_count() const { return static_cast<cl_uint>(devices_.size()); }
  const cl_device_id* devices() const { return devices_.empty() ? nullptr : devices_.data(); }

  // Null, unlike "", lets a binary keep the options that it was made with.
  const char* text() const { return text_.empty() ? nullptr : text_.c_str(); }

 private:
  std::string text_;
  std::vector<cl_device_id> devices_;
};

std::vector<Device> DevicesOf(const Program& program, const BuildOptions& options) {
  return options.devices.empty() ? program.Devices() : options.devices;
}

void CheckBuild(cl_int code, std::string_view call, const Program& program,
                const BuildOptions& options) {
  if (code == CL_SUCCESS) return;
  std::string log;
  internal::Quietly([&] {
    const std::vector<Device> devices = DevicesOf(program, options);
    for (const Device& device : devices) {
      const std::string part = program.BuildLog(device);
      if (part.empty()) continue;
      if (devices.size() > 1)
        log += (log.empty() ? "" : "\n") + device.Info<CL_DEVICE_NAME>() + ":\n";
      log += part;
    }
  });
  throw BuildError(call, code,
                   options.options.empty()
                       ? "the program"
                       : "the program, with options " + internal::Quoted(options.options),
                   std::move(log));
}

// A failed build's error matters more than whatever it made the callback throw.
void FinishBuild(const Program& program, const BuildOptions& options,
                 const std::function<void(const Program&)>& on_built) {
  const bool built = std::ranges::all_of(DevicesOf(program, options), [&](const Device& device) {
    return program.BuildStatus(device) == CL_BUILD_SUCCESS;
  });
  if (!built) {
    if (on_built) internal::Quietly([&] { on_built(program); });
    CheckBuild(CL_BUILD_PROGRAM_FAILURE, "clBuildProgram", program, options);
  }
  if (on_built) on_built(program);
}

void CL_CALLBACK RunCallback(cl_program /*program*/, void* key) { BuildCallbacks::RunOnce(key); }

}  // namespace

void Program::Build(const BuildOptions& options) const {
  const RawOptions raw(options);
  CheckBuild(
      api().clBuildProgram(get(), raw.device_count(), raw.devices(), raw.text(), nullptr, nullptr),
      "clBuildProgram", *this, options);
}

std::future<void> Program::BuildAsync(const BuildOptions& options,
                                      std::function<void(const Program&)> on_built) const {
  const RawOptions raw(options);
  auto finish = [program = *this, options, on_built = std::move(on_built)] {
    FinishBuild(program, options, on_built);
  };
  return BuildCallbacks::AddOnce(std::move(finish), [&](void* key) {
    const cl_int code = api().clBuildProgram(get(), raw.device_count(), raw.devices(), raw.text(),
                                             &RunCallback, key);
    if (code == CL_BUILD_PROGRAM_FAILURE) {
      RunCallback(get(), key);  // the build has ended, and not every driver says so by callback
    } else {
      CheckBuild(code, "clBuildProgram", *this, options);
    }
  });
}

void Program::Compile(const std::vector<Header>& headers, const BuildOptions& options) const {
  const RawOptions raw(options);
  std::vector<cl_program> sources;
  std::vector<const char*> names;
  for (const Header& header : headers) {
    sources.push_back(header.source.get());
    names.push_back(header.name.c_str());
  }
  CheckBuild(api().clCompileProgram(get(), raw.device_count(), raw.devices(), raw.text(),
                                    static_cast<cl_uint>(headers.size()),
                                    headers.empty() ? nullptr : sources.data(),
                                    headers.empty() ? nullptr : names.data(), nullptr, nullptr),
             "clCompileProgram", *this, options);
}

Program Program::Link(const Context& context, const std::vector<Program>& parts,
                      const BuildOptions& options) {
  const RawOptions raw(options);
  std::vector<cl_program> inputs(parts.size());
  std::ranges::transform(parts, inputs.begin(), &Program::get);
  cl_int code = CL_SUCCESS;
  Api& api = context.api();
  // A failed link may still return a program, to hold the log.
  Program linked(api,
                 api.clLinkProgram(context.get(), raw.device_count(), raw.devices(), raw.text(),
                                   static_cast<cl_uint>(inputs.size()), inputs.data(), nullptr,
                                   nullptr, &code),
                 Ownership::kAdopt);
  if (code != CL_SUCCESS && !linked)
    throw BuildError("clLinkProgram", code, internal::Count(parts.size(), "program"), "");
  CheckBuild(code, "clLinkProgram", linked, options);
  return linked;
}

}  // namespace clrig
