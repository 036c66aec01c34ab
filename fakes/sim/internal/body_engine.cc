#include "clrig/fakes/sim/internal/body_engine.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "clrig/fakes/sim/internal/binary_format.h"
#include "clrig/fakes/sim/internal/source_scan.h"
#include "clrig/runtime/internal/check.h"

namespace clrig::internal::sim {

// Bodies are looked up when they are needed, so a test may define them after the build.
class BodyEngine::BodyModule final : public Module {
 public:
  BodyModule(const BodyEngine& engine, cl_program_binary_type type, std::vector<std::byte> binary,
             SourceNames names)
      : engine_(engine), type_(type), binary_(std::move(binary)), names_(std::move(names)) {}

  cl_program_binary_type type() const override { return type_; }
  std::span<const std::byte> binary() const override { return binary_; }

  std::vector<std::string> KernelNames() const override {
    const std::lock_guard lock(engine_.mutex_);
    std::vector<std::string> names;
    for (const std::string& name : names_.kernels) {
      if (engine_.bodies_.contains(name)) names.push_back(name);
    }
    for (const auto& [name, body] : engine_.bodies_) {
      if (!Declares(name) && MayHave(name)) names.push_back(name);
    }
    return names;
  }

  std::shared_ptr<const KernelCode> Find(const std::string& name) const override {
    const std::lock_guard lock(engine_.mutex_);
    const auto body = engine_.bodies_.find(name);
    if (body != engine_.bodies_.end())
      return Declares(name) || MayHave(name) ? body->second : nullptr;
    if (Declares(name)) throw EngineLimit{NoBody(name)};
    return nullptr;
  }

  std::string Log() const {
    const std::lock_guard lock(engine_.mutex_);
    std::string log;
    for (const std::string& name : names_.kernels) {
      if (!engine_.bodies_.contains(name)) log += NoBody(name) + "\n";
    }
    return log;
  }

 private:
  static std::string NoBody(const std::string& name) {
    return "clrig cannot run kernel " + Quoted(name) + " until DefineKernel gives it a C++ body";
  }

  bool Declares(const std::string& name) const {
    return std::ranges::find(names_.kernels, name) != names_.kernels.end();
  }

  // A placeholder that declares no kernel stands for all of them.
  bool MayHave(const std::string& name) const {
    return names_.kernels.empty() || names_.macro_words.contains(name);
  }

  const BodyEngine& engine_;
  const cl_program_binary_type type_;
  const std::vector<std::byte> binary_;
  const SourceNames names_;
};

void BodyEngine::Define(KernelCode code) {
  const size_t names = code.options.argument_names.size();
  if (names != 0 && names != code.parameters.size()) {
    throw std::invalid_argument("kernel " + Quoted(code.name) + " has " +
                                Count(code.parameters.size(), "argument") + " but " +
                                Count(names, "argument name"));
  }
  if (code.options.duration.count() < 0 || code.options.duration_per_item.count() < 0) {
    throw std::invalid_argument("kernel " + Quoted(code.name) + " has a negative duration");
  }
  // As in reqd_work_group_size, the sizes that are left out are 1.
  if (code.options.required_local[0] != 0) std::ranges::replace(code.options.required_local, 0, 1);
  auto body = std::make_shared<const KernelCode>(std::move(code));
  const std::lock_guard lock(mutex_);
  bodies_[body->name] = body;
}

void BodyEngine::DefineBinary(std::span<const std::byte> binary, std::vector<std::string> kernels) {
  if (binary.empty()) throw std::invalid_argument("a program binary cannot be empty");
  auto module = std::make_shared<BodyModule>(*this, CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
                                             std::vector(binary.begin(), binary.end()),
                                             SourceNames{std::move(kernels)});
  const std::lock_guard lock(mutex_);
  stand_ins_.insert(stand_ins_.begin(), std::move(module));
}

BuildResult BodyEngine::Build(const std::string& text, cl_program_binary_type type) const {
  auto module =
      std::make_shared<BodyModule>(*this, type, PackBinary({type, text}), ScanSource(text));
  std::string log = module->Log();
  return {std::move(module), std::move(log)};
}

BuildResult BodyEngine::Compile(std::span<const Source> sources, const std::string& /*options*/,
                                cl_program_binary_type type) {
  std::string text;
  for (const Source& source : sources) text.append(source.text).append("\n");
  return Build(text, type);
}

BuildResult BodyEngine::Link(std::span<const std::shared_ptr<const Module>> parts,
                             const std::string& /*options*/, cl_program_binary_type type) {
  std::string text;
  for (const auto& part : parts) text += UnpackBinary(part->binary()).value().payload;
  return Build(text, type);
}

std::shared_ptr<const Module> BodyEngine::Load(std::span<const std::byte> binary) {
  {
    const std::lock_guard lock(mutex_);
    for (const auto& module : stand_ins_) {
      if (std::ranges::equal(module->binary(), binary)) return module;
    }
  }
  const auto contents = UnpackBinary(binary);
  return contents ? Build(std::string(contents->payload), contents->type).module : nullptr;
}

}  // namespace clrig::internal::sim
