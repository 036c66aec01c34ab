#include "fakes/engine/llvm/helper/hls/entries.h"

#include <algorithm>
#include <regex>
#include <string>

#include "clrig/runtime/opencl.h"
#include "fakes/engine/llvm/helper/compile/conventions.h"
#include "fakes/engine/llvm/helper/hls/debug_notes.h"
#include "fakes/engine/llvm/helper/hls/library_lines.h"
#include "fakes/engine/llvm/helper/hls/preprocessed.h"

namespace clrig::internal::helper {
namespace {

// The function keeps its own name, for other units to call.
constexpr std::string_view kEntryPrefix = "clrig.entry.";

struct Candidate {
  Value function;
  SourceLine line;
  engine::KernelInfo info;
};

[[noreturn]] void Refuse(const Candidate& kernel, const std::string& what) {
  throw LinkError(kernel.line.file + ":" + std::to_string(kernel.line.line) + ": kernel " +
                  kernel.info.name + " " + what);
}

bool HasCLinkage(Value function) {
  const std::string name = NameOf(function);
  return llvm::GetLinkage(function) == llvm::Linkage::kExternal && !name.starts_with("_Z") &&
         name != "main" && !name.starts_with(kEntryPrefix);
}

bool ReturnsNothing(Value function) {
  return KindOf(llvm::GetReturnType(llvm::GlobalGetValueType(function))) == TypeKind::kVoid &&
         llvm::GetEnumAttributeAtIndex(function, 1, AttributeKind("sret")) == nullptr;
}

// Whether another function that could be a kernel needs it.
bool IsHelper(Value function) {
  std::vector<Value> callers = {function};
  for (size_t i = 0; i < callers.size(); ++i) {
    for (Value user : UsersOf(callers[i])) {
      if (llvm::IsAInstruction(user) != nullptr &&
          std::ranges::count(callers, FunctionOf(user)) == 0)
        callers.push_back(FunctionOf(user));
    }
  }
  return std::any_of(callers.begin() + 1, callers.end(),
                     [](Value each) { return HasCLinkage(each) && ReturnsNothing(each); });
}

engine::ParameterInfo InfoOf(const DebugNotes::Parameter& parameter) {
  engine::ParameterInfo info{parameter.name, parameter.type_name, CL_KERNEL_ARG_ADDRESS_PRIVATE,
                             CL_KERNEL_ARG_ACCESS_NONE};
  info.is_stream = parameter.is_stream;
  info.size = parameter.is_stream ? sizeof(uint64_t) : parameter.size;
  if (!parameter.is_pointer || parameter.is_stream) return info;
  info.address = CL_KERNEL_ARG_ADDRESS_GLOBAL;
  info.qualifiers = parameter.is_const ? CL_KERNEL_ARG_TYPE_CONST : 0;
  info.bundle = "gmem";
  return info;
}

// An interface pragma belongs to the function that begins last before it. `starts` has those of
// all.
void ReadPragmas(const engine::Unit& unit, const std::vector<SourceLine>& starts,
                 std::vector<Candidate>& candidates) {
  const auto pattern = [](const char* text) { return std::regex(text, std::regex::icase); };
  const std::regex interface = pattern(R"(^#pragma\s+HLS\s+interface\b)");
  const std::regex no_control = pattern(R"(\bap_ctrl_none\b)");
  const std::regex memory = pattern(R"(\bm_axi\b)");
  const std::regex port = pattern(R"(\bport\s*=\s*(\w+))");
  const std::regex bundle = pattern(R"(\bbundle\s*=\s*(\w+))");
  ForEachUsersLine(unit, [&](const std::string& file, size_t number, std::string_view text) {
    constexpr size_t kLongestPragma = 1000;
    const std::string line(text.substr(0, text.starts_with("#pragma") ? kLongestPragma : 0));
    if (line.empty() || !std::regex_search(line, interface)) return;
    uint32_t start = 0;
    for (const SourceLine& each : starts) {
      if (file.ends_with(each.file) && each.line <= number) start = std::max(start, each.line);
    }
    const auto owner = std::ranges::find_if(candidates, [&](const Candidate& each) {
      return file.ends_with(each.line.file) && each.line.line == start;
    });
    if (owner == candidates.end()) return;
    owner->info.is_free_running |= std::regex_search(line, no_control);
    std::smatch port_name;
    std::smatch bundle_name;
    if (!std::regex_search(line, memory) || !std::regex_search(line, port_name, port) ||
        !std::regex_search(line, bundle_name, bundle))
      return;
    for (engine::ParameterInfo& parameter : owner->info.parameters) {
      if (parameter.name == port_name[1]) parameter.bundle = bundle_name[1];
    }
  });
}

// The processor's conventions pass a struct as NAME.coerce, in two such parts, or through memory.
std::vector<Value> PartsOf(const std::vector<Value>& given, size_t& next) {
  const size_t count = next < given.size() && NameOf(given[next]).ends_with(".coerce0") ? 2 : 1;
  if (next + count > given.size()) return {};
  const auto first = given.begin() + static_cast<ptrdiff_t>(std::exchange(next, next + count));
  return {first, first + static_cast<ptrdiff_t>(count)};
}

Type TypeInEntry(const Ir& ir, const engine::ParameterInfo& info) {
  if (info.address == CL_KERNEL_ARG_ADDRESS_GLOBAL)
    return llvm::PointerTypeInContext(ir.context(), static_cast<unsigned>(AddressSpace::kGlobal));
  return info.size <= sizeof(uint64_t)
             ? ir.Integer(static_cast<unsigned>(info.size * 8))
             : llvm::ArrayType(ir.Integer(8), static_cast<unsigned>(info.size));
}

// Adds what the function takes for a value of the entry's.
void AddArguments(const Ir& ir, Value value, const engine::ParameterInfo& info,
                  const std::vector<Value>& parts, std::vector<Value>& arguments) {
  if (info.address == CL_KERNEL_ARG_ADDRESS_GLOBAL)
    return arguments.push_back(llvm::BuildPointerCast(ir.builder(), value, ir.Pointer(), ""));
  Value copy = llvm::BuildAlloca(
      ir.builder(), llvm::ArrayType(ir.Integer(8), static_cast<unsigned>(RoundUp(info.size, 8))),
      (info.name + ".addr").c_str());
  llvm::SetAlignment(copy, kMostAlignment);
  ir.Store(value, copy);
  for (size_t i = 0; i < parts.size(); ++i) {
    const bool is_in_memory =
        IsPointer(parts[i]) && NameOf(parts[i]).find(".coerce") == std::string::npos;
    arguments.push_back(is_in_memory ? copy
                                     : ir.Load(llvm::TypeOf(parts[i]), ir.Byte(copy, 8 * i)));
  }
}

void DefineEntry(const Ir& ir, llvm::Module part, const Candidate& kernel) {
  std::vector<Type> types;
  for (const engine::ParameterInfo& info : kernel.info.parameters) {
    if (info.address == CL_KERNEL_ARG_ADDRESS_PRIVATE && info.size == 0)
      Refuse(kernel, "takes \"" + info.name + "\", whose size clrig cannot tell");
    types.push_back(TypeInEntry(ir, info));
  }
  Value entry = llvm::AddFunction(
      part, (std::string(kEntryPrefix) + kernel.info.name).c_str(),
      llvm::FunctionType(ir.Void(), types.data(), static_cast<unsigned>(types.size()), 0));
  ir.Mark(entry, kHlsEntry);
  ir.AtEnd(ir.AppendBlock(entry));
  const std::vector<Value> values = ParametersOf(entry);
  const std::vector<Value> given = ParametersOf(kernel.function);
  std::vector<Value> arguments;
  size_t next = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    const engine::ParameterInfo& info = kernel.info.parameters[i];
    SetName(values[i], info.name);
    // A stream is known by its parameter's index.
    AddArguments(ir, info.is_stream ? ir.Int64(i) : values[i], info, PartsOf(given, next),
                 arguments);
  }
  if (arguments.size() != given.size()) Refuse(kernel, "takes an empty struct");
  Value construct = llvm::GetNamedFunction(part, kConstructFunction);
  if (construct == nullptr)
    construct =
        llvm::AddFunction(part, kConstructFunction, llvm::FunctionType(ir.Void(), nullptr, 0, 0));
  ir.Call(construct, {});
  CopyParameterAttributes(kernel.function, ir.Call(kernel.function, arguments));
  llvm::BuildRetVoid(ir.builder());
}

}  // namespace

