#include "fakes/sim/objects/objects.h"

#include <limits>
#include <utility>

#include "clrig/runtime/internal/check.h"
#include "fakes/sim/objects/host_copy.h"
#include "fakes/sim/objects/variable_block.h"
#include "fakes/sim/schedule/callback_thread.h"

namespace clrig::internal::sim {

Destructors::~Destructors() {
  for (; !callbacks_.empty(); callbacks_.pop_back()) thread_->Post(std::move(callbacks_.back()));
}

void Destructors::Add(CallbackThread& thread, std::function<void()> callback) {
  thread_ = &thread;
  callbacks_.push_back(std::move(callback));
}

std::vector<cl_device_id> LendAll(const Devices& devices) {
  std::vector<cl_device_id> raw;
  raw.reserve(devices.size());
  for (const auto& device : devices) raw.push_back(device->Lend());
  return raw;
}

std::shared_ptr<Device> Context::DeviceOf(const Registry& objects, cl_device_id raw) const {
  auto device = objects.Get<Device>(raw);
  Require(std::ranges::count(devices, device) > 0, CL_INVALID_DEVICE,
          "the device is not in the context");
  return device;
}

std::shared_ptr<engine::Storage> Context::FindSvm(const void* pointer, size_t size) const {
  auto after = svm.upper_bound(pointer);
  if (after == svm.begin()) return nullptr;
  const auto& [start, storage] = *--after;
  const size_t offset = reinterpret_cast<uintptr_t>(pointer) - reinterpret_cast<uintptr_t>(start);
  return offset <= storage->size() && size <= storage->size() - offset ? storage : nullptr;
}

Memory::~Memory() {
  std::erase_if(Root().mappings, [this](const Mapping& mapping) { return mapping.owner == this; });
}

std::byte* Memory::HostData() const { return host_copy ? host_copy->data() + offset : data(); }

Stretch Memory::HostAt(const Rect& rect) const {
  Stretch bytes = At(rect);
  if (host_copy) bytes.storage = host_copy->storage();
  return bytes;
}

std::string Memory::Describe() const {
  if (!IsBuffer()) return "image of " + Count(size, "byte");
  return (parent ? "sub-buffer of " : "buffer of ") + Count(size, "byte");
}

const std::shared_ptr<VariableBlock>& Program::Build::Variables(engine::Poison& poison) const {
  if (!variables) variables = std::make_shared<VariableBlock>(poison, module->variables());
  return variables;
}

Program::Build* Program::BuildFor(const Device& device) {
  for (Build& build : builds) {
    if (build.device.get() == &device) return &build;
  }
  return nullptr;
}

Program::Build& Program::RequireBuildFor(const Device& device) {
  Build* const build = BuildFor(device);
  Require(build != nullptr, CL_INVALID_DEVICE, "the device is not one of the program's");
  return *build;
}

const Program::Build* Program::ExecutableFor(const Device& device) {
  const Build* const build = BuildFor(device);
  if (build != nullptr && build->IsExecutable()) return build;
  return device.parent ? ExecutableFor(*device.parent) : nullptr;
}

const engine::Module& Program::AnyExecutable() const {
  for (const Build& build : builds) {
    if (build.IsExecutable()) return *build.module;
  }
  Refuse(CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built into an executable");
}

Kernel::Kernel(std::shared_ptr<Program> owner, Codes all_codes)
    : program(std::move(owner)),
      codes(std::move(all_codes)),
      code(*std::ranges::find_if(codes, [](const auto& each) { return each != nullptr; })),
      arguments(code->parameters.size()) {
  ++program->kernel_count;
  for (const Program::Build& build : program->builds) {
    const engine::Design* const design = build.IsExecutable() ? build.module->design() : nullptr;
    if (design == nullptr) continue;
    for (const engine::ComputeUnit& unit : design->units) {
      if (unit.kernel == code->name) units.push_back(&unit);
    }
  }
  // The design connects a stream, so the host need not set it.
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (code->parameters[i].is_stream)
      arguments[i] = ArgumentRecord{.value = std::vector<std::byte>(sizeof(cl_mem))};
  }
}

Kernel::~Kernel() { --program->kernel_count; }

std::string Kernel::Describe() const { return "kernel " + Quoted(code->name); }

const KernelParameter& Kernel::ParameterAt(cl_uint index) const {
  if (index < code->parameters.size()) return code->parameters[index];
  Refuse(CL_INVALID_ARG_INDEX, Describe() + " has " + Count(code->parameters.size(), "argument") +
                                   ", so none has index " + std::to_string(index));
}

std::shared_ptr<Device> Kernel::DeviceOf(const Registry& objects, cl_device_id raw) const {
  const Context& context = *program->context;
  return raw == nullptr && context.devices.size() == 1 ? context.devices.front()
                                                       : context.DeviceOf(objects, raw);
}

const std::shared_ptr<const engine::KernelCode>& Kernel::CodeFor(const Device& device) const {
  const Program::Build* const build = program->ExecutableFor(device);
  for (size_t i = 0; i < codes.size(); ++i) {
    if (&program->builds[i] == build && codes[i]) return codes[i];
  }
  return code;
}

cl_ulong Kernel::LocalBytes(const Device& device) const {
  cl_ulong total = CodeFor(device)->options.local_bytes;
  for (const auto& argument : arguments) {
    if (argument && __builtin_add_overflow(total, argument->local_bytes, &total))
      return std::numeric_limits<cl_ulong>::max();
  }
  return total;
}

void PostNotice(CallbackThread& thread, const std::shared_ptr<Context>& context,
                const std::string& message) {
  if (context->notify == nullptr) return;
  thread.Post(
      [context, message] { context->notify(message.c_str(), nullptr, 0, context->notify_data); });
}

std::string Event::Subject() const {
  return work->record.kernel.empty() ? function : "kernel \"" + work->record.kernel + "\"";
}

void Event::RequireSuccess() const {
  if (status < 0)
    Refuse(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
           "the " + Describe() + " ended with " + ErrorName(status));
}

}  // namespace clrig::internal::sim
