// Making buffers and images.

#include <algorithm>

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/model/extension_pointer.h"
#include "clrig/fakes/model/memory_flags.h"
#include "fakes/check/calls/call_decoder.h"
#include "fakes/check/rules/alignment.h"
#include "fakes/check/rules/arguments.h"
#include "fakes/check/rules/callbacks.h"
#include "fakes/check/state/host_bytes.h"

namespace clrig::internal::check {
namespace {

struct Recipe {
  const char* noun;
  cl_context context = nullptr;
  cl_mem_flags flags = 0;
  void* host_ptr = nullptr;
  std::optional<size_t> size{};  // nothing for an image
  cl_mem parent = nullptr;
  size_t origin = 0;
};

// Gives it its place among the bytes of its parent, of SVM, or of its own.
void Place(CheckerState& state, const Recipe& recipe, const std::shared_ptr<Memory>& made,
           bool may_use_host_memory) CLRIG_REQUIRES(state.mutex) {
  Memory& memory = *made;
  const size_t address = (recipe.flags & CL_MEM_USE_HOST_PTR) != 0 ? AddressOf(recipe.host_ptr) : 0;
  if (memory.parent) {
    memory.space = memory.parent->space;
    memory.offset = memory.parent->offset + recipe.origin;
    if ((memory.flags & kKernelAccessFlags) == 0)
      memory.flags |= memory.parent->flags & kKernelAccessFlags;
  } else if (state.svm.Find(address)) {
    memory.space = state.host_space;
    memory.offset = address;
    state.svm.Overlay(made);
  } else {
    memory.space = std::make_shared<AccessMap>();
    if (memory.copies == Copies::kSeparate) Migrations::Created(memory);
    if (address == 0 || memory.size == 0) return;
    state.transfers.StopWatching({address, address + memory.size});
    state.host_pointers.Created(memory, address, may_use_host_memory);
  }
}

// Before the call, which may crash on it. A buffer that overruns SVM has an error code.
void CheckHostPointer(CheckerState& state, const Recipe& recipe) {
  const size_t address = AddressOf(recipe.host_ptr);
  if (address == 0) return;
  const Lock lock(state.mutex);
  state.svm.Check(address, 1, SvmPointers::Need::kAnyMemory, nullptr);
  const size_t size = std::min(recipe.size.value_or(0), SIZE_MAX - address);
  if (size > 0 && !state.svm.Find(address)) state.mappings.CheckTransfer({address, address + size});
}

bool ContradictEachOther(cl_mem_flags flags) {
  return SeveralSet(flags, kKernelAccessFlags) || SeveralSet(flags, kHostAccessFlags) ||
         ((flags & CL_MEM_USE_HOST_PTR) != 0 && SeveralSet(flags, kHostPointerFlags));
}

template <class Create>
cl_mem Make(CheckerState& state, Recipe recipe, cl_int* errcode_ret, const Create& create) {
  const bool is_extended = (recipe.flags & ExtensionPointer::kFlag) != 0;
  if (!is_extended) CheckHostPointer(state, recipe);
  cl_int code = CL_SUCCESS;
  cl_mem raw = create(&code);
  if (errcode_ret != nullptr) *errcode_ret = code;
  if (raw == nullptr) {
    CallOutcome::Current()->is_invalid_anywhere = ContradictEachOther(recipe.flags);
    const Lock lock(state.mutex);
    // An empty buffer has the code of one that is too large, but is wrong on every device.
    if (recipe.size != 0U)
      state.limits.CreationRefused(recipe.size.value_or(0), CheckerState::RefusalOf(code));
    return raw;
  }
  // Only now is it known that the driver takes the pointer for one of its extension's.
  const auto request = ExtensionPointer::Of(recipe.flags, recipe.host_ptr);
  recipe.host_ptr = request.host;
  if (is_extended) CheckHostPointer(state, recipe);
  const auto memory = std::make_shared<Memory>(Type::kMemory, recipe.noun);
  if (state.facts.simulated()) memory->copies = state.facts.device()->CopiesOf(raw);
  memory->flags = recipe.flags;
  memory->size = recipe.size.value_or(0);
  if (!recipe.size) state.facts.Describe(raw, *memory);
  const bool may_use_host_memory =
      (recipe.flags & CL_MEM_USE_HOST_PTR) != 0 &&
      !(state.facts.simulated() && state.facts.device()->WorksOnCopy(raw));

  const Lock lock(state.mutex);
  memory->parent = state.lifetimes.Share<Memory>(recipe.parent, Type::kMemory);
  state.lifetimes.Add(raw, memory,
                      memory->parent
                          ? memory->parent->context
                          : state.lifetimes.Share<Context>(recipe.context, Type::kContext));
  Place(state, recipe, memory, may_use_host_memory);
  if (!recipe.size) CheckPixelAlignment(*memory, AddressOf(recipe.host_ptr), state.reporter);
  state.limits.Created(memory->size);
  if (const auto kernel = state.lifetimes.Share<Kernel>(request.kernel, Type::kKernel))
    ArgumentWasSet(*kernel, request.argument(), memory, state.reporter);
  return raw;
}

Recipe ImageRecipe(cl_context context, cl_mem_flags flags, const cl_image_desc* desc,
                   void* host_ptr) {
  return {.noun = "image",
          .context = context,
          .flags = flags,
          .host_ptr = host_ptr,
          .parent = desc == nullptr ? nullptr : desc->buffer};
}

}  // namespace

cl_mem CallDecoder::clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size,
                                   void* host_ptr, cl_int* errcode_ret) {
  return Make(*state_, {"buffer", context, flags, host_ptr, size}, errcode_ret, [&](cl_int* code) {
    return target().clCreateBuffer(context, flags, size, host_ptr, code);
  });
}

