#include "tools/cli/process/captured_stream.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>

namespace clrig::internal::cli {

CapturedStream::CapturedStream() : file_(File::InMemory("clrig-output")) {
  fcntl(file_.get(), F_SETFL, O_APPEND);
}

void CapturedStream::Replace(int descriptor) const { dup2(file_.get(), descriptor); }

std::string CapturedStream::Take() const {
  const int file = file_.get();
  std::string text;
  std::array<char, 4096> chunk{};
  while (true) {
    const ssize_t size = pread(file, chunk.data(), chunk.size(), static_cast<off_t>(text.size()));
    if (size <= 0) break;
    text.append(chunk.data(), static_cast<size_t>(size));
  }
  if (!text.empty() && ftruncate(file, 0) != 0) ThrowErrno("cannot capture a worker's output");
  return text;
}

}  // namespace clrig::internal::cli
