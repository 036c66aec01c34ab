#include "clrig/fakes/mock/actions.h"

#include <algorithm>
#include <stdexcept>

namespace clrig {

namespace mock = internal::mock;
using mock::CallAction;

CallAction<mock::Fail> FailWith(cl_int code) {
  if (code >= 0) {
    throw std::invalid_argument("FailWith needs an error code, which is negative; it got " +
                                std::to_string(code));
  }
  return CallAction(mock::Fail{code});
}

CallAction<mock::RejectBinaries> RejectBinaries(std::vector<cl_int> statuses) {
  if (std::ranges::all_of(statuses, [](cl_int status) { return status == CL_SUCCESS; })) {
    throw std::invalid_argument("RejectBinaries needs at least one status that is an error");
  }
  return CallAction(mock::RejectBinaries{std::move(statuses)});
}

CallAction<mock::GiveNewHandle> ReturnNewHandle() { return CallAction(mock::GiveNewHandle{}); }

CallAction<mock::GiveEvent> ReturnEvent(cl_event event) {
  if (event == nullptr) throw std::invalid_argument("ReturnEvent needs an event; it got null");
  return CallAction(mock::GiveEvent{event});
}

CallAction<mock::GiveEvent> ReturnNewEvent() { return CallAction(mock::GiveEvent{nullptr}); }

CallAction<mock::GiveMapping<false>> ReturnMapping(void* memory, cl_event event) {
  return CallAction(
      mock::GiveMapping<false>{.memory = memory, .row_pitch = 0, .slice_pitch = 0, .event = event});
}

CallAction<mock::GiveMapping<true>> ReturnImageMapping(void* memory, size_t row_pitch,
                                                       size_t slice_pitch, cl_event event) {
  return CallAction(mock::GiveMapping<true>{
      .memory = memory, .row_pitch = row_pitch, .slice_pitch = slice_pitch, .event = event});
}

CallAction<mock::GiveInfo> ReturnInfo(std::string_view text) {
  mock::Bytes terminated = mock::CopyBytes(text.data(), text.size());
  terminated.emplace_back();
  return CallAction(mock::GiveInfo{std::move(terminated)});
}

CallAction<mock::GiveBinaries> ReturnBinaries(std::vector<std::string> binaries) {
  return CallAction(mock::GiveBinaries{std::move(binaries)});
}

CallAction<mock::Notify> RunCallback(cl_int code) { return CallAction(mock::Notify{code}); }

}  // namespace clrig
