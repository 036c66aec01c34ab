#include "fakes/check/rules/wait_lists.h"

#include <functional>
#include <string>

namespace clrig::internal::check {
namespace {

template <class Visit>
void ForEachObjectOf(const Command& command, const Visit& visit) {
  visit(command.queue.get());
  if (command.queue->context) visit(command.queue->context.get());
  if (command.kernel) visit(command.kernel.get());
  for (const Access& access : command.accesses) {
    for (const Memory* used = access.memory.get(); used != nullptr; used = used->parent.get())
      visit(used);
  }
}

}  // namespace

void WaitLists::CheckOutput(cl_uint count, const cl_event* list, const cl_event* output) {
  constexpr std::less<> kBefore;
  if (list == nullptr || kBefore(output, list) || !kBefore(output, list + count)) return;
  const Site site = report::CallScope::Current();
  reporter_.Report(
      {Rule::kEventInOwnWaitList, Severity::kWarning, site.stack.id()}, [&](Finding& finding) {
        finding.message =
            "the place for the new event lies in the call's own wait list, which a "
            "driver may read after it has written the event";
        finding.calls = {site.As("enqueued by")};
        finding.fix = "take the new event in another variable, then release the old one";
      });
}

void WaitLists::Enqueued(const Command& command) {
  if (command.state != Command::State::kGated) return;
  ForEachObjectOf(command,
                  [&](const Object* object) { gated_[object][command.site.serial] = &command; });
}

void WaitLists::Done(Command& command) {
  if (gated_.empty() || !command.queue) return;
  ForEachObjectOf(command, [&](const Object* object) {
    const auto users = gated_.find(object);
    if (users == gated_.end()) return;
    users->second.erase(command.site.serial);
    if (users->second.empty()) gated_.erase(users);
  });
}

const Command* WaitLists::FindGatedUser(const Object* object) {
  const auto found = gated_.find(object);
  if (found == gated_.end()) return nullptr;
  for (auto& users = found->second; !users.empty(); users.erase(users.begin())) {
    const Command* const user = users.begin()->second;
    if (user->state == Command::State::kGated && !user->cancelled) return user;
  }
  gated_.erase(found);
  return nullptr;
}

// The specification forbids any release. But wrappers make copies of handles all the time, so only
// a last one counts. Drivers honour it, unless a waiting command needs the memory or the queue.
void WaitLists::Released(Object& object) {
  if (object.type == Type::kEvent || gated_.empty()) return;
  const Command* const user = FindGatedUser(&object);
  const Command* const waiter = user != nullptr ? user : FindGatedUser(object.context.get());
  if (waiter == nullptr) return;
  const bool is_needed =
      user != nullptr && (object.type == Type::kMemory || object.type == Type::kQueue);
  const Site site = report::CallScope::Current();
  reporter_.Report(
      {Rule::kReleaseBeforeUserEvent, is_needed ? Severity::kError : Severity::kWarning,
       site.stack.id(), waiter->site.stack.id()},
      [&](Finding& finding) {
        finding.message = object.Name() + " is released while " + waiter->Name() +
                          (user != nullptr ? ", which uses it," : "") +
                          " waits for a user event that is not set";
        finding.objects = {{object.Name()}};
        finding.calls = {site.As("released by"), waiter->As("enqueued by")};
        finding.fix = "call clSetUserEventStatus before any release but an event's";
      });
}

}  // namespace clrig::internal::check
