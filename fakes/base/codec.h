// Turns values into bytes and back, for one kind of machine. It takes plain data, strings, vectors,
// optionals and structs that list their members:
//
//   struct Header {
//     static auto Fields(auto& self) { return std::tie(self.name, self.text); }
//     std::string name, text;
//   };

#ifndef CLRIG_FAKES_BASE_CODEC_H_
#define CLRIG_FAKES_BASE_CODEC_H_

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

namespace clrig::internal {

template <class T>
void Encode(std::string& out, const T& value) {
  if constexpr (requires { T::Fields(value); }) {
    std::apply([&](const auto&... fields) { (Encode(out, fields), ...); }, T::Fields(value));
  } else if constexpr (requires { value.has_value(); }) {
    Encode(out, value.has_value());
    if (value) Encode(out, *value);
  } else if constexpr (std::is_trivially_copyable_v<T>) {
    static_assert(std::has_unique_object_representations_v<T>, "padding would be sent too");
    out.append(reinterpret_cast<const char*>(&value), sizeof(T));
  } else {
    Encode(out, uint64_t{value.size()});
    if constexpr (std::is_same_v<T, std::string>) {
      out += value;
    } else {
      for (const auto& element : value) Encode(out, element);
    }
  }
}

template <class... T>
std::string Encoded(const T&... values) {
  std::string out;
  (Encode(out, values), ...);
  return out;
}

inline std::string_view TakeBytes(std::string_view& in, uint64_t size) {
  if (size > in.size()) throw std::runtime_error("a message is cut short");
  const std::string_view bytes = in.substr(0, size);
  in.remove_prefix(size);
  return bytes;
}

// Consumes the front of `in`. Throws std::runtime_error if there is too little.
template <class T>
void Decode(std::string_view& in, T& value) {
  if constexpr (requires { T::Fields(value); }) {
    std::apply([&](auto&... fields) { (Decode(in, fields), ...); }, T::Fields(value));
  } else if constexpr (requires { value.has_value(); }) {
    value.reset();
    if (TakeBytes(in, 1).front() != 0) Decode(in, value.emplace());
  } else if constexpr (std::is_same_v<T, bool>) {
    // A file may hold any byte there.
    value = TakeBytes(in, 1).front() != 0;
  } else if constexpr (std::is_trivially_copyable_v<T>) {
    TakeBytes(in, sizeof(T)).copy(reinterpret_cast<char*>(&value), sizeof(T));
  } else {
    uint64_t size = 0;
    Decode(in, size);
    if constexpr (std::is_same_v<T, std::string>) {
      value = TakeBytes(in, size);
    } else {
      value.clear();
      for (; size > 0; --size) Decode(in, value.emplace_back());
    }
  }
}

template <class T>
T Decoded(std::string_view& in) {
  T value{};
  Decode(in, value);
  return value;
}

// Nothing if `in` is cut short.
template <class T>
std::optional<T> TryDecode(std::string_view in) {
  try {
    return Decoded<T>(in);
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_BASE_CODEC_H_
