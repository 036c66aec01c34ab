// An output's values against those that a test expects.

#ifndef CLRIG_TOOLS_GOLDEN_PIGLIT_JUDGE_H_
#define CLRIG_TOOLS_GOLDEN_PIGLIT_JUDGE_H_

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "clrig/tools/golden/data/array.h"
#include "clrig/tools/golden/piglit/test_file.h"

namespace clrig::internal::golden::piglit {

// What an output buffer holds where the test gives it nothing.
inline constexpr std::byte kFiller{0xA5};

struct Flaw {
  enum class Kind {
    kWrong,
    // piglit's tester notices neither of these, and some of its own tests have them.
    kOverrun,
    kNotNanOrInfinity,
  };

  Kind kind = Kind::kWrong;
  int line = 0;
  std::string message{};
};

// `margin` is what lies past the output's end, and was all kFiller before the launch.
std::vector<Flaw> Judge(const Test& test, const Argument& output, Array expected,
                        const Array& actual, std::span<const std::byte> margin);

}  // namespace clrig::internal::golden::piglit

#endif  // CLRIG_TOOLS_GOLDEN_PIGLIT_JUDGE_H_
