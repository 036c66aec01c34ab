#include "fakes/engine/pocl/compiled_module.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <utility>

#include "clrig/fakes/engine/binary_format.h"
#include "clrig/fakes/engine/source_scan.h"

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

KernelParameter ParameterOf(const helper::ParameterInfo& info) {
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
std::string AttributesOf(const helper::KernelInfo& info, const helper::Recipe& recipe) {
  constexpr std::string_view kHint = "vec_type_hint";
  if (info.attributes.find(kHint) != std::string::npos) return info.attributes;
  for (const helper::Unit& unit : recipe.units) {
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

class CompiledModule final : public Module {
 public:
  CompiledModule(PoclEngine& engine, const BodyEngine& bodies,
                 std::shared_ptr<const PoclEngine::Program> program)
      : engine_(engine), bodies_(bodies), program_(std::move(program)) {}

  const ProgramImage& image() const override { return program_->image(); }

  // POCL's binary costs machine code for every kernel, so it waits until a host asks.
  std::span<const std::byte> binary() const override {
    std::call_once(packed_, [this] {
      ProgramImage whole = image();
      if (type() == CL_PROGRAM_BINARY_TYPE_EXECUTABLE && whole.recipe.native.empty())
        whole.recipe.native = engine_.Export(*program_);
      binary_ = PackBinary(whole);
    });
    return binary_;
  }

  std::vector<std::string> KernelNames() const override {
    std::vector<std::string> names;
    for (const helper::KernelInfo& kernel : image().kernels) names.push_back(kernel.name);
    return names;
  }

  std::shared_ptr<const KernelCode> Find(const std::string& name) const override {
    const auto info = std::ranges::find(image().kernels, name, &helper::KernelInfo::name);
    if (info == image().kernels.end()) return nullptr;
    if (auto body = bodies_.Find(name)) return body;

    const auto code = std::make_shared<KernelCode>();
    code->name = name;
    code->is_compiled = true;
    code->attributes = AttributesOf(*info, image().recipe);
    code->options.required_local = info->required_local;
    code->options.local_bytes = info->local_bytes;
    code->options.duration_per_item = std::chrono::nanoseconds(1);
    for (const helper::ParameterInfo& parameter : info->parameters) {
      code->parameters.push_back(ParameterOf(parameter));
      code->options.argument_names.push_back(parameter.name);
    }
    code->run = [&engine = engine_, program = program_, self = code.get(), limit = LimitOf(*code)](
                    const NDRange& range, std::span<const Argument> arguments) {
      if (!limit.empty()) throw EngineLimit{limit};
      engine.Run(*program, *self, range, arguments);
    };
    code->rerun = [&engine = engine_, program = program_, self = code.get()](
                      const NDRange& range, std::span<const Argument> arguments,
                      std::chrono::milliseconds time_limit) {
      return engine.RunAside(*program, *self, range, arguments, time_limit);
    };
    return code;
  }

 private:
  PoclEngine& engine_;
  const BodyEngine& bodies_;
  const std::shared_ptr<const PoclEngine::Program> program_;
  mutable std::once_flag packed_;
  mutable std::vector<std::byte> binary_;
};

}  // namespace

std::shared_ptr<const Module> MakeCompiledModule(
    PoclEngine& engine, const BodyEngine& bodies,
    std::shared_ptr<const PoclEngine::Program> program) {
  return std::make_shared<CompiledModule>(engine, bodies, std::move(program));
}

}  // namespace clrig::internal::engine
