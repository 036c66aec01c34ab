#include "fakes/engine/bodies/body_engine.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "clrig/fakes/engine/binary_format.h"
#include "clrig/runtime/internal/check.h"

namespace clrig::internal::engine {

// Bodies are looked up when they are needed, so a test may define them after the build.
class BodyEngine::BodyModule final : public Module {
 public:
  BodyModule(const BodyEngine& engine, ProgramImage image, SourceNames names, std::string obstacle,
             std::vector<std::byte> stand_in = {})
      : engine_(engine),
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
    if (Declares(name) || (!obstacle_.empty() && MayHave(name))) throw EngineLimit{NoBody(name)};
    return nullptr;
  }

  std::string Log() const {
    const std::lock_guard lock(engine_.mutex_);
    std::string log;
    for (const std::string& name : names_.kernels) {
      if (!engine_.bodies_.contains(name)) log += NoBody(name) + "\n";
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

  const BodyEngine& engine_;
  const ProgramImage image_;
  const SourceNames names_;
  const std::string obstacle_;
  mutable std::once_flag packed_;
  mutable std::vector<std::byte> binary_;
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
  auto body = std::make_shared<KernelCode>(std::move(code));
  std::vector<std::shared_ptr<const KernelCode>> unused;  // destroyed after the unlock
  const std::lock_guard lock(mutex_);
  if (auto old = std::exchange(bodies_[body->name], body)) replaced_.push_back(std::move(old));
  for (auto& old : replaced_) {
    if (old.use_count() == 1) unused.push_back(std::move(old));
  }
  std::erase(replaced_, nullptr);
}

void BodyEngine::DropCaptures() {
  std::vector<decltype(KernelCode::run)> dropped;  // destroyed after the unlock
  const auto drop = [&dropped](KernelCode& body) {
    dropped.push_back(std::exchange(body.run, [](const NDRange&, std::span<const Argument>) {}));
  };
  const std::lock_guard lock(mutex_);
  for (const auto& [name, body] : bodies_) drop(*body);
  for (const auto& body : replaced_) drop(*body);
}

void BodyEngine::DefineBinary(std::span<const std::byte> binary, std::vector<std::string> kernels) {
  if (binary.empty()) throw std::invalid_argument("a program binary cannot be empty");
  auto module = std::make_shared<BodyModule>(
      *this, ProgramImage{.recipe = {.type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE}},
      SourceNames{std::move(kernels)}, "", std::vector(binary.begin(), binary.end()));
  const std::lock_guard lock(mutex_);
  stand_ins_.insert(stand_ins_.begin(), std::move(module));
}

bool BodyEngine::Covers(const SourceNames& names) const {
  const std::lock_guard lock(mutex_);
  return !bodies_.empty() && std::ranges::all_of(names.kernels, [this](const std::string& name) {
    return bodies_.contains(name);
  });
}

BuildResult BodyEngine::Build(ProgramImage image, SourceNames names,
                              const std::string& obstacle) const {
  auto module = std::make_shared<BodyModule>(*this, std::move(image), std::move(names), obstacle);
  std::string log = module->Log();
  return {std::move(module), std::move(log)};
}

std::shared_ptr<const KernelCode> BodyEngine::Find(const std::string& name) const {
  const std::lock_guard lock(mutex_);
  const auto body = bodies_.find(name);
  return body == bodies_.end() ? nullptr : body->second;
}

std::shared_ptr<const Module> BodyEngine::FindStandIn(std::span<const std::byte> binary) const {
  const std::lock_guard lock(mutex_);
  for (const auto& module : stand_ins_) {
    if (std::ranges::equal(module->binary(), binary)) return module;
  }
  return nullptr;
}

}  // namespace clrig::internal::engine
