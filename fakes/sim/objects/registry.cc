#include "fakes/sim/objects/registry.h"

#include <atomic>
#include <cstdint>

#include "clrig/fakes/sim/handle_source.h"

namespace clrig::internal::sim {
namespace {

constinit HandleSource* handle_source = nullptr;

// Far from small numbers and from real addresses, so that neither is mistaken for a handle.
void* NewNumber() {
  static std::atomic<uintptr_t> next = 0xC1'0000'0000'0000;
  return reinterpret_cast<void*>(
      next.fetch_add(alignof(std::max_align_t), std::memory_order_relaxed));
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

void Registry::Pin(Object& object) {
  Enter(object, handle_source != nullptr ? handle_source->Pinned(pinned_++) : NewNumber());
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
    if (object->references_ > 0) descriptions.push_back(object->Describe());
  }
  return descriptions;
}

void Registry::ReleaseAll() {
  for (const auto& object : All<Object>()) {
    object->references_ = 0;
    object->held_by_host_.reset();
  }
}

}  // namespace clrig::internal::sim
