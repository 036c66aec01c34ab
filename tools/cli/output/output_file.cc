#include "tools/cli/output/output_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <stdexcept>
#include <system_error>
#include <utility>

#include <fmt/core.h>

#include "clrig/tools/cli/verb.h"

namespace clrig::internal::cli {

bool OutputFile::HasContents(const std::string& path) {
  struct stat status{};
  return !IsStream(path) && stat(path.c_str(), &status) == 0 && status.st_size > 0;
}

OutputFile::OutputFile(std::string noun, std::string path)
    : noun_(std::move(noun)), path_(std::move(path)) {
  const bool is_stream = IsStream(path_);
  if (struct stat status{}; !is_stream && stat(path_.c_str(), &status) == 0)
    earlier_ = {ReadWholeFile(path_), status};
  try {
    File file = Open();
    if (is_stream) stream_ = std::move(file);
  } catch (const std::system_error& error) {
    throw UsageError(CannotWrite(error.code().value()));
  }
}

OutputFile::~OutputFile() {
  if (earlier_) {
    WriteWholeFile(path_, earlier_->text);
    const std::array times = {earlier_->status.st_atim, earlier_->status.st_mtim};
    utimensat(AT_FDCWD, path_.c_str(), times.data(), 0);
  } else if (struct stat status{};
             lstat(path_.c_str(), &status) == 0 && S_ISREG(status.st_mode) && status.st_size == 0) {
    unlink(path_.c_str());
  }
}

File OutputFile::Open() const {
  const int mode = IsStream(path_) ? O_APPEND : O_CREAT | O_TRUNC;
  return File(open(path_.c_str(), O_WRONLY | O_CLOEXEC | mode, 0666));
}

std::string OutputFile::CannotWrite(int error) const {
  return fmt::format(R"(cannot write {} "{}": {})", noun_, path_, std::strerror(error));
}

void OutputFile::Write(std::string_view text) {
  NoteStart();
  try {
    if (!stream_) stream_ = Open();
    if (!WriteAll(stream_.get(), text)) ThrowErrno("write");
  } catch (const std::system_error& error) {
    throw std::runtime_error(CannotWrite(error.code().value()));
  }
}

}  // namespace clrig::internal::cli
