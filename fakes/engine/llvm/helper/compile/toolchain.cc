#include "fakes/engine/llvm/helper/compile/toolchain.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <sstream>
#include <stdexcept>
#include <vector>

#include "clrig/fakes/pocl/cache_folder.h"
#include "clrig/fakes/pocl/library.h"

namespace clrig::internal::helper {
namespace {

namespace fs = std::filesystem;

constexpr int kOldestLlvm = 15;

#if defined(__aarch64__)
constexpr std::string_view kArchitecture = "AArch64";
#else
constexpr std::string_view kArchitecture = "X86";
#endif

void* PoclLibrary() {
  static void* const library = [] {
    const std::string name = FindPoclLibrary().value_or("libpocl.so.2");
    if (void* const opened = dlopen(name.c_str(), RTLD_LAZY)) return opened;
    const std::string reason = dlerror();
    throw std::runtime_error("POCL is missing (" + reason +
                             "); on Debian, install pocl-opencl-icd");
  }();
  return library;
}

fs::path PoclPath() {
  const link_map* library = nullptr;
  dlinfo(PoclLibrary(), RTLD_DI_LINKMAP, static_cast<void*>(&library));
  return fs::canonical(library->l_name);
}

fs::path LlvmPath() {
  Dl_info library{};
  dladdr(llvm::RequireSymbol("LLVMContextCreate"), &library);
  return fs::canonical(library.dli_fname);
}

// From libLLVM-15.so.1 or libLLVM.so.19.1.
int VersionIn(const std::string& name) {
  const size_t digit = name.find_first_of("123456789");
  return digit == std::string::npos ? 0 : std::stoi(name.substr(digit));
}

// LLVM reads what an older clang writes, but not what a newer one does.
void FindClang(const fs::path& llvm_path, Toolchain& tools) {
  const fs::path beside = llvm_path.parent_path().parent_path() / "bin";
  for (int version = tools.llvm_version; version >= kOldestLlvm; --version) {
    const std::string number = std::to_string(version);
    std::vector<fs::path> candidates = {beside / ("clang-" + number),
                                        "/usr/lib/llvm-" + number + "/bin/clang"};
    std::istringstream folders(internal::Variable("PATH") + ":/usr/bin");
    for (std::string folder; std::getline(folders, folder, ':');) {
      if (folder.starts_with('/')) candidates.push_back(fs::path(folder) / ("clang-" + number));
    }
    for (const fs::path& candidate : candidates) {
      if (access(candidate.c_str(), X_OK) != 0) continue;
      tools.clang = fs::canonical(candidate);
      tools.clang_version = version;
      return;
    }
  }
  const std::string wanted = "clang-" + std::to_string(tools.llvm_version);
  throw std::runtime_error("clang is missing: POCL's LLVM needs " + wanted +
                           "; install the package " + wanted + ", from where POCL came");
}

// What POCL's versions call their builds for this processor, the best first.
std::vector<std::string> BuiltinVariants(const std::string& cpu, const std::string& features) {
  const auto has = [&](const std::string& name) {
    return (features + ",").find("+" + name + ",") != std::string::npos;
  };
  std::vector<std::string> names;
  if (has("avx512vl") && has("avx512bw") && has("avx512dq")) names = {"avx512", "skylake-avx512"};
  if (has("avx2") && has("fma")) names.insert(names.end(), {"avx2", "haswell"});
  if (has("avx")) names.insert(names.end(), {"avx", "sandybridge"});
  if (has("sse4.1")) names.insert(names.end(), {"sse41", "penryn"});
  names.insert(names.end(), {cpu, "sse2", "GENERIC", "generic", ""});
  return names;
}

std::string FindBuiltins(const fs::path& pocl, const std::vector<std::string>& variants) {
  for (fs::path prefix = pocl; prefix.has_relative_path();) {
    prefix = prefix.parent_path();
    std::error_code error;
    std::vector<std::string> files;
    for (const auto& entry : fs::directory_iterator(prefix / "share/pocl", error)) {
      const std::string name = entry.path().filename();
      if (name.starts_with("kernel-") && name.find("-linux-") != std::string::npos)
        files.push_back(entry.path());
    }
    std::ranges::sort(files);
    for (const std::string& variant : variants) {
      for (const std::string& file : files) {
        // A POCL that was built for one processor has only that.
        if (variant.empty() || file.ends_with("-" + variant + ".bc")) return file;
      }
    }
  }
  throw std::runtime_error("POCL's built-in functions are missing: there is no " +
                           ("share/pocl/kernel-*.bc above " + pocl.string()) +
                           "; on Debian, install libpocl2-common");
}

std::string Stamp(const std::string& path) {
  struct stat status{};
  stat(path.c_str(), &status);
  return path + " " + std::to_string(status.st_size) + " " + std::to_string(status.st_mtime) + "\n";
}

Toolchain FindToolchain() {
  if (llvm::FindSymbol("LLVMContextCreate") == nullptr) {
    throw std::runtime_error("LLVM is missing: " + PoclPath().string() +
                             " is no POCL that is linked with a shared libLLVM");
  }
  const fs::path llvm_path = LlvmPath();
  Toolchain tools;
  tools.llvm_version = VersionIn(llvm_path.filename());
  if (tools.llvm_version < kOldestLlvm) {
    throw std::runtime_error("POCL's LLVM is too old: " + llvm_path.string() +
                             " is not of version 15 or later");
  }
  FindClang(llvm_path, tools);
  const std::string cpu = TakeMessage(llvm::GetHostCPUName());
  const std::string features = TakeMessage(llvm::GetHostCPUFeatures());
  tools.builtins = FindBuiltins(PoclPath(), BuiltinVariants(cpu, features));

  for (const char* const part : {"TargetInfo", "Target", "TargetMC", "AsmPrinter", "AsmParser"}) {
    const std::string name = "LLVMInitialize" + std::string(kArchitecture) + part;
    reinterpret_cast<void (*)()>(llvm::RequireSymbol(name.c_str()))();
  }
  // It gains little, and takes time by the square of a long block's length.
  constexpr std::array kOptions = {"clrig-engine", "-disable-x86-domain-reassignment"};
  llvm::ParseCommandLineOptions(kOptions.size(), kOptions.data(), "");
  tools.triple = TakeMessage(llvm::GetDefaultTargetTriple());
  llvm::Target target = nullptr;
  char* message = nullptr;
  if (llvm::GetTargetFromTriple(tools.triple.c_str(), &target, &message) != 0)
    throw std::runtime_error(TakeMessage(message));
  constexpr int kDefaultEffort = 2;
  constexpr int kStaticRelocation = 1;
  constexpr int kLargeCodeModel = 6;  // the JIT may put code and data any distance apart
  tools.machine =
      llvm::CreateTargetMachine(target, tools.triple.c_str(), cpu.c_str(), features.c_str(),
                                kDefaultEffort, kStaticRelocation, kLargeCodeModel);
  tools.identity = Stamp(llvm_path) + Stamp(tools.clang) + Stamp(tools.builtins) + cpu + features;
  return tools;
}

}  // namespace

void* llvm::FindSymbol(const char* name) { return dlsym(PoclLibrary(), name); }

void* llvm::RequireSymbol(const char* name) {
  if (void* const address = FindSymbol(name)) return address;
  throw std::runtime_error(std::string("POCL's LLVM lacks ") + name);
}

const Toolchain& Toolchain::Get() {
  static const Toolchain tools = FindToolchain();
  return tools;
}

std::string TakeMessage(char* message) {
  const std::string text = message == nullptr ? "" : message;
  llvm::DisposeMessage(message);
  return text;
}

void Check(llvm::Error error) {
  if (error == nullptr) return;
  char* const message = llvm::GetErrorMessage(error);
  const std::string text = message;
  llvm::DisposeErrorMessage(message);
  throw std::runtime_error("LLVM failed: " + text);
}

}  // namespace clrig::internal::helper
