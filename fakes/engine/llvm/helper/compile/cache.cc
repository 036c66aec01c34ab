#include "fakes/engine/llvm/helper/compile/cache.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <tuple>
#include <vector>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "clrig/fakes/base/file.h"
#include "clrig/fakes/pocl/cache_folder.h"
#include "fakes/engine/llvm/helper/compile/toolchain.h"

namespace clrig::internal::helper {
namespace {

constexpr uint64_t kMostCachedBytes = uint64_t{1} << 30;
constexpr size_t kDigestSize = 32;

}  // namespace

std::string Digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  std::string digits;
  for (uint64_t half : {hash.high64, hash.low64}) {
    for (size_t i = 0; i < kDigestSize / 2; ++i, half >>= 4)
      digits += "0123456789abcdef"[half & 15];
  }
  return digits;
}

Cache::Cache() : identity_(Toolchain::Get().identity) {
  const std::string program = ReadWholeFile("/proc/self/exe");
  const std::string root = ChoosePoclCache();
  if (program.empty() || root.empty()) return;
  identity_ += Digest(program);
  folder_ = root + "/clrig/";
}

std::optional<std::string> Cache::Read(const std::string& name) const {
  const std::string path = folder_ + name;
  std::error_code error;
  if (folder_.empty() || !std::filesystem::is_regular_file(path, error)) return std::nullopt;
  std::string bytes = ReadWholeFile(path);
  // The sum covers the name, so one file cannot stand in for another.
  const std::string sum = bytes.substr(0, kDigestSize);
  if (Digest(bytes.replace(0, kDigestSize, name)) != sum) return std::nullopt;
  utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
  return bytes.erase(0, kDigestSize);
}

void Cache::Write(const std::string& name, const std::string& bytes) const {
  if (folder_.empty()) return;
  std::error_code error;
  std::filesystem::create_directories(folder_, error);
  const std::string draft = folder_ + name + "." + std::to_string(getpid());
  if (WriteWholeFile(draft, Digest(name + bytes) + bytes))
    std::filesystem::rename(draft, folder_ + name, error);
  std::filesystem::remove(draft, error);
  // Names are as good as random, so this is one write in 256.
  if (name.starts_with("00")) Trim();
}

// Removes what has gone unused for longest.
void Cache::Trim() const {
  std::vector<std::tuple<time_t, uint64_t, std::string>> files;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder_, error); entry != end(entry);
       entry.increment(error)) {
    struct stat status{};
    if (stat(entry->path().c_str(), &status) == 0)
      files.emplace_back(status.st_mtime, status.st_size, entry->path());
  }
  std::ranges::sort(files, std::greater<>());
  uint64_t total = 0;
  for (const auto& [used, size, path] : files) {
    total += size;
    if (total > kMostCachedBytes) unlink(path.c_str());
  }
}

}  // namespace clrig::internal::helper
