#include "clrig/fakes/report/symbolizer.h"

#include <cxxabi.h>
#include <dwarf.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "clrig/fakes/base/mutex.h"
#include "fakes/report/internal/debug_file.h"

namespace clrig::internal::report {
namespace {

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
std::string Tidy(const char* name) {
  std::string_view file = name == nullptr ? "" : name;
  for (const std::string_view prefix : {"/proc/self/cwd/", "./"}) {
    if (file.starts_with(prefix)) file.remove_prefix(prefix.size());
  }
  std::string path(file);
  for (size_t at = 0; (at = path.find("/./", at)) != std::string::npos;) path.erase(at, 2);
  return path;
}

// What lies at an address. libdw's own searches read everything anew for each address, and miss
// the units of Clang, which writes no .debug_aranges.
template <class T>
struct Extent {
  uint64_t begin;
  uint64_t end;
  T value;
  size_t order = 0;
};

template <class T>
using Extents = std::vector<Extent<T>>;

// Of several copies of an inline function, the linker keeps the first.
template <class T>
void SortExtents(Extents<T>& extents) {
  std::erase_if(extents, [](const Extent<T>& e) { return e.begin == 0 || e.begin >= e.end; });
  for (size_t i = 0; i < extents.size(); ++i) extents[i].order = i;
  std::ranges::sort(extents, {}, [](const Extent<T>& e) { return std::pair(e.begin, e.order); });
  extents.erase(std::ranges::unique(extents, {}, &Extent<T>::begin).begin(), extents.end());
}

template <class T>
Extent<T>* ExtentAt(Extents<T>& extents, uint64_t address) {
  const auto after = std::ranges::upper_bound(extents, address, {}, &Extent<T>::begin);
  return after != extents.begin() && address < after[-1].end ? &after[-1] : nullptr;
}

int AddCode(Dwarf_Die* die, void* extents) {
  Dwarf_Addr base = 0;
  Dwarf_Addr begin = 0;
  Dwarf_Addr end = 0;
  for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &begin, &end)) > 0;)
    static_cast<Extents<Dwarf_Die>*>(extents)->push_back({begin, end, *die});
  return DWARF_CB_OK;
}

std::string FunctionName(Dwarf_Die& function) {
  Dwarf_Attribute value{};
  for (const unsigned kind : {DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name}) {
    if (const char* name = dwarf_formstring(dwarf_attr_integrate(&function, kind, &value)))
      return Readable(name);
  }
  return "";
}

Dwarf_Word Attribute(Dwarf_Die& die, unsigned kind) {
  Dwarf_Attribute value{};
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr(&die, kind, &value), &number);
  return number;
}

