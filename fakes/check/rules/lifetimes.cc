#include "fakes/check/rules/lifetimes.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

namespace clrig::internal::check {
namespace {

using report::CallScope;

constexpr size_t kReleasedWithTheirNames = 4096;

constinit thread_local bool thread_has_ended = false;

// `exit` destroys its thread's variables before any global one, but skips those on the stack.
void WatchForEndOfThread() {
  struct Watch {
    ~Watch() { thread_has_ended = true; }
  };
  thread_local const Watch watch;
}

// A program that leaves everything to the end of the process has made a choice. One that releases
// the context meant to clean up.
Severity SeverityOfLeak(const Context& context) {
  return context.references == 0 && !context.outlived ? Severity::kError : Severity::kWarning;
}

void DescribeLeak(const Holdings& holdings, Finding& finding) {
  const std::string noun = holdings.noun;
  const bool is_svm = holdings.site.function == std::string_view("clSVMAlloc");
  finding.message = "the " + noun + " made here is never " + (is_svm ? "freed" : "released");
  if (finding.severity == Severity::kError) finding.message += ", though its context is";
  finding.calls = {holdings.site.As("made by")};
  finding.fix = is_svm ? "call clSVMFree once no command uses it"
                : noun == "event"
                    ? "call clReleaseEvent, or pass null for an event that is not needed"
                    : "release it once for its creation, and once for each retain";
}

}  // namespace

void Lifetimes::Add(const void* handle, const std::shared_ptr<Object>& object,
                    std::shared_ptr<Context> context) {
  object->handle = handle;
  object->number = ++numbers_[object->noun];
  object->context = std::move(context);
  object->created = CallScope::Current();
  Hold(*object);
  std::shared_ptr<Object>& entry = objects_[handle];
  // It was released behind the table's back.
  if (entry && entry->references > 0) Drop(*entry);
  entry = object;
}

void Lifetimes::Hold(Object& object) {
  WatchForEndOfThread();
  Context& context = object.context ? *object.context : no_context_;
  const auto [place, is_new] =
      context.contents.try_emplace({object.created.stack.id(), object.noun});
  Holdings& holdings = place->second;
  if (is_new) {
    holdings = {.noun = object.noun, .site = object.created};
    Recount(holdings, SeverityOfLeak(context));
  }
  object.holdings = &holdings;
  ++holdings.count;
  reporter_.Add(holdings.leak, 1);
}

void Lifetimes::Drop(Object& object) {
  object.references = 0;
  StopCounting(object);
}

void Lifetimes::StopCounting(Object& object) {
  Holdings* const holdings = std::exchange(object.holdings, nullptr);
  if (holdings == nullptr) return;
  --holdings->count;
  reporter_.Add(holdings->leak, -1);
}

void Lifetimes::ExcuseLeak(const void* handle) {
  if (Object* const object = FindAny(handle)) StopCounting(*object);
}

std::vector<const void*> Lifetimes::Held() const {
  std::vector<const Object*> held;
  for (const auto& [handle, object] : objects_) {
    if (object->references > 0) held.push_back(object.get());
  }
  std::ranges::sort(held, {}, [](const Object* object) { return object->created.serial; });
  std::vector<const void*> handles(held.size());
  std::ranges::transform(held, handles.begin(), &Object::handle);
  return handles;
}

Finding Lifetimes::SetAside(const void* handle) {
  Object& object = *objects_.at(handle);
  StopCounting(object);
  Finding leak = report::NewFinding(
      Rule::kLeak, SeverityOfLeak(object.context ? *object.context : no_context_), "");
  DescribeLeak({.noun = object.noun, .site = object.created}, leak);
  return leak;
}

void Lifetimes::CountOnFromHeld() {
  for (const auto& [handle, object] : objects_) {
    uint64_t& number = numbers_[object->noun];
    if (object->references > 0) number = std::max(number, object->number);
  }
}

void Lifetimes::Recount(Holdings& holdings, Severity severity) {
  reporter_.Add(holdings.leak, -holdings.count);
  const Due due =
      severity == Severity::kError && !thread_has_ended ? Due::kAtEnd : Due::kAtCleanEnd;
  holdings.leak = reporter_.Report(
      {Rule::kLeak, severity, holdings.site.stack.id(), reinterpret_cast<uintptr_t>(holdings.noun),
       due},
      [&](Finding& finding) { DescribeLeak(holdings, finding); },
      static_cast<uint64_t>(holdings.count));
}

void Lifetimes::RecountContents(Object& object) {
  if (object.type != Type::kContext) return;
  auto& context = static_cast<Context&>(object);
  auto& contents = context.contents;
  std::erase_if(contents, [](const auto& entry) { return entry.second.count == 0; });
  // The keys are addresses, whose order may change from run to run.
  std::vector<Holdings*> in_order;
  in_order.reserve(contents.size());
  for (auto& [place, holdings] : contents) in_order.push_back(&holdings);
  std::ranges::sort(in_order, {}, [](const Holdings* holdings) { return holdings->site.serial; });
  for (Holdings* const holdings : in_order) Recount(*holdings, SeverityOfLeak(context));
}

void Lifetimes::UseForCommand(Context& context) {
  if (context.references == 0 && !std::exchange(context.outlived, true)) RecountContents(context);
}

Object* Lifetimes::FindAny(const void* handle) const {
  const auto found = objects_.find(handle);
  return found == objects_.end() ? nullptr : found->second.get();
}

Object* Lifetimes::Find(const void* handle, Type type) const {
  Object* const object = FindAny(handle);
  return object != nullptr && object->type == type ? object : nullptr;
}

void Lifetimes::ReportReleased(bool in_release, const std::string& name, const Site& created,
                               const Site& released) {
  const Site site = CallScope::Current();
  reporter_.Report(
      {in_release ? Rule::kDoubleRelease : Rule::kUseAfterRelease, Severity::kError,
       site.stack.id(), released.stack.id()},
      [&](Finding& finding) {
        finding.message = name + (in_release ? " is released more often than it was retained"
                                             : " is used after its last release");
        finding.objects = {{name}};
        finding.calls = {site.As(in_release ? "released again by" : "used by")};
        if (released.serial != 0)
          finding.calls.insert(finding.calls.end(),
                               {released.As("released by"), created.As("made by")});
        finding.fix =
            in_release
                ? "retain it for each copy of the handle that is released, also one from a query"
                : "release it after its last use, or retain it for each owner";
      });
}

bool Lifetimes::MayUse(const Object& object) {
  if (!object.IsGone()) return true;
  ReportReleased(/*in_release=*/false, object.Name(), object.created, object.released);
  return false;
}

void Lifetimes::Retain(Object& object) {
  if (++object.references > 1) return;
  Hold(object);
  RecountContents(object);
}

bool Lifetimes::Release(Object& object) {
  if (object.references == 0) {
    ReportReleased(/*in_release=*/true, object.Name(), object.created, object.released);
    return false;
  }
  if (--object.references > 0) return true;
  object.released = CallScope::Current();
  Drop(object);
  RecountContents(object);
  Remember(object);
  return true;
}

void Lifetimes::WasRefused(const void* handle, Type type, bool in_release) {
  std::vector<const Generation*> fitting;
  for (const auto& [key, generation] : generations_) {
    if (std::get<Type>(key) == type && handle >= generation.lowest && handle <= generation.highest)
      fitting.push_back(&generation);
  }
  if (!fitting.empty() && FindAny(handle) == nullptr) {
    const Generation& first = *fitting.front();
    const bool is_certain = fitting.size() == 1;
    return ReportReleased(in_release, std::string("an old ") + first.noun,
                          is_certain ? first.created : Site(),
                          is_certain ? first.released : Site());
  }
  if (!in_release) return;
  reporter_.Report({Rule::kInvalidRelease, Severity::kError, CallScope::Current().stack.id()},
                   [](Finding& finding) {
                     finding.message =
                         "what is released is neither null nor an object of that type, and a "
                         "loader would follow it as a pointer";
                     finding.calls = {CallScope::Current().As("released by")};
                     finding.fix = "set each handle to null before the first call that can fail";
                   });
}

void Lifetimes::Remember(Object& object) {
  if (!remembers_) return Forget(object.handle);
  if (!simulated_ || object.type == Type::kSvm) return;
  auto& released = released_.at(object.type == Type::kEvent ? 1 : 0);
  released.push_back(objects_.at(object.handle));
  if (released.size() <= kReleasedWithTheirNames) return;
  const Object& oldest = *released.front();
  if (oldest.references == 0 && objects_.erase(oldest.handle) > 0) Summarize(oldest);
  released.pop_front();
}

void Lifetimes::Summarize(const Object& object) {
  Generation& generation =
      generations_
          .try_emplace({object.type, object.created.stack.id(), object.released.stack.id()},
                       Generation{object.noun, object.created, object.released, object.handle,
                                  object.handle})
          .first->second;
  generation.lowest = std::min(generation.lowest, object.handle);
  generation.highest = std::max(generation.highest, object.handle);
}

void Lifetimes::ForgetReleased() {
  if (!simulated_)
    std::erase_if(objects_, [](const auto& entry) { return entry.second->references == 0; });
}

void Lifetimes::StopRemembering() {
  if (simulated_ || !std::exchange(remembers_, false)) return;
  ForgetReleased();
  reporter_.NotChecked(
      CallScope::Current(),
      [] {
        return "a use after release is not looked for from here on, since an extension may make "
               "objects at the addresses of released ones";
      },
      "check the program on the simulator too");
}

}  // namespace clrig::internal::check
