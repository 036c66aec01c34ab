#include "tools/cli/process/captured_stream.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

namespace clrig::internal::cli {
namespace {

[[noreturn]] void ThrowCannotCapture() {
  throw std::system_error(errno, std::generic_category(), "cannot capture a worker's output");
}

}  // namespace

CapturedStream::CapturedStream() {
  const int created = memfd_create("clrig-output", MFD_CLOEXEC);
  if (created < 0) ThrowCannotCapture();
  // It must not take the place of a standard stream that is closed.
  file_ = fcntl(created, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(created);
  if (file_ < 0) ThrowCannotCapture();
  fcntl(file_, F_SETFL, O_APPEND);
}

CapturedStream::~CapturedStream() { close(file_); }

void CapturedStream::Replace(int descriptor) const { dup2(file_, descriptor); }

std::string CapturedStream::Take() const {
  std::string text;
  std::array<char, 4096> chunk{};
  while (true) {
    const ssize_t size = pread(file_, chunk.data(), chunk.size(), static_cast<off_t>(text.size()));
    if (size <= 0) break;
    text.append(chunk.data(), static_cast<size_t>(size));
  }
  if (!text.empty() && ftruncate(file_, 0) != 0) ThrowCannotCapture();
  return text;
}

}  // namespace clrig::internal::cli
