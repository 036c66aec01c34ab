#include "clrig/fakes/model/call_table.h"

#include <array>
#include <string_view>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "clrig/fakes/model/call_arguments.h"
#include "clrig/fakes/model/call_result.h"

namespace clrig::internal {
namespace {

using Direction = ParameterInfo::Direction;
using Length = ParameterInfo::Length;
using testing::FieldsAre;

// Khronos' names are regular enough to catch a slip in a row.
TEST(CallTable, RolesAgreeWithNames) {
  for (const CallInfo& call : AllCalls()) {
    const std::string_view name = call.name;
    SCOPED_TRACE(name);
    EXPECT_EQ(call.Enqueues(), name.starts_with("clEnqueue"));
    EXPECT_EQ(call.role == CallRole::kRetain, name.starts_with("clRetain"));
    EXPECT_EQ(call.role == CallRole::kRelease, name.starts_with("clRelease"));
    EXPECT_EQ(call.role == CallRole::kSetCallback, name.ends_with("Callback"));
    EXPECT_EQ(call.role == CallRole::kQuery,
              name.starts_with("clGet") && name.find("Info") != std::string_view::npos);
    EXPECT_TRUE(!call.Enqueues() || call.queue == 0);
  }
}

TEST(CallTable, DescribesEachParameter) {
  const CallInfo& read = InfoOf(Function::clEnqueueReadBuffer);
  const auto value = [](HandleType handle = HandleType::kNone) {
    return FieldsAre(Direction::kValue, Length::kOne, kNoPosition, handle);
  };
  EXPECT_THAT(read.parameters(),
              testing::ElementsAre(
                  value(HandleType::kQueue), value(HandleType::kMemory), value(), value(), value(),
                  FieldsAre(Direction::kOut, Length::kCounted, 4, HandleType::kNone), value(),
                  FieldsAre(Direction::kIn, Length::kCounted, 6, HandleType::kEvent),
                  FieldsAre(Direction::kOut, Length::kOne, kNoPosition, HandleType::kEvent)));
  EXPECT_EQ(read.blocking, 2);
  EXPECT_EQ(read.event, 8);
  EXPECT_EQ(InfoOf(Function::clEnqueueCopyBufferToImage).destination, 2);
  EXPECT_THAT(InfoOf(Function::clSetEventCallback).parameters()[0], value(HandleType::kEvent));
  EXPECT_EQ(InfoOf(Function::clSetKernelExecInfo).parameters()[3].direction, Direction::kIn);
}

TEST(CallArguments, FindsTheListsAndTheSubject) {
  std::array<int, 2> objects{};
  const std::array events = {reinterpret_cast<cl_event>(objects.data()),
                             reinterpret_cast<cl_event>(&objects[1])};
  const CallArguments wait(Function::clWaitForEvents, cl_uint{2}, events.data());
  EXPECT_THAT(wait.WaitList(), testing::ElementsAreArray(events));
  EXPECT_EQ(wait.Subject(), events[0]);
  const CallArguments release(Function::clReleaseEvent, events[1]);
  EXPECT_TRUE(release.WaitList().empty());
  EXPECT_EQ(release.Subject(), events[1]);
}

TEST(CallResult, OnlyTheLastArgumentTakesTheCode) {
  cl_int status = 1;
  cl_int code = 1;
  EXPECT_EQ(ResultFor<cl_program>(CL_INVALID_VALUE, &status, &code), nullptr);
  EXPECT_EQ(ResultFor<cl_int>(CL_INVALID_EVENT, &status, 0), CL_INVALID_EVENT);
  EXPECT_EQ(status, 1);
  EXPECT_EQ(code, CL_INVALID_VALUE);
}

}  // namespace
}  // namespace clrig::internal
