// A strict mock behind a ledger, with a device, a context and a queue.

#ifndef CLRIG_TESTS_RUNTIME_MOCK_FIXTURE_H_
#define CLRIG_TESTS_RUNTIME_MOCK_FIXTURE_H_

#include <string>
#include <string_view>
#include <vector>

#include "clrig/fakes/mock/mock_api.h"
#include "clrig/runtime/platform.h"
#include "clrig/runtime/queue.h"
#include "clrig/tests/runtime/errors.h"
#include "clrig/tests/runtime/ledger.h"

namespace clrig::test {

using testing::_;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::InSequence;
using testing::IsNull;
using testing::Not;
using testing::NotNull;
using testing::Return;

// Retains and releases are always allowed, and the ledger checks that they balance.
class LenientOnCounts : public testing::StrictMock<MockApi> {
 public:
  LenientOnCounts();
};

class MockTest : public testing::Test {
 public:
  MockTest();
  ~MockTest() override;

  template <class Object>
  Object New() {
    return Object(table, NewHandle<decltype(Object().get())>(), Ownership::kRetain);
  }

  template <class T>
  Buffer<T> NewBuffer(size_t size) {
    AllowOneBuffer();
    return Buffer<T>(context, size);
  }

  // What the clGet*Info call that owns `parameter` answers from now on, for any object.
  void Answer(cl_uint parameter, std::string_view text);
  template <class T>
  void Answer(cl_uint parameter, const std::type_identity_t<T>& value) {
    AnswerBytes(parameter, std::as_bytes(std::span(&value, 1)));
  }
  template <class T>
  void AnswerArray(cl_uint parameter, const std::vector<T>& values) {
    AnswerBytes(parameter, std::as_bytes(std::span(values)));
  }

  void ExpectWait(cl_event event, cl_int code = CL_SUCCESS);
  void AllowWaits();

  // `command` passes on `sync`. It runs twice: `call` succeeds with `success`, and then fails.
  // `subject` is what the error must say that the call concerned.
  template <class Expectation, class Action>
  void Pin(Expectation& call, const Action& success, const std::function<void()>& command,
           std::string_view name, std::string_view subject) {
    call.WillOnce(success).WillOnce(FailWith(CL_OUT_OF_RESOURCES));
    RunTwice(command, name, subject);
  }
  template <class Expectation>
  void Pin(Expectation& call, const std::function<void()>& command, std::string_view name,
           std::string_view subject) {
    Pin(call, ReturnEvent(raw_done), command, name, subject);
  }

  LenientOnCounts api;
  Ledger table{api};

  Platform platform{table, NewHandle<cl_platform_id>()};
  Device device{table, NewHandle<cl_device_id>()};
  Context context = New<Context>();
  Queue queue = New<Queue>();

  Event gate = New<Event>();
  Event done;
  cl_event raw_done = NewHandle<cl_event>();
  Sync sync = {.after = {gate}, .event = &done};

 private:
  void AllowOneBuffer();
  void AnswerBytes(cl_uint parameter, std::span<const std::byte> bytes);
  void RunTwice(const std::function<void()>& command, std::string_view name,
                std::string_view subject);
};

}  // namespace clrig::test

#endif  // CLRIG_TESTS_RUNTIME_MOCK_FIXTURE_H_
