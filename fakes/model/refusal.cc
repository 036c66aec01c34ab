#include "clrig/fakes/model/refusal.h"

#include <cstring>

#include "clrig/runtime/internal/check.h"

namespace clrig::internal {

void Refuse(cl_int code, const std::string& cause) { throw Refusal{code, cause}; }
void Refuse(cl_int code, const char* cause) { throw Refusal{code, cause}; }

void RefuseOnPurpose(cl_int code, const std::string& cause) { throw Refusal{code, cause, true}; }

size_t Sum(size_t a, size_t b, cl_int code) {
  Require(!__builtin_add_overflow(a, b, &a), code, "a size overflows size_t");
  return a;
}

size_t Product(size_t a, size_t b, cl_int code) {
  Require(!__builtin_mul_overflow(a, b, &a), code, "a size overflows size_t");
  return a;
}

cl_int Reply::Bytes(std::span<const std::byte> bytes) const {
  if (value != nullptr && size < bytes.size()) {
    Refuse(CL_INVALID_VALUE,
           "the answer needs " + Count(bytes.size(), "byte") + ", not " + std::to_string(size));
  }
  if (value != nullptr && !bytes.empty()) std::memcpy(value, bytes.data(), bytes.size());
  SetIfAsked(size_ret, bytes.size());
  return CL_SUCCESS;
}

cl_int Reply::Text(const std::string& text) const {
  return Bytes(std::as_bytes(std::span(text.c_str(), text.size() + 1)));
}

void RefuseQuery(cl_uint parameter) {
  Refuse(CL_INVALID_VALUE, "there is no such query as " + std::to_string(parameter));
}

}  // namespace clrig::internal
