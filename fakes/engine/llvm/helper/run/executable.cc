#include "fakes/engine/llvm/helper/run/executable.h"

#include <utility>

#include "fakes/engine/llvm/helper/compile/toolchain.h"

namespace clrig::internal::helper {

LoadedCode::LoadedCode(const MachineCode& code) {
  llvm::Jit jit = nullptr;
  Check(llvm::OrcCreateLLJIT(&jit, nullptr));
  jit_.reset(jit, llvm::OrcDisposeLLJIT);
  llvm::Dylib library = llvm::OrcLLJITGetMainJITDylib(jit);
  llvm::Generator own_symbols = nullptr;
  Check(llvm::OrcCreateDynamicLibrarySearchGeneratorForProcess(&own_symbols, 0, nullptr, nullptr));
  llvm::OrcJITDylibAddGenerator(library, own_symbols);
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

const LoadedKernel& Executable::Load(const KernelVariant& variant, size_t threads,
                                     uint32_t compute_unit) {
  if (const auto known = kernels_.find({variant, compute_unit}); known != kernels_.end())
    return known->second;
  MachineCode code = cache_.FindOrMake(Encoded(std::string("kernel"), digest_, variant),
                                       [&] { return CompileKernel(bitcode_, variant); });
  std::vector<LoadedCode> copies;
  while (copies.size() < threads) copies.emplace_back(code);
  return kernels_[{variant, compute_unit}] = {std::move(code.plan), std::move(copies)};
}

}  // namespace clrig::internal::helper
