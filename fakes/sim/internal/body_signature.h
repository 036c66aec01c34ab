// Reads a kernel's signature from the parameter types of a C++ callable.

#ifndef CLRIG_FAKES_SIM_INTERNAL_BODY_SIGNATURE_H_
#define CLRIG_FAKES_SIM_INTERNAL_BODY_SIGNATURE_H_

#include <array>
#include <bit>
#include <cstring>
#include <string>
#include <type_traits>
#include <utility>

#include "clrig/fakes/engine/kernel_code.h"
#include "clrig/fakes/sim/kernel_body.h"

namespace clrig::internal::sim {

template <class T>
std::string TypeName(const char* suffix = "") {
  std::string name;
  if constexpr (std::is_integral_v<T>) {
    constexpr std::array kNames = {"char", "short", "int", "long"};
    name.append(std::is_unsigned_v<T> ? "u" : "").append(kNames.at(std::countr_zero(sizeof(T))));
  } else if constexpr (std::is_floating_point_v<T>) {
    name = sizeof(T) == sizeof(float) ? "float" : "double";
  }
  return name.empty() ? name : name.append(suffix);
}

template <class T>
KernelParameter PointerTo(KernelParameter::Kind kind) {
  static_assert(std::is_trivially_copyable_v<T>, "device memory holds only plain data");
  return {kind, sizeof(T), alignof(T), !std::is_const_v<T>, 0, TypeName<T>("*")};
}

template <class T>
std::span<T> Elements(const engine::Argument& argument) {
  return {reinterpret_cast<T*>(argument.bytes.data()), argument.bytes.size() / sizeof(T)};
}

template <class T>
struct BodyParameter {
  static_assert(!std::is_pointer_v<T>, "take a buffer as std::span<T> or std::span<const T>");
  static_assert(!std::is_same_v<T, NDRange>, "the range must be the body's first parameter");
  static_assert(!std::is_same_v<T, bool>, "a kernel cannot take a bool");
  static_assert(std::is_trivially_copyable_v<T>, "a kernel's values must be plain data");

  static KernelParameter Describe() {
    return {KernelParameter::Kind::kValue, sizeof(T), alignof(T), false, 0, TypeName<T>()};
  }
  static T From(const engine::Argument& argument) {
    std::array<std::byte, sizeof(T)> bytes{};
    std::memcpy(bytes.data(), argument.bytes.data(), sizeof(T));
    return std::bit_cast<T>(bytes);
  }
};

template <class T, size_t kExtent>
struct BodyParameter<std::span<T, kExtent>> {
  static_assert(kExtent == std::dynamic_extent, "a buffer's size is known only at run time");

  static KernelParameter Describe() { return PointerTo<T>(KernelParameter::Kind::kGlobal); }
  static std::span<T> From(const engine::Argument& argument) { return Elements<T>(argument); }
};

template <class T>
struct BodyParameter<LocalSpan<T>> {
  static KernelParameter Describe() { return PointerTo<T>(KernelParameter::Kind::kLocal); }
  static LocalSpan<T> From(const engine::Argument& argument) {
    return LocalSpan<T>(Elements<T>(argument));
  }
};

template <class Pixel, cl_mem_object_type kType>
struct BodyParameter<ImageView<Pixel, kType>> {
  static KernelParameter Describe() {
    return {KernelParameter::Kind::kImage, sizeof(Pixel), alignof(Pixel), !std::is_const_v<Pixel>,
            kType};
  }
  static ImageView<Pixel, kType> From(const engine::Argument& argument) {
    return {argument.bytes.data(), argument.image};
  }
};

template <>
struct BodyParameter<SamplerState> {
  static KernelParameter Describe() {
    return {.kind = KernelParameter::Kind::kSampler, .type_name = "sampler_t"};
  }
  static SamplerState From(const engine::Argument& argument) { return argument.sampler; }
};

template <bool kTakesRange, class... Parameters>
struct BodyCall {
  template <class Body>
  static engine::KernelCode Wrap(Body body) {
    return Wrap(std::move(body), std::index_sequence_for<Parameters...>());
  }

  template <class Body, size_t... kIndex>
  static engine::KernelCode Wrap(Body body, std::index_sequence<kIndex...> /*indices*/) {
    return {.parameters = {BodyParameter<Parameters>::Describe()...},
            .body = [body = std::move(body)](
                        [[maybe_unused]] const NDRange& range,
                        [[maybe_unused]] std::span<const engine::Argument> arguments) mutable {
              if constexpr (kTakesRange) {
                body(range, BodyParameter<Parameters>::From(arguments[kIndex])...);
              } else {
                body(BodyParameter<Parameters>::From(arguments[kIndex])...);
              }
            }};
  }
};

template <class... Parameters>
struct BodyOf : BodyCall<false, Parameters...> {};

template <class... Parameters>
struct BodyOf<NDRange, Parameters...> : BodyCall<true, Parameters...> {};

template <class Result, class... Parameters>
BodyOf<std::remove_cvref_t<Parameters>...> SignatureOf(const std::function<Result(Parameters...)>&);

template <class Body>
engine::KernelCode CodeOf(Body body) {
  static_assert(
      std::is_copy_constructible_v<Body> && requires { std::function(body); },
      "a body must be copyable and name its parameters' types, so no `auto` parameters");
  return decltype(SignatureOf(std::function(body)))::Wrap(std::move(body));
}

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_INTERNAL_BODY_SIGNATURE_H_
