// The program's handles and its references to them. Rules: leak, double-release, use-after-release.

#ifndef CLRIG_FAKES_CHECK_RULES_LIFETIMES_H_
#define CLRIG_FAKES_CHECK_RULES_LIFETIMES_H_

#include <array>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "fakes/check/state/objects.h"
#include "fakes/check/state/reporter.h"

namespace clrig::internal::check {

// Needs the checker's lock. A handle that it has not seen made is never a finding.
class Lifetimes {
 public:
  Lifetimes(Reporter& reporter, bool simulated) : reporter_(reporter), simulated_(simulated) {}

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

  // The simulator has refused a handle that is unknown here.
  void WasRefused(const void* handle, Type type, bool in_release);

  // The program has tried to release it, and was made to fail.
  void ExcuseLeak(const void* handle);

  // As in CheckerControl.
  std::vector<const void*> Held() const;
  Finding SetAside(const void* handle);

  // For when a driver can make objects behind the table's back, at the addresses of released ones:
  // this one, any during the current call, or any from now on.
  void Forget(const void* handle) { objects_.erase(handle); }
  void ForgetReleased();
  void StopRemembering();

  // The next object of each kind is number 1 again.
  void CountAnew() { numbers_.clear(); }
  // After that, so that no new object has the number of one that is still in use.
  void CountOnFromHeld();

 private:
  // The objects that one place has made and another has released, long ago.
  struct Generation {
    const char* noun;
    Site created;
    Site released;
    const void* lowest;  // of their handles
    const void* highest;
  };

  void Hold(Object& object);
  void Drop(Object& object);
  void StopCounting(Object& object);
  void RecountContents(Object& object);

  void Recount(Holdings& holdings, Severity severity);
  void Remember(Object& object);
  void Summarize(const Object& object);
  void ReportReleased(bool in_release, const std::string& name, const Site& created,
                      const Site& released);

  Reporter& reporter_;
  const bool simulated_;
  std::unordered_map<const void*, std::shared_ptr<Object>> objects_;
  std::map<std::string_view, uint64_t> numbers_;
  Context no_context_;

  // A driver uses addresses again, so its released objects stay in `objects_` until it does. The
  // simulator never does, so all but its latest are summed up. Events are apart, being many.
  std::array<std::deque<std::shared_ptr<Object>>, 2> released_;
  std::map<std::tuple<Type, uintptr_t, uintptr_t>, Generation> generations_;
  bool remembers_ = true;
};

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_RULES_LIFETIMES_H_