void AddEntries(const Ir& ir, llvm::Module part, std::string_view text, const engine::Unit& unit,
                std::vector<engine::KernelInfo>& kernels) {
  const DebugNotes notes(text);
  std::vector<Candidate> candidates;
  std::vector<SourceLine> starts;
  for (Value f = llvm::GetFirstFunction(part); f != nullptr; f = llvm::GetNextFunction(f)) {
    llvm::Metadata subprogram = llvm::IsDeclaration(f) == 0 ? llvm::GetSubprogram(f) : nullptr;
    const std::string name = NameOf(f);
    if (subprogram == nullptr || IsOfLibrary(subprogram)) continue;
    starts.push_back(
        LineIn(llvm::DIScopeGetFile(subprogram), llvm::DISubprogramGetLine(subprogram)));
    if (!HasCLinkage(f) || !ReturnsNothing(f) || IsHelper(f)) continue;
    Candidate& candidate = candidates.emplace_back(
        Candidate{f,
                  starts.back(),
                  {.name = name, .attributes = "", .required_local = {1, 1, 1}, .parameters = {}}});
    for (const DebugNotes::Parameter& parameter : notes.ParametersOf(name)) {
      if (parameter.is_manual_burst)
        Refuse(candidate,
               "takes an hls::burst_maxi, which clrig does not have; give it a pointer unless "
               "__SYNTHESIS__ is defined");
      candidate.info.parameters.push_back(InfoOf(parameter));
    }
  }
  ReadPragmas(unit, starts, candidates);
  for (Candidate& candidate : candidates) {
    if (std::ranges::count(kernels, candidate.info.name, &engine::KernelInfo::name) != 0)
      throw LinkError("two sources define the kernel " + candidate.info.name);
    DefineEntry(ir, part, candidate);
    kernels.push_back(std::move(candidate.info));
  }
}

void DropCalledEntries(const Ir& ir, std::vector<engine::KernelInfo>& kernels) {
  std::erase_if(kernels, [&](const engine::KernelInfo& kernel) {
    Value function = llvm::GetNamedFunction(ir.module(), kernel.name.c_str());
    Value entry =
        llvm::GetNamedFunction(ir.module(), (std::string(kEntryPrefix) + kernel.name).c_str());
    if (IsHelper(function)) return true;
    SetName(function, kernel.name + ".body");
    SetName(entry, kernel.name);
    llvm::SetFunctionCallConv(entry, llvm::kKernelConvention);
    return false;
  });
}

}  // namespace clrig::internal::helper
