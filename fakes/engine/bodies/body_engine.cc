#include "fakes/engine/bodies/body_engine.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "clrig/fakes/report/thrown.h"
#include "clrig/runtime/internal/check.h"
#include "fakes/engine/bodies/body_rerun.h"
#include "fakes/engine/internal/binary_format.h"

namespace clrig::internal::engine {
namespace {

// Bodies are looked up when they are needed, so a test may define them after the build.
class BodyModule final : public SourceModule {
 public:
  BodyModule(const Bodies& bodies, ProgramImage image, SourceNames names, std::string obstacle,
             std::vector<std::byte> stand_in = {})
      : bodies_(bodies),
        image_(std::move(image)),
        names_(std::move(names)),
        obstacle_(std::move(obstacle)),
        binary_(std::move(stand_in)) {}

  const ProgramImage& image() const override { return image_; }

  std::span<const std::byte> binary() const override {
    std::call_once(packed_, [this] {
      if (binary_.empty()) binary_ = PackBinary(image_);
    });
    return binary_;
  }

  std::vector<std::string> KernelNames() const override {
    std::vector<std::string> names;
    for (const std::string& name : names_.kernels) {
      if (bodies_.Find(name)) names.push_back(name);
    }
    for (const std::string& name : bodies_.Names()) {
      if (!Declares(name) && MayHave(name)) names.push_back(name);
    }
    return names;
  }

  std::shared_ptr<const KernelCode> Find(const std::string& name) const override {
    if (auto body = bodies_.Find(name)) return Declares(name) || MayHave(name) ? body : nullptr;
    if (Declares(name) || (!obstacle_.empty() && MayHave(name))) throw EngineLimit{NoBody(name)};
    return nullptr;
  }

  std::string Log() const {
    std::string log;
    for (const std::string& name : names_.kernels) {
      if (!bodies_.Find(name)) log += NoBody(name) + "\n";
    }
    if (log.empty() && !obstacle_.empty())
      log = "clrig has not compiled this, since " + obstacle_ + "\n";
    return log;
  }

 private:
  std::string NoBody(const std::string& name) const {
    return "clrig cannot run kernel " + Quoted(name) + " until DefineKernel gives it a C++ body" +
           (obstacle_.empty() ? "" : ", since " + obstacle_);
  }

  bool Declares(const std::string& name) const {
    return std::ranges::find(names_.kernels, name) != names_.kernels.end();
  }

  // A placeholder that declares no kernel stands for all of them.
  bool MayHave(const std::string& name) const {
    return names_.kernels.empty() || names_.macro_words.contains(name);
  }

  const Bodies& bodies_;
  const ProgramImage image_;
  const SourceNames names_;
  const std::string obstacle_;
  mutable std::once_flag packed_;
  mutable std::vector<std::byte> binary_;
};

}  // namespace

SourceNames NamesIn(const ProgramImage& image) {
  SourceNames names;
  if (image.design) {
    for (const KernelInfo& kernel : image.kernels) names.kernels.push_back(kernel.name);
  } else {
    for (const Unit& unit : image.recipe.units) ScanSource(unit.text, names);
  }
  return names;
}

BuildResult BodyEngine::Build(ProgramImage image) {
  SourceNames names = NamesIn(image);
  return Build(std::move(image), std::move(names));
}

BuildResult BodyEngine::Build(ProgramImage image, SourceNames names,
                              const std::string& obstacle) const {
  auto module = std::make_shared<BodyModule>(bodies_, std::move(image), std::move(names), obstacle);
  std::string log = module->Log();
  return {std::move(module), std::move(log)};
}

BuildResult BodyEngine::Load(std::span<const std::byte> binary, const Profile& profile) {
  std::optional<std::vector<std::string>> kernels = bodies_.KernelsOf(binary);
  if (!kernels) return SourceEngine::Load(binary, profile);
  return {std::make_shared<BodyModule>(
      bodies_, ProgramImage{.recipe = {.type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE}},
      SourceNames{std::move(*kernels)}, "", std::vector(binary.begin(), binary.end()))};
}

std::shared_ptr<const Module> BodyEngine::Restore(ProgramImage image) {
  return Build(std::move(image)).module;
}

RunResult BodyEngine::Execute(const KernelCode& code, const NDRange& range,
                              std::span<const Argument> arguments) {
  try {
    code.body(range, arguments);
    return {};
  } catch (...) {
    return {.faults = {{KernelFault::Kind::kFailed, report::WhatOf(std::current_exception())}}};
  }
}

Rerun BodyEngine::RunAgain(const KernelCode& code, const NDRange& range,
                           std::span<const Argument> arguments,
                           std::chrono::milliseconds time_limit) {
  return RerunBody(code, range, arguments, time_limit);
}

}  // namespace clrig::internal::engine
