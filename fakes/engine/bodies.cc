#include "clrig/fakes/engine/bodies.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "clrig/runtime/internal/check.h"

namespace clrig::internal::engine {
namespace {

bool IsAlike(const KernelParameter& one, const KernelParameter& other) {
  return one.kind == other.kind && one.size == other.size;
}

}  // namespace

void Bodies::Define(KernelCode code) {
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
  const Lock lock(mutex_);
  if (auto old = std::exchange(bodies_[body->name], body)) replaced_.push_back(std::move(old));
  for (auto& old : replaced_) {
    if (old.use_count() == 1) unused.push_back(std::move(old));
  }
  std::erase(replaced_, nullptr);
}

void Bodies::DropCaptures() {
  std::vector<decltype(KernelCode::body)> dropped;  // destroyed after the unlock
  const auto drop = [&dropped](KernelCode& code) {
    dropped.push_back(std::exchange(code.body, [](const NDRange&, std::span<const Argument>) {}));
  };
  const Lock lock(mutex_);
  for (const auto& [name, body] : bodies_) drop(*body);
  for (const auto& body : replaced_) drop(*body);
}

void Bodies::Clear() {
  DropCaptures();
  const Lock lock(mutex_);
  for (auto& [name, body] : std::exchange(bodies_, {})) replaced_.push_back(std::move(body));
  stand_ins_.clear();
  for (const auto& old : replaced_) {
    old->body = [this, &code = *old](const NDRange& range, std::span<const Argument> arguments) {
      const std::shared_ptr<const KernelCode> now = Find(code.name);
      if (now == nullptr || !std::ranges::equal(now->parameters, code.parameters, IsAlike))
        throw std::logic_error("its body was an earlier test's; define one like it in this test");
      now->body(range, arguments);
    };
  }
}

void Bodies::DefineBinary(std::span<const std::byte> binary, std::vector<std::string> kernels) {
  if (binary.empty()) throw std::invalid_argument("a program binary cannot be empty");
  const Lock lock(mutex_);
  stand_ins_.insert(stand_ins_.begin(),
                    StandIn{{binary.begin(), binary.end()}, std::move(kernels)});
}

std::shared_ptr<const KernelCode> Bodies::Find(const std::string& name) const {
  const Lock lock(mutex_);
  const auto body = bodies_.find(name);
  return body == bodies_.end() ? nullptr : body->second;
}

std::vector<std::string> Bodies::Names() const {
  const Lock lock(mutex_);
  std::vector<std::string> names;
  names.reserve(bodies_.size());
  for (const auto& [name, body] : bodies_) names.push_back(name);
  return names;
}

bool Bodies::Cover(const std::vector<std::string>& kernels) const {
  const Lock lock(mutex_);
  return !bodies_.empty() && std::ranges::all_of(kernels, [this](const std::string& name) {
    mutex_.IsHeld();
    return bodies_.contains(name);
  });
}

std::optional<std::vector<std::string>> Bodies::KernelsOf(std::span<const std::byte> binary) const {
  const Lock lock(mutex_);
  for (const StandIn& stand_in : stand_ins_) {
    if (std::ranges::equal(stand_in.binary, binary)) return stand_in.kernels;
  }
  return std::nullopt;
}

}  // namespace clrig::internal::engine
