#include "fakes/engine/llvm/helper/hls/debug_notes.h"

#include <algorithm>
#include <charconv>

namespace clrig::internal::helper {
namespace {

// Empty if the note has no such field.
std::string_view FieldOf(std::string_view note, const std::string& name) {
  size_t at = std::min(note.find("(" + name + ": "), note.find(", " + name + ": "));
  if (at == std::string_view::npos) return {};
  at = note.find(": ", at) + 2;
  if (note[at] == '"') return note.substr(at + 1, note.find('"', at + 1) - at - 1);
  return note.substr(at, note.find_first_of(",)", at) - at);
}

uint64_t NumberIn(std::string_view note, const std::string& name) {
  const std::string_view text = FieldOf(note, name);
  uint64_t number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

bool IsIndirect(std::string_view type) {
  const std::string_view tag = FieldOf(type, "tag");
  return tag == "DW_TAG_pointer_type" || tag.ends_with("reference_type");
}

}  // namespace

DebugNotes::DebugNotes(std::string_view ir) : ir_(ir) {
  for (size_t at = 0; (at = ir.find("\n!", at)) != std::string_view::npos;) {
    const std::string_view line = ir.substr(at + 1, ir.find('\n', at + 1) - at - 1);
    notes_.emplace(line.substr(0, line.find(' ')), line);
    at += line.size() + 1;
  }
}

std::string_view DebugNotes::Note(std::string_view reference) const {
  const auto found = notes_.find(reference);
  return found == notes_.end() ? std::string_view() : found->second;
}

// Without typedefs and qualifiers.
std::string_view DebugNotes::Plain(std::string_view type, bool& is_const) const {
  while (type.find("!DIDerivedType(") != std::string_view::npos && !IsIndirect(type)) {
    is_const |= FieldOf(type, "tag") == "DW_TAG_const_type";
    type = Note(FieldOf(type, "baseType"));
  }
  return type;
}

std::string DebugNotes::NameOfType(std::string_view type) const {
  if (type.empty()) return "void";
  if (const std::string_view name = FieldOf(type, "name"); !name.empty()) return std::string(name);
  if (FieldOf(type, "baseType").empty()) return "struct";
  return NameOfType(Note(FieldOf(type, "baseType"))) + (IsIndirect(type) ? "*" : "");
}

std::vector<DebugNotes::Parameter> DebugNotes::ParametersOf(const std::string& function) const {
  std::string_view subprogram;
  for (size_t at = 0; (at = ir_.find("@" + function + "(", at + 1)) != std::string_view::npos;) {
    const size_t begin = ir_.rfind('\n', at) + 1;
    const std::string_view line = ir_.substr(begin, ir_.find('\n', at) - begin);
    const size_t mark = line.find("!dbg ");
    if (line.starts_with("define ") && mark != std::string_view::npos)
      subprogram = Note(line.substr(mark + 5, line.find(' ', mark + 5) - mark - 5));
  }
  std::vector<Parameter> parameters;
  const std::string_view list = Note(FieldOf(subprogram, "retainedNodes"));
  for (size_t at = list.find('{'); (at = list.find('!', at)) != std::string_view::npos; ++at) {
    const std::string_view variable = Note(list.substr(at, list.find_first_of(",}", at) - at));
    if (NumberIn(variable, "arg") == 0) continue;
    const std::string_view declared = Note(FieldOf(variable, "type"));
    Parameter parameter{std::string(FieldOf(variable, "name")), NameOfType(declared)};
    std::string_view type = Plain(declared, parameter.is_const);
    parameter.is_const = false;
    parameter.is_pointer = IsIndirect(type);
    if (parameter.is_pointer) type = Plain(Note(FieldOf(type, "baseType")), parameter.is_const);
    parameter.size = parameter.is_pointer ? 0 : NumberIn(type, "size") / 8;
    parameter.is_stream = FieldOf(type, "identifier").starts_with("_ZTSN3hls6streamI");
    parameter.is_manual_burst = FieldOf(type, "identifier").starts_with("_ZTSN3hls10burst_maxiI");
    parameters.push_back(std::move(parameter));
  }
  return parameters;
}

}  // namespace clrig::internal::helper
