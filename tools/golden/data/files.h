// Opening the files of a case. Each function throws CaseError with a cause that omits the path.

#ifndef CLRIG_TOOLS_GOLDEN_DATA_FILES_H_
#define CLRIG_TOOLS_GOLDEN_DATA_FILES_H_

#include <cstddef>
#include <cstdint>
#include <fstream>
#include <span>
#include <string>

namespace clrig::internal::golden {

struct InputFile {
  std::ifstream stream;
  uint64_t size = 0;
};

// `path` as seen from the folder that holds `file`.
std::string PathBeside(const std::string& file, const std::string& path);

// Refuses all but regular files, since a pipe or a device may never end.
InputFile OpenFile(const std::string& path);

void CheckSize(const InputFile& file, uint64_t max_bytes);

void ReadExactly(std::istream& stream, std::span<std::byte> bytes);

std::string ReadFile(const std::string& path, uint64_t max_bytes);

// As TextInput gives it.
std::string ReadTextFile(const std::string& path);

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_DATA_FILES_H_