// The call that was inlined directly into `scope` at the address. A block may have no addresses.
// NOLINTNEXTLINE(misc-no-recursion)
std::optional<Dwarf_Die> InlinedCall(Dwarf_Die scope, uint64_t address) {
  Dwarf_Die child{};
  for (int end = dwarf_child(&scope, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
    const int tag = dwarf_tag(&child);
    if (tag == DW_TAG_inlined_subroutine && dwarf_haspc(&child, address) == 1) return child;
    if (tag != DW_TAG_lexical_block) continue;
    if (const auto call = InlinedCall(child, address)) return call;
  }
  return std::nullopt;
}

class Module {
 public:
  explicit Module(std::string path) : path_(std::move(path)), file_(OpenDebugFile(path_)) {
    // From the end, so that a global name wins over a local one for the same code.
    for (int i = dwfl_module_getsymtab(file_.module) - 1; i > 0; --i) {
      GElf_Sym entry{};
      GElf_Addr begin = 0;
      const char* const name =
          dwfl_module_getsym_info(file_.module, i, &entry, &begin, nullptr, nullptr, nullptr);
      const int type = GELF_ST_TYPE(entry.st_info);
      if (name != nullptr && (type == STT_FUNC || type == STT_OBJECT))
        names_.push_back({begin, begin + entry.st_size, name});
    }
    SortExtents(names_);

    Dwarf* const dwarf = dwfl_module_getdwarf(file_.module, &bias_);
    Dwarf_CU* unit = nullptr;
    Dwarf_Die die{};
    while (dwarf_get_units(dwarf, unit, &unit, nullptr, nullptr, &die, nullptr) == 0)
      AddCode(&die, &units_);
    SortExtents(units_);
  }

  const Symbol& At(uint64_t address) {
    const auto [entry, is_new] = symbols_.try_emplace(address);
    Symbol& symbol = entry->second;
    if (!is_new) return symbol;
    symbol.frames = Frames(address - bias_);
    symbol.compiled_in = FolderOfUnit(address - bias_);
    if (const auto* const name = ExtentAt(names_, address)) {
      symbol.mangled_name = name->value;
      symbol.size = name->end - name->begin;
      // Debug information leaves the scopes out of a local function's name.
      symbol.frames.back().function = Readable(symbol.mangled_name);
    }
    for (Finding::Frame& frame : symbol.frames) {
      frame.module = path_;
      frame.address = address;
    }
    return symbol;
  }

 private:
  Extents<Dwarf_Die>& FunctionsOf(Dwarf_Die& unit) {
    const auto [entry, is_new] = functions_.try_emplace(unit.cu);
    if (is_new) {
      Dwarf_Die split{};  // in a .dwo file
      dwarf_cu_info(unit.cu, nullptr, nullptr, nullptr, &split, nullptr, nullptr, nullptr);
      dwarf_getfuncs(split.addr != nullptr ? &split : &unit, AddCode, &entry->second, 0);
      SortExtents(entry->second);
    }
    return entry->second;
  }

  std::string FolderOfUnit(uint64_t address) {
    auto* const unit = ExtentAt(units_, address);
    Dwarf_Attribute value{};
    const char* const folder =
        unit == nullptr ? nullptr
                        : dwarf_formstring(dwarf_attr(&unit->value, DW_AT_comp_dir, &value));
    return folder == nullptr ? "" : Tidy((folder + std::string("/")).c_str());
  }

  std::vector<Finding::Frame> Frames(uint64_t address) {
    std::vector<Finding::Frame> frames(1);
    auto* const unit = ExtentAt(units_, address);
    if (unit == nullptr) return frames;

    if (const auto* const function = ExtentAt(FunctionsOf(unit->value), address)) {
      Dwarf_Files* files = nullptr;
      dwarf_getsrcfiles(&unit->value, &files, nullptr);
      Dwarf_Die scope = function->value;
      frames.back().function = FunctionName(scope);
      while (const std::optional<Dwarf_Die> call = InlinedCall(scope, address)) {
        scope = *call;
        frames.back().file =
            Tidy(dwarf_filesrc(files, Attribute(scope, DW_AT_call_file), nullptr, nullptr));
        frames.back().line = static_cast<int>(Attribute(scope, DW_AT_call_line));
        frames.push_back({.function = FunctionName(scope)});
      }
    }
    Dwarf_Line* const line = dwarf_getsrc_die(&unit->value, address);
    frames.back().file = Tidy(dwarf_linesrc(line, nullptr, nullptr));
    dwarf_lineno(line, &frames.back().line);
    // GCC gives the start of a cold part no line, but does say where it was inlined.
    if (line == nullptr && frames.size() > 1) frames.pop_back();
    std::ranges::reverse(frames);
    return frames;
  }

  const std::string path_;
  const DebugFile file_;
  Dwarf_Addr bias_ = 0;
  Extents<const char*> names_;
  Extents<Dwarf_Die> units_;
  std::map<Dwarf_CU*, Extents<Dwarf_Die>> functions_;
  std::map<uint64_t, Symbol> symbols_;
};

constinit Mutex mutex;
constinit std::map<std::string, Module>* modules CLRIG_GUARDED_BY(mutex) = nullptr;

}  // namespace

const Symbol& Symbolize(const std::string& module, uint64_t address) {
  const Lock lock(mutex);
  if (modules == nullptr) modules = new std::map<std::string, Module>;
  return modules->try_emplace(module, module).first->second.At(address);
}

}  // namespace clrig::internal::report
