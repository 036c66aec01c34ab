// What each query's answer looks like: its type, its named values and its sane range.

#ifndef CLRIG_FAKES_SIM_PROFILE_INTERNAL_PARAMETERS_H_
#define CLRIG_FAKES_SIM_PROFILE_INTERNAL_PARAMETERS_H_

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fakes/sim/profile/internal/value.h"

namespace clrig::internal::profile {

enum class Kind { kNumber, kBool, kChoice, kBits, kText, kNumbers, kChoices, kVersionedNames };

struct Symbol {
  uint64_t value;
  std::string_view name;   // "CL_FP_DENORM"
  std::string_view label;  // "Denormals", as in clinfo's plain text.
};

struct Parameter {
  cl_uint id = 0;
  std::string_view name;
  Kind kind = Kind::kNumber;
  size_t width = 0;  // Of the C type, or of its elements.
  std::span<const Symbol> symbols = {};
  uint64_t least = 0;
  uint64_t most = 0;
  bool power_of_two = false;
};

// In the specification's order.
std::span<const Parameter> Parameters();

const Parameter* FindParameter(std::string_view name);

// `id` must be among Parameters().
const Parameter& GetParameter(cl_uint id);

// By its name or its label, in any case.
const Symbol* FindSymbol(const Parameter& parameter, std::string_view word);
std::string SymbolNames(const Parameter& parameter);

// The value that a list makes: its bits together, or the list. Nothing if it must be one and is
// not.
std::optional<Value> Combine(const Parameter& parameter, const Numbers& numbers);

// Why no device can have this value, whatever its other values are: "it must be from 1 to 65536".
std::optional<std::string> Objection(const Parameter& parameter, const Value& value);

// As `clinfo --raw` prints it.
std::string ToText(const Parameter& parameter, const Value& value);

// To and from the bytes of the C type. Decode takes text without its NUL.
void Encode(const Parameter& parameter, const Value& value, std::vector<std::byte>& bytes);
Value Decode(const Parameter& parameter, std::span<const std::byte> bytes);

}  // namespace clrig::internal::profile

#endif  // CLRIG_FAKES_SIM_PROFILE_INTERNAL_PARAMETERS_H_
