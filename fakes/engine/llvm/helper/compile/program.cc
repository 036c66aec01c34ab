#include "fakes/engine/llvm/helper/compile/program.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <optional>
#include <utility>

#include "clrig/runtime/opencl.h"
#include "fakes/engine/llvm/helper/compile/builtin.h"
#include "fakes/engine/llvm/helper/compile/conventions.h"
#include "fakes/engine/llvm/helper/compile/coverage.h"
#include "fakes/engine/llvm/helper/compile/front_end.h"
#include "fakes/engine/llvm/helper/compile/library.h"
#include "fakes/engine/llvm/helper/compile/signatures.h"
#include "fakes/engine/llvm/helper/hls/entries.h"
#include "fakes/engine/llvm/helper/hls/linking.h"
#include "fakes/engine/llvm/helper/hls/preprocessed.h"
#include "fakes/engine/llvm/helper/spaces/generic_pointers.h"
#include "fakes/engine/llvm/helper/spaces/program_variables.h"

namespace clrig::internal::helper {
namespace {

// Every unit's own text has the same name, so its lines keep the unit's number as their folder.
std::string Numbered(std::string ir, size_t unit) {
  constexpr std::string_view kFolder = ", directory: \".\"";
  for (size_t at = 0; (at = ir.find(kFolder, at)) != std::string::npos;)
    ir.replace(at, kFolder.size(), ", directory: \"" + std::to_string(unit) + "\"");
  return ir;
}

// A device inlines everything, so each unit calls its own copy of an `inline` function.
llvm::Module WithInlineBodies(llvm::Module unit) {
  for (Value f = llvm::GetFirstFunction(unit); f != nullptr; f = llvm::GetNextFunction(f)) {
    if (llvm::GetLinkage(f) == llvm::Linkage::kAvailableExternally)
      llvm::SetLinkage(f, llvm::Linkage::kInternal);
  }
  return unit;
}

// `v++` compiles each source alone, so a later one keeps its own definition of a name to itself.
void HideRedefinitions(const Ir& ir, llvm::Module part) {
  const auto hide = [](Value own, Value earlier) {
    if (earlier != nullptr && llvm::IsDeclaration(earlier) == 0 && llvm::IsDeclaration(own) == 0 &&
        !NameOf(own).starts_with("llvm."))
      llvm::SetLinkage(own, llvm::Linkage::kInternal);
  };
  for (Value f = llvm::GetFirstFunction(part); f != nullptr; f = llvm::GetNextFunction(f)) {
    if (llvm::GetFunctionCallConv(f) != llvm::kKernelConvention)
      hide(f, llvm::GetNamedFunction(ir.module(), NameOf(f).c_str()));
  }
  for (Value g = llvm::GetFirstGlobal(part); g != nullptr; g = llvm::GetNextGlobal(g))
    hide(g, llvm::GetNamedGlobal(ir.module(), NameOf(g).c_str()));
}

// Makes ordinary functions of SPIR's, and drops the promises that a faulty kernel would break.
void MakePlain(Value function) {
  constexpr std::array kDropped = {"convergent", "readnone", "readonly",  "memory",
                                   "noinline",   "optnone",  "norecurse", "alwaysinline"};
  if (NameOf(function).starts_with("llvm.")) return;
  if (llvm::IsDeclaration(function) == 0) {
    const bool is_kernel = llvm::GetFunctionCallConv(function) == llvm::kKernelConvention;
    SetName(function, std::string(is_kernel ? kKernelPrefix : "user.") + NameOf(function));
    llvm::SetLinkage(function, is_kernel ? llvm::Linkage::kExternal : llvm::Linkage::kInternal);
    llvm::SetSection(function, "");
  }
  llvm::SetFunctionCallConv(function, 0);
  for (const char* const mark : kDropped) Unmark(function, mark);
  Unmark(function, "min-legal-vector-width");
  const std::vector<Value> parameters = ParametersOf(function);
  for (unsigned i = 0; i < parameters.size(); ++i) {
    llvm::RemoveEnumAttributeAtIndex(function, i + 1, AttributeKind("noalias"));
    if (StructByValue(function, i) == nullptr) {
      llvm::RemoveEnumAttributeAtIndex(function, i + 1, AttributeKind("align"));
    } else {
      // Each copy that inlining makes gets this name and a number.
      SetName(parameters[i], NameOf(parameters[i]) + ".copy");
    }
  }
  for (Value call : UsersOf(function)) {
    if (OpcodeOf(call) != Opcode::kCall) continue;
    llvm::SetInstructionCallConv(call, 0);
    for (const char* const mark : kDropped) {
      if (const unsigned kind = AttributeKind(mark))
        llvm::RemoveCallSiteEnumAttribute(call, llvm::kWholeFunction, kind);
    }
  }
}

bool MayBeBuiltin(const std::string& symbol) {
  return symbol.starts_with("_Z") || symbol.starts_with("llvm.") || symbol == "printf" ||
         symbol == kCountFunction || symbol == kSpaceTestFunction ||
         symbol == "__translate_sampler_initializer";
}

// Returns what is wrong with the program, or nothing.
std::string MakeExecutable(Ir& ir, const Cache& cache, BuildReply& reply) {
  for (Value function : ir.Functions()) MakePlain(function);
  LowerSpaceTests(ir);
  reply.variables = ExtractProgramVariables(ir);
  for (Value global : ir.Globals()) {
    if (llvm::IsDeclaration(global) == 0 && !NameOf(global).starts_with("llvm."))
      llvm::SetLinkage(global, llvm::Linkage::kInternal);
  }
  ir.RunPasses("globaldce");
  std::string errors = BindLibraries(ir);
  for (Value global : ir.Globals()) {
    if (llvm::IsDeclaration(global) != 0 && SpaceOf(global) != AddressSpace::kPrivate &&
        !NumberOfProgramVariable(global))
      errors += "error: the variable " + NameOf(global) + " is used, but not defined\n";
  }
  std::vector<std::string> missing;
  for (Value function : ir.Functions()) {
    if (llvm::IsDeclaration(function) != 0 && !MayBeBuiltin(NameOf(function)) &&
        !IsMarked(function, kForeign) && !IsMarked(function, kTakesSite))
      missing.push_back(NameOf(function));
  }
  if (missing.empty()) {
    DefineBuiltins(ir);
    missing = LinkLibrary(ir, cache);
  }
  for (const std::string& name : missing)
    errors += "error: the function " + name + " is called, but not defined\n";
  return errors;
}

// No cache can tell whether the headers that a unit still includes are the same.
bool StandsAlone(const engine::Unit& unit) { return unit.directory.empty(); }

// For an object that will be linked, it is worth keeping by itself.
Translation TranslatePart(const engine::Recipe& recipe, const engine::Unit& unit,
                          const Cache& cache) {
  const bool is_whole =
      recipe.type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE && recipe.units.size() == 1;
  const std::string inputs = Encoded(std::string("unit"), unit);
  if (std::optional<Translation> kept = cache.Find<Translation>(inputs)) return *kept;
  Translation made = IsHls(unit) ? TranslateHls(unit) : Translate(unit);
  if (made.ir && !is_whole && StandsAlone(unit)) cache.Keep(inputs, made);
  return made;
}

BuiltProgram CompileAndLink(const engine::Recipe& recipe, bool has_coverage, bool is_stand_in,
                            const Cache& cache) {
  BuiltProgram built;
  std::string& log = built.reply.log;
  std::optional<Ir> ir;
  try {
    for (size_t i = 0; i < recipe.units.size(); ++i) {
      Translation unit = TranslatePart(recipe, recipe.units[i], cache);
      // The parts of a link had their warnings reported when they were compiled.
      if (!unit.ir || recipe.units.size() == 1 || is_stand_in || IsHls(recipe.units[i]))
        log += unit.log;
      if (!unit.ir) return built;
      std::ranges::move(unit.unlisted, std::back_inserter(built.reply.unlisted));
      const std::string text = Numbered(std::move(*unit.ir), i);
      llvm::Module part = ir ? ir->Parse(text) : ir.emplace(text).module();
      if (IsHls(recipe.units[i])) {
        AddEntries(*ir, part, text, recipe.units[i], built.hls_kernels);
        KeepUnitApart(*ir, part, i == 0);
      } else if (is_stand_in && i > 0) {
        HideRedefinitions(*ir, part);
      }
      part = WithInlineBodies(part);
      if (has_coverage && recipe.type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
        MarkForCounting(*ir, part, static_cast<uint32_t>(i), built.reply.coverage);
      if (i > 0) ir->Link(part);
    }
  } catch (const LinkError& error) {
    log += std::string("error: ") + error.what() + "\n";
    return built;
  }
  if (ir && recipe.type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE) {
    built.reply.kernels = DescribeKernels(*ir);
    DropCalledEntries(*ir, built.hls_kernels);
    DefineConstruction(*ir);
    std::ranges::copy(built.hls_kernels, std::back_inserter(built.reply.kernels));
    const std::string errors = MakeExecutable(*ir, cache, built.reply);
    log += errors;
    if (!errors.empty()) return built;
    NoteWritesThroughConst(*ir, built.reply.kernels);
    built.bitcode = ir->Bitcode();
  }
  built.reply.succeeded = true;
  return built;
}

BuiltProgram FindOrBuild(engine::Recipe recipe, bool has_coverage, bool is_stand_in,
                         const Cache& cache) {
  for (engine::Unit& unit : recipe.units) unit.flags += has_coverage ? kCoverageFlags : "";
  const std::string inputs = Encoded(std::string("program"), recipe, is_stand_in);
  if (std::optional<BuiltProgram> kept = cache.Find<BuiltProgram>(inputs)) return *kept;
  const auto needs_generic_pointers = [&](const engine::Unit& unit) {
    return !IsHls(unit) && HasUsedUnlistedGenericPointers(TranslatePart(recipe, unit, cache));
  };
  if (recipe.units.size() > 1 && std::ranges::any_of(recipe.units, needs_generic_pointers))
    std::ranges::for_each(recipe.units, GrantGenericPointers);
  BuiltProgram built = CompileAndLink(recipe, has_coverage, is_stand_in, cache);
  if (built.reply.succeeded && std::ranges::all_of(recipe.units, StandsAlone))
    cache.Keep(inputs, built);
  return built;
}

}  // namespace

BuiltProgram BuildProgram(const BuildRequest& request, const Cache& cache) {
  BuiltProgram failed;
  engine::Recipe recipe = request.recipe;
  bool is_changed = false;
  for (engine::Unit& unit : recipe.units) {
    if (!IsHls(unit) || StandsAlone(unit)) continue;
    if (!Preprocess(unit, failed.reply.log)) return failed;
    is_changed = true;
  }
  BuiltProgram built = FindOrBuild(recipe, request.has_coverage, request.design.has_value(), cache);
  built.reply.log.insert(0, failed.reply.log);
  if (is_changed) built.reply.units = std::move(recipe.units);
  return built;
}

}  // namespace clrig::internal::helper
