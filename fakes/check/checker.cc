#include "clrig/fakes/check/checker.h"

#include <functional>
#include <tuple>
#include <type_traits>

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/model/call_result.h"
#include "fakes/check/calls/call_decoder.h"
#include "fakes/check/calls/handles.h"

namespace clrig {
namespace {

using internal::CallRole;
using internal::Function;
using internal::check::CallDecoder;
using internal::check::CallOutcome;
using internal::check::CheckerState;
using internal::check::EndedCall;
using internal::check::HandleCheck;
using internal::check::Handles;

// A call with no code of its own has only the simulator's.
cl_int CodeOfSimulator() {
  const auto& refusal = CallOutcome::Current()->refusal;
  return refusal ? refusal->code : CL_SUCCESS;
}

void End(CheckerState& state, EndedCall call, const Handles& handles) {
  call.subject = handles.first;
  if (call.code != CL_SUCCESS) {
    NoteRefusal(state, call, handles);
  } else if (state.AwaitsSecondTry()) {
    const internal::Lock lock(state.mutex);
    state.refusals.Succeeded(call);
  }
  state.Settle();
}

// A query's last parameters are its name, the room, the value and the value's size.
template <class... Args>
constexpr bool kEndsLikeAQuery =
    std::is_same_v<std::tuple_element_t<sizeof...(Args), std::tuple<int, Args...>>, size_t*> &&
    sizeof...(Args) > 4;

template <class... Args>
void NoteQuery(CheckerState& state, EndedCall& call, cl_int (Api::*query)(Args...), Args... args) {
  constexpr size_t kCount = sizeof...(Args);
  std::tuple arguments(args...);
  size_t& room = std::get<kCount - 3>(arguments);
  void*& value = std::get<kCount - 2>(arguments);
  size_t*& size_ret = std::get<kCount - 1>(arguments);
  if constexpr (std::is_integral_v<std::tuple_element_t<kCount - 4, decltype(arguments)>>)
    call.parameter = std::get<kCount - 4>(arguments);
  if (call.code == CL_SUCCESS) {
    NoteAnswer(state, call.parameter, size_ret == nullptr ? room : *size_ret, value);
  } else if (call.code == CL_INVALID_VALUE && value != nullptr) {
    size_t size = 0;
    std::tie(room, value, size_ret) = std::tuple(0, nullptr, &size);
    call.has_an_answer = std::apply(std::bind_front(query, &state.table), arguments) == CL_SUCCESS;
  }
}

template <class Result, class... Args>
Result Check(CallDecoder& decoder, Function function, Result (Api::*member)(Args...),
             Args... args) {
  const internal::report::CallScope scope(NameOf(function), &decoder);
  CallOutcome outcome;
  CheckerState& state = decoder.state();
  Handles handles;
  {
    HandleCheck check(state, internal::CallArguments(function, args...));
    if (const std::optional<cl_int> code = check.answer())
      return internal::ResultFor<Result>(*code, args...);
    handles = check.TakeHandles();
  }
  EndedCall call{.function = function};
  if (const auto made = internal::check::KindOf(InfoOf(function).makes)) call.makes = made->type;
  if constexpr (std::is_void_v<Result>) {
    (decoder.*member)(args...);
    call.code = CodeOfSimulator();
    End(state, call, handles);
  } else if constexpr (std::is_pointer_v<Result>) {
    // The checker needs the code even if the program does not ask for it.
    cl_int own_code = CL_SUCCESS;
    const cl_int& code = internal::LendErrcode(own_code, args...);
    const Result result = (decoder.*member)(args...);
    call.code = code;
    if (result == nullptr && call.code == CL_SUCCESS) call.code = CodeOfSimulator();
    End(state, call, handles);
    return result;
  } else {
    call.code = (decoder.*member)(args...);
    if constexpr (kEndsLikeAQuery<Args...>) {
      if (call.role() == CallRole::kQuery) NoteQuery(state, call, member, args...);
    }
    End(state, call, handles);
    return call.code;
  }
}

}  // namespace

Checker::Checker(Api& target, internal::report::Sink& sink)
    : ForwardingApi(target), decoder_(std::make_unique<CallDecoder>(target, sink)) {}

Checker::~Checker() = default;

internal::DeviceControl* Checker::device() const { return decoder_->state().facts.device(); }

void Checker::Excuse(Omission omission, const void* handle) {
  using internal::check::Memory;
  using internal::check::Type;
  CheckerState& state = decoder_->state();
  const internal::Lock lock(state.mutex);
  state.limits.ExcuseAll();
  state.migrations.ExcuseResults();
  if (omission == Omission::kRelease) state.lifetimes.ExcuseLeak(handle);
  if (omission == Omission::kUserEventStatus) state.wait_lists.Excuse();
  if (omission != Omission::kUnmap) return;
  if (const auto memory = state.lifetimes.Share<Memory>(handle, Type::kMemory))
    state.mappings.Excuse(*memory);
}

void Checker::CheckMappedMemory() {
  CheckerState& state = decoder_->state();
  if (!state.facts.simulated()) return;
  state.facts.device()->CheckMappedRegions();
  const internal::Lock lock(state.mutex);
  state.mappings.CheckSystemCalls();
  state.mappings.VerifyOpen();
}

void Checker::Settle() { decoder_->state().Settle(); }

void Checker::StartAnew() { decoder_->state().StartAnew(); }

std::vector<const void*> Checker::Held() {
  CheckerState& state = decoder_->state();
  const internal::Lock lock(state.mutex);
  return state.lifetimes.Held();
}

Finding Checker::SetAside(const void* handle) {
  CheckerState& state = decoder_->state();
  const internal::Lock lock(state.mutex);
  return state.lifetimes.SetAside(handle);
}

void Checker::EndTest() {
  CheckerState& state = decoder_->state();
  StartAnew();
  const internal::Lock lock(state.mutex);
  state.order.FinishAll();
  state.lifetimes.CountOnFromHeld();
}

#define CLRIG_DEFINE(Result, name, parameters, arguments)           \
  Result Checker::name parameters {                                 \
    return [this](auto... args) {                                   \
      return Check(*decoder_, Function::name, &Api::name, args...); \
    } arguments;                                                    \
  }
CLRIG_ENTRY_POINTS(CLRIG_DEFINE)
#undef CLRIG_DEFINE

}  // namespace clrig
