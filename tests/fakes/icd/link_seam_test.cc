// The test calls every entry point, the oldest too.
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS

#include <pthread.h>

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <new>
#include <optional>
#include <stdexcept>
#include <string>
#include <thread>
#include <type_traits>
#include <vector>

#include "clrig/fakes/icd/scoped_api.h"
#include "clrig/fakes/mock/mock_api.h"
#include "clrig/runtime/error.h"

// Replaces the seam's own.
extern "C" cl_int clGetGLObjectInfo(cl_mem /*memobj*/, cl_gl_object_type* /*gl_object_type*/,
                                    cl_GLuint* /*gl_object_name*/) {
  return CL_INVALID_GL_OBJECT;
}

namespace clrig {
namespace {

using testing::_;
using testing::ExitedWithCode;
using testing::NiceMock;
using testing::Return;
using testing::StartsWith;
using testing::StrEq;
using testing::StrictMock;
using testing::Throw;

std::string ErrorsOf(const std::function<void()>& body) {
  testing::internal::CaptureStderr();
  body();
  return testing::internal::GetCapturedStderr();
}

template <typename T>
T FromNumber(uintptr_t number) {
  if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<T>(number);
  } else {
    return static_cast<T>(number);
  }
}

template <typename T>
uintptr_t ToNumber(T value) {
  if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<uintptr_t>(value);
  } else {
    return static_cast<uintptr_t>(value);
  }
}

// Remembers its last call, and returns kResult in whatever type the call has.
class RecordingApi : public Api {
 public:
  static constexpr uintptr_t kResult = 77;

#define CLRIG_RECORD(Result, name, parameters, arguments) \
  Result name parameters override {                       \
    function = #name;                                     \
    Record arguments;                                     \
    return FromNumber<Result>(kResult);                   \
  }
  CLRIG_ENTRY_POINTS(CLRIG_RECORD)
#undef CLRIG_RECORD

  std::string function;
  std::vector<uintptr_t> numbers;

 private:
  template <typename... Args>
  void Record(Args... args) {
    numbers = {ToNumber(args)...};
  }
};

// Calls `symbol` with arguments that all differ, and returns them followed by the result.
template <typename Result, typename... Args>
std::vector<uintptr_t> CallWithDistinctArguments(Result (*symbol)(Args...)) {
  // Some are read as text.
  static constexpr char kText[] = "longer than any list of parameters";
  std::vector<uintptr_t> numbers;
  const auto call = [&](Args... args) {
    numbers = {ToNumber(args)...};
    if constexpr (std::is_void_v<Result>) {
      symbol(args...);
      numbers.push_back(RecordingApi::kResult);
    } else {
      numbers.push_back(ToNumber(symbol(args...)));
    }
  };
  [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
    call(FromNumber<Args>(ToNumber(kText + kIndex))...);
  }(std::index_sequence_for<Args...>());
  return numbers;
}

