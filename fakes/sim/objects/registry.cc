#include "fakes/sim/objects/registry.h"

#include <array>
#include <atomic>
#include <cstdint>

#include "clrig/fakes/sim/handle_source.h"

namespace clrig::internal::sim {
namespace {

constinit HandleSource* handle_source = nullptr;

constexpr uintptr_t kStep = alignof(std::max_align_t);

// The lowest numbers are for platforms and devices, a block for each simulator that lives.
constexpr size_t kBlocks = 64;
constexpr size_t kBlockSize = 128;
constinit std::array<std::atomic<bool>, kBlocks> blocks_taken{};

void* NewNumber() {
  static std::atomic<uintptr_t> next = kFirstNumber + kBlocks * kBlockSize * kStep;
  return reinterpret_cast<void*>(next.fetch_add(kStep, std::memory_order_relaxed));
}

}  // namespace

void TakeHandlesFrom(HandleSource& source) { handle_source = &source; }

Object::~Object() {
  if (registry_ != nullptr) registry_->objects_.erase(handle_);
}

void Registry::Enter(Object& object, void* handle) {
  object.handle_ = handle;
  objects_.emplace(handle, &object);
  object.registry_ = this;
}

Registry::~Registry() {
  if (block_ != nullptr) *block_ = false;
}

void* Registry::NextPinned() {
  const size_t index = pinned_++;
  if (handle_source != nullptr) return handle_source->Pinned(index);
  for (std::atomic<bool>& is_taken : blocks_taken) {
    if (block_ == nullptr && !is_taken.exchange(true)) block_ = &is_taken;
  }
  if (block_ == nullptr || index >= kBlockSize) return NewNumber();
  const auto block = static_cast<size_t>(block_ - blocks_taken.data());
  return reinterpret_cast<void*>(kFirstNumber + (block * kBlockSize + index) * kStep);
}

void Registry::Pin(Object& object) {
  Enter(object, NextPinned());
  object.reachable_ = true;
}

void Registry::Add(Object& object) {
  Enter(object, handle_source != nullptr ? handle_source->Fresh() : NewNumber());
  AddReference(object);
}

void Registry::AddReference(Object& object) {
  if (object.references_++ == 0) object.held_by_host_ = object.shared_from_this();
}

void Registry::DropReference(Object& object, cl_int code) {
  Require(object.references_ > 0, code, "the host holds no reference to release");
  if (--object.references_ == 0) object.held_by_host_.reset();
}

std::shared_ptr<Object> Registry::FindObject(const void* handle) const {
  const auto found = objects_.find(handle);
  if (found == objects_.end()) return nullptr;
  Object& object = *found->second;
  return object.references_ > 0 || object.reachable_ ? object.shared_from_this() : nullptr;
}

void Registry::RefuseHandle(const void* handle, const char* noun, cl_int code) const {
  const std::string subject = std::string("the ") + noun;
  if (handle == nullptr) Refuse(code, subject + " is null");
  if (const auto other = FindObject(handle))
    Refuse(code, subject + " is another kind of object: " + other->Describe());
  Refuse(code, subject + " was released, or does not come from this simulator");
}

std::vector<std::string> Registry::DescribeHeld() const {
  std::vector<std::string> descriptions;
  for (const auto& object : All<Object>()) {
    if (object->references_ > 0 && !object->is_inherited_)
      descriptions.push_back(object->Describe());
  }
  return descriptions;
}

void Registry::Inherit() {
  for (const auto& [handle, object] : objects_) object->is_inherited_ = true;
}

std::vector<const void*> Registry::Held() const {
  std::vector<const void*> held;
  for (const auto& [handle, object] : objects_) {
    if (object->references_ > 0) held.push_back(handle);
  }
  return held;
}

void Registry::ReleaseAll() {
  for (const auto& object : All<Object>()) {
    object->references_ = 0;
    object->held_by_host_.reset();
  }
}

}  // namespace clrig::internal::sim
