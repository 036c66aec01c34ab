// How an entry point returns an error, and how it answers a query.

#ifndef CLRIG_FAKES_MODEL_REFUSAL_H_
#define CLRIG_FAKES_MODEL_REFUSAL_H_

#include <cstddef>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "clrig/runtime/opencl.h"

namespace clrig::internal {

// Thrown inside the simulator, and turned into a code before the call returns.
struct Refusal {
  cl_int code;
  std::string cause;
  bool on_purpose = false;  // a planned fault or a limit, and so no mistake of the host's
  bool is_limit = false;    // of clrig's own, so what follows from it is none either
};

[[noreturn]] void Refuse(cl_int code, const std::string& cause);
[[noreturn]] void Refuse(cl_int code, const char* cause);
[[noreturn]] void RefuseOnPurpose(cl_int code, const std::string& cause);

inline void Require(bool condition, cl_int code, const char* cause) {
  if (!condition) [[unlikely]]
    Refuse(code, cause);
}

// Refuses with `code` where the result would wrap.
size_t Sum(size_t a, size_t b, cl_int code);
size_t Product(size_t a, size_t b, cl_int code);

// Whether more than one bit of `mask` is set in `flags`.
inline bool SeveralSet(cl_bitfield flags, cl_bitfield mask) {
  return ((flags & mask) & ((flags & mask) - 1)) != 0;
}

template <class T>
void SetIfAsked(T* out, std::type_identity_t<T> value) {
  if (out != nullptr) *out = value;
}

// A list of name and value pairs with its terminator, or nothing for null. Refuses a name that is
// given twice with `code`.
template <class Property>
std::vector<Property> CopyProperties(const Property* properties, cl_int code) {
  std::vector<Property> copy;
  if (properties == nullptr) return copy;
  for (; properties[0] != 0; properties += 2) {
    for (size_t i = 0; i < copy.size(); i += 2)
      Require(copy[i] != properties[0], code, "a property is given twice");
    copy.push_back(properties[0]);
    copy.push_back(properties[1]);
  }
  copy.push_back(0);
  return copy;
}

// The last three parameters of a clGet*Info call. Each member returns CL_SUCCESS or refuses.
struct Reply {
  cl_int Bytes(std::span<const std::byte> bytes) const;
  cl_int Text(const std::string& text) const;

  template <class T>
  cl_int Value(const std::type_identity_t<T>& answer) const {
    return Bytes(std::as_bytes(std::span(&answer, 1)));
  }
  template <class T>
  cl_int Array(const std::vector<T>& answer) const {
    return Bytes(std::as_bytes(std::span(answer)));
  }

  size_t size;
  void* value;
  size_t* size_ret;
};

[[noreturn]] void RefuseQuery(cl_uint parameter);

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_MODEL_REFUSAL_H_
