#include "clrig/tools/golden/parse/binding.h"

#include <algorithm>
#include <string>

#include <fmt/core.h>

#include "clrig/tools/golden/data/case_error.h"
#include "clrig/tools/golden/data/suggest.h"

namespace clrig::internal::golden {
namespace {

using Kind = Parameter::Kind;

std::string DescribeType(const Parameter& parameter) {
  std::string text = parameter.type_name;
  if (parameter.type && FindElementType(text) != parameter.type) {
    text += " (" + parameter.type->name() + ")";
  }
  return text;
}

void RequireKind(const Parameter& parameter, Kind given) {
  if (parameter.kind == given) return;
  const std::string type = DescribeType(parameter);
  switch (parameter.kind) {
    case Kind::kBuffer:
      throw CaseError(fmt::format("it points to {}, so it takes a buffer's name", type));
    case Kind::kLocal:
      throw CaseError(
          "it points to local memory, so it takes { local_count = N } or { local_bytes = N }");
    case Kind::kValue:
      throw CaseError(fmt::format("it is of type {}, so it takes a number", type));
    case Kind::kImage:
      throw CaseError(
          fmt::format(R"(it is an {}, so it takes the name of a buffer with "image")", type));
    case Kind::kSampler:
      throw CaseError("it is a sampler, so it takes { sampler = { ... } }");
    case Kind::kUnsupported:
      throw CaseError(fmt::format("a case cannot pass an argument of type {}", type));
    case Kind::kUnknown:
      break;
  }
}

// A kernel may view scalars as vectors and the reverse, unless padding then shifts the values.
bool CanView(ElementType buffer, ElementType pointee) {
  const bool padded = buffer.width == 3 || pointee.width == 3;
  return buffer.scalar == pointee.scalar && (!padded || buffer.slots() == pointee.slots());
}

BoundArgument BindBuffer(const Parameter& parameter, BufferArgument argument,
                         const BufferSpec& buffer) {
  RequireKind(parameter, buffer.image ? Kind::kImage : Kind::kBuffer);
  if (buffer.image && parameter.kind == Kind::kImage &&
      parameter.type_name != buffer.image->type_name) {
    throw CaseError(fmt::format(R"(it is an {}, but "{}" is an {})", parameter.type_name,
                                buffer.name, buffer.image->type_name));
  }
  const ElementType type = buffer.data.type();
  if (parameter.type && !CanView(type, *parameter.type)) {
    const bool same_scalar = type.scalar == parameter.type->scalar;
    throw CaseError(fmt::format(R"(it points to {}, but buffer "{}" holds {}{})",
                                DescribeType(parameter), buffer.name, type.name(),
                                same_scalar ? "; a vector of 3 takes the room of 4" : ""));
  }
  return argument;
}

BoundArgument BindLocal(const Parameter& parameter, LocalArgument argument) {
  RequireKind(parameter, Kind::kLocal);
  if (argument.in_bytes) return LocalBytes{argument.size};
  if (!parameter.type)
    throw CaseError(R"(the size of its elements is not known; use "local_bytes")");
  return LocalBytes{argument.size * parameter.type->size()};
}

BoundArgument BindValue(const Parameter& parameter, const ValueArgument& argument) {
  RequireKind(parameter, Kind::kValue);
  if (!parameter.type && !argument.type) {
    throw CaseError(
        R"(its type is not known; state it, as in { type = "float", value = 2 } or { struct = [...] })");
  }
  const ElementType type = parameter.type ? *parameter.type : *argument.type;
  if (argument.type.value_or(type) != type) {
    throw CaseError(
        fmt::format("it is of type {}, not {}", DescribeType(parameter), argument.type->name()));
  }
  const size_t count = argument.components.size();
  if (count != 1 && count != type.width) {
    throw CaseError(fmt::format("it is of type {}, but has {} values", type.name(), count));
  }
  ValueBytes bytes(type.size());
  for (size_t i = 0; i < type.width; ++i) {
    StoreNumber(argument.components[i % count], type.scalar, &bytes[i * SizeOf(type.scalar)]);
  }
  return bytes;
}

BoundArgument Bind(const Parameter& parameter, const Argument& argument,
                   const std::vector<BufferSpec>& buffers) {
  if (const auto* buffer = std::get_if<BufferArgument>(&argument.given)) {
    return BindBuffer(parameter, *buffer, buffers[buffer->buffer]);
  }
  if (const auto* local = std::get_if<LocalArgument>(&argument.given))
    return BindLocal(parameter, *local);
  if (const auto* sampler = std::get_if<SamplerArgument>(&argument.given)) {
    RequireKind(parameter, Kind::kSampler);
    return *sampler;
  }
  if (const auto* members = std::get_if<StructArgument>(&argument.given)) {
    RequireKind(parameter, Kind::kValue);
    if (parameter.type)
      throw CaseError(fmt::format("it is of type {}, not a struct", DescribeType(parameter)));
    return members->bytes;
  }
  return BindValue(parameter, std::get<ValueArgument>(argument.given));
}

size_t FindParameter(const KernelStep& step, const Signature& signature, const Argument& argument) {
  if (std::ranges::count(signature, Kind::kUnknown, &Parameter::kind) != 0) {
    throw CaseError(
        fmt::format(
            R"(the program does not name the arguments of kernel "{}"; give "args" as an array)",
            step.kernel),
        argument.line);
  }
  const auto found = std::ranges::find(signature, *argument.name, &Parameter::name);
  if (found == signature.end()) {
    throw CaseError(fmt::format(R"(kernel "{}" has no argument "{}"; {})", step.kernel,
                                *argument.name, Suggest(*argument.name, NamesOf(signature))),
                    argument.line);
  }
  return static_cast<size_t>(found - signature.begin());
}

// For each parameter, its argument or null.
std::vector<const Argument*> MatchArguments(const KernelStep& step, const Signature& signature) {
  std::vector<const Argument*> matched(signature.size());
  for (size_t i = 0; i < step.arguments.size(); ++i) {
    const Argument& argument = step.arguments[i];
    if (!argument.name && step.arguments.size() != signature.size()) {
      throw CaseError(fmt::format(R"(kernel "{}" takes {} arguments, not {})", step.kernel,
                                  signature.size(), step.arguments.size()),
                      step.arguments_line);
    }
    matched[argument.name ? FindParameter(step, signature, argument) : i] = &argument;
  }
  return matched;
}

}  // namespace

std::vector<BoundArgument> BindArguments(const KernelStep& step, const Signature& signature,
                                         const std::vector<BufferSpec>& buffers) {
  const std::vector<const Argument*> arguments = MatchArguments(step, signature);
  std::vector<BoundArgument> bindings;
  for (size_t i = 0; i < signature.size(); ++i) {
    const Parameter& parameter = signature[i];
    const std::string subject = fmt::format(
        R"(argument {} of kernel "{}")",
        parameter.name.empty() ? std::to_string(i) : '"' + parameter.name + '"', step.kernel);
    if (arguments[i] == nullptr) throw CaseError(subject + " is missing", step.arguments_line);
    bindings.push_back(AtLine(arguments[i]->line, subject,
                              [&] { return Bind(parameter, *arguments[i], buffers); }));
  }
  return bindings;
}

}  // namespace clrig::internal::golden
