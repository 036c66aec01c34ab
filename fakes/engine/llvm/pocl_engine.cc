#include "fakes/engine/llvm/pocl_engine.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <utility>

#include "fakes/engine/internal/binary_format.h"
#include "fakes/engine/internal/source_scan.h"

namespace clrig::internal::engine {
namespace {

// 0, which stands for any, behind a typedef.
cl_mem_object_type ImageTypeOf(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, cl_mem_object_type>, 6> kTypes = {
      {{"image1d_t", CL_MEM_OBJECT_IMAGE1D},
       {"image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY},
       {"image1d_buffer_t", CL_MEM_OBJECT_IMAGE1D_BUFFER},
       {"image2d_t", CL_MEM_OBJECT_IMAGE2D},
       {"image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY},
       {"image3d_t", CL_MEM_OBJECT_IMAGE3D}}};
  for (const auto& [known, type] : kTypes) {
    if (known == name) return type;
  }
  return 0;
}

KernelParameter ParameterOf(const ParameterInfo& info) {
  KernelParameter parameter{.type_name = info.type_name, .qualifiers = info.qualifiers};
  if (info.is_sampler) {
    parameter.kind = KernelParameter::Kind::kSampler;
  } else if (info.access != CL_KERNEL_ARG_ACCESS_NONE) {
    parameter.kind = KernelParameter::Kind::kImage;
    parameter.image_type = ImageTypeOf(info.type_name);
    parameter.may_write = info.access != CL_KERNEL_ARG_ACCESS_READ_ONLY;
    parameter.is_read_write_image = info.access == CL_KERNEL_ARG_ACCESS_READ_WRITE;
  } else if (info.address == CL_KERNEL_ARG_ADDRESS_PRIVATE) {
    parameter.size = info.size;
  } else {
    parameter.kind = info.address == CL_KERNEL_ARG_ADDRESS_LOCAL ? KernelParameter::Kind::kLocal
                                                                 : KernelParameter::Kind::kGlobal;
    parameter.is_constant = info.address == CL_KERNEL_ARG_ADDRESS_CONSTANT;
    parameter.may_write =
        !parameter.is_constant && (info.qualifiers & CL_KERNEL_ARG_TYPE_CONST) == 0;
  }
  return parameter;
}

// POCL knows images and samplers by their types' names, and would take any other for a buffer.
std::string LimitOf(const KernelCode& code) {
  for (const KernelParameter& parameter : code.parameters) {
    if ((parameter.kind == KernelParameter::Kind::kSampler && parameter.type_name != "sampler_t") ||
        (parameter.kind == KernelParameter::Kind::kImage && parameter.image_type == 0)) {
      return "clrig cannot run it: POCL does not see through the typedef " + parameter.type_name;
    }
  }
  return "";
}

// POCL leaves out a vec_type_hint of a scalar.
std::string AttributesOf(const KernelInfo& info, const Recipe& recipe) {
  constexpr std::string_view kHint = "vec_type_hint";
  if (info.attributes.find(kHint) != std::string::npos) return info.attributes;
  for (const Unit& unit : recipe.units) {
    if (unit.text.find(kHint) == std::string::npos) continue;
    SourceNames names;
    ScanSource(unit.text, names);
    const auto hint = names.type_hints.find(info.name);
    if (hint == names.type_hints.end()) continue;
    return info.attributes + (info.attributes.empty() ? "" : " ") + "vec_type_hint(" +
           hint->second + ")";
  }
  return info.attributes;
}

struct CompiledKernel : KernelCode {
  std::shared_ptr<const PoclWorker::Program> program;
  std::string limit;  // why it cannot run, if so
};

class CompiledModule final : public SourceModule {
 public:
  CompiledModule(PoclWorker& worker, const Bodies& bodies,
                 std::shared_ptr<const PoclWorker::Program> program)
      : worker_(worker), bodies_(bodies), program_(std::move(program)) {}

  const ProgramImage& image() const override { return program_->image(); }

  // POCL's binary costs machine code for every kernel, so it waits until a host asks.
  std::span<const std::byte> binary() const override {
    std::call_once(packed_, [this] {
      ProgramImage whole = image();
      if (type() == CL_PROGRAM_BINARY_TYPE_EXECUTABLE && whole.recipe.native.empty())
        whole.recipe.native = worker_.Export(*program_);
      binary_ = PackBinary(whole);
    });
    return binary_;
  }

  std::vector<std::string> KernelNames() const override {
    std::vector<std::string> names;
    for (const KernelInfo& kernel : image().kernels) names.push_back(kernel.name);
    return names;
  }

  std::shared_ptr<const KernelCode> Find(const std::string& name) const override {
    const auto info = std::ranges::find(image().kernels, name, &KernelInfo::name);
    if (info == image().kernels.end()) return nullptr;
    if (auto body = bodies_.Find(name)) return body;

    const auto code = std::make_shared<CompiledKernel>();
    code->name = name;
    code->is_compiled = true;
    code->attributes = AttributesOf(*info, image().recipe);
    code->options.required_local = info->required_local;
    code->options.local_bytes = info->local_bytes;
    code->options.duration_per_item = std::chrono::nanoseconds(1);
    for (const ParameterInfo& parameter : info->parameters) {
      code->parameters.push_back(ParameterOf(parameter));
      code->options.argument_names.push_back(parameter.name);
    }
    code->program = program_;
    code->limit = LimitOf(*code);
    return code;
  }

 private:
  PoclWorker& worker_;
  const Bodies& bodies_;
  const std::shared_ptr<const PoclWorker::Program> program_;
  mutable std::once_flag packed_;
  mutable std::vector<std::byte> binary_;
};

}  // namespace

PoclWorker& PoclEngine::Worker() {
  std::call_once(made_worker_,
                 [this] { worker_ = std::make_unique<PoclWorker>(all_cores_, time_limit_); });
  return *worker_;
}

BuildResult PoclEngine::Build(ProgramImage image) {
  BuildResult result;
  if (auto program = Worker().Build(std::move(image), result.log))
    result.module = std::make_shared<CompiledModule>(Worker(), bodies_, std::move(program));
  return result;
}

std::shared_ptr<const Module> PoclEngine::Restore(ProgramImage image) {
  if (!image.compiled) return nullptr;
  return std::make_shared<CompiledModule>(
      Worker(), bodies_, std::make_shared<PoclWorker::Program>(Worker(), std::move(image)));
}

RunResult PoclEngine::Execute(const KernelCode& code, const NDRange& range,
                              std::span<const Argument> arguments) {
  const auto& kernel = static_cast<const CompiledKernel&>(code);
  if (!kernel.limit.empty()) return {.faults = {{KernelFault::Kind::kEngineLimit, kernel.limit}}};
  return Worker().Run(*kernel.program, code, range, arguments, time_limit_);
}

Rerun PoclEngine::RunAgain(const KernelCode& code, const NDRange& range,
                           std::span<const Argument> arguments,
                           std::chrono::milliseconds time_limit) {
  RunResult result = Worker().RerunWorker().Run(*static_cast<const CompiledKernel&>(code).program,
                                                code, range, arguments, time_limit);
  if (result.faults.empty()) return {Rerun::End::kReturned, std::move(result.printed)};
  const KernelFault::Kind kind = result.faults.back().kind;
  const bool says_nothing =
      kind == KernelFault::Kind::kEngineLimit || kind == KernelFault::Kind::kTimeLimit;
  return {says_nothing ? Rerun::End::kUnknown : Rerun::End::kFailed};
}

}  // namespace clrig::internal::engine
