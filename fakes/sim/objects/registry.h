// Handles and reference counts. A handle is a number that is never used twice in a process and is
// never dereferenced, so a released, foreign or wrong-type one is simply not found. Only those of
// the platform and its devices pass to the next simulator, since hosts keep them for good.

#ifndef CLRIG_FAKES_SIM_OBJECTS_REGISTRY_H_
#define CLRIG_FAKES_SIM_OBJECTS_REGISTRY_H_

#include <algorithm>
#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "clrig/fakes/model/refusal.h"

namespace clrig::internal::sim {

class Registry;

// An object lives while the host holds a reference or another object needs it.
class Object : public std::enable_shared_from_this<Object> {
 public:
  Object() = default;
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object();

  // "buffer of 4096 bytes"
  virtual std::string Describe() const = 0;

  // The host's own.
  cl_uint references() const { return references_; }

 protected:
  void* handle() const { return handle_; }
  void MarkReachable() { reachable_ = true; }

 private:
  friend class Registry;

  Registry* registry_ = nullptr;
  void* handle_ = nullptr;
  cl_uint references_ = 0;
  bool reachable_ = false;
  bool is_inherited_ = false;
  std::shared_ptr<Object> held_by_host_;
};

template <class RawHandle, cl_int kInvalidCode>
class ObjectOf : public Object {
 public:
  using Raw = RawHandle;
  static constexpr cl_int kInvalid = kInvalidCode;

  Raw raw() const { return static_cast<Raw>(handle()); }

  // For a handle that a query or a callback gives to the host. It then stays valid for as long as
  // the object lives, where any other is refused once the host has released it.
  Raw Lend() {
    MarkReachable();
    return raw();
  }
};

class Registry {
 public:
  Registry() = default;
  Registry(const Registry&) = delete;
  Registry& operator=(const Registry&) = delete;
  ~Registry();

  // Gives the object a handle, and the host one reference to it.
  template <class T>
  T::Raw Publish(const std::shared_ptr<T>& object) {
    Add(*object);
    return object->raw();
  }

  // Null unless the handle is valid.
  std::shared_ptr<Object> FindObject(const void* handle) const;

  // Null unless `raw` is a valid handle of a T.
  template <class T>
  std::shared_ptr<T> Find(T::Raw raw) const {
    return std::dynamic_pointer_cast<T>(FindObject(raw));
  }

  template <class T>
  std::shared_ptr<T> Get(T::Raw raw, cl_int code = T::kInvalid) const {
    std::shared_ptr<T> object = Find<T>(raw);
    if (object == nullptr) RefuseHandle(raw, T::kNoun, code);
    return object;
  }

  template <class T>
  cl_int Retain(T::Raw raw) {
    AddReference(*Get<T>(raw));
    return CL_SUCCESS;
  }

  template <class T>
  cl_int Release(T::Raw raw) {
    DropReference(*Get<T>(raw), T::kInvalid);
    return CL_SUCCESS;
  }

  // Every living T, released or not, oldest first.
  template <class T>
  std::vector<std::shared_ptr<T>> All() const {
    std::vector<std::shared_ptr<T>> found;
    for (const auto& [handle, object] : objects_) {
      if (auto match = std::dynamic_pointer_cast<T>(object->shared_from_this()))
        found.push_back(std::move(match));
    }
    std::ranges::sort(found, std::less<>(), [](const auto& object) { return object->handle_; });
    return found;
  }

  // For the platform and root devices, which the host neither owns nor releases.
  void Pin(Object& object);

  // Leaves out the objects that were there at the latest Inherit.
  std::vector<std::string> DescribeHeld() const;
  void Inherit();

  std::vector<const void*> Held() const;
  void ReleaseAll();

 private:
  friend class Object;

  void* NextPinned();
  void Enter(Object& object, void* handle);
  void Add(Object& object);
  static void AddReference(Object& object);
  static void DropReference(Object& object, cl_int code);

  [[noreturn]] void RefuseHandle(const void* handle, const char* noun, cl_int code) const;

  std::unordered_map<const void*, Object*> objects_;
  size_t pinned_ = 0;
  std::atomic<bool>* block_ = nullptr;  // of numbers for those, which it has taken
};

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_OBJECTS_REGISTRY_H_
