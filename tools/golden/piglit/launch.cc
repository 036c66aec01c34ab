#include "clrig/tools/golden/piglit/launch.h"

#include <algorithm>
#include <iterator>
#include <random>

#include <fmt/core.h>

#include "clrig/runtime/queue.h"
#include "clrig/tools/golden/run/run.h"

namespace clrig::internal::golden::piglit {
namespace {

using Contents = Argument::Contents;
using Kind = Argument::Kind;

// Past each output buffer, so that an overrun shows on any device and harms none.
constexpr size_t kMarginBytes = 4096;

NDRange RangeOf(const Test& test) {
  const auto used = [&](const Sizes& sizes) { return std::span(sizes).first(test.dimensions); };
  NDRange range(used(test.global));
  if (test.local.value) range = range.WithLocal(used(*test.local.value));
  if (test.offset) range = range.WithOffset(used(*test.offset));
  return range;
}

bool IsLocalPointer(const Kernel& kernel, cl_uint index) {
  try {
    return kernel.ArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index) == CL_KERNEL_ARG_ADDRESS_LOCAL;
  } catch (const Error& error) {
    if (error.code() == CL_KERNEL_ARG_INFO_NOT_AVAILABLE) return false;
    throw;
  }
}

// A kernel and the objects that its arguments name.
class Binding {
 public:
  Binding(const Context& context, Kernel kernel) : context_(context), kernel_(std::move(kernel)) {}

  const Kernel& kernel() const { return kernel_; }

  void SetInput(const Argument& input) {
    const cl_uint index = input.index;
    if (input.contents == Contents::kNull) return SetNull(input);
    switch (input.kind) {
      case Kind::kValue:
        return kernel_.SetArgBytes(index, ValuesOf(input).bytes());
      case Kind::kBuffer:
        buffers_[index] = Buffer<std::byte>(context_, ValuesOf(input).bytes());
        return kernel_.SetArg(index, buffers_[index]);
      case Kind::kImage:
        images_[index] = Image(context_, input.format, input.shape, ValuesOf(input).bytes(), {},
                               CL_MEM_READ_ONLY);
        return kernel_.SetArg(index, images_[index]);
      case Kind::kSampler:
        return kernel_.SetArg(index, samplers_.emplace_back(context_, input.sampler));
    }
  }

  // `input` is the same argument's, if it has one.
  void SetOutput(const Argument& output, const Argument* input) {
    const cl_uint index = output.index;
    if (output.kind == Kind::kImage) {
      images_[index] = Image(context_, output.format, output.shape, CL_MEM_WRITE_ONLY);
      return kernel_.SetArg(index, images_[index]);
    }
    // A driver may reuse an earlier test's memory, with the expected values still in it.
    std::vector<std::byte> contents(output.byte_size() + kMarginBytes, kFiller);
    if (input != nullptr) std::ranges::copy(ValuesOf(*input).bytes(), contents.begin());
    buffers_[index] = Buffer(context_, contents);
    kernel_.SetArg(index, buffers_[index]);
  }

  std::vector<Flaw> Check(const Queue& queue, const Test& test, const Argument& output) {
    Array actual = Allocate(output);
    std::vector<std::byte> margin;
    if (output.kind == Kind::kImage) {
      const Image& image = images_.at(output.index);
      queue.ReadImage(image, image.whole(), actual.bytes());
    } else {
      const Buffer<std::byte>& buffer = buffers_.at(output.index);
      queue.Read(buffer.Slice(0, output.byte_size()), actual.bytes());
      margin = queue.Read(buffer.Slice(output.byte_size(), kMarginBytes));
    }
    return Judge(test, output, ValuesOf(output), actual, margin);
  }

 private:
  void SetNull(const Argument& input) {
    if (input.kind == Kind::kValue) {
      kernel_.SetArg(input.index, LocalMemory{input.byte_size()});
    } else if (IsLocalPointer(kernel_, input.index)) {
      // piglit's tester gives a pointer's size whatever the count, and tests may rely on that much.
      kernel_.SetArg(input.index, LocalMemory{std::max(input.byte_size(), sizeof(cl_mem))});
    } else {
      kernel_.SetArg(input.index, LocalMemory{sizeof(cl_mem)});  // the same call as a null pointer
    }
  }

  Array Allocate(const Argument& argument) {
    return AtLine(argument.line, fmt::format("argument {}", argument.index),
                  [&] { return budget_.Allocate(argument.type, argument.count); });
  }

  Array ValuesOf(const Argument& argument) {
    Array array = Allocate(argument);
    if (argument.contents == Contents::kRandom) {
      std::mt19937 random(argument.index);
      for (std::byte& byte : array.bytes()) byte = static_cast<std::byte>(random());
    } else {
      for (size_t i = 0; i < array.value_count(); ++i)
        array.Set(i, argument.values[i % argument.values.size()]);
    }
    return array;
  }

  const Context& context_;
  ArrayBudget budget_;
  std::map<cl_uint, Buffer<std::byte>> buffers_;
  std::map<cl_uint, Image> images_;
  std::vector<Sampler> samplers_;
  Kernel kernel_;
};

}  // namespace

std::vector<Flaw> Launch(Workbench& workbench, const Program& program, const Test& test) {
  const Context context = workbench.context();
  Binding binding(context,
                  RunLine(test.kernel.line, [&] { return Kernel(program, test.kernel.value); }));
  for (const auto& input : test.inputs) {
    if (!test.outputs.contains(input.first))
      RunLine(input.second.line, [&] { binding.SetInput(input.second); });
  }
  for (const auto& output : test.outputs) {
    const auto input = test.inputs.find(output.first);
    RunLine(output.second.line, [&] {
      binding.SetOutput(output.second, input == test.inputs.end() ? nullptr : &input->second);
    });
  }

  const Queue queue = RunLine(test.line, [&] { return Queue(context, workbench.device()); });
  RunLine(test.line, [&] {
    Event done;
    queue.Launch(binding.kernel(), RangeOf(test), {.event = &done});
    try {
      done.Wait();
    } catch (const Error&) {
      workbench.Reset();
      throw;
    }
  });

  std::vector<Flaw> flaws;
  for (const auto& output : test.outputs) {
    RunLine(output.second.line, [&] {
      std::ranges::move(binding.Check(queue, test, output.second), std::back_inserter(flaws));
    });
  }
  return flaws;
}

}  // namespace clrig::internal::golden::piglit