TEST(LinkSeam, SendsEverySymbolToItsMember) {
  RecordingApi api;
  const ScopedApi scope(api);
  const auto check = [&](const char* function, const std::vector<uintptr_t>& numbers) {
    api.numbers.push_back(RecordingApi::kResult);
    EXPECT_EQ(api.function, function);
    EXPECT_EQ(api.numbers, numbers) << function;
  };
#define CLRIG_CHECK(Result, name, parameters, arguments) \
  check(#name, CallWithDistinctArguments(&::name));
  CLRIG_ENTRY_POINTS(CLRIG_CHECK)
#undef CLRIG_CHECK
  check("clGetKernelSubGroupInfo", CallWithDistinctArguments(&::clGetKernelSubGroupInfoKHR));
}

// A table that is known by what its clFlush returns.
class Numbered : public NiceMock<MockApi> {
 public:
  explicit Numbered(cl_int number) : number_(number) {}
  cl_int clFlush(cl_command_queue /*queue*/) override { return number_; }

 private:
  cl_int number_;
};

TEST(ScopedApi, Nests) {
  Numbered outer(1);
  Numbered inner(2);
  const ScopedApi outer_scope(outer);
  {
    const ScopedApi inner_scope(inner);
    EXPECT_EQ(clFlush(nullptr), 2);
    {
      const ScopedApi outer_again(outer);
      EXPECT_EQ(clFlush(nullptr), 1);
    }
    EXPECT_EQ(clFlush(nullptr), 2);
  }
  EXPECT_EQ(clFlush(nullptr), 1);
}

TEST(ScopedApi, MayEndOutOfOrder) {
  Numbered first(1);
  Numbered second(2);
  Numbered third(3);
  const ScopedApi first_scope(first);
  std::optional<ScopedApi> second_scope(std::in_place, second);
  std::optional<ScopedApi> third_scope(std::in_place, third);
  second_scope.reset();
  EXPECT_EQ(clFlush(nullptr), 3);
  third_scope.reset();
  EXPECT_EQ(clFlush(nullptr), 1);
}

TEST(ScopedApi, ServesAThreadThatIsOlderThanIt) {
  std::atomic<bool> in_scope = false;
  std::thread worker([&] {
    in_scope.wait(false);
    EXPECT_EQ(clFlush(nullptr), 1);
  });
  Numbered api(1);
  const ScopedApi scope(api);
  in_scope = true;
  in_scope.notify_one();
  worker.join();
}

TEST(ScopedApi, LeavesNoGapWhileThreadsBeginAndEndScopes) {
  Numbered outer(1);
  Numbered inner(2);
  const ScopedApi scope(outer);
  std::vector<std::thread> threads(4);
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      for (int i = 0; i < 2000; ++i) {
        ASSERT_GE(clFlush(nullptr), 1);
        const ScopedApi inner_scope(inner);
        ASSERT_EQ(clFlush(nullptr), 2);
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(clFlush(nullptr), 1);
}

TEST(LinkSeam, LetsACallbackCallBackInAndBeginAScope) {
  Numbered outer(1);
  Numbered inner(2);
  EXPECT_CALL(outer, clFinish).WillOnce([&] {
    const ScopedApi inner_scope(inner);
    return clFlush(nullptr);
  });
  const ScopedApi scope(outer);
  EXPECT_EQ(clFinish(nullptr), 2);
}

TEST(LinkSeam, FailsEveryKindOfCallAfterTheScope) {
  StrictMock<MockApi> api;
  {
    const ScopedApi scope(api);
  }
  EXPECT_EQ(ErrorsOf([] { EXPECT_EQ(clReleaseEvent(nullptr), CL_INVALID_OPERATION); }),
            "clrig: clReleaseEvent fails with CL_INVALID_OPERATION: no table is in scope. Each "
            "test needs a clrig::ScopedApi, from before its first call until the code under test "
            "has joined its threads and released its objects.\n");
  cl_int error = CL_SUCCESS;
  EXPECT_THAT(ErrorsOf([&] { EXPECT_EQ(clCreateUserEvent(nullptr, &error), nullptr); }),
              StartsWith("clrig: clCreateUserEvent fails"));
  EXPECT_EQ(error, CL_INVALID_OPERATION);
  EXPECT_THAT(ErrorsOf([] { EXPECT_EQ(clCreateUserEvent(nullptr, nullptr), nullptr); }),
              StartsWith("clrig: clCreateUserEvent fails"));
  EXPECT_THAT(ErrorsOf([] { EXPECT_EQ(clSVMAlloc(nullptr, 0, 8, 0), nullptr); }),
              StartsWith("clrig: clSVMAlloc fails"));
  EXPECT_THAT(ErrorsOf([] { clSVMFree(nullptr, nullptr); }), StartsWith("clrig: clSVMFree fails"));
}

TEST(LinkSeam, TurnsExceptionsIntoCodes) {
  StrictMock<MockApi> api;
  const ScopedApi scope(api);
  EXPECT_CALL(api, clFinish)
      .WillOnce(Throw(Error("Drain", CL_INVALID_EVENT, "event 3")))
      .WillOnce(Throw(Error("Drain", CL_SUCCESS, "no code")))
      .WillOnce(Throw(std::bad_alloc()))
      .WillOnce(Throw(std::runtime_error("100%s lost")))
      .WillOnce(Throw(7));
  const auto check = [](cl_int code, const std::string& what) {
    EXPECT_EQ(ErrorsOf([&] { EXPECT_EQ(clFinish(nullptr), code); }),
              "clrig: clFinish fails with " + ErrorName(code) +
                  ": the table threw an exception: " + what + "\n");
  };
  check(CL_INVALID_EVENT, "Drain failed with CL_INVALID_EVENT: event 3");
  check(CL_OUT_OF_RESOURCES, "Drain failed with CL_SUCCESS: no code");
  check(CL_OUT_OF_HOST_MEMORY, "std::bad_alloc");
  check(CL_OUT_OF_RESOURCES, "100%s lost");
  check(CL_OUT_OF_RESOURCES, "not a std::exception");

  EXPECT_CALL(api, clCreateUserEvent).WillOnce(Throw(std::bad_alloc()));
  cl_int error = CL_SUCCESS;
  ErrorsOf([&] { EXPECT_EQ(clCreateUserEvent(nullptr, &error), nullptr); });
  EXPECT_EQ(error, CL_OUT_OF_HOST_MEMORY);
}

TEST(LinkSeam, LetsAThreadEndInsideACall) {
  StrictMock<MockApi> api;
  const ScopedApi scope(api);
  EXPECT_CALL(api, clFinish).WillOnce([]() -> cl_int { pthread_exit(nullptr); });
  std::thread([] {
    clFinish(nullptr);
    ADD_FAILURE() << "the thread went on";
  }).join();
}

TEST(LinkSeam, GivesExtensionAddressesThatFollowTheScope) {
  StrictMock<MockApi> first;
  const ScopedApi first_scope(first);
  void* address = clGetExtensionFunctionAddressForPlatform(nullptr, "clRetainDeviceEXT");
  ASSERT_NE(address, nullptr);
  EXPECT_EQ(clGetExtensionFunctionAddress("clRetainDeviceEXT"), address);
  EXPECT_EQ(clGetExtensionFunctionAddress("clGetKernelSubGroupInfoKHR"),
            reinterpret_cast<void*>(&clGetKernelSubGroupInfo));

  RecordingApi second;
  const ScopedApi second_scope(second);
  reinterpret_cast<decltype(&clRetainDeviceEXT)>(address)(nullptr);
  EXPECT_EQ(second.function, "clRetainDeviceEXT");
}

TEST(LinkSeam, AsksTheTableForOtherAddresses) {
  StrictMock<MockApi> api;
  const ScopedApi scope(api);
  int vendor_function = 0;
  EXPECT_CALL(api, clGetExtensionFunctionAddressForPlatform).Times(3);
  EXPECT_CALL(api, clGetExtensionFunctionAddressForPlatform(_, StrEq("clMagicACME")))
      .WillOnce(Return(&vendor_function));
  EXPECT_EQ(clGetExtensionFunctionAddressForPlatform(nullptr, "clMagicACME"), &vendor_function);
  for (const char* name : std::vector<const char*>{"clFinish", "clRetainDeviceEXT2", nullptr}) {
    EXPECT_EQ(clGetExtensionFunctionAddressForPlatform(nullptr, name), nullptr);
  }
}

TEST(LinkSeam, RefusesSharingWithOpenGlUnlessTheTestDefinesIt) {
  cl_int error = CL_SUCCESS;
  EXPECT_EQ(ErrorsOf([&] { EXPECT_EQ(clCreateFromGLBuffer(nullptr, 0, 1, &error), nullptr); }),
            "clrig: clCreateFromGLBuffer fails with CL_INVALID_OPERATION: clrig's tables do not "
            "cover sharing with OpenGL or EGL. Define this function in the test.\n");
  EXPECT_EQ(error, CL_INVALID_OPERATION);
  ErrorsOf([&] { error = clEnqueueAcquireGLObjects(nullptr, 0, nullptr, 0, nullptr, nullptr); });
  EXPECT_EQ(error, CL_INVALID_OPERATION);
  EXPECT_EQ(clGetGLObjectInfo(nullptr, nullptr, nullptr), CL_INVALID_GL_OBJECT);
}

// Each of these runs in a new process, in which no scope has lived yet.
class LinkSeamDeathTest : public testing::Test {
 protected:
  LinkSeamDeathTest() { GTEST_FLAG_SET(death_test_style, "threadsafe"); }
};

TEST_F(LinkSeamDeathTest, SaysWhatToDoBeforeAnyScope) {
  EXPECT_EXIT(
      std::exit(-clGetPlatformIDs(0, nullptr, nullptr)), ExitedWithCode(-CL_INVALID_OPERATION),
      StrEq("clrig: clGetPlatformIDs fails with CL_INVALID_OPERATION: no table is in scope. This "
            "program links clrig's link seam in place of OpenCL: create a clrig::ScopedApi before "
            "the call, as in `clrig::ScopedApi scope(api);`, or link -lOpenCL to reach a real "
            "driver.\n"));
}

// A host's singleton, made while a table is in scope and destroyed after main.
[[noreturn]] void ExitAfterAScope(cl_int (*last_call)()) {
  struct Singleton {
    ~Singleton() { std::fprintf(stderr, "got %d", call()); }
    cl_int (*call)();
  };
  {
    StrictMock<MockApi> api;
    const ScopedApi scope(api);
    static const Singleton singleton{last_call};
  }
  std::exit(0);
}

cl_int TidyUp() {
  clSVMFree(nullptr, nullptr);
  return clFlush(nullptr) + clFinish(nullptr) + clReleaseMemObject(nullptr) +
         clReleaseContext(nullptr);
}

TEST_F(LinkSeamDeathTest, LetsGlobalDestructorsTidyUpAndNothingMore) {
  EXPECT_EXIT(ExitAfterAScope(TidyUp), ExitedWithCode(0), StrEq("got 0"));
  EXPECT_EXIT(ExitAfterAScope([] { return clRetainContext(nullptr); }), ExitedWithCode(0),
              "clRetainContext fails with CL_INVALID_OPERATION.*got -59");
}

[[noreturn]] void ExitWithAGlobalScope() {
  static RecordingApi api;
  static const ScopedApi scope(api);
  std::ignore = std::atexit([] { std::fprintf(stderr, "got %d", clReleaseContext(nullptr)); });
  std::exit(0);
}

TEST_F(LinkSeamDeathTest, StillCallsTheTableOfAGlobalScopeAtExit) {
  EXPECT_EXIT(ExitWithAGlobalScope(), ExitedWithCode(0), StrEq("got 77"));
}

}  // namespace
}  // namespace clrig
