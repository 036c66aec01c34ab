#include "fakes/engine/llvm/helper/hls/linking.h"

#include <cxxabi.h>
#include <dlfcn.h>

#include <cstdlib>
#include <memory>
#include <regex>
#include <vector>

#include "fakes/engine/llvm/helper/compile/conventions.h"
#include "fakes/engine/llvm/helper/compile/coverage.h"
#include "fakes/engine/llvm/helper/compile/lines.h"
#include "fakes/engine/llvm/helper/hls/entries.h"

namespace clrig::internal::helper {
namespace {

std::string Demangled(const std::string& symbol) {
  const std::unique_ptr<char, decltype(&std::free)> name(
      symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr)
                               : nullptr,
      std::free);
  return name ? name.get() : symbol;
}

// The engine takes a variable in no address space for its own.
void MoveToDeviceMemory(const Ir& ir, Value variable) {
  const bool is_constant = llvm::IsGlobalConstant(variable) != 0;
  const std::string name = Demangled(NameOf(variable));
  Value moved = llvm::AddGlobalInAddressSpace(
      ir.module(), llvm::GlobalGetValueType(variable), "",
      static_cast<unsigned>(is_constant ? AddressSpace::kConstant : AddressSpace::kGlobal));
  llvm::SetGlobalConstant(moved, is_constant ? 1 : 0);
  llvm::SetLinkage(moved, llvm::Linkage::kInternal);
  llvm::SetAlignment(moved, llvm::GetAlignment(variable));
  llvm::SetInitializer(moved, llvm::GetInitializer(variable));
  llvm::ReplaceAllUsesWith(variable, llvm::ConstAddrSpaceCast(moved, ir.Pointer()));
  llvm::DeleteGlobal(variable);
  SetName(moved, name.substr(name.rfind(':') + 1));
}

// Only a library of Vitis defines the functions of hls_math.h. Those of floats or doubles that have
// a namesake in the C library get that.
void BindMathFunction(const Ir& ir, Value function) {
  static const std::regex kSignature(R"(hls::(\w+)\((float|double|int)(, \2)*\))");
  const std::string signature = Demangled(NameOf(function));
  std::smatch parts;
  if (!signature.starts_with("hls::") || !std::regex_match(signature, parts, kSignature) ||
      (parts[2] == "int" && parts[1] != "abs"))
    return;
  std::string name = parts[1] == "abs" && parts[2] != "int" ? "fabs" : parts[1].str();
  const auto exists = [](const std::string& symbol) {
    return dlsym(RTLD_DEFAULT, symbol.c_str()) != nullptr;
  };
  // Every such function has both forms, and one for floats may be called by either name.
  if (parts[2] != "int" && !exists(name + "f") && !(parts[2] == "float" && name.ends_with('f')))
    return;
  if (parts[2] == "float" && exists(name + "f")) name += 'f';
  if (!exists(name)) return;
  if (Value known = llvm::GetNamedFunction(ir.module(), name.c_str())) {
    llvm::ReplaceAllUsesWith(function, known);
  } else {
    SetName(function, name);
  }
}

std::string UndefinedFunction(Value function) {
  std::string error =
      "error: the function " + Demangled(NameOf(function)) + " is called, but not defined\n";
  for (Value call : UsersOf(function)) {
    if (llvm::IsAInstruction(call) == nullptr) continue;
    const std::vector<SourceLine> lines = LinesOf(call);
    if (!lines.empty()) return lines[0].file + ":" + std::to_string(lines[0].line) + ": " + error;
  }
  return error;
}

// An assertion, abort and throw would end the whole process.
void EndLaunchAtCallsOf(const Ir& ir, Value function) {
  const bool is_assertion = NameOf(function) == "__assert_fail";
  for (Value call : UsersOf(function)) {
    if (CalleeOf(call) != function) continue;
    ir.Before(call);
    Value text = is_assertion ? llvm::GetOperand(call, 0) : llvm::ConstNull(ir.Pointer());
    ir.Mark(CalleeOf(ir.Call("clrig_abort", ir.Void(), {ir.Int32(0), text})), kTakesSite);
  }
}

// Clang copies some of the C++ library's functions, which touch that library's own memory.
void PreferLibrarysOwn(llvm::Module part) {
  for (Value f = llvm::GetFirstFunction(part); f != nullptr; f = llvm::GetNextFunction(f)) {
    const std::string name = NameOf(f);
    if (llvm::GetLinkage(f) != llvm::Linkage::kAvailableExternally || !name.starts_with("_Z") ||
        dlsym(RTLD_DEFAULT, name.c_str()) == nullptr)
      continue;
    SetName(f, "");
    llvm::ReplaceAllUsesWith(f, llvm::AddFunction(part, name.c_str(), llvm::GlobalGetValueType(f)));
  }
}

}  // namespace

