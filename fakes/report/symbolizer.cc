#include "clrig/fakes/report/symbolizer.h"

#include <cxxabi.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <memory>
#include <mutex>
#include <string_view>

#include "clrig/fakes/report/modules.h"
#include "fakes/report/internal/addr2line.h"
#include "fakes/report/internal/hidden_libraries.h"

// GCC's libbacktrace. Its header lies in a folder that no other compiler searches.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
struct backtrace_state;
using backtrace_error_callback = void (*)(void* data, const char* message, int error);
backtrace_state* backtrace_create_state(const char* file, int threaded, backtrace_error_callback,
                                        void* data);
int backtrace_pcinfo(backtrace_state* state, uintptr_t address,
                     int (*callback)(void* data, uintptr_t address, const char* file, int line,
                                     const char* function),
                     backtrace_error_callback, void* data);
int backtrace_syminfo(backtrace_state* state, uintptr_t address,
                      void (*callback)(void* data, uintptr_t address, const char* name,
                                       uintptr_t start, uintptr_t size),
                      backtrace_error_callback, void* data);
}
// NOLINTEND(readability-identifier-naming)

namespace clrig::internal::report {
namespace {

// What cannot be read stays unknown.
void IgnoreError(void* /*data*/, const char* /*message*/, int /*error*/) {}

std::string WithoutParameters(std::string name) {
  size_t at = name.rfind(')');
  if (at == std::string::npos) return name;
  for (int open = 1; open > 0 && at > 0;) {
    --at;
    if (name[at] == ')') ++open;
    if (name[at] == '(') --open;
  }
  name.resize(at);
  return name;
}

std::string Readable(std::string_view symbol) {
  // An optimiser's copies are named as in "main.cold" and "blur.constprop.0".
  std::string name(symbol.substr(0, symbol.find('.')));
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, void (*)(void*)> demangled(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  if (demangled == nullptr) return name;
  name = demangled.get();
  for (const std::string_view noise : {"(anonymous namespace)::", "[abi:cxx11]"}) {
    for (size_t at = 0; (at = name.find(noise, at)) != std::string::npos;)
      name.erase(at, noise.size());
  }
  return WithoutParameters(name);
}

// Bazel compiles in /proc/self/cwd, which stands for the root of the workspace.
std::string Tidy(std::string_view file) {
  for (const std::string_view prefix : {"/proc/self/cwd/", "./"}) {
    if (file.starts_with(prefix)) file.remove_prefix(prefix.size());
  }
  std::string path(file);
  for (size_t at = 0; (at = path.find("/./", at)) != std::string::npos;) path.erase(at, 2);
  // libbacktrace puts a folder even before an absolute name, such as Clang writes.
  const size_t joint = path.find("//");
  const auto exists = [](const char* name) { return access(name, F_OK) == 0; };
  if (joint != std::string::npos && !exists(path.c_str()) && exists(&path[joint + 1]))
    path.erase(0, joint + 1);
  return path;
}

int AddFrame(void* symbol, uintptr_t /*address*/, const char* file, int line,
             const char* function) {
  static_cast<Symbol*>(symbol)->frames.push_back(
      {.function = function == nullptr ? "" : Readable(function),
       .file = file == nullptr ? "" : Tidy(file),
       .line = line});
  return 0;
}

void SetName(void* symbol, uintptr_t /*address*/, const char* name, uintptr_t /*start*/,
             uintptr_t size) {
  if (name == nullptr) return;
  static_cast<Symbol*>(symbol)->mangled_name = name;
  static_cast<Symbol*>(symbol)->size = size;
}

std::string SectionNames(std::ifstream& file, const ElfW(Ehdr) & header) {
  constexpr size_t kMostBytes = size_t{1} << 20U;
  ElfW(Shdr) section{};
  file.seekg(static_cast<std::streamoff>(header.e_shoff + (header.e_shstrndx * sizeof(section))));
  file.read(reinterpret_cast<char*>(&section), sizeof(section));
  std::string names(std::min<size_t>(section.sh_size, kMostBytes), '\0');
  file.seekg(static_cast<std::streamoff>(section.sh_offset));
  file.read(names.data(), static_cast<std::streamsize>(names.size()));
  return names;
}

class Module {
 public:
  // libbacktrace takes the file for this process's executable, and so places a relocatable one
  // where that is. If it could not open the file, it would read the real executable instead.
  explicit Module(std::string path) : path_(std::move(path)) {
    ElfW(Ehdr) header{};
    std::ifstream file(path_, std::ios::binary);
    file.read(reinterpret_cast<char*>(&header), sizeof(header));
    if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) return;
    state_ = backtrace_create_state(path_.c_str(), 0, IgnoreError, nullptr);
    const std::string sections = SectionNames(file, header);
    has_lines_ = sections.find("debug_line") != std::string::npos;
    has_coverage_ = sections.find("__llvm_covfun") != std::string::npos;
    if (header.e_type == ET_DYN) bias_ = ExecutableBias();
  }

  const Symbol& At(uint64_t address) {
    const auto [entry, is_new] = symbols_.try_emplace(address);
    Symbol& symbol = entry->second;
    if (!is_new) return symbol;
    if (state_ != nullptr) {
      const HiddenLibraries hidden;
      backtrace_pcinfo(state_, bias_ + address, AddFrame, IgnoreError, &symbol);
      backtrace_syminfo(state_, bias_ + address, SetName, IgnoreError, &symbol);
    }
    if (has_coverage_) MendName(address, symbol);
    if (symbol.frames.empty()) symbol.frames.emplace_back();
    has_lines_ |= !symbol.frames.back().file.empty();
    if (has_lines_ && symbol.frames.back().file.empty()) AskAgain(address, symbol);
    // Debug information leaves the scopes out of a local function's name.
    if (!symbol.mangled_name.empty()) symbol.frames.back().function = Readable(symbol.mangled_name);
    for (Finding::Frame& frame : symbol.frames) {
      frame.module = path_;
      frame.address = address;
    }
    return symbol;
  }

 private:
  // Clang's coverage records are symbols whose offsets libbacktrace takes for addresses, so they
  // hide the functions there.
  void MendName(uint64_t address, Symbol& symbol) const {
    if (!symbol.mangled_name.empty() && !symbol.mangled_name.starts_with("__covrec_")) return;
    const std::vector<Finding::Frame> frames = AskAddr2line(path_, address);
    symbol.mangled_name = frames.empty() ? "" : frames.back().function;
    symbol.size = 0;
  }

  // GCC 12's libbacktrace loses an inline function or a template that was linked just after one
  // which several files share.
  void AskAgain(uint64_t address, Symbol& symbol) const {
    if (!symbol.mangled_name.starts_with("_Z")) return;
    std::vector<Finding::Frame> frames = AskAddr2line(path_, address);
    for (Finding::Frame& frame : frames) {
      frame.function = Readable(frame.function);
      frame.file = Tidy(frame.file);
    }
    if (!frames.empty()) symbol.frames = std::move(frames);
  }

  const std::string path_;
  backtrace_state* state_ = nullptr;  // cannot be freed
  uintptr_t bias_ = 0;
  bool has_lines_ = false;  // in itself, or as seen from a separate file
  bool has_coverage_ = false;
  std::map<uint64_t, Symbol> symbols_;
};

constinit std::mutex mutex;
constinit std::map<std::string, Module>* modules = nullptr;  // guarded by mutex

}  // namespace

const Symbol& Symbolize(const std::string& module, uint64_t address) {
  const std::lock_guard lock(mutex);
  if (modules == nullptr) modules = new std::map<std::string, Module>;
  return modules->try_emplace(module, module).first->second.At(address);
}

}  // namespace clrig::internal::report
