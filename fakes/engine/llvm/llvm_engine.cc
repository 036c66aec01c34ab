#include "fakes/engine/llvm/llvm_engine.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <utility>

#include "fakes/engine/internal/binary_format.h"

namespace clrig::internal::engine {
namespace {

// 0, which stands for any, behind a typedef.
cl_mem_object_type ImageTypeOf(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, cl_mem_object_type>, 8> kTypes = {
      {{"image1d_t", CL_MEM_OBJECT_IMAGE1D},
       {"image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY},
       {"image1d_buffer_t", CL_MEM_OBJECT_IMAGE1D_BUFFER},
       {"image2d_t", CL_MEM_OBJECT_IMAGE2D},
       {"image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY},
       {"image2d_depth_t", CL_MEM_OBJECT_IMAGE2D},
       {"image2d_array_depth_t", CL_MEM_OBJECT_IMAGE2D_ARRAY},
       {"image3d_t", CL_MEM_OBJECT_IMAGE3D}}};
  for (const auto& [known, type] : kTypes) {
    if (known == name) return type;
  }
  return 0;
}

KernelParameter ParameterOf(const ParameterInfo& info) {
  KernelParameter parameter{.type_name = info.type_name,
                            .qualifiers = info.qualifiers & ~ParameterInfo::kWrittenAnyway};
  if (info.is_sampler) {
    parameter.kind = KernelParameter::Kind::kSampler;
  } else if (info.access != CL_KERNEL_ARG_ACCESS_NONE) {
    parameter.kind = KernelParameter::Kind::kImage;
    parameter.image_type = ImageTypeOf(info.type_name);
    parameter.may_write = info.access != CL_KERNEL_ARG_ACCESS_READ_ONLY;
    parameter.is_read_write_image = info.access == CL_KERNEL_ARG_ACCESS_READ_WRITE;
  } else if (info.address == CL_KERNEL_ARG_ADDRESS_PRIVATE) {
    parameter.size = info.size;
    parameter.is_stream = info.is_stream;
  } else {
    parameter.kind = info.address == CL_KERNEL_ARG_ADDRESS_LOCAL ? KernelParameter::Kind::kLocal
                                                                 : KernelParameter::Kind::kGlobal;
    parameter.is_constant = info.address == CL_KERNEL_ARG_ADDRESS_CONSTANT;
    parameter.may_write =
        (!parameter.is_constant && (info.qualifiers & CL_KERNEL_ARG_TYPE_CONST) == 0) ||
        (info.qualifiers & ParameterInfo::kWrittenAnyway) != 0;
  }
  return parameter;
}

// Ends the flags of a stored binary's first unit, if the compiler knows more of the program than
// the binary has fields for.
constexpr std::string_view kAskAgainFlag = " -clrig-ask-again";

std::vector<std::byte> PackWithFlag(ProgramImage image) {
  const auto has_constants = [](const KernelInfo& kernel) {
    return !kernel.constant_sizes.empty();
  };
  if (!image.design && (!image.unlisted.empty() || !image.variables.empty() ||
                        std::ranges::any_of(image.kernels, has_constants)))
    image.recipe.units.front().flags += kAskAgainFlag;
  return PackBinary(image);
}

struct CompiledKernel : KernelCode {
  std::shared_ptr<const Worker::Program> program;
};

class CompiledModule final : public SourceModule {
 public:
  CompiledModule(const Bodies& bodies, std::shared_ptr<const Worker::Program> program)
      : bodies_(bodies), program_(std::move(program)) {}

  const ProgramImage& image() const override { return program_->image(); }

  std::span<const std::byte> binary() const override {
    std::call_once(packed_, [this] { binary_ = PackWithFlag(image()); });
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
    code->attributes = info->attributes;
    code->is_free_running = info->is_free_running;
    code->constant_sizes = info->constant_sizes;
    code->options.required_local = info->required_local;
    code->options.local_bytes = info->local_bytes;
    for (const ParameterInfo& parameter : info->parameters) {
      code->parameters.push_back(ParameterOf(parameter));
      code->options.argument_names.push_back(parameter.name);
    }
    code->variables = image().variables;
    code->program = program_;
    return code;
  }

 private:
  const Bodies& bodies_;
  const std::shared_ptr<const Worker::Program> program_;
  mutable std::once_flag packed_;
  mutable std::vector<std::byte> binary_;
};

}  // namespace

Worker& LlvmEngine::worker() {
  std::call_once(made_worker_, [this] { worker_ = std::make_unique<Worker>(options_); });
  return *worker_;
}

BuildResult LlvmEngine::Build(ProgramImage image) {
  BuildResult result;
  if (auto program = worker().Build(std::move(image), result.log))
    result.module = std::make_shared<CompiledModule>(bodies_, std::move(program));
  return result;
}

std::shared_ptr<const Module> LlvmEngine::Restore(ProgramImage image) {
  if (!image.compiled) return nullptr;
  if (!image.recipe.units.empty() && image.recipe.units.front().flags.ends_with(kAskAgainFlag)) {
    std::string& flags = image.recipe.units.front().flags;
    flags.resize(flags.size() - kAskAgainFlag.size());
    return Build(std::move(image)).module;
  }
  return std::make_shared<CompiledModule>(bodies_, worker().Restore(std::move(image)));
}

RunResult LlvmEngine::Run(const Launch& launch) {
  return worker().Run(*static_cast<const CompiledKernel&>(*launch.code).program, launch);
}

}  // namespace clrig::internal::engine
