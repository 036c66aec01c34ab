#include "clrig/tools/golden/run/binary_runner.h"

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "clrig/fakes/report/name_scope.h"
#include "clrig/runtime/binary_runtime.h"
#include "clrig/tools/golden/run/launches.h"
#include "clrig/tools/golden/run/programs.h"

namespace clrig::internal::golden {
namespace {

std::span<const std::byte> BytesOf(const ProgramFile& file) {
  return std::as_bytes(std::span(file.contents));
}

// The program that tells the kernels' signatures. Only one built from source is sure to.
Program BuildProgram(const Case& golden, const BinaryRuntime& runtime, Workbench& bench) {
  if (golden.source && runtime.DeviceCount() == 1) return BuildSource(bench, *golden.source);
  if (golden.source) return BuildSource(bench, runtime.context(), *golden.source);
  return RunLine(golden.binary_file->line, [&] {
    Program program =
        Program::FromBinaries(runtime.context(), runtime.devices(),
                              std::vector(runtime.DeviceCount(), BytesOf(*golden.binary_file)));
    program.Build();
    return program;
  });
}

// A program need not list its devices in the runtime's order.
std::vector<Binary> BinariesFor(const std::vector<Device>& devices, const Program& program) {
  const std::vector<Device> built_for = program.Devices();
  const std::vector<Binary> built = program.Binaries();
  std::vector<Binary> binaries;
  binaries.reserve(devices.size());
  for (const Device& device : devices) {
    binaries.push_back(
        built.at(static_cast<size_t>(std::ranges::find(built_for, device) - built_for.begin())));
  }
  return binaries;
}

void CreateKernels(const Case& golden, const Program& program, BinaryRuntime& runtime) {
  std::vector<Binary> binaries;
  if (!golden.binary_file) binaries = BinariesFor(runtime.devices(), program);
  for (const Step& step : golden.steps) {
    const std::string& name = std::get<KernelStep>(step.action).kernel;
    if (golden.binary_file) {
      runtime.CreateKernel(name, BytesOf(*golden.binary_file));
    } else {
      runtime.CreateKernel(name, binaries);
    }
  }
}

void RunStep(const KernelStep& step, const std::vector<BoundArgument>& arguments,
             const std::vector<HostBuffer>& buffers, BinaryRuntime& runtime) {
  for (cl_uint i = 0; i < arguments.size(); ++i) {
    if (const auto* buffer = std::get_if<BufferArgument>(&arguments[i])) {
      runtime.Bind(step.kernel, i, buffers[buffer->buffer]);
    } else if (const auto* local = std::get_if<LocalBytes>(&arguments[i])) {
      runtime.BindLocal(step.kernel, i, {local->size});
    } else {
      runtime.BindBytes(step.kernel, i, std::get<ValueBytes>(arguments[i]));
    }
  }
  runtime.Launch(step.kernel, 0, {}, {.range = step.range, .copy_back = step.copy_back});
  runtime.Await(0).get();
}

void DropUncopied(const Case& golden, const std::vector<Launch>& launches, Results& results) {
  std::vector<bool> copied(results.size());
  for (size_t i = 0; i < launches.size(); ++i) {
    if (!std::get<KernelStep>(golden.steps[i].action).copy_back) continue;
    for (const BoundArgument& argument : launches[i].arguments) {
      if (const auto* buffer = std::get_if<BufferArgument>(&argument))
        copied[buffer->buffer] = true;
    }
  }
  for (size_t i = 0; i < results.size(); ++i) {
    if (!copied[i]) results[i] = {};
  }
}

}  // namespace

Results RunOnBinaryRuntime(const Case& golden, Workbench& bench) {
  // Before the runtime, whose destructor waits for the commands that use this memory.
  Results results;
  for (const BufferSpec& spec : golden.buffers) results.push_back({spec.data.Clone()});

  BinaryRuntime runtime(bench.api());
  runtime.PrepareDevices(bench.config());
  const Program program = BuildProgram(golden, runtime, bench);
  const std::vector<Launch> launches = PrepareLaunches(golden, bench, program);
  RunLine((golden.binary_file ? golden.binary_file : golden.source)->line,
          [&] { CreateKernels(golden, program, runtime); });
  runtime.CreateQueue(0);

  std::vector<HostBuffer> buffers;
  for (size_t i = 0; i < results.size(); ++i) {
    const report::NameScope name(golden.buffers[i].name);
    RunLine(golden.buffers[i].line,
            [&] { buffers.push_back(runtime.CreateBuffer(results[i].values->bytes())); });
  }
  for (const size_t i : golden.enqueue_order) {
    const Step& step = golden.steps[i];
    RunLine(step.line, [&] {
      RunStep(std::get<KernelStep>(step.action), launches[i].arguments, buffers, runtime);
    });
  }
  DropUncopied(golden, launches, results);
  return results;
}

}  // namespace clrig::internal::golden
