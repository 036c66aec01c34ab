// The program's handles and its references to them. Rules: leak, double-release, use-after-release.

#ifndef CLRIG_FAKES_CHECK_INTERNAL_LIFETIMES_H_
#define CLRIG_FAKES_CHECK_INTERNAL_LIFETIMES_H_

#include <array>
#include <deque>
#include <map>
#include <memory>
#include <string_view>
#include <unordered_map>

#include "clrig/fakes/check/internal/objects.h"
#include "clrig/fakes/check/internal/reporter.h"

namespace clrig::internal::check {

// Needs the checker's lock. A handle that it has not seen made is never a finding.
class Lifetimes {
 public:
  explicit Lifetimes(Reporter& reporter) : reporter_(reporter) {}

  // The current call has made the object. A driver may use a released handle again.
  void Add(const void* handle, const std::shared_ptr<Object>& object,
           std::shared_ptr<Context> context);

  // Null if the handle is unknown or of another type. The object may have been released.
  Object* Find(const void* handle, Type type) const;
  Object* FindAny(const void* handle) const;

  template <class T>
  std::shared_ptr<T> Share(const void* handle, Type type) const {
    const auto found = objects_.find(handle);
    if (found == objects_.end() || found->second->type != type) return nullptr;
    return std::static_pointer_cast<T>(found->second);
  }

  // Both return false after a finding. The call must then not reach the driver, which might crash.
  bool MayUse(const Object& object);
  bool Release(Object& object);

  void Retain(Object& object);
  void UseForCommand(Context& context);

  void ReportInvalidRelease();

  // The program has tried to release it, and was made to fail.
  void ExcuseLeak(const void* handle);

  // For when objects can be made behind the table's back, at the addresses of released ones.
  void Forget(const void* handle) { objects_.erase(handle); }
  void ForgetReleased();

  // The next object of each kind is number 1 again.
  void CountAnew() { numbers_.clear(); }
  void StopRemembering();

 private:
  using Released = std::deque<std::shared_ptr<Object>>;

  void Hold(Object& object);
  void Drop(Object& object);
  void StopCounting(Object& object);
  void RecountContents(Object& object);

  void Trim(Released& released, size_t size);
  void Recount(Holdings& holdings, Severity severity);
  void Remember(Object& object);

  Reporter& reporter_;
  std::unordered_map<const void*, std::shared_ptr<Object>> objects_;
  std::map<std::string_view, uint64_t> numbers_;
  Context no_context_;

  // The latest released objects. Events are apart, since they are many.
  std::array<Released, 2> released_;
  size_t remembered_ = 4096;
};

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_INTERNAL_LIFETIMES_H_
