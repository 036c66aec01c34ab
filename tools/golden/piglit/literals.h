// The words of a value. Each function throws a CaseError with no line.

#ifndef CLRIG_TOOLS_GOLDEN_PIGLIT_LITERALS_H_
#define CLRIG_TOOLS_GOLDEN_PIGLIT_LITERALS_H_

#include <cstdint>
#include <string_view>

#include "clrig/tools/golden/data/element_type.h"
#include "clrig/tools/golden/data/number.h"

namespace clrig::internal::golden::piglit {

class Words {
 public:
  explicit Words(std::string_view text) : rest_(text) {}

  // Empty at the end.
  std::string_view Peek() const;
  bool empty() const { return Peek().empty(); }

  // `what` names the word in the message if there is none.
  std::string_view Take(std::string_view what);

  // Takes the next word if it is `keyword`.
  bool Skip(std::string_view keyword);

  // The word after `keyword`, which must come next.
  std::string_view TakeAfter(std::string_view keyword);

  void ExpectEnd() const;

 private:
  std::string_view rest_;
};

// Keywords may be in either case.
bool IsKeyword(std::string_view word, std::string_view keyword);

bool ParseBool(std::string_view word);

// Decimal, hexadecimal or octal, as in C.
uint64_t ParseUnsigned(std::string_view word, uint64_t max = UINT64_MAX);

// The value that `scalar` gets from piglit's tester. An integer wraps around, a float overflows to
// an infinity, and a half is rounded toward zero.
Number ParseScalar(std::string_view word, Scalar scalar);

}  // namespace clrig::internal::golden::piglit

#endif  // CLRIG_TOOLS_GOLDEN_PIGLIT_LITERALS_H_
