// MockApi behaves as a class of MOCK_METHODs would.

#include "clrig/fakes/mock/mock_api.h"

#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <thread>
#include <vector>

#include "tests/fakes/mock/failures.h"

namespace clrig {
namespace {

using testing::_;
using testing::AllOf;
using testing::DoAll;
using testing::DoDefault;
using testing::HasSubstr;
using testing::Mock;
using testing::NaggyMock;
using testing::NiceMock;
using testing::Return;
using testing::StrictMock;

constexpr const char* kUninteresting =
    "Uninteresting mock function call - taking default action specified at:\n"
    "clrig::MockApi (the delegate, or else an error if the call has outputs):\n";

std::string OutputOf(const std::function<void()>& body) {
  testing::internal::CaptureStdout();
  body();
  return testing::internal::GetCapturedStdout();
}

TEST(MockApi, ChoosesExpectationsByTheirArguments) {
  StrictMock<MockApi> api;
  auto* queue = NewHandle<cl_command_queue>();
  EXPECT_CALL(api, clFlush).WillOnce(Return(CL_INVALID_COMMAND_QUEUE));
  EXPECT_CALL(api, clFlush(queue)).WillOnce(Return(CL_OUT_OF_RESOURCES));
  EXPECT_CALL(api, clUnloadCompiler()).WillOnce(Return(CL_INVALID_VALUE));
  EXPECT_EQ(api.clFlush(queue), CL_OUT_OF_RESOURCES);
  EXPECT_EQ(api.clFlush(nullptr), CL_INVALID_COMMAND_QUEUE);
  EXPECT_EQ(api.clUnloadCompiler(), CL_INVALID_VALUE);
}

TEST(MockApi, TakesTheNewestOnCallThatMatches) {
  NiceMock<MockApi> api;
  ON_CALL(api, clFlush).WillByDefault(Return(CL_OUT_OF_RESOURCES));
  ON_CALL(api, clFlush(nullptr)).WillByDefault(Return(CL_INVALID_COMMAND_QUEUE));
  EXPECT_EQ(api.clFlush(NewHandle<cl_command_queue>()), CL_OUT_OF_RESOURCES);
  EXPECT_CALL(api, clFlush(_)).WillOnce(DoDefault());
  EXPECT_EQ(api.clFlush(nullptr), CL_INVALID_COMMAND_QUEUE);
}

ACTION_P(Plus, addend) { return arg1 + addend; }

TEST(MockApi, TakesActionsAndMatchersWrittenForClInt) {
  StrictMock<MockApi> api;
  cl_int saved = 0;
  const testing::Action<cl_int(cl_event, cl_int)> typed = Return(-4);
  EXPECT_CALL(api, clSetUserEventStatus(_, testing::Lt(0)))
      .WillOnce(DoAll(testing::SaveArg<1>(&saved), Return(-1)))
      .WillOnce([](cl_event, cl_int status) { return status; })
      .WillOnce([once = std::make_unique<int>(-3)] { return *once; })
      .WillOnce(typed)
      .WillOnce(testing::ReturnPointee(&saved))
      .WillOnce(Plus(1))
      .WillOnce(testing::ReturnArg<1>())
      .WillOnce(testing::Throw(std::runtime_error("lost")));
  for (const cl_int expected : {-1, -9, -3, -4, -9, -8, -9}) {
    EXPECT_EQ(api.clSetUserEventStatus(nullptr, -9), expected);
  }
  EXPECT_THROW(api.clSetUserEventStatus(nullptr, -9), std::runtime_error);
}

TEST(MockApi, ReportsAnUnmetExpectationOnDestruction) {
  EXPECT_THAT(FailuresOf([] {
                MockApi api;
                EXPECT_CALL(api, clFinish);
              }),
              HasSubstr("count doesn't match EXPECT_CALL(api, clFinish)"));
}

TEST(MockApi, KeepsSequencesAcrossMethods) {
  const auto run = [](bool in_order) {
    MockApi api;
    const testing::InSequence sequence;
    EXPECT_CALL(api, clFlush);
    EXPECT_CALL(api, clFinish);
    if (in_order) api.clFlush(nullptr);
    api.clFinish(nullptr);
  };
  run(true);
  EXPECT_THAT(FailuresOf([&] { run(false); }), HasSubstr("pre-requisites are not satisfied"));
}

TEST(MockApi, KeepsAfter) {
  MockApi api;
  const testing::Expectation flushed = EXPECT_CALL(api, clFlush);
  EXPECT_CALL(api, clFinish).After(flushed);
  EXPECT_THAT(FailuresOf([&] { api.clFinish(nullptr); }), HasSubstr("pre-requisite #0"));
  api.clFlush(nullptr);
  api.clFinish(nullptr);
}

TEST(MockApi, RetiresOnSaturation) {
  MockApi api;
  EXPECT_CALL(api, clFlush).WillOnce(Return(-1));
  EXPECT_CALL(api, clFlush).WillOnce(Return(-2)).RetiresOnSaturation();
  EXPECT_EQ(api.clFlush(nullptr), -2);
  EXPECT_EQ(api.clFlush(nullptr), -1);
}

TEST(MockApi, StrictMockFailsAlikeWhetherOrNotATestNamesTheMethod) {
  StrictMock<MockApi> api;
  const std::string unnamed = FailuresOf([&] { api.clFlush(nullptr); });
  EXPECT_THAT(unnamed, HasSubstr(std::string(kUninteresting) + "    Function call: clFlush(NULL)\n"
                                                               "          Returns: CL_SUCCESS"));
  ON_CALL(api, clFlush(NewHandle<cl_command_queue>())).WillByDefault(Return(-1));
  EXPECT_EQ(FailuresOf([&] { api.clFlush(nullptr); }), unnamed);
}

TEST(MockApi, NaggyAndPlainMocksWarnAndNiceMocksDoNot) {
  EXPECT_THAT(OutputOf([] { NaggyMock<MockApi>().clFinish(nullptr); }),
              AllOf(HasSubstr("GMOCK WARNING"), HasSubstr("clFinish(NULL)")));
  EXPECT_THAT(OutputOf([] { MockApi().clFinish(nullptr); }), HasSubstr(kUninteresting));
  EXPECT_EQ(OutputOf([] { NiceMock<MockApi>().clFinish(nullptr); }), "");
}

TEST(MockApi, ObeysTheVerboseFlag) {
  const std::string before = GMOCK_FLAG_GET(verbose);
  GMOCK_FLAG_SET(verbose, "info");
  EXPECT_THAT(OutputOf([] { NiceMock<MockApi>().clFinish(nullptr); }), HasSubstr(kUninteresting));
  GMOCK_FLAG_SET(verbose, "error");
  EXPECT_EQ(OutputOf([] { MockApi().clFinish(nullptr); }), "");
  GMOCK_FLAG_SET(verbose, before);
}

TEST(MockApi, ShowsCodesByName) {
  StrictMock<MockApi> api;
  cl_int error = CL_SUCCESS;
  EXPECT_THAT(FailuresOf([&] { api.clCreateKernel(nullptr, "blur", &error); }),
              AllOf(HasSubstr("clCreateKernel(NULL, \"blur\", 0x"),
                    HasSubstr("Returns: NULL, with CL_INVALID_OPERATION in errcode_ret")));

  ON_CALL(api, clSetUserEventStatus).WillByDefault(Return(CL_INVALID_EVENT));
  EXPECT_CALL(api, clSetUserEventStatus(_, CL_COMPLETE)).Times(testing::AnyNumber());
  EXPECT_THAT(FailuresOf([&] { api.clSetUserEventStatus(nullptr, CL_OUT_OF_RESOURCES); }),
              HasSubstr("clSetUserEventStatus(NULL, -5 (CL_OUT_OF_RESOURCES))\n"
                        "          Returns: CL_INVALID_EVENT"));
}

TEST(MockApi, PrintsSourcesAndOutputsWithoutReadingThem) {
  auto* unreadable = reinterpret_cast<char*>(NewHandle<cl_mem>());
  const char* source = unreadable;
  const size_t length = 4;
  StrictMock<MockApi> api;
  const auto call = [&] {
    api.clCreateProgramWithSource(nullptr, 1, &source, &length, nullptr);
    api.clGetDeviceInfo(nullptr, CL_DEVICE_NAME, length, unreadable, nullptr);
  };
  const auto both = AllOf(HasSubstr("clCreateProgramWithSource(NULL, 1, 0x"),
                          HasSubstr("clGetDeviceInfo(NULL, 4139, 4, 0xfa"));
  EXPECT_THAT(FailuresOf(call), both);
  EXPECT_CALL(api, clCreateProgramWithSource).Times(0);
  EXPECT_CALL(api, clGetDeviceInfo).Times(0);
  EXPECT_THAT(FailuresOf(call), both);
}

TEST(MockApi, VerifiesAndClears) {
  NiceMock<MockApi> api;
  ON_CALL(api, clFlush).WillByDefault(Return(-1));
  EXPECT_CALL(api, clFlush);
  EXPECT_THAT(FailuresOf([&] { std::ignore = Mock::VerifyAndClearExpectations(&api); }),
              HasSubstr("never called"));
  EXPECT_EQ(api.clFlush(nullptr), -1);
  EXPECT_TRUE(Mock::VerifyAndClear(&api));
  EXPECT_EQ(api.clFlush(nullptr), CL_SUCCESS);
}

[[noreturn]] void LeakAndExit(void (*use)(MockApi&)) {
  NiceMock<MockApi> api;
  use(api);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  std::exit(0);  // NOLINT(concurrency-mt-unsafe)
}

void Expect(MockApi& api) { EXPECT_CALL(api, clFlush); }

TEST(MockApiDeathTest, BlamesALeakOnTheTestUnlessItIsAllowed) {
  EXPECT_EXIT(LeakAndExit(Expect), testing::ExitedWithCode(1),
              "mock_api_test.cc:[0-9]+: ERROR: this mock object");
  const auto allow = [](MockApi& api) {
    Mock::AllowLeak(&api);
    Expect(api);
  };
  EXPECT_EXIT(LeakAndExit(allow), testing::ExitedWithCode(0), "");
  const auto only_call = [](MockApi& api) { api.clFlush(nullptr); };
  EXPECT_EXIT(LeakAndExit(only_call), testing::ExitedWithCode(0), "");
}

TEST(MockApi, CountsCallsFromSeveralThreads) {
  constexpr int kThreads = 4;
  constexpr int kCalls = 500;
  NiceMock<MockApi> api;
  EXPECT_CALL(api, clFlush).Times(kThreads * kCalls);
  std::vector<std::jthread> threads(kThreads);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&api] {
      for (int i = 0; i < kCalls; ++i) {
        api.clFlush(nullptr);
        api.clFinish(nullptr);
      }
    });
  }
}

