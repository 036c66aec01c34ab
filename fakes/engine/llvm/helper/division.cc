#include "fakes/engine/llvm/helper/division.h"

#include <cstdint>
#include <string_view>

namespace clrig::internal::helper {

#if defined(__x86_64__)
namespace {

bool IsPrefix(uint8_t byte) {
  // NOLINTNEXTLINE(modernize-raw-string-literal): these are opcodes
  constexpr std::string_view kSizesAndSegments = "\x66\x67\x26\x2e\x36\x3e\x64\x65";
  const bool is_rex = (byte & 0xf0) == 0x40;
  return is_rex || kSizesAndSegments.find(static_cast<char>(byte)) != std::string_view::npos;
}

// The ModR/M byte, with the index byte and the displacement that it asks for.
int OperandLength(const uint8_t* operand) {
  const int mode = operand[0] >> 6;
  if (mode == 3) return 1;
  const bool has_index = (operand[0] & 7) == 4;
  const int base = operand[has_index ? 1 : 0] & 7;
  const int length = has_index ? 2 : 1;
  if (mode == 1) return length + 1;
  return mode == 2 || base == 5 ? length + 4 : length;
}

}  // namespace

bool StepOverDivision(ucontext_t& context) {
  greg_t& instruction = context.uc_mcontext.gregs[REG_RIP];
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it comes from a register
  const auto* code = reinterpret_cast<const uint8_t*>(instruction);
  while (IsPrefix(*code)) ++code;
  if (*code != 0xf6 && *code != 0xf7) return false;
  instruction = reinterpret_cast<greg_t>(code + 1 + OperandLength(code + 1));
  return true;
}
#else
bool StepOverDivision(ucontext_t& /*context*/) { return false; }
#endif

}  // namespace clrig::internal::helper
