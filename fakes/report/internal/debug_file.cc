#include "fakes/report/internal/debug_file.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <span>

namespace clrig::internal::report {
namespace {

bool HasBuildId(int file, std::span<const unsigned char> wanted) {
  const std::unique_ptr<Elf, decltype(&elf_end)> elf(dwelf_elf_begin(file), elf_end);
  const void* id = nullptr;
  const ssize_t size = dwelf_elf_gnu_build_id(elf.get(), &id);
  return size > 0 &&
         std::ranges::equal(wanted, std::span(static_cast<const unsigned char*>(id), size));
}

// libdw's standard search ends by sending the build ID to the servers in DEBUGINFOD_URLS.
int FindLocally(Dwfl_Module* module, void** data, const char* name, Dwarf_Addr base,
                const char* path, const char* link, GElf_Word checksum, char** found) {
  const int by_id =
      dwfl_build_id_find_debuginfo(module, data, name, base, path, link, checksum, found);
  // With no checksum, it is the file that dwz shares between programs, which libdw finds by itself.
  if (by_id >= 0 || link == nullptr || checksum == 0) return by_id;

  const unsigned char* id = nullptr;
  GElf_Addr unused = 0;
  const int size = dwfl_module_build_id(module, &id, &unused);
  if (size <= 0)
    return dwfl_standard_find_debuginfo(module, data, name, base, path, link, checksum, found);

  std::error_code error;
  const std::filesystem::path folder = std::filesystem::canonical(path, error).parent_path();
  for (const auto& place : {folder, folder / ".debug", "/usr/lib/debug" / folder.relative_path()}) {
    const int file = open((place / link).c_str(), O_RDONLY | O_CLOEXEC);
    if (file < 0) continue;
    const bool is_itself = std::filesystem::equivalent(place / link, path, error);
    if (!is_itself && HasBuildId(file, std::span(id, size))) return file;
    close(file);
  }
  return -1;
}

}  // namespace

DebugFile OpenDebugFile(const std::string& path) {
  static constexpr Dwfl_Callbacks kCallbacks = {nullptr, FindLocally, nullptr, nullptr};
  DebugFile result{{dwfl_begin(&kCallbacks), dwfl_end}, nullptr};
  const int file = result.session ? open(path.c_str(), O_RDONLY | O_CLOEXEC) : -1;
  if (file < 0) return result;
  result.module = dwfl_report_elf(result.session.get(), path.c_str(), path.c_str(), file, 0, true);
  if (result.module == nullptr) close(file);
  dwfl_report_end(result.session.get(), nullptr, nullptr);
  return result;
}

}  // namespace clrig::internal::report
