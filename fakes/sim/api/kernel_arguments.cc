// Setting a kernel's arguments.

#include <cstring>
#include <utility>

#include "clrig/runtime/internal/check.h"
#include "fakes/sim/api/banks.h"
#include "fakes/sim/api/driver.h"

namespace clrig::internal::sim {
namespace {

void RequireSize(size_t size, size_t expected) {
  if (size != expected)
    Refuse(CL_INVALID_ARG_SIZE,
           "it takes " + Count(expected, "byte") + ", not " + std::to_string(size));
}

// The host's value need not be aligned.
template <class Raw>
Raw HandleAt(const void* value) {
  Raw raw = nullptr;
  if (value != nullptr) std::memcpy(&raw, value, sizeof(Raw));
  return raw;
}

template <class T>
std::shared_ptr<T> ObjectAt(const Registry& objects, const Kernel& kernel, const void* value) {
  auto object = objects.Get<T>(HandleAt<typename T::Raw>(value));
  Require(object->context == kernel.program->context, CL_INVALID_CONTEXT,
          "the object belongs to another context than the kernel");
  return object;
}

void RequireMatchingImage(const KernelParameter& parameter, const Memory& image) {
  Require(parameter.image_type == 0 ? !image.IsBuffer() : image.type == parameter.image_type,
          CL_INVALID_MEM_OBJECT, "it takes another type of image");
  Require(!parameter.type_name.ends_with("_depth_t") || parameter.image_type == 0 ||
              image.image.format.image_channel_order == CL_DEPTH,
          CL_INVALID_MEM_OBJECT, "it takes an image whose order is CL_DEPTH");
  if (parameter.size != 0 && image.image.pixel_size != parameter.size) {
    Refuse(CL_INVALID_MEM_OBJECT, "the body takes pixels of " + Count(parameter.size, "byte") +
                                      ", not " + std::to_string(image.image.pixel_size));
  }
  Require((image.flags & (parameter.may_write ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY)) == 0,
          CL_INVALID_ARG_VALUE, "the image's flags forbid what the kernel does with it");
}

ArgumentRecord ReadArgument(const Registry& objects, const Kernel& kernel,
                            const KernelParameter& parameter, size_t size, const void* value) {
  if (parameter.is_stream) {
    Require(size == sizeof(cl_mem) && value == nullptr,
            size == sizeof(cl_mem) ? CL_INVALID_VALUE : CL_INVALID_ARG_SIZE,
            "it is a stream, which takes the size 8 and a null value, or need not be set");
    return {.value = std::vector<std::byte>(size)};
  }
  switch (parameter.kind) {
    case KernelParameter::Kind::kLocal:
      Require(value == nullptr, CL_INVALID_ARG_VALUE,
              "it is local memory, which takes a size and a null value");
      Require(size > 0, CL_INVALID_ARG_SIZE, "local memory cannot be empty");
      return {.local_bytes = size};
    case KernelParameter::Kind::kSampler:
      RequireSize(size, sizeof(cl_sampler));
      return {.sampler = ObjectAt<Sampler>(objects, kernel, value)->raw()};
    case KernelParameter::Kind::kImage: {
      RequireSize(size, sizeof(cl_mem));
      const auto image = ObjectAt<Memory>(objects, kernel, value);
      RequireMatchingImage(parameter, *image);
      return {.memory = image->raw()};
    }
    case KernelParameter::Kind::kGlobal: {
      RequireSize(size, sizeof(cl_mem));
      if (HandleAt<cl_mem>(value) == nullptr) return {};
      const auto buffer = ObjectAt<Memory>(objects, kernel, value);
      Require(buffer->IsBuffer(), CL_INVALID_MEM_OBJECT, "it takes a buffer, not an image");
      return {.memory = buffer->raw()};
    }
    default: {
      if (parameter.size != 0) RequireSize(size, parameter.size);
      Require(size > 0, CL_INVALID_ARG_SIZE, "a value cannot be empty");
      Require(value != nullptr, CL_INVALID_ARG_VALUE, "the value is null");
      const auto* const bytes = static_cast<const std::byte*>(value);
      return {.value = {bytes, bytes + size}};
    }
  }
}

void RequireSvm(const Kernel& kernel) {
  Require(kernel.program->context->AnyDevice(&Device::HasSvm), CL_INVALID_OPERATION,
          "no device of the context has SVM");
}

}  // namespace

cl_int Driver::clSetKernelArg(cl_kernel raw, cl_uint index, size_t size, const void* value) {
  const auto kernel = objects.Get<Kernel>(raw);
  const KernelParameter& parameter = kernel->ParameterAt(index);
  AboutArgument(*kernel->code, index, [&] {
    mutex.IsHeld();
    ArgumentRecord argument = ReadArgument(objects, *kernel, parameter, size, value);
    if (argument.memory != nullptr)
      PlaceForArgument(*objects.Get<Memory>(argument.memory), *kernel, index,
                       journal.observer.get());
    kernel->arguments[index] = std::move(argument);
  });
  return CL_SUCCESS;
}

cl_int Driver::clSetKernelArgSVMPointer(cl_kernel raw, cl_uint index, const void* pointer) {
  const auto kernel = objects.Get<Kernel>(raw);
  RequireSvm(*kernel);
  const KernelParameter& parameter = kernel->ParameterAt(index);
  AboutArgument(*kernel->code, index, [&] {
    Require(parameter.kind == KernelParameter::Kind::kGlobal, CL_INVALID_ARG_VALUE,
            "it is not a pointer to global memory");
    Require(reinterpret_cast<uintptr_t>(pointer) % parameter.alignment == 0, CL_INVALID_ARG_VALUE,
            "the pointer is not aligned for its type");
  });
  kernel->arguments[index] = ArgumentRecord{.svm = pointer};
  return CL_SUCCESS;
}

cl_int Driver::clSetKernelExecInfo(cl_kernel raw, cl_kernel_exec_info parameter, size_t size,
                                   const void* value) {
  const auto kernel = objects.Get<Kernel>(raw);
  RequireSvm(*kernel);
  Require(value != nullptr || size == 0, CL_INVALID_VALUE, "the value is null");
  if (parameter == CL_KERNEL_EXEC_INFO_SVM_PTRS) {
    Require(size % sizeof(void*) == 0, CL_INVALID_VALUE,
            "the size is not that of a list of pointers");
    kernel->indirect_svm.resize(size / sizeof(void*));
    if (size > 0) std::memcpy(kernel->indirect_svm.data(), value, size);
    return CL_SUCCESS;
  }
  Require(parameter == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, CL_INVALID_VALUE,
          "there is no such execution information");
  Require(size == sizeof(cl_bool), CL_INVALID_VALUE, "the size is not that of a cl_bool");
  Require(*static_cast<const cl_bool*>(value) == CL_FALSE, CL_INVALID_OPERATION,
          "no device has fine-grained system SVM");
  return CL_SUCCESS;
}

}  // namespace clrig::internal::sim
