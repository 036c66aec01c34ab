// Matchers for a whole call, used in .With() and combined with AllOf and Not. Each finds the
// parameters that it needs, and does not compile on an entry point that lacks them. They copy their
// arguments and are thread-safe.
//
//   EXPECT_CALL(api, clSetKernelArg).With(clrig::SetsArg(0, 2.0f));
//   EXPECT_CALL(api, clEnqueueNDRangeKernel)
//       .With(AllOf(clrig::HasGlobalSize(640, 480), clrig::WaitsFor(uploaded)));

#ifndef CLRIG_FAKES_MOCK_MATCHERS_H_
#define CLRIG_FAKES_MOCK_MATCHERS_H_

#include <concepts>
#include <cstddef>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include "clrig/fakes/mock/internal/call_matcher.h"
#include "clrig/fakes/mock/internal/readers.h"

namespace clrig {
namespace internal::mock {

template <typename T>
using Inner = testing::Matcher<const std::type_identity_t<T>&>;

template <Name kName>
using TripleMatcher = CallMatcher<ReadTriple<kName>>;

Inner<Sizes> SizesAre(Sizes sizes);
Inner<std::vector<cl_event>> EventsAre(std::vector<cl_event> events);
Inner<cl_uint> InfoNameIs(cl_uint name);

template <Name kName, typename... Size>
auto RangeMatcher(bool null_means_zero, Size... sizes) {
  static_assert(sizeof...(sizes) >= 1 && sizeof...(sizes) <= 3, "clrig: a range has 1 to 3 sizes");
  return CallMatcher<ReadRange<kName>>(kName.text, SizesAre({static_cast<size_t>(sizes)...}),
                                       {.null_means_zero = null_means_zero});
}

}  // namespace internal::mock

// Any parameter by its name in <CL/cl.h>, with a value or a matcher: HasParam<"size">(Ge(64)).
// A string is compared as text: HasParam<"kernel_name">("blur").
template <internal::mock::Name kName, typename M>
auto HasParam(M matcher) {
  return internal::mock::ParameterMatcher<kName, M>(std::move(matcher));
}

// clSetKernelArg passes a value of T's size: SetsArg(1, buffer), SetsArg<float>(0, Gt(1)).
template <typename T>
auto SetsArg(cl_uint index, internal::mock::Inner<T> matcher) {
  return internal::mock::CallMatcher<internal::mock::ReadArg<T>>(
      "argument " + std::to_string(index), std::move(matcher), {index});
}
template <typename T>
auto SetsArg(cl_uint index, const T& value) {
  return SetsArg<T>(index, internal::mock::ValueMatcher(value));
}

// clSetKernelArg asks for this many bytes of local memory.
internal::mock::CallMatcher<internal::mock::ReadLocalArg> SetsLocalArg(
    cl_uint index, const testing::Matcher<size_t>& bytes);

// A fill's pattern, given as for SetsArg.
template <typename T>
auto HasPattern(internal::mock::Inner<T> matcher) {
  return internal::mock::CallMatcher<internal::mock::ReadPattern<T>>("the pattern",
                                                                     std::move(matcher));
}
template <typename T>
auto HasPattern(const T& value) {
  return HasPattern<T>(internal::mock::ValueMatcher(value));
}

// The host memory of a write or of a new buffer: HasData<float>(ElementsAre(1, 2)).
template <typename T>
auto HasData(internal::mock::Inner<std::vector<T>> matcher) {
  return internal::mock::CallMatcher<internal::mock::ReadData<T>>("the data", std::move(matcher));
}

// A program's source strings, joined.
internal::mock::CallMatcher<internal::mock::ReadSource> HasSource(
    testing::Matcher<const std::string&> matcher);

// The wait list of a command or of clWaitForEvents: HasWaitList(Contains(event)).
internal::mock::CallMatcher<internal::mock::ReadWaitList> HasWaitList(
    testing::Matcher<const std::vector<cl_event>&> matcher);

// The wait list holds just these events, in any order.
template <std::same_as<cl_event>... More>
auto WaitsFor(cl_event event, More... more) {
  return HasWaitList(internal::mock::EventsAre({event, more...}));
}
internal::mock::CallMatcher<internal::mock::ReadWaitList> WaitsForNothing();

// The list that a migration, a context or a program is given: HasDevices(ElementsAre(gpu)).
internal::mock::CallMatcher<internal::mock::ReadMemObjects> HasMemObjects(
    testing::Matcher<const std::vector<cl_mem>&> matcher);
internal::mock::CallMatcher<internal::mock::ReadDevices> HasDevices(
    testing::Matcher<const std::vector<cl_device_id>&> matcher);

// A launch has as many dimensions as there are numbers here. A null offset counts as zeros.
template <std::integral... Size>
auto HasGlobalSize(Size... sizes) {
  return internal::mock::RangeMatcher<"global_work_size">(false, sizes...);
}
template <std::integral... Size>
auto HasLocalSize(Size... sizes) {
  return internal::mock::RangeMatcher<"local_work_size">(false, sizes...);
}
template <std::integral... Size>
auto HasGlobalOffset(Size... offsets) {
  return internal::mock::RangeMatcher<"global_work_offset">(true, offsets...);
}
inline auto HasNoLocalSize() { return HasParam<"local_work_size">(nullptr); }

// The corners and the extent of a transfer of an image or a rectangle.
internal::mock::TripleMatcher<"origin"> HasOrigin(size_t x, size_t y = 0, size_t z = 0);
internal::mock::TripleMatcher<"src_origin"> HasSrcOrigin(size_t x, size_t y = 0, size_t z = 0);
internal::mock::TripleMatcher<"dst_origin"> HasDstOrigin(size_t x, size_t y = 0, size_t z = 0);
internal::mock::TripleMatcher<"buffer_origin"> HasBufferOrigin(size_t x, size_t y = 0,
                                                               size_t z = 0);
internal::mock::TripleMatcher<"host_origin"> HasHostOrigin(size_t x, size_t y = 0, size_t z = 0);
internal::mock::TripleMatcher<"region"> HasRegion(size_t width, size_t height = 1,
                                                  size_t depth = 1);

// A read, a write, a map or an SVM copy blocks.
internal::mock::CallMatcher<internal::mock::ReadBlocking> IsBlocking();

// A clGet*Info call asks for `name`, be it the size or the value.
inline auto Queries(cl_uint name) {
  return HasParam<"param_name">(internal::mock::InfoNameIs(name));
}

// For a plain cl_int, with both codes shown by name: EXPECT_THAT(Run(), IsCode(CL_SUCCESS)).
testing::Matcher<cl_int> IsCode(cl_int code);

}  // namespace clrig

#endif  // CLRIG_FAKES_MOCK_MATCHERS_H_
