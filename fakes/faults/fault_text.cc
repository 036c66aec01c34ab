// A fault as `--fail` takes it.

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <stdexcept>
#include <vector>

#include "clrig/fakes/faults/fault.h"
#include "clrig/fakes/faults/spec.h"
#include "clrig/runtime/error_codes.h"
#include "clrig/runtime/internal/check.h"

namespace clrig {
namespace {

using internal::Quoted;
using internal::faults::Effect;

constexpr const char* kNoPlatform = "no-platform";
constexpr const char* kNoDevice = "no-device";

struct EffectWord {
  std::string_view word;
  Effect effect;
  Fault (Fault::*apply)() const;
};

constexpr std::array<EffectWord, 4> kEffectWords = {{
    {"late", Effect::kLate, &Fault::Late},
    {"hang", Effect::kHang, &Fault::Hanging},
    {"lost", Effect::kLost, &Fault::LosingTheDevice},
    {"first-use", Effect::kFirstUse, &Fault::AtFirstUse},
}};

std::vector<std::string_view> FieldsOf(std::string_view text) {
  std::vector<std::string_view> fields;
  for (size_t colon = 0; (colon = text.find(':')) != std::string_view::npos;
       text.remove_prefix(colon + 1))
    fields.push_back(text.substr(0, colon));
  fields.push_back(text);
  return fields;
}

template <class Number>
std::optional<Number> NumberIn(std::string_view text) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

Fault Selection(std::string_view function, std::string_view calls) {
  const bool lasts = calls.ends_with('+');
  const auto number = NumberIn<uint64_t>(calls.substr(0, calls.size() - (lasts ? 1 : 0)));
  if (!number)
    throw std::invalid_argument(
        Quoted(calls) + " is not a call's number, such as 3, or 3+ for each from the third on");
  return lasts ? Fault::From(function, *number) : Fault::Nth(function, *number);
}

Fault Amended(const Fault& fault, std::string_view field) {
  const auto* const known = std::ranges::find(kEffectWords, field, &EffectWord::word);
  if (known != kEffectWords.end()) return (fault.*known->apply)();
  std::optional<cl_int> code = ErrorFromName(field);
  if (!code) code = NumberIn<cl_int>(field);
  if (!code) {
    throw std::invalid_argument(Quoted(field) +
                                " is neither an error code, such as CL_OUT_OF_RESOURCES or -5, nor "
                                "one of late, hang, lost and first-use");
  }
  if (SpecOf(fault).code) throw std::invalid_argument("a fault has only one code");
  return fault.WithCode(*code);
}

}  // namespace

Fault Fault::Parse(std::string_view text) {
  if (text == kNoPlatform) return NoPlatform();
  if (text == kNoDevice) return NoDevice();
  const std::vector<std::string_view> fields = FieldsOf(text);
  if (fields.size() < 2)
    throw std::invalid_argument(
        "a fault is FUNCTION:N[:CODE], such as clCreateBuffer:3, or no-platform or no-device");
  Fault fault = Selection(fields[0], fields[1]);
  for (size_t i = 2; i < fields.size(); ++i) fault = Amended(fault, fields[i]);
  return fault;
}

std::string Fault::ToString() const {
  if (spec_->effect == Effect::kNoPlatform) return kNoPlatform;
  if (spec_->effect == Effect::kNoDevice) return kNoDevice;
  std::string text = NameOf(spec_->function) + std::string(":");
  text +=
      spec_->predicate ? "(predicate)" : std::to_string(spec_->number) + (spec_->lasts ? "+" : "");
  const auto* const known = std::ranges::find(kEffectWords, spec_->effect, &EffectWord::effect);
  if (known != kEffectWords.end()) text += ':' + std::string(known->word);
  if (const std::optional<cl_int> code = spec_->code)
    text += ':' + (ErrorFromName(ErrorName(*code)) ? ErrorName(*code) : std::to_string(*code));
  return text;
}

}  // namespace clrig
