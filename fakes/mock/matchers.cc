#include "clrig/fakes/mock/matchers.h"

#include <algorithm>
#include <functional>
#include <ostream>
#include <sstream>

#include "clrig/runtime/error_codes.h"

namespace clrig {
namespace {

// A predicate that describes itself as "is `expected`", and may say the actual value in its terms.
template <typename T>
struct Is {
  using is_gtest_matcher = void;  // NOLINT(readability-identifier-naming)

  bool MatchAndExplain(const T& actual, std::ostream* out) const {
    if (out != nullptr && translate) *out << "which is " << translate(actual);
    return holds(actual);
  }
  void DescribeTo(std::ostream* out) const { *out << "is " << expected; }
  void DescribeNegationTo(std::ostream* out) const { *out << "isn't " << expected; }

  std::string expected;
  std::function<bool(const T&)> holds;
  std::function<std::string(const T&)> translate = nullptr;
};

template <typename T>
Is<T> IsShownAs(const T& expected, std::string (*show)(T)) {
  return {.expected = show(expected),
          .holds = [expected](const T& actual) { return actual == expected; },
          .translate = show};
}

// As <CL/cl.h> writes the names of queries.
std::string Hexadecimal(cl_uint number) {
  std::ostringstream text;
  text << "0x" << std::hex << std::uppercase << number;
  return text.str();
}

template <internal::mock::Name kName>
internal::mock::TripleMatcher<kName> Triple(size_t x, size_t y, size_t z) {
  return {kName.text, internal::mock::SizesAre({x, y, z})};
}

}  // namespace

namespace internal::mock {

Inner<Sizes> SizesAre(Sizes sizes) {
  return Is<Sizes>{
      .expected = testing::PrintToString(sizes),
      .holds = [sizes = std::move(sizes)](const Sizes& actual) { return actual == sizes; }};
}

Inner<std::vector<cl_event>> EventsAre(std::vector<cl_event> events) {
  return Is<std::vector<cl_event>>{
      .expected = testing::PrintToString(events) + (events.size() > 1 ? " in any order" : ""),
      .holds = [events = std::move(events)](const std::vector<cl_event>& actual) {
        return std::ranges::is_permutation(actual, events);
      }};
}

Inner<cl_uint> InfoNameIs(cl_uint name) { return IsShownAs(name, Hexadecimal); }

}  // namespace internal::mock

namespace mock = internal::mock;
using mock::CallMatcher;
using mock::TripleMatcher;

CallMatcher<mock::ReadLocalArg> SetsLocalArg(cl_uint index, const testing::Matcher<size_t>& bytes) {
  return {"the size of local argument " + std::to_string(index),
          testing::MatcherCast<const size_t&>(bytes),
          {index}};
}

CallMatcher<mock::ReadSource> HasSource(testing::Matcher<const std::string&> matcher) {
  return {"the source", std::move(matcher)};
}

CallMatcher<mock::ReadWaitList> HasWaitList(
    testing::Matcher<const std::vector<cl_event>&> matcher) {
  return {"the wait list", std::move(matcher)};
}

CallMatcher<mock::ReadWaitList> WaitsForNothing() { return HasWaitList(mock::EventsAre({})); }

CallMatcher<mock::ReadMemObjects> HasMemObjects(
    testing::Matcher<const std::vector<cl_mem>&> matcher) {
  return {"the list of memory objects", std::move(matcher)};
}

CallMatcher<mock::ReadDevices> HasDevices(
    testing::Matcher<const std::vector<cl_device_id>&> matcher) {
  return {"the list of devices", std::move(matcher)};
}

TripleMatcher<"origin"> HasOrigin(size_t x, size_t y, size_t z) {
  return Triple<"origin">(x, y, z);
}

TripleMatcher<"src_origin"> HasSrcOrigin(size_t x, size_t y, size_t z) {
  return Triple<"src_origin">(x, y, z);
}

TripleMatcher<"dst_origin"> HasDstOrigin(size_t x, size_t y, size_t z) {
  return Triple<"dst_origin">(x, y, z);
}

TripleMatcher<"buffer_origin"> HasBufferOrigin(size_t x, size_t y, size_t z) {
  return Triple<"buffer_origin">(x, y, z);
}

TripleMatcher<"host_origin"> HasHostOrigin(size_t x, size_t y, size_t z) {
  return Triple<"host_origin">(x, y, z);
}

TripleMatcher<"region"> HasRegion(size_t width, size_t height, size_t depth) {
  return Triple<"region">(width, height, depth);
}

CallMatcher<mock::ReadBlocking> IsBlocking() {
  return {"the blocking flag", Is<bool>{.expected = "true", .holds = std::identity()}};
}

testing::Matcher<cl_int> IsCode(cl_int code) { return IsShownAs(code, ErrorName); }

}  // namespace clrig
