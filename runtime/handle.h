// What every runtime object has in common: a raw handle, the table that it came from, and queries.
//
//   clrig::Queue queue(api, raw_queue, clrig::Ownership::kRetain);  // raw handles go in...
//   legacy_code(queue.get());                                       // ...and out
//   cl_device_id device = queue.Info<CL_QUEUE_DEVICE>();

#ifndef CLRIG_RUNTIME_HANDLE_H_
#define CLRIG_RUNTIME_HANDLE_H_

#include <string>
#include <utility>

#include "clrig/runtime/api.h"
#include "clrig/runtime/error.h"
#include "clrig/runtime/internal/check.h"
#include "clrig/runtime/internal/object_traits.h"

namespace clrig {

enum class Ownership {
  kAdopt,   // take over the caller's reference
  kRetain,  // add a reference; the caller keeps its own
};

// One reference to an OpenCL object. A copy retains, a move transfers and the destructor releases.
// Const members may be called from several threads at once.
template <class Raw>
class Handle {
  using Traits = internal::ObjectTraits<Raw>;

 public:
  Handle() = default;
  Handle(Api& api, Raw raw, Ownership ownership)
      : Handle(api, raw, &Traits::kCounting, ownership) {}

  Handle(const Handle& other) : api_(other.api_), raw_(other.raw_), counting_(other.counting_) {
    Retain();
  }
  Handle(Handle&& other) noexcept { Swap(other); }
  Handle& operator=(Handle other) noexcept {
    Swap(other);
    return *this;
  }
  ~Handle() {
    if (raw_ == nullptr || counting_ == nullptr) return;
    internal::Quietly([this] { (api_->*counting_->release)(raw_); });
  }

  // Borrows the raw handle; null if this object is empty.
  Raw get() const { return raw_; }

  // Hands this object's reference to the caller, and leaves the object empty.
  [[nodiscard]] Raw Detach() {
    api_ = nullptr;
    return std::exchange(raw_, nullptr);
  }

  // Throws if this object is empty.
  Api& api() const {
    if (api_ == nullptr) [[unlikely]]
      internal::ThrowEmpty(Traits::kName);
    return *api_;
  }

  explicit operator bool() const { return raw_ != nullptr; }
  friend bool operator==(const Handle& a, const Handle& b) { return a.raw_ == b.raw_; }

  // The result has the specification's type; strings are std::string and arrays std::vector.
  template <cl_uint kParameter>
  internal::InfoType<Traits::kQuery, kParameter> Info() const {
    return Ask<Traits::kQuery, kParameter>(Traits::kInfoCall, Traits::kGetInfo);
  }

  // For an extension's parameter, whose type the runtime does not know.
  template <class T>
  T InfoAs(cl_uint parameter) const {
    return internal::Fetch<T>(Traits::kInfoCall, "parameter " + std::to_string(parameter),
                              [&](size_t size, void* value, size_t* size_ret) {
                                return (api().*Traits::kGetInfo)(raw_, parameter, size, value,
                                                                 size_ret);
                              });
  }

 protected:
  // With no `counting`, the object is never retained or released.
  Handle(Api& api, Raw raw, const internal::Counting<Raw>* counting, Ownership ownership)
      : api_(&api), raw_(raw), counting_(counting) {
    if (ownership == Ownership::kRetain) Retain();
  }

  // `selectors` stand between the handle and the parameter: a device, or an argument's index.
  template <internal::Query kQuery, cl_uint kParameter, class GetInfo, class... Selectors>
  internal::InfoType<kQuery, kParameter> Ask(std::string_view call, GetInfo get_info,
                                             Selectors... selectors) const {
    return internal::Fetch<kQuery, kParameter>(
        call, [&](size_t size, void* value, size_t* size_ret) {
          return (api().*get_info)(raw_, selectors..., kParameter, size, value, size_ret);
        });
  }

 private:
  void Retain() const {
    if (raw_ == nullptr || counting_ == nullptr) return;
    internal::Check((api_->*counting_->retain)(raw_), counting_->retain_call, Traits::kName);
  }

  void Swap(Handle& other) noexcept {
    std::swap(api_, other.api_);
    std::swap(raw_, other.raw_);
    std::swap(counting_, other.counting_);
  }

  Api* api_ = nullptr;
  Raw raw_ = nullptr;
  const internal::Counting<Raw>* counting_ = nullptr;
};

}  // namespace clrig

#endif  // CLRIG_RUNTIME_HANDLE_H_
