#include "fakes/engine/llvm/helper/compile/library.h"

#include <algorithm>
#include <map>

#include "fakes/engine/llvm/helper/compile/builtin.h"
#include "fakes/engine/llvm/helper/compile/conventions.h"
#include "fakes/engine/llvm/helper/compile/toolchain.h"

namespace clrig::internal::helper {
namespace {

// Empty if the library cannot serve it. It must touch no memory unseen.
std::string SymbolFor(Value declaration) {
  const Builtin builtin(declaration);
  if (builtin.symbol.starts_with(kLibraryPrefix))
    return builtin.symbol.substr(kLibraryPrefix.size());
  if (builtin.signature.empty() || std::ranges::any_of(ParametersOf(declaration), IsPointer))
    return "";
  return LibrarySymbol(builtin.name, builtin.signature);
}

llvm::Module OpenLibrary(const Ir& ir) {
  const std::string& path = Toolchain::Get().builtins;
  llvm::Buffer bytes = nullptr;
  char* message = nullptr;
  if (llvm::CreateMemoryBufferWithContentsOfFile(path.c_str(), &bytes, &message) != 0)
    throw std::runtime_error("cannot read " + path + ": " + TakeMessage(message));
  llvm::Module library = nullptr;
  if (llvm::GetBitcodeModuleInContext2(ir.context(), bytes, &library) != 0)
    throw std::runtime_error("POCL's LLVM cannot read " + path);
  // The linker then takes, and reads, only what is needed.
  const auto offer = [](Value global) {
    if (llvm::IsDeclaration(global) == 0 && llvm::GetLinkage(global) == llvm::Linkage::kExternal)
      llvm::SetLinkage(global, llvm::Linkage::kLinkOnce);
  };
  for (Value f = llvm::GetFirstFunction(library); f != nullptr; f = llvm::GetNextFunction(f))
    offer(f);
  for (Value g = llvm::GetFirstGlobal(library); g != nullptr; g = llvm::GetNextGlobal(g)) offer(g);
  return library;
}

// Bitcode with these functions of the library, and what they need.
std::string Extract(const std::vector<std::string>& symbols) {
  Ir part;
  for (const std::string& symbol : symbols)
    llvm::AddFunction(part.module(), symbol.c_str(),
                      llvm::FunctionType(part.Void(), nullptr, 0, 0));
  part.Link(OpenLibrary(part));
  llvm::StripModuleDebugInfo(part.module());
  for (Value function : part.Functions()) {
    for (const char* const mark :
         {"optnone", "noinline", "target-cpu", "target-features", "tune-cpu",
          "min-legal-vector-width", "frame-pointer", "convergent"})
      Unmark(function, mark);
    if (llvm::IsDeclaration(function) != 0) continue;
    part.Mark(function, kTrusted);
    for (Value instruction : InstructionsOf(function)) {
      if (OpcodeOf(instruction) != Opcode::kCall) continue;
      llvm::RemoveCallSiteEnumAttribute(instruction, llvm::kWholeFunction,
                                        AttributeKind("convergent"));
    }
  }
  return part.Bitcode();
}

// The library follows the processor's conventions, under which a vector may pass as a number or
// through memory. So everything goes through memory here, which the optimiser undoes.
void Adapt(const Ir& ir, Value adapter, Value target) {
  Block body = ir.AppendBlock(adapter);
  Type slot_type = llvm::ArrayType(ir.Integer(8), kMostAlignment);
  const auto slot = [&](Value value) {
    Value memory = llvm::BuildAlloca(ir.builder(), slot_type, "");
    llvm::SetAlignment(memory, kMostAlignment);
    if (value != nullptr) ir.Store(value, memory);
    return memory;
  };
  ir.AtEnd(body);
  const std::vector<Value> given = ParametersOf(adapter);
  const std::vector<Value> wanted = ParametersOf(target);
  std::vector<Value> arguments;
  if (wanted.size() > given.size()) arguments.push_back(slot(nullptr));
  for (Value value : given) {
    Type type = llvm::TypeOf(wanted.at(arguments.size()));
    if (type != llvm::TypeOf(value))
      value = KindOf(type) == TypeKind::kPointer ? slot(value) : ir.Load(type, slot(value));
    arguments.push_back(value);
  }
  Value call = ir.Call(target, arguments);
  CopyParameterAttributes(target, call);
  llvm::SetInstructionCallConv(call, llvm::GetFunctionCallConv(target));
  Type result = llvm::GetReturnType(llvm::GlobalGetValueType(adapter));
  if (KindOf(result) == TypeKind::kVoid) {
    llvm::BuildRetVoid(ir.builder());
  } else {
    llvm::BuildRet(ir.builder(),
                   ir.Load(result, wanted.size() > given.size() ? arguments[0] : slot(call)));
  }
  ir.Mark(adapter, kTrusted);
}

}  // namespace

std::vector<std::string> LinkLibrary(Ir& ir, const Cache& cache) {
  std::vector<std::string> missing;
  std::map<std::string, std::string> adapters;  // and the symbols that they lead to
  std::vector<std::string> symbols;
  for (Value function : ir.Functions()) {
    if (llvm::IsDeclaration(function) == 0 || IsMarked(function, kForeign)) continue;
    const std::string name = NameOf(function);
    if (const std::string symbol = SymbolFor(function); !symbol.empty()) {
      adapters[name] = symbol;
      symbols.push_back(symbol);
    } else if (name.starts_with("_Z")) {
      missing.push_back(Builtin(function).name);
    }
  }
  if (symbols.empty()) return missing;
  std::ranges::sort(symbols);
  symbols.erase(std::ranges::unique(symbols).begin(), symbols.end());
  for (const std::string& symbol : symbols)
    llvm::AddFunction(ir.module(), symbol.c_str(), llvm::FunctionType(ir.Void(), nullptr, 0, 0));
  ir.Link(ir.Parse(cache.FindOrMake(Encoded(std::string("library"), symbols),
                                    [&] { return Extract(symbols); })));
  for (const auto& [name, symbol] : adapters) {
    Value adapter = llvm::GetNamedFunction(ir.module(), name.c_str());
    Value target = llvm::GetNamedFunction(ir.module(), symbol.c_str());
    if (llvm::IsDeclaration(target) != 0) {
      missing.push_back(Builtin(adapter).name);
    } else {
      Adapt(ir, adapter, target);
    }
  }
  return missing;
}

}  // namespace clrig::internal::helper
