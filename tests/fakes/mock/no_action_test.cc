// A call with no action never returns success with an output unset.

#include <array>
#include <functional>
#include <set>
#include <sstream>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "clrig/fakes/mock/mock_api.h"
#include "tests/fakes/mock/failures.h"

namespace clrig {
namespace {

// What a call returned, be it a code, a pointer or nothing.
struct Outcome {
  cl_int code = CL_SUCCESS;
  bool is_null = false;
};

struct EntryPoint {
  std::string name;
  std::string parameter_names;
  // Whether each parameter could carry something back, going by its type alone.
  std::vector<bool> writable;
  // Calls with `pointer` in one position, if it is writable, and zero in all others.
  std::function<Outcome(Api& api, size_t position, void* pointer)> call;
};

template <typename T>
constexpr bool kWritable = std::is_pointer_v<T> && !std::is_const_v<std::remove_pointer_t<T>> &&
                           !internal::mock::Handle<T>;

template <typename T>
T Argument(void* pointer) {
  if constexpr (kWritable<T>) return reinterpret_cast<T>(pointer);
  return T{};
}

template <typename Result, typename... Args, size_t... kPosition>
Outcome Call(Api& api, Result (Api::*member)(Args...), [[maybe_unused]] size_t position,
             [[maybe_unused]] void* pointer, std::index_sequence<kPosition...> /*positions*/) {
  const auto call = [&] {
    return (api.*member)(Argument<Args>(kPosition == position ? pointer : nullptr)...);
  };
  if constexpr (std::is_pointer_v<Result>) {
    return {.is_null = call() == nullptr};
  } else if constexpr (std::is_void_v<Result>) {
    call();
    return {};
  } else {
    return {.code = call()};
  }
}

template <typename Result, typename... Args>
EntryPoint Describe(const char* name, const char* names, Result (Api::*member)(Args...)) {
  return {name, names, {kWritable<Args>...}, [member](Api& api, size_t position, void* pointer) {
            return Call(api, member, position, pointer, std::index_sequence_for<Args...>());
          }};
}

std::vector<EntryPoint> EntryPoints() {
#define CLRIG_DESCRIBE(Result, name, parameters, arguments) Describe(#name, #arguments, &Api::name),
  return {CLRIG_ENTRY_POINTS(CLRIG_DESCRIBE)};
#undef CLRIG_DESCRIBE
}

TEST(NoAction, FailsForEachOutputOfEachEntryPoint) {
  // Any other writable pointer is an output or a callback, so a new entry point is covered too.
  const std::set<std::string> inputs = {"args",       "args_mem_loc", "header_include_names",
                                        "mapped_ptr", "svm_pointer",  "svm_pointers",
                                        "svm_ptr",    "user_data"};
  testing::NiceMock<MockApi> api;
  int outputs = 0;
  for (const EntryPoint& entry : EntryPoints()) {
    std::istringstream names(entry.parameter_names.substr(1));
    for (size_t position = 0; position < entry.writable.size(); ++position) {
      std::string name;
      names >> name;
      name.pop_back();
      if (!entry.writable[position] || inputs.contains(name)) continue;
      SCOPED_TRACE(entry.name + ", " + name);
      ++outputs;
      std::array<cl_int, 4> memory = {};
      const Outcome outcome = entry.call(api, position, memory.data());
      EXPECT_TRUE(outcome.is_null || outcome.code == CL_INVALID_OPERATION);
      EXPECT_EQ(memory[0], name == "errcode_ret" ? CL_INVALID_OPERATION : 0);
    }
  }
  EXPECT_GT(outputs, 100);
}

TEST(NoAction, SucceedsWhenTheCallerAsksForNothing) {
  testing::NiceMock<MockApi> api;
  for (const EntryPoint& entry : EntryPoints()) {
    // A fill of shared memory is all output.
    const cl_int expected = entry.name == "clEnqueueSVMMemFill" ? CL_INVALID_OPERATION : CL_SUCCESS;
    EXPECT_EQ(entry.call(api, 0, nullptr).code, expected) << entry.name;
  }
  int memory = 0;
  EXPECT_EQ(api.clEnqueueUnmapMemObject(nullptr, nullptr, &memory, 0, nullptr, nullptr),
            CL_SUCCESS);
  EXPECT_EQ(api.clEnqueueSVMUnmap(nullptr, &memory, 0, nullptr, nullptr), CL_SUCCESS);
  EXPECT_EQ(api.clSetKernelExecInfo(nullptr, 0, sizeof memory, &memory), CL_SUCCESS);
}

TEST(NoAction, HoldsHoweverAnExpectationComesToHaveNone) {
  testing::NiceMock<MockApi> api;
  cl_event event = nullptr;
  const auto mark = [&] { return api.clEnqueueMarker(nullptr, &event); };

  ON_CALL(api, clEnqueueMarker(NewHandle<cl_command_queue>(), testing::_))
      .WillByDefault(ReturnNewEvent());
  EXPECT_EQ(mark(), CL_INVALID_OPERATION) << "an ON_CALL that does not match";

  EXPECT_CALL(api, clEnqueueMarker);
  EXPECT_EQ(mark(), CL_INVALID_OPERATION) << "a bare expectation";
  EXPECT_THAT(FailuresOf([&] { EXPECT_EQ(mark(), CL_INVALID_OPERATION); }),
              testing::AllOf(testing::HasSubstr("called more times than expected"),
                             testing::HasSubstr("Returns: CL_INVALID_OPERATION\n")));

  EXPECT_CALL(api, clEnqueueMarker).WillOnce(testing::DoDefault());
  EXPECT_EQ(mark(), CL_INVALID_OPERATION) << "DoDefault";

  testing::Mock::VerifyAndClear(&api);
  EXPECT_EQ(mark(), CL_INVALID_OPERATION) << "after VerifyAndClear";
  EXPECT_EQ(event, nullptr);
}

}  // namespace
}  // namespace clrig