cl_mem CallDecoder::clCreateBufferWithProperties(cl_context context,
                                                 const cl_mem_properties* properties,
                                                 cl_mem_flags flags, size_t size, void* host_ptr,
                                                 cl_int* errcode_ret) {
  return Make(*state_, {"buffer", context, flags, host_ptr, size}, errcode_ret, [&](cl_int* code) {
    return target().clCreateBufferWithProperties(context, properties, flags, size, host_ptr, code);
  });
}

cl_mem CallDecoder::clCreateSubBuffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                                      const void* info, cl_int* errcode_ret) {
  const bool has_region = type == CL_BUFFER_CREATE_TYPE_REGION && info != nullptr;
  const cl_buffer_region region =
      has_region ? *static_cast<const cl_buffer_region*>(info) : cl_buffer_region{};
  return Make(*state_,
              {.noun = "sub-buffer",
               .flags = flags,
               .size = region.size,
               .parent = parent,
               .origin = region.origin},
              errcode_ret, [&](cl_int* code) {
                return target().clCreateSubBuffer(parent, flags, type, info, code);
              });
}

cl_mem CallDecoder::clCreateImage(cl_context context, cl_mem_flags flags,
                                  const cl_image_format* format, const cl_image_desc* desc,
                                  void* host_ptr, cl_int* errcode_ret) {
  return Make(*state_, ImageRecipe(context, flags, desc, host_ptr), errcode_ret, [&](cl_int* code) {
    return target().clCreateImage(context, flags, format, desc, host_ptr, code);
  });
}

cl_mem CallDecoder::clCreateImageWithProperties(cl_context context,
                                                const cl_mem_properties* properties,
                                                cl_mem_flags flags, const cl_image_format* format,
                                                const cl_image_desc* desc, void* host_ptr,
                                                cl_int* errcode_ret) {
  return Make(*state_, ImageRecipe(context, flags, desc, host_ptr), errcode_ret, [&](cl_int* code) {
    return target().clCreateImageWithProperties(context, properties, flags, format, desc, host_ptr,
                                                code);
  });
}

cl_mem CallDecoder::clCreateImage2D(cl_context context, cl_mem_flags flags,
                                    const cl_image_format* format, size_t width, size_t height,
                                    size_t row_pitch, void* host_ptr, cl_int* errcode_ret) {
  return Make(*state_, {"image", context, flags, host_ptr}, errcode_ret, [&](cl_int* code) {
    return target().clCreateImage2D(context, flags, format, width, height, row_pitch, host_ptr,
                                    code);
  });
}

cl_mem CallDecoder::clCreateImage3D(cl_context context, cl_mem_flags flags,
                                    const cl_image_format* format, size_t width, size_t height,
                                    size_t depth, size_t row_pitch, size_t slice_pitch,
                                    void* host_ptr, cl_int* errcode_ret) {
  return Make(*state_, {"image", context, flags, host_ptr}, errcode_ret, [&](cl_int* code) {
    return target().clCreateImage3D(context, flags, format, width, height, depth, row_pitch,
                                    slice_pitch, host_ptr, code);
  });
}

// A pipe has no bytes that commands could race on.
cl_mem CallDecoder::clCreatePipe(cl_context context, cl_mem_flags flags, cl_uint packet_size,
                                 cl_uint packets, const cl_pipe_properties* properties,
                                 cl_int* errcode_ret) {
  return Make(*state_, {"pipe", context, flags, nullptr, 0}, errcode_ret, [&](cl_int* code) {
    return target().clCreatePipe(context, flags, packet_size, packets, properties, code);
  });
}

cl_int CallDecoder::clSetMemObjectDestructorCallback(cl_mem memory,
                                                     raw::MemoryDestructorCallback notify,
                                                     void* user_data) {
  return SetMemoryDestructor(state_, memory, notify, user_data);
}

}  // namespace clrig::internal::check
