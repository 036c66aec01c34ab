// Each matcher accepts, refuses, and says why.

#include "clrig/fakes/mock/matchers.h"

#include <array>
#include <cstring>
#include <limits>
#include <sstream>
#include <string>
#include <tuple>
#include <type_traits>

#include "clrig/fakes/mock/mock_api.h"
#include "tests/fakes/mock/failures.h"

namespace clrig {
namespace {

using testing::_;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::Gt;
using testing::HasSubstr;
using testing::Not;
using testing::PrintToString;
using testing::StartsWith;

// The arguments of a call, as .With() gives them to a matcher.
template <typename Result, typename... Args>
auto CallOf(Result (Api::* /*member*/)(Args...), std::type_identity_t<Args>... args) {
  return std::tuple<internal::mock::ShownParameter<Args>...>(args...);
}

// "yes", or the two lines of a failure as "EXPECTED | ACTUAL".
template <typename Call>
std::string Verdict(const std::type_identity_t<testing::Matcher<const Call&>>& matcher,
                    const Call& call) {
  testing::StringMatchResultListener actual;
  const bool matches = matcher.MatchAndExplain(call, &actual);
  EXPECT_EQ(matcher.Matches(call), matches) << "the answer depends on who listens";
  if (matches) return "yes";
  std::ostringstream expected;
  matcher.DescribeTo(&expected);
  return expected.str() + " | " + actual.str();
}

// Handles that print alike in every run.
template <typename T>
T At(uintptr_t address) {
  return reinterpret_cast<T>(address);
}

auto SetArg(cl_uint index, size_t size, const void* value) {
  return CallOf(&Api::clSetKernelArg, nullptr, index, size, value);
}

template <typename T>
auto SetArg(cl_uint index, const T& value) {
  return SetArg(index, sizeof(T), &value);
}

auto Launch(cl_uint dimensions, const size_t* offset, const size_t* global, const size_t* local) {
  return CallOf(&Api::clEnqueueNDRangeKernel, nullptr, nullptr, dimensions, offset, global, local,
                0, nullptr, nullptr);
}

auto Marker(cl_uint count, const cl_event* list) {
  return CallOf(&Api::clEnqueueMarkerWithWaitList, nullptr, count, list, nullptr);
}

auto Write(cl_bool blocking, size_t size, const void* data) {
  return CallOf(&Api::clEnqueueWriteBuffer, nullptr, nullptr, blocking, 0, size, data, 0, nullptr,
                nullptr);
}

TEST(SetsArg, ComparesIndexSizeAndValue) {
  const auto two = SetsArg(1, 2.0f);
  EXPECT_EQ(Verdict(two, SetArg(1, 2.0f)), "yes");
  EXPECT_EQ(Verdict(two, SetArg(1, 2.5f)), "argument 1 is equal to 2 | argument 1 is 2.5");
  EXPECT_EQ(Verdict(two, SetArg(0, 2.0f)), "argument 1 is equal to 2 | the call sets argument 0");
  EXPECT_EQ(Verdict(two, SetArg(1, 2.0)),
            "argument 1 is equal to 2 | the argument has 8 bytes, not 4");
  EXPECT_EQ(Verdict(two, SetArg(1, 4, nullptr)),
            "argument 1 is equal to 2 | the argument is null, with a size of 4");
  EXPECT_EQ(Verdict(Not(two), SetArg(1, 2.0f)), "argument 1 isn't equal to 2 | argument 1 is 2");
}

TEST(SetsArg, TakesAMatcherOrConvertsAValue) {
  EXPECT_EQ(Verdict(SetsArg<float>(0, Gt(1)), SetArg(0, 2.0f)), "yes");
  EXPECT_EQ(Verdict(SetsArg<float>(0, Gt(3)), SetArg(0, 2.0f)),
            "argument 0 is > 3 | argument 0 is 2");
  EXPECT_EQ(Verdict(SetsArg<float>(0, 2), SetArg(0, 2.0f)), "yes");
  EXPECT_EQ(Verdict(SetsArg<float>(0, _), SetArg(0, 2.0)),
            "argument 0 is anything | the argument has 8 bytes, not 4");
}

TEST(SetsArg, TakesBuffersAndBothFormsOfNoBuffer) {
  auto* buffer = At<cl_mem>(0x10);
  EXPECT_EQ(Verdict(SetsArg(0, buffer), SetArg(0, buffer)), "yes");
  EXPECT_EQ(Verdict(SetsArg(0, buffer), SetArg(0, At<cl_mem>(0x20))),
            "argument 0 is equal to 0x10 | argument 0 is 0x20");
  EXPECT_EQ(Verdict(SetsArg<cl_mem>(0, nullptr), SetArg(0, cl_mem{})), "yes");
  EXPECT_EQ(Verdict(SetsArg<cl_mem>(0, nullptr), SetArg(0, sizeof(cl_mem), nullptr)), "yes");
}

struct Padded {
  char tag;
  int count;
  bool operator==(const Padded&) const = default;
};

TEST(SetsArg, TakesVectorsNanPaddedStructsAndUnalignedBytes) {
  EXPECT_EQ(Verdict(SetsArg(0, cl_int2{{1, 2}}), SetArg(0, cl_int2{{1, 2}})), "yes");
  EXPECT_NE(Verdict(SetsArg(0, cl_int2{{1, 2}}), SetArg(0, cl_int2{{1, 3}})), "yes");
  const float nan = std::numeric_limits<float>::quiet_NaN();
  EXPECT_EQ(Verdict(SetsArg(0, nan), SetArg(0, nan)), "yes");

  std::array<char, sizeof(Padded) + 1> bytes{};
  const Padded padded{'a', 7};
  std::memcpy(&bytes[1], &padded, sizeof padded);
  bytes[2] ^= 1;
  EXPECT_EQ(Verdict(SetsArg(0, padded), SetArg(0, sizeof padded, &bytes[1])), "yes");
  EXPECT_NE(Verdict(SetsArg(0, Padded{'a', 8}), SetArg(0, padded)), "yes");
}

TEST(SetsLocalArg, NeedsANullValueAndTheSize) {
  EXPECT_EQ(Verdict(SetsLocalArg(2, 64), SetArg(2, 64, nullptr)), "yes");
  const std::string expected = "the size of local argument 2 is equal to 4 | ";
  EXPECT_EQ(Verdict(SetsLocalArg(2, 4), SetArg(2, 64, nullptr)),
            expected + "the size of local argument 2 is 64");
  EXPECT_EQ(Verdict(SetsLocalArg(2, 4), SetArg(2, 1.0f)),
            expected + "the argument is a value, not local memory");
  EXPECT_EQ(Verdict(SetsLocalArg(2, 4), SetArg(1, 4, nullptr)),
            expected + "the call sets argument 1");
}

TEST(HasPattern, ReadsBothFills) {
  const cl_int seven = 7;
  const auto fill = CallOf(&Api::clEnqueueFillBuffer, nullptr, nullptr, &seven, sizeof seven, 0, 64,
                           0, nullptr, nullptr);
  EXPECT_EQ(Verdict(HasPattern(7), fill), "yes");
  EXPECT_EQ(Verdict(HasPattern<cl_int>(Gt(7)), fill), "the pattern is > 7 | the pattern is 7");
  EXPECT_EQ(Verdict(HasPattern(cl_long{7}), fill),
            "the pattern is equal to 7 | the pattern has 4 bytes, not 8");
  EXPECT_EQ(Verdict(HasPattern(7), CallOf(&Api::clEnqueueSVMMemFill, nullptr, nullptr, &seven,
                                          sizeof seven, 64, 0, nullptr, nullptr)),
            "yes");
}

TEST(HasData, ReadsWritesCopiesAndNewBuffers) {
  float values[] = {1, 2};
  const auto both = HasData<float>(ElementsAre(1, 2));
  EXPECT_EQ(Verdict(both, Write(CL_TRUE, 8, values)), "yes");
  EXPECT_EQ(Verdict(both, CallOf(&Api::clCreateBuffer, nullptr, 0, 8, values, nullptr)), "yes");
  EXPECT_EQ(Verdict(both, CallOf(&Api::clEnqueueSVMMemcpy, nullptr, CL_TRUE, nullptr, values, 8, 0,
                                 nullptr, nullptr)),
            "yes");
  const auto one = HasData<float>(ElementsAre(2));
  const std::string expected = "the data has 1 element that is equal to 2 | ";
  EXPECT_EQ(Verdict(one, Write(CL_TRUE, 4, values)),
            expected + "the data is { 1 }, whose element #0 doesn't match");
  EXPECT_EQ(Verdict(one, Write(CL_TRUE, 6, values)),
            expected + "the data has 6 bytes, which is not a multiple of 4");
  EXPECT_EQ(Verdict(one, Write(CL_TRUE, 4, nullptr)), expected + "the data is null");
}

TEST(HasSource, JoinsTheStringsByTheirLengths) {
  const auto create = [](cl_uint count, const char** strings, const size_t* lengths) {
    return CallOf(&Api::clCreateProgramWithSource, nullptr, count, strings, lengths, nullptr);
  };
  const char* strings[] = {"abc", "def", nullptr};
  const size_t lengths[] = {2, 0};
  const auto joined = HasSource("abdef");
  const std::string expected = "the source is equal to \"abdef\" | ";
  EXPECT_EQ(Verdict(joined, create(2, strings, lengths)), "yes");
  EXPECT_EQ(Verdict(joined, create(2, strings, nullptr)), expected + "the source is \"abcdef\"");
  EXPECT_EQ(Verdict(joined, create(3, strings, nullptr)), expected + "string 2 is null");
  EXPECT_EQ(Verdict(joined, create(1, nullptr, nullptr)), expected + "strings is null");
}

TEST(WaitsFor, NeedsJustTheseEventsInAnyOrder) {
  const cl_event events[] = {At<cl_event>(0x10), At<cl_event>(0x20)};
  EXPECT_EQ(Verdict(WaitsFor(events[1], events[0]), Marker(2, events)), "yes");
  EXPECT_EQ(Verdict(WaitsFor(events[0]), CallOf(&Api::clWaitForEvents, 1, events)), "yes");
  EXPECT_EQ(Verdict(WaitsFor(events[0]), Marker(2, events)),
            "the wait list is { 0x10 } | the wait list is { 0x10, 0x20 }");
  EXPECT_EQ(Verdict(WaitsFor(events[0], events[1]), Marker(0, nullptr)),
            "the wait list is { 0x10, 0x20 } in any order | the wait list is {}");
  EXPECT_EQ(Verdict(Not(WaitsFor(events[0])), Marker(1, events)),
            "the wait list isn't { 0x10 } | the wait list is { 0x10 }");
  EXPECT_EQ(Verdict(WaitsFor(events[0]), Marker(1, nullptr)),
            "the wait list is { 0x10 } | the list is null, but its count is 1");
}

TEST(WaitsForNothing, AlsoRefusesAnEmptyListThatIsNotNull) {
  auto* event = At<cl_event>(0x10);
  EXPECT_EQ(Verdict(WaitsForNothing(), Marker(0, nullptr)), "yes");
  EXPECT_EQ(Verdict(WaitsForNothing(), Marker(1, &event)),
            "the wait list is {} | the wait list is { 0x10 }");
  EXPECT_EQ(Verdict(WaitsForNothing(), Marker(0, &event)),
            "the wait list is {} | the list's count is 0, but it is not null as OpenCL requires");
}

TEST(ListMatchers, HandTheListToAnotherMatcher) {
  auto* event = At<cl_event>(0x10);
  EXPECT_EQ(Verdict(HasWaitList(Contains(event)), Marker(1, &event)), "yes");
  EXPECT_EQ(
      Verdict(HasWaitList(Contains(event)), Marker(0, nullptr)),
      "the wait list contains at least one element that is equal to 0x10 | the wait list is {}");

  auto* buffer = At<cl_mem>(0x20);
  const auto migrate =
      CallOf(&Api::clEnqueueMigrateMemObjects, nullptr, 1, &buffer, 0, 0, nullptr, nullptr);
  EXPECT_EQ(Verdict(HasMemObjects(std::vector{buffer}), migrate), "yes");
  EXPECT_EQ(Verdict(HasMemObjects(std::vector<cl_mem>{}), migrate),
            "the list of memory objects is equal to {} | the list of memory objects is { 0x20 }");

  auto* device = At<cl_device_id>(0x30);
  const auto only = HasDevices(std::vector{device});
  EXPECT_EQ(
      Verdict(only, CallOf(&Api::clCreateContext, nullptr, 1, &device, nullptr, nullptr, nullptr)),
      "yes");
  EXPECT_EQ(Verdict(only, CallOf(&Api::clBuildProgram, nullptr, 0, nullptr, "", nullptr, nullptr)),
            "the list of devices is equal to { 0x30 } | the list of devices is {}");
}

TEST(WorkSizes, CompareEveryDimension) {
  const size_t offset[] = {1, 2};
  const size_t global[] = {640, 480};
  const size_t local[] = {16, 8};
  const auto launch = Launch(2, offset, global, local);
  EXPECT_EQ(
      Verdict(AllOf(HasGlobalOffset(1, 2), HasGlobalSize(640, 480), HasLocalSize(16, 8)), launch),
      "yes");
  EXPECT_EQ(Verdict(HasGlobalSize(640), launch),
            "global_work_size is { 640 } | global_work_size is { 640, 480 }");
  EXPECT_EQ(Verdict(HasLocalSize(8, 16), launch),
            "local_work_size is { 8, 16 } | local_work_size is { 16, 8 }");
  EXPECT_EQ(Verdict(HasGlobalOffset(0, 0), launch),
            "global_work_offset is { 0, 0 } | global_work_offset is { 1, 2 }");
  EXPECT_EQ(Verdict(HasNoLocalSize(), launch),
            "local_work_size is equal to NULL | local_work_size is " + PrintToString(&local[0]));
}

TEST(WorkSizes, FollowNoPointerThatTheyShouldNot) {
  const size_t global[] = {size_t{1} << 40U};
  const auto launch = Launch(1, nullptr, global, nullptr);
  EXPECT_EQ(Verdict(AllOf(HasGlobalOffset(0), HasGlobalSize(global[0]), HasNoLocalSize()), launch),
            "yes");
  EXPECT_EQ(Verdict(HasLocalSize(1), launch), "local_work_size is { 1 } | local_work_size is null");
  EXPECT_EQ(Verdict(HasGlobalSize(1), Launch(0, nullptr, global, nullptr)),
            "global_work_size is { 1 } | work_dim is 0");
  EXPECT_EQ(Verdict(HasGlobalOffset(0), Launch(4, nullptr, global, nullptr)),
            "global_work_offset is { 0 } | work_dim is 4");
}

TEST(Rectangles, TellTheirCornersApart) {
  const size_t first[] = {1, 0, 0};
  const size_t second[] = {2, 3, 4};
  const size_t region[] = {8, 1, 1};
  const auto copy = CallOf(&Api::clEnqueueCopyImage, nullptr, nullptr, nullptr, first, second,
                           region, 0, nullptr, nullptr);
  EXPECT_EQ(Verdict(AllOf(HasSrcOrigin(1), HasDstOrigin(2, 3, 4), HasRegion(8)), copy), "yes");
  EXPECT_EQ(Verdict(HasSrcOrigin(2), copy),
            "src_origin is { 2, 0, 0 } | src_origin is { 1, 0, 0 }");
  EXPECT_EQ(Verdict(HasDstOrigin(2), copy),
            "dst_origin is { 2, 0, 0 } | dst_origin is { 2, 3, 4 }");
  EXPECT_EQ(Verdict(HasRegion(8, 2), copy), "region is { 8, 2, 1 } | region is { 8, 1, 1 }");

  const auto read = CallOf(&Api::clEnqueueReadBufferRect, nullptr, nullptr, CL_TRUE, first, second,
                           nullptr, 0, 0, 0, 0, nullptr, 0, nullptr, nullptr);
  EXPECT_EQ(Verdict(AllOf(HasBufferOrigin(1), HasHostOrigin(2, 3, 4)), read), "yes");
  EXPECT_EQ(Verdict(HasBufferOrigin(2), read),
            "buffer_origin is { 2, 0, 0 } | buffer_origin is { 1, 0, 0 }");
  EXPECT_EQ(Verdict(HasHostOrigin(1), read),
            "host_origin is { 1, 0, 0 } | host_origin is { 2, 3, 4 }");
  EXPECT_EQ(Verdict(HasRegion(8), read), "region is { 8, 1, 1 } | region is null");

  const auto fill = CallOf(&Api::clEnqueueFillImage, nullptr, nullptr, nullptr, second, region, 0,
                           nullptr, nullptr);
  EXPECT_EQ(Verdict(HasOrigin(2, 3, 4), fill), "yes");
  EXPECT_EQ(Verdict(HasOrigin(2, 3), fill), "origin is { 2, 3, 0 } | origin is { 2, 3, 4 }");
}

TEST(IsBlocking, ReadsTheFlag) {
  EXPECT_EQ(Verdict(IsBlocking(), Write(CL_TRUE, 0, nullptr)), "yes");
  EXPECT_EQ(Verdict(IsBlocking(), Write(CL_FALSE, 0, nullptr)),
            "the blocking flag is true | the blocking flag is false");
  EXPECT_EQ(Verdict(Not(IsBlocking()), Write(CL_FALSE, 0, nullptr)), "yes");
}

TEST(Queries, ShowsNamesAsTheHeaderWritesThem) {
  const auto query = CallOf(&Api::clGetDeviceInfo, nullptr, CL_DEVICE_NAME, 0, nullptr, nullptr);
  EXPECT_EQ(Verdict(Queries(CL_DEVICE_NAME), query), "yes");
  EXPECT_EQ(Verdict(Queries(CL_DEVICE_VENDOR), query),
            "param_name is 0x102C | param_name is 4139, which is 0x102B");
}

TEST(HasParam, FindsAParameterByName) {
  EXPECT_EQ(Verdict(HasParam<"size">(64), Write(CL_TRUE, 64, nullptr)), "yes");
  EXPECT_EQ(Verdict(HasParam<"size">(Gt(64U)), Write(CL_TRUE, 64, nullptr)),
            "size is > 64 | size is 64");
  EXPECT_EQ(Verdict(HasParam<"execution_status">(IsCode(CL_OUT_OF_RESOURCES)),
                    CallOf(&Api::clSetUserEventStatus, nullptr, CL_OUT_OF_RESOURCES)),
            "yes");
}

TEST(HasParam, ComparesStringsAsText) {
  const auto create = [](const char* name) {
    return CallOf(&Api::clCreateKernel, nullptr, name, nullptr);
  };
  const std::string blur = "blur";
  EXPECT_EQ(Verdict(HasParam<"kernel_name">("blur"), create(blur.c_str())), "yes");
  EXPECT_EQ(Verdict(HasParam<"kernel_name">(nullptr), create(nullptr)), "yes");
  EXPECT_THAT(Verdict(HasParam<"kernel_name">("blu"), create(blur.c_str())),
              StartsWith("kernel_name is equal to \"blu\" | kernel_name is "));
  EXPECT_EQ(Verdict(HasParam<"kernel_name">(blur), create(nullptr)),
            "kernel_name is equal to \"blur\" | kernel_name is NULL");
}

TEST(IsCode, NamesBothCodes) {
  EXPECT_THAT(CL_INVALID_VALUE, IsCode(CL_INVALID_VALUE));
  EXPECT_THAT(
      FailuresOf([] { EXPECT_THAT(CL_INVALID_VALUE, IsCode(CL_SUCCESS)); }),
      AllOf(HasSubstr("Expected: is CL_SUCCESS\n"), HasSubstr("which is CL_INVALID_VALUE")));
  EXPECT_THAT(FailuresOf([] { EXPECT_THAT(-9999, IsCode(CL_SUCCESS)); }),
              HasSubstr("which is error -9999"));
}

TEST(Matchers, ChooseAnExpectationAndExplainAMiss) {
  testing::StrictMock<MockApi> api;
  EXPECT_CALL(api, clSetKernelArg).With(SetsArg(0, 2.0f));
  const float wrong = 3;
  EXPECT_THAT(FailuresOf([&] { api.clSetKernelArg(nullptr, 0, sizeof wrong, &wrong); }),
              HasSubstr("    Expected args: argument 0 is equal to 2\n"
                        "           Actual: don't match, argument 0 is 3\n"));
  const float right = 2;
  EXPECT_EQ(api.clSetKernelArg(nullptr, 0, sizeof right, &right), CL_SUCCESS);
}

}  // namespace
}  // namespace clrig
