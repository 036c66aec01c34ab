#include "clrig/runtime/internal/check.h"

namespace clrig::internal {
namespace {

[[noreturn]] void ThrowOverflow(size_t a, std::string_view sign, size_t b, std::string_view call) {
  throw Error(call, CL_INVALID_VALUE,
              "the size " + std::to_string(a) + std::string(sign) + std::to_string(b) +
                  " overflows size_t");
}

}  // namespace

void ThrowEmpty(std::string_view object) {
  throw Error("clrig::Handle::api", CL_INVALID_OPERATION,
              "the " + std::string(object) + " is empty: it was never created, or was moved from");
}

size_t Add(size_t a, size_t b, std::string_view call) {
  size_t sum = 0;
  if (__builtin_add_overflow(a, b, &sum)) ThrowOverflow(a, " + ", b, call);
  return sum;
}

size_t Multiply(size_t a, size_t b, std::string_view call) {
  size_t product = 0;
  if (__builtin_mul_overflow(a, b, &product)) ThrowOverflow(a, " * ", b, call);
  return product;
}

std::string Count(size_t count, std::string_view noun) {
  return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

std::string Quoted(std::string_view text) { return std::string("\"").append(text).append("\""); }

}  // namespace clrig::internal
