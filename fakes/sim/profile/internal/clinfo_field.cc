// One field of clinfo's output, in whichever form it was printed.

#include <algorithm>
#include <charconv>
#include <utility>

#include "clrig/fakes/base/words.h"
#include "fakes/sim/profile/internal/clinfo.h"

namespace clrig::internal::profile {
namespace {

std::optional<Value> ParseBool(std::string_view field) {
  const std::string text = Lower(field);
  if (text == "yes" || text == "cl_true" || text == "true" || text == "1") return 1U;
  if (text == "no" || text == "cl_false" || text == "false" || text == "0") return 0U;
  return std::nullopt;
}

std::optional<Value> ParseNumbers(std::string_view field) {
  Numbers numbers;
  for (const std::string& word : Split(field, " \tx|")) {
    const std::optional<uint64_t> number = ParseNumber(word);
    if (!number) return std::nullopt;
    numbers.push_back(*number);
  }
  return numbers;
}

std::optional<Value> ParseSymbols(const Parameter& parameter, std::string_view field,
                                  std::vector<std::string>& unknown) {
  Numbers values;
  for (const std::string& word : Split(field, "|,")) {
    if (const Symbol* symbol = FindSymbol(parameter, word == "Scratchpad" ? "Local" : word)) {
      values.push_back(symbol->value);
    } else if (word != "(n/a)" && word != "none specified") {
      unknown.push_back(word);
    }
  }
  return Combine(parameter, values);
}

}  // namespace

std::optional<uint64_t> ParseNumber(std::string_view field) {
  constexpr std::string_view kUnits[] = {"", "bits", "bytes", "images", "mhz", "ns", "pixels"};
  const std::string lower = Lower(Trim(field.substr(0, field.find('('))));
  std::string_view text = lower;
  int base = 16;
  if (text.starts_with("0x")) {
    text.remove_prefix(2);
  } else if (text.ends_with('h')) {
    text.remove_suffix(1);
  } else {
    base = 10;
  }
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
  const std::string_view unit = Trim(text.substr(end - text.data()));
  if (error != std::errc() || std::ranges::count(kUnits, unit) == 0) return std::nullopt;
  return number;
}

cl_uint FieldOfKey(std::string_view key) {
  // What devices older than these two queries have in their place.
  if (key == "CL_DEVICE_QUEUE_PROPERTIES") return CL_DEVICE_QUEUE_ON_HOST_PROPERTIES;
  if (key == "CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE")
    return CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE;
  if (key == "CL_DEVICE_WARP_SIZE_NV" || key == "CL_DEVICE_WAVEFRONT_WIDTH_AMD") return kWarpSize;
  const Parameter* const parameter = FindParameter(key);
  return parameter == nullptr ? 0 : parameter->id;
}

bool IsFailure(std::string_view text) {
  return text.starts_with('<') && text.find("error") != std::string_view::npos;
}

void AddField(Fields& fields, cl_uint id, Field field) {
  if (!fields.contains(id) || IsFailure(fields[id].text)) fields[id] = std::move(field);
}

std::optional<Value> ParseField(const Parameter& parameter, std::string_view text,
                                std::vector<std::string>& unknown) {
  if (!parameter.symbols.empty()) return ParseSymbols(parameter, text, unknown);
  if (parameter.kind == Kind::kBool) return ParseBool(text);
  if (parameter.kind == Kind::kNumbers) return ParseNumbers(text);
  if (parameter.kind != Kind::kText) return ParseNumber(text);
  std::string line(text == "(n/a)" ? "" : Trim(text));
  std::ranges::replace_if(line, IsControl, ' ');
  return line;
}

}  // namespace clrig::internal::profile