TEST(MockApi, LetsAnActionCallTheMock) {
  StrictMock<MockApi> api;
  EXPECT_CALL(api, clFinish).WillOnce([&](cl_command_queue queue) { return api.clFlush(queue); });
  EXPECT_CALL(api, clFlush).WillOnce(Return(-1));
  EXPECT_EQ(api.clFinish(nullptr), -1);
}

class BrokenQueues : public MockApi {
 public:
  BrokenQueues() { ON_CALL(*this, clFlush).WillByDefault(FailWith(CL_OUT_OF_RESOURCES)); }

  cl_int clEnqueueBarrier(cl_command_queue queue) override { return clFlush(queue); }
  MOCK_METHOD(void, Reset, ());
};

TEST(MockApi, CanBeDerivedFrom) {
  StrictMock<BrokenQueues> api;
  EXPECT_CALL(api, clFlush);
  EXPECT_EQ(api.clEnqueueBarrier(nullptr), CL_OUT_OF_RESOURCES);
  EXPECT_THAT(FailuresOf([&] { api.clFinish(nullptr); }), HasSubstr("clFinish"));
  EXPECT_THAT(FailuresOf([&] { api.Reset(); }), HasSubstr("Reset"));
}

TEST(Delegate, AnswersEveryCallThatHasNoAction) {
  StrictMock<MockApi> driver;
  EXPECT_CALL(driver, clFlush).Times(3).WillRepeatedly(Return(-1));
  EXPECT_CALL(driver, clSVMFree).Times(2);
  NiceMock<MockApi> api(static_cast<Api&>(driver));
  EXPECT_EQ(api.clFlush(nullptr), -1);
  api.clSVMFree(nullptr, nullptr);

  EXPECT_CALL(api, clSVMFree);
  EXPECT_CALL(api, clFlush).WillOnce(Return(-2)).WillOnce(DoDefault());
  api.clSVMFree(nullptr, nullptr);
  EXPECT_EQ(api.clFlush(nullptr), -2);
  EXPECT_EQ(api.clFlush(nullptr), -1);

  Mock::VerifyAndClear(&api);
  EXPECT_EQ(api.clFlush(nullptr), -1);
}

TEST(Delegate, MayComeLateAndStillYieldsToOnCall) {
  NiceMock<MockApi> driver;
  ON_CALL(driver, clFlush).WillByDefault(Return(-1));
  ON_CALL(driver, clFinish).WillByDefault(Return(-1));
  NiceMock<MockApi> api;
  EXPECT_CALL(api, clFlush);
  ON_CALL(api, clFinish).WillByDefault(Return(-2));
  api.DelegateTo(driver);
  EXPECT_EQ(api.clFlush(nullptr), -1);
  EXPECT_EQ(api.clFinish(nullptr), -2);
  EXPECT_THROW(api.DelegateTo(api), std::invalid_argument);
}

}  // namespace
}  // namespace clrig
