#include "fakes/check/rules/callbacks.h"

#include <list>
#include <utility>

#include "clrig/fakes/base/fork_aware.h"
#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/report/thrown.h"
#include "fakes/check/rules/flushes.h"

namespace clrig::internal::check {
namespace {

// A driver may call back after the checker has gone, or never. So these belong to the process.
struct Registration {
  std::weak_ptr<CheckerState> state;
  Site site;
  std::function<void(void* handle, cl_int status)> notify;
  std::function<void(CheckerState&, cl_int status)> before{};  // both under the state's lock
  std::function<void()> after{};
  std::list<Registration>::iterator place{};
};

struct Registrations {
  Mutex mutex;
  std::list<Registration> list CLRIG_GUARDED_BY(mutex);
};

Registrations& All() {
  static Registrations* const all = [] {
    HoldAcrossForks<[]() -> Mutex& { return All().mutex; }>();
    return new Registrations;
  }();
  return *all;
}

Registration* Keep(Registration registration) {
  const Lock lock(All().mutex);
  const auto place = All().list.insert(All().list.end(), std::move(registration));
  place->place = place;
  return &*place;
}

Registration Take(void* kept) {
  const Lock lock(All().mutex);
  Registration registration = std::move(*static_cast<Registration*>(kept));
  All().list.erase(registration.place);
  return registration;
}

constinit thread_local const Registration* running = nullptr;

class Running {
 public:
  Running(const Registration& registration, cl_int status)
      : state_(registration.state.lock()), outer_(std::exchange(running, &registration)) {
    if (!state_) return;
    const Lock lock(state_->mutex);
    state_->deadlocks.CountRunningCallbacks(1);
    registration.before(*state_, status);
    state_->deadlocks.LookWhoCouldFlush();
    // The program may end as soon as it has the result.
    state_->evidence.Settle(state_->mutex);
  }
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;
  ~Running() {
    const Registration* const registration = std::exchange(running, outer_);
    if (!state_) return;
    const Lock lock(state_->mutex);
    state_->deadlocks.CountRunningCallbacks(-1);
    if (registration->after) registration->after();
  }

 private:
  const std::shared_ptr<CheckerState> state_;
  const Registration* const outer_;
};

void RunCallback(void* handle, cl_int status, void* kept) {
  const Registration registration = Take(kept);
  const Running scope(registration, status);
  try {
    registration.notify(handle, status);
  } catch (...) {
    const std::shared_ptr<CheckerState> state = registration.state.lock();
    if (!state) throw;
    const Lock lock(state->mutex);
    state->reporter.Report(report::CallbackThrew(registration.site, std::current_exception()));
  }
}

template <class Handle>
cl_int SetDestructor(const std::shared_ptr<CheckerState>& state,
                     cl_int (Api::*set)(Handle, void (*)(Handle, void*), void*), Handle handle,
                     void (*notify)(Handle, void*), void* user_data,
                     std::function<void(CheckerState&, cl_int)> before) {
  if (notify == nullptr) return (state->table.*set)(handle, notify, user_data);
  Registration* const kept =
      Keep({state, report::CallScope::Current(),
            [=](void* raw, cl_int /*status*/) { notify(static_cast<Handle>(raw), user_data); },
            std::move(before)});
  const cl_int code = (state->table.*set)(
      handle, [](Handle raw, void* data) { RunCallback(raw, CL_COMPLETE, data); }, kept);
  if (code != CL_SUCCESS) Take(kept);
  return code;
}

}  // namespace

cl_int SetEventCallback(const std::shared_ptr<CheckerState>& state, cl_event event, cl_int status,
                        raw::EventCallback notify, void* user_data) {
  const auto known = state->Share<Event>(event, Type::kEvent);
  const bool is_valid = notify != nullptr && status >= CL_COMPLETE && status <= CL_SUBMITTED;
  if (!known || !is_valid) return state->table.clSetEventCallback(event, status, notify, user_data);
  {
    const Lock lock(state->mutex);
    ++state->expected_callbacks;
    state->NoteCall();
  }

  const Site site = report::CallScope::Current();
  Registration* const kept = Keep({
      .state = state,
      .site = site,
      .notify = [=](void* raw,
                    cl_int reached) { notify(static_cast<cl_event>(raw), reached, user_data); },
      .before =
          [=](CheckerState& owner, cl_int reached) CLRIG_REQUIRES(owner.mutex) {
            --owner.expected_callbacks;
            ++known->loans;
            CheckFlushesForCallback(*known->command, site, owner.Quiet(), owner.reporter);
            if (reached <= CL_COMPLETE) owner.deadlocks.NoteCallbackOf(known->command);
            if (reached < 0) owner.FinishFailed({known->command});
            if (reached == CL_COMPLETE) owner.order.Finish({known->command}, /*certain=*/true);
            if (status != CL_RUNNING) return;
            for (const CommandPtr& earlier : known->command->prerequisites)
              owner.order.SeeComplete(earlier);
          },
      .after = [known] { --known->loans; },
  });
  const cl_int code = state->table.clSetEventCallback(
      event, status,
      [](cl_event raw, cl_int reached, void* data) { RunCallback(raw, reached, data); }, kept);
  if (code == CL_SUCCESS) return code;
  Take(kept);
  const Lock lock(state->mutex);
  --state->expected_callbacks;
  return code;
}

cl_int SetMemoryDestructor(const std::shared_ptr<CheckerState>& state, cl_mem memory,
                           raw::MemoryDestructorCallback notify, void* user_data) {
  const auto known = state->Share<Memory>(memory, Type::kMemory);
  // It is deleted only when the commands that use it have ended.
  return SetDestructor(state, &Api::clSetMemObjectDestructorCallback, memory, notify, user_data,
                       [known](CheckerState& owner, cl_int /*status*/) CLRIG_REQUIRES(owner.mutex) {
                         if (known) owner.order.Finish(known->users.Pending(), /*certain=*/false);
                       });
}

cl_int SetContextDestructor(const std::shared_ptr<CheckerState>& state, cl_context context,
                            raw::ContextDestructorCallback notify, void* user_data) {
  const auto known = state->Share<Context>(context, Type::kContext);
  return SetDestructor(state, &Api::clSetContextDestructorCallback, context, notify, user_data,
                       [known](CheckerState& owner, cl_int /*status*/) CLRIG_REQUIRES(owner.mutex) {
                         if (known) owner.order.FinishAll(known.get());
                       });
}

bool CheckNotInCallback(CheckerState& state) {
  if (running == nullptr || running->state.lock().get() != &state) return false;
  const Site site = report::CallScope::Current();
  state.reporter.Report(
      {Rule::kBlockingInCallback, Severity::kError, site.stack.id(), running->site.stack.id()},
      [&](Finding& finding) {
        finding.message = std::string("a callback calls ") + site.function +
                          ", which may block the thread that would end its wait";
        finding.calls = {site.As("blocked in"), running->site.As("registered by")};
        finding.fix =
            "use a non-blocking call and a further callback, or hand the work to a thread of your "
            "own";
      });
  return true;
}

}  // namespace clrig::internal::check
