#include "clrig/tools/golden/piglit/judge.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "clrig/tools/golden/data/compare.h"
#include "clrig/tools/golden/data/mismatch_report.h"

namespace clrig::internal::golden::piglit {
namespace {

// piglit's tester takes any value but a NaN where it expects a NaN or an infinity.
bool TesterAccepts(Array expected, const Array& actual, const Tolerance& tolerance) {
  for (size_t i = 0; i < expected.value_count(); ++i) {
    if (!std::isfinite(expected.Get(i)) && !std::isnan(actual.Get(i)))
      expected.Set(i, actual.Get(i));
  }
  return !Compare(expected, actual, tolerance);
}

}  // namespace

std::vector<Flaw> Judge(const Test& test, const Argument& output, Array expected,
                        const Array& actual, std::span<const std::byte> margin) {
  std::vector<Flaw> flaws;
  const auto written = std::ranges::find_if(margin, [](std::byte byte) { return byte != kFiller; });
  if (written != margin.end()) {
    flaws.push_back(
        {Flaw::Kind::kOverrun, output.line,
         fmt::format("kernel \"{}\" wrote at byte {} of argument {}, which has {} bytes",
                     test.kernel.value, output.byte_size() + (written - margin.begin()),
                     output.index, output.byte_size())});
  }

  std::optional<Mismatch> mismatch;
  if (!output.matches_anything) mismatch = Compare(expected, actual, output.tolerance);
  if (mismatch && !test.expects_mismatch) {
    std::string message =
        DescribeMismatch(fmt::format("arg{}", output.index), expected, output.tolerance, *mismatch);
    const bool is_accepted = TesterAccepts(std::move(expected), actual, output.tolerance);
    flaws.push_back({is_accepted ? Flaw::Kind::kNotNanOrInfinity : Flaw::Kind::kWrong, output.line,
                     std::move(message)});
  } else if (!mismatch && test.expects_mismatch) {
    flaws.push_back(
        {Flaw::Kind::kWrong, output.line,
         fmt::format("argument {} matches, but expect_test_fail is true", output.index)});
  }
  return flaws;
}

}  // namespace clrig::internal::golden::piglit
