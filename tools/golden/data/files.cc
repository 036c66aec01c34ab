#include "clrig/tools/golden/data/files.h"

#include <cerrno>
#include <filesystem>
#include <system_error>

#include <fmt/core.h>

#include "clrig/fakes/base/text_input.h"
#include "clrig/tools/golden/data/case_error.h"
#include "clrig/tools/golden/data/size_limits.h"

namespace clrig::internal::golden {

std::string PathBeside(const std::string& file, const std::string& path) {
  return std::filesystem::path(file).parent_path() / path;
}

InputFile OpenFile(const std::string& path) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path, error);
  if (error) throw CaseError(error.message());
  if (!is_regular_file(status)) throw CaseError("not a regular file");

  InputFile file;
  file.size = std::filesystem::file_size(path, error);
  if (error) throw CaseError(error.message());
  file.stream.open(path, std::ios::binary);
  if (!file.stream) throw CaseError(std::generic_category().message(errno));
  return file;
}

void CheckSize(const InputFile& file, uint64_t max_bytes) {
  if (file.size > max_bytes) {
    throw CaseError(fmt::format("the file has {} bytes, and the limit is {} MiB", file.size,
                                max_bytes / kMebibyte));
  }
}

void ReadExactly(std::istream& stream, std::span<std::byte> bytes) {
  if (!stream.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))) {
    throw CaseError("the file could not be read to its end");
  }
}

std::string ReadFile(const std::string& path, uint64_t max_bytes) {
  InputFile file = OpenFile(path);
  CheckSize(file, max_bytes);
  std::string bytes(file.size, '\0');
  ReadExactly(file.stream, std::as_writable_bytes(std::span(bytes)));
  return bytes;
}

std::string ReadTextFile(const std::string& path) {
  InputFile file = OpenFile(path);
  CheckSize(file, kMaxTextBytes);
  return TextInput(file.stream, Throw<CaseError>).TakeAll(kMaxTextBytes / kMebibyte);
}

}  // namespace clrig::internal::golden
