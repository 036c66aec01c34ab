#include "clrig/tools/golden/run/launches.h"

#include <algorithm>
#include <map>
#include <string>

#include <fmt/core.h>

#include "clrig/tools/golden/data/suggest.h"
#include "clrig/tools/golden/run/programs.h"
#include "clrig/tools/golden/run/run.h"

namespace clrig::internal::golden {
namespace {

std::vector<std::string> KernelNames(const Program& program) {
  const std::string list = program.Info<CL_PROGRAM_KERNEL_NAMES>();
  std::vector<std::string> names;
  for (size_t start = 0; start < list.size(); start += names.back().size() + 1) {
    names.push_back(list.substr(start, list.find(';', start) - start));
  }
  return names;
}

Kernel CreateKernel(const Program& program, const KernelStep& step) {
  try {
    return {program, step.kernel};
  } catch (const Error& error) {
    if (error.code() != CL_INVALID_KERNEL_NAME) throw;
    throw CaseError(fmt::format(R"(unknown kernel "{}"; {})", step.kernel,
                                Suggest(step.kernel, KernelNames(program))),
                    step.kernel_line);
  }
}

std::vector<size_t> OutputsOf(const Launch& launch, const Signature& signature) {
  std::vector<size_t> outputs;
  for (size_t i = 0; i < signature.size(); ++i) {
    const auto* buffer = std::get_if<BufferArgument>(&launch.arguments[i]);
    if (buffer != nullptr && !signature[i].is_const) outputs.push_back(buffer->buffer);
  }
  return outputs;
}

// Some drivers crash on too much local memory, where they should refuse the launch.
void CheckLocalMemory(const KernelStep& step, const Launch& launch, const Device& device) {
  cl_ulong wanted = 0;
  for (const BoundArgument& argument : launch.arguments) {
    if (const auto* local = std::get_if<LocalBytes>(&argument)) wanted += local->size;
  }
  if (wanted == 0) return;
  const cl_ulong limit = device.Info<CL_DEVICE_LOCAL_MEM_SIZE>();
  if (wanted <= limit) return;
  throw RunError(
      fmt::format(
          R"(the arguments of kernel "{}" take {} bytes of local memory, and the device has {})",
          step.kernel, wanted, limit),
      step.arguments_line, CL_OUT_OF_RESOURCES);
}

}  // namespace

std::vector<Launch> PrepareLaunches(const Case& golden, Workbench& bench, const Program& program) {
  std::map<std::string, Kernel> kernels;
  std::map<std::string, Signature> signatures;
  for (const Step& step : golden.steps) {
    const auto* launch = std::get_if<KernelStep>(&step.action);
    if (launch == nullptr || kernels.contains(launch->kernel)) continue;
    RunLine(launch->kernel_line, [&] {
      const Kernel& kernel = kernels[launch->kernel] = CreateKernel(program, *launch);
      signatures[launch->kernel] = ReadSignature(kernel);
    });
  }
  if (golden.source) {
    RunLine(golden.source->line, [&] { ResolveTypedefs(bench, *golden.source, signatures); });
  }

  std::vector<Launch> launches(golden.steps.size());
  for (size_t i = 0; i < launches.size(); ++i) {
    const auto* step = std::get_if<KernelStep>(&golden.steps[i].action);
    if (step == nullptr) continue;
    const Signature& signature = signatures.at(step->kernel);
    launches[i] = {kernels.at(step->kernel), BindArguments(*step, signature, golden.buffers)};
    launches[i].outputs = OutputsOf(launches[i], signature);
    CheckLocalMemory(*step, launches[i], bench.device());
  }
  return launches;
}

}  // namespace clrig::internal::golden
