#include "fakes/engine/llvm/helper/compile/builtin.h"

#include <set>
#include <sstream>

#include "fakes/engine/llvm/helper/compile/builtin_names.h"
#include "fakes/engine/llvm/helper/compile/conventions.h"

namespace clrig::internal::helper {

Builtin::Builtin(Value declaration)
    : symbol(NameOf(declaration)),
      name(SplitSymbol(symbol).first),
      signature(SplitSymbol(symbol).second),
      result(llvm::GetReturnType(llvm::GlobalGetValueType(declaration))) {
  for (Value parameter : ParametersOf(declaration)) parameters.push_back(llvm::TypeOf(parameter));
}

std::string Builtin::Define(std::string_view attributes, std::string_view body) const {
  const auto type = [&](size_t i) { return i < parameters.size() ? TextOf(parameters[i]) : ""; };
  std::string text = "define $result @" + symbol + "(";
  for (size_t i = 0; i < parameters.size(); ++i)
    text += (i == 0 ? "" : ", ") + type(i) + " %a" + std::to_string(i);
  text.append(") nounwind ").append(attributes).append(" {\n").append(body) += "\n}\n";
  return Fill(text, {{"result", TextOf(result)},
                     {"t0", type(0)},
                     {"t1", type(1)},
                     {"t2", type(2)},
                     {"t3", type(3)},
                     {"t4", type(4)}});
}

std::string EachLane(unsigned lanes, const std::string& lane, const std::string& value) {
  if (lanes == 1) return value;
  std::string text;
  for (unsigned i = 0; i < lanes; ++i)
    text.append(i == 0 ? "<" : ", ").append(lane).append(" ").append(value);
  return text + ">";
}

std::string LibrarySymbol(std::string_view name, std::string_view signature) {
  const std::string renamed = "_cl_" + std::string(name);
  return "_Z" + std::to_string(renamed.size()) + renamed + std::string(signature);
}

void DefineBuiltins(Ir& ir) {
  std::string text = R"(
@clrig.state = external global [0 x i8]
declare void @clrig.stop(i32, i32, i32) nounwind "clrig-site"
define void @clrig.order(i32, i32, i32) nounwind "clrig-trusted" { ret void }
define void @clrig.fence(i32, i32, i32) nounwind "clrig-trusted" { ret void }
)";
  std::set<std::string> declarations;
  for (Value function : ir.Functions()) {
    if (llvm::IsDeclaration(function) == 0 || IsMarked(function, kForeign)) continue;
    const Builtin builtin(function);
    for (const auto define :
         {DefineWorkItemFunction, DefineAtomicFunction, DefineImageFunction, DefineMemoryFunction,
          DefineCopyFunction, DefineHalfFunction, DefineCollectiveFunction, DefineSubGroupQuery}) {
      // A definition declares what it calls, but a module may declare that only once.
      std::istringstream lines(define(builtin));
      for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with("declare") || declarations.insert(line).second) text += line + "\n";
      }
    }
  }
  ir.Link(ir.Parse(text.append(kSharedMetadata)));
}

}  // namespace clrig::internal::helper