void KeepUnitApart(const Ir& ir, llvm::Module part, bool is_first) {
  PreferLibrarysOwn(part);
  const auto hide = [&](Value own, Value earlier) {
    if (llvm::IsDeclaration(own) != 0 || NameOf(own).starts_with("llvm.")) return;
    llvm::SetComdat(own, nullptr);
    if (llvm::GetLinkage(own) != llvm::Linkage::kExternal ||
        (!is_first && earlier != nullptr && llvm::IsDeclaration(earlier) == 0))
      llvm::SetLinkage(own, llvm::Linkage::kInternal);
  };
  for (Value f = llvm::GetFirstFunction(part); f != nullptr; f = llvm::GetNextFunction(f)) {
    const std::string name = NameOf(f);
    hide(f, llvm::GetNamedFunction(ir.module(), name.c_str()));
    for (const char* const mark : {"target-cpu", "target-features", "tune-cpu"}) Unmark(f, mark);
    if (name.starts_with(kEnginePrefix)) {
      ir.Mark(f, kTakesSite);
    } else if (llvm::IsDeclaration(f) != 0 && !name.starts_with("llvm.") &&
               name != kCountFunction) {
      ir.Mark(f, kForeign);
    }
  }
  for (Value g = llvm::GetFirstGlobal(part); g != nullptr; g = llvm::GetNextGlobal(g)) {
    if (llvm::GetLinkage(g) == llvm::Linkage::kAvailableExternally) {
      llvm::SetInitializer(g, nullptr);
      llvm::SetLinkage(g, llvm::Linkage::kExternal);
    }
    hide(g, llvm::GetNamedGlobal(ir.module(), NameOf(g).c_str()));
  }
}

void DefineConstruction(const Ir& ir) {
  Value construct = llvm::GetNamedFunction(ir.module(), kConstructFunction);
  if (construct == nullptr) return;
  Block start = ir.AppendBlock(construct);
  Block first_time = ir.AppendBlock(construct);
  Block end = ir.AppendBlock(construct);
  Value is_done = ir.OwnGlobal("constructed", ir.Integer(8));
  ir.AtEnd(start);
  llvm::BuildCondBr(
      ir.builder(),
      ir.Compare(llvm::Predicate::kEqual, ir.Load(ir.Integer(8), is_done), Splat(ir.Integer(8), 0)),
      first_time, end);
  ir.AtEnd(first_time);
  ir.Store(Splat(ir.Integer(8), 1), is_done);
  if (Value list = llvm::GetNamedGlobal(ir.module(), "llvm.global_ctors")) {
    for (Value each : OperandsOf(llvm::GetInitializer(list)))
      ir.Call(llvm::GetOperand(each, 1), {});
    llvm::DeleteGlobal(list);
  }
  llvm::BuildBr(ir.builder(), end);
  ir.AtEnd(end);
  llvm::BuildRetVoid(ir.builder());
}

std::string BindLibraries(const Ir& ir) {
  std::string errors;
  for (Value function : ir.Functions()) {
    if (llvm::IsDeclaration(function) == 0 || !IsMarked(function, kForeign)) continue;
    BindMathFunction(ir, function);
    if (UsersOf(function).empty()) continue;
    const std::string name = NameOf(function);
    if (name == "pthread_create" || name.starts_with("_ZNSt6thread")) {
      errors += "error: a kernel starts a thread, as hls::task does, and clrig cannot run that\n";
    } else if (dlsym(RTLD_DEFAULT, name.c_str()) == nullptr) {
      errors += UndefinedFunction(function);
    } else if (IsMarked(function, "noreturn")) {
      EndLaunchAtCallsOf(ir, function);
    }
  }
  for (Value variable : ir.Globals()) {
    if (SpaceOf(variable) != AddressSpace::kPrivate) continue;
    if (llvm::IsDeclaration(variable) == 0) {
      MoveToDeviceMemory(ir, variable);
    } else if (dlsym(RTLD_DEFAULT, NameOf(variable).c_str()) == nullptr) {
      errors +=
          "error: the variable " + Demangled(NameOf(variable)) + " is used, but not defined\n";
    }
  }
  return errors;
}

}  // namespace clrig::internal::helper
