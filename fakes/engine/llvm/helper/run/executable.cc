#include "fakes/engine/llvm/helper/run/executable.h"

#include <stdexcept>
#include <utility>

#include "fakes/engine/llvm/helper/compile/toolchain.h"
#include "fakes/engine/llvm/helper/spaces/program_variables.h"

namespace clrig::internal::helper {

LoadedCode::LoadedCode(const MachineCode& code, std::span<const engine::ProgramVariable> variables,
                       uint64_t block) {
  llvm::Jit jit = nullptr;
  Check(llvm::OrcCreateLLJIT(&jit, nullptr));
  jit_.reset(jit, llvm::OrcDisposeLLJIT);
  llvm::Dylib library = llvm::OrcLLJITGetMainJITDylib(jit);
  llvm::Generator own_symbols = nullptr;
  Check(llvm::OrcCreateDynamicLibrarySearchGeneratorForProcess(&own_symbols, 0, nullptr, nullptr));
  llvm::OrcJITDylibAddGenerator(library, own_symbols);
  std::vector<llvm::PlacedSymbol> symbols;
  for (const engine::ProgramVariable& variable : variables) {
    const std::string name = SymbolOfProgramVariable(symbols.size());
    symbols.push_back({llvm::OrcLLJITMangleAndIntern(jit, name.c_str()), block + variable.offset});
  }
  if (!symbols.empty())
    Check(
        llvm::OrcJITDylibDefine(library, llvm::OrcAbsoluteSymbols(symbols.data(), symbols.size())));
  Check(llvm::OrcLLJITAddObjectFile(
      jit, library,
      llvm::CreateMemoryBufferWithMemoryRangeCopy(code.object.data(), code.object.size(), "")));
  const auto find = [&](const char* name) {
    uint64_t address = 0;
    Check(llvm::OrcLLJITLookup(jit, &address, name));
    return address;
  };
  state = reinterpret_cast<State*>(find(kStateSymbol));
  row = reinterpret_cast<Row>(find(kRowSymbol));
  if (code.plan.global_count > 0) globals = reinterpret_cast<const uint64_t*>(find(kGlobalsSymbol));
}

void Executable::UseVariables(uint64_t block) {
  if (variables_.empty()) return;
  if (block == 0) throw std::runtime_error("its program's variables have no memory");
  if (std::exchange(block_, block) != block) kernels_.clear();
  uint8_t& is_initialized = *reinterpret_cast<uint8_t*>(block);
  if (is_initialized != 0) return;
  Load({kInitializerKernel}, 1).copies[0].row(kFirstPhase, 0, 1);
  is_initialized = 1;
}

const LoadedKernel& Executable::Load(const KernelVariant& variant, size_t threads,
                                     uint32_t compute_unit) {
  if (const auto known = kernels_.find({variant, compute_unit}); known != kernels_.end())
    return known->second;
  MachineCode code = cache_.FindOrMake(Encoded(std::string("kernel"), digest_, variant),
                                       [&] { return CompileKernel(bitcode_, variant); });
  std::vector<LoadedCode> copies;
  while (copies.size() < threads) copies.emplace_back(code, variables_, block_);
  return kernels_[{variant, compute_unit}] = {std::move(code.plan), std::move(copies)};
}

}  // namespace clrig::internal::helper
