// Checks a value against its parameter, and converts it to text and to and from bytes.

#include <algorithm>
#include <bit>
#include <cstring>

#include "clrig/fakes/base/words.h"
#include "fakes/sim/profile/internal/parameters.h"

namespace clrig::internal::profile {
namespace {

constexpr size_t kLongestText = 16 * kKiB;

const Symbol* SymbolOf(const Parameter& parameter, uint64_t value) {
  const auto found = std::ranges::find(parameter.symbols, value, &Symbol::value);
  return found == parameter.symbols.end() ? nullptr : &*found;
}

std::optional<std::string> NumberObjection(const Parameter& parameter, uint64_t number) {
  if (!parameter.symbols.empty()) {
    uint64_t all_bits = 0;
    for (const Symbol& symbol : parameter.symbols) all_bits |= symbol.value;
    const bool known = parameter.kind == Kind::kBits ? (number & ~all_bits) == 0
                                                     : SymbolOf(parameter, number) != nullptr;
    if (!known) return "it takes only " + SymbolNames(parameter);
  } else if (number < parameter.least || number > parameter.most) {
    return "it must be from " + std::to_string(parameter.least) + " to " +
           std::to_string(parameter.most);
  } else if (parameter.power_of_two && number != 0 && !std::has_single_bit(number)) {
    return "it must be a power of two";
  }
  return std::nullopt;
}

std::string NumberToText(const Parameter& parameter, uint64_t number) {
  if (parameter.kind == Kind::kBool && number <= 1) return number == 1 ? "CL_TRUE" : "CL_FALSE";
  if (parameter.kind != Kind::kBits) {
    const Symbol* symbol = SymbolOf(parameter, number);
    return symbol != nullptr ? std::string(symbol->name) : std::to_string(number);
  }
  std::vector<std::string> names;
  for (const Symbol& symbol : parameter.symbols) {
    if ((number & symbol.value) != 0) names.emplace_back(symbol.name);
    number &= ~symbol.value;
  }
  if (number != 0 || names.empty()) names.push_back(std::to_string(number));
  return Join(names, " | ");
}

void Append(const void* data, size_t size, std::vector<std::byte>& bytes) {
  const auto* first = static_cast<const std::byte*>(data);
  bytes.insert(bytes.end(), first, first + size);
}

// Numbers are widened and narrowed by copying their first bytes.
static_assert(std::endian::native == std::endian::little);

}  // namespace

const Symbol* FindSymbol(const Parameter& parameter, std::string_view word) {
  const std::string lower = Lower(word);
  for (const Symbol& symbol : parameter.symbols) {
    if (lower == Lower(symbol.name) || lower == Lower(symbol.label)) return &symbol;
  }
  return nullptr;
}

std::string SymbolNames(const Parameter& parameter) {
  std::vector<std::string> names;
  for (const Symbol& symbol : parameter.symbols) names.emplace_back(symbol.name);
  return Join(names, ", ");
}

std::optional<Value> Combine(const Parameter& parameter, const Numbers& numbers) {
  if (parameter.kind == Kind::kNumbers || parameter.kind == Kind::kChoices) return numbers;
  if (parameter.kind != Kind::kBits && numbers.size() != 1) return std::nullopt;
  uint64_t bits = 0;
  for (const uint64_t number : numbers) bits |= number;
  return bits;
}

std::optional<std::string> Objection(const Parameter& parameter, const Value& value) {
  if (const auto* number = std::get_if<uint64_t>(&value))
    return NumberObjection(parameter, *number);
  if (const auto* numbers = std::get_if<Numbers>(&value)) {
    if (parameter.id == CL_DEVICE_MAX_WORK_ITEM_SIZES && numbers->size() != 3) {
      return "it must have three sizes";
    }
    for (const uint64_t number : *numbers) {
      if (auto objection = NumberObjection(parameter, number)) return objection;
    }
  }
  if (const auto* text = std::get_if<std::string>(&value)) {
    if (text->size() > kLongestText) return "it must be at most 16 KiB long";
    if (std::ranges::any_of(*text, IsControl)) return "it must have no control characters";
  }
  return std::nullopt;
}

std::string ToText(const Parameter& parameter, const Value& value) {
  if (const auto* number = std::get_if<uint64_t>(&value)) return NumberToText(parameter, *number);
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  std::vector<std::string> words;
  if (const auto* numbers = std::get_if<Numbers>(&value)) {
    for (const uint64_t number : *numbers) words.push_back(NumberToText(parameter, number));
  } else {
    for (const auto& [name, version] : std::get<VersionedNames>(value)) {
      words.push_back(std::string(name) + ":" + std::to_string(CL_VERSION_MAJOR(version)) + "." +
                      std::to_string(CL_VERSION_MINOR(version)));
    }
  }
  return Join(words, parameter.kind == Kind::kChoices ? " | " : " ");
}

void Encode(const Parameter& parameter, const Value& value, std::vector<std::byte>& bytes) {
  if (const auto* number = std::get_if<uint64_t>(&value)) {
    Append(number, parameter.width, bytes);
  } else if (const auto* text = std::get_if<std::string>(&value)) {
    Append(text->c_str(), text->size() + 1, bytes);
  } else if (const auto* numbers = std::get_if<Numbers>(&value)) {
    for (const uint64_t element : *numbers) Append(&element, parameter.width, bytes);
  } else {
    for (const auto& [name, version] : std::get<VersionedNames>(value)) {
      cl_name_version element{};
      element.version = version;
      name.copy(element.name, sizeof(element.name) - 1);
      Append(&element, sizeof(element), bytes);
    }
  }
}

Value Decode(const Parameter& parameter, std::span<const std::byte> bytes) {
  if (parameter.kind == Kind::kVersionedNames) return VersionedNames();
  if (parameter.kind == Kind::kText) {
    return std::string(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  }
  Numbers numbers(bytes.size() / parameter.width);
  for (size_t i = 0; i < numbers.size(); ++i) {
    std::memcpy(&numbers[i], &bytes[i * parameter.width], parameter.width);
  }
  return *Combine(parameter, numbers);
}

}  // namespace clrig::internal::profile
