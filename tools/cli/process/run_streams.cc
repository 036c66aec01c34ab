#include "tools/cli/process/run_streams.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "clrig/fakes/explore/subject.h"
#include "clrig/tools/cli/verb.h"

namespace clrig::internal::cli {
namespace {

constexpr size_t kChunkSize = size_t{64} << 10U;
constexpr const char* kOwnInput = "/proc/self/fd/0";

// A reader that has gone takes nothing from the comparison.
void WriteAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    pollfd room{descriptor, POLLOUT, 0};
    poll(&room, 1, -1);
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EAGAIN) return;
    if (written > 0) bytes.remove_prefix(static_cast<size_t>(written));
  }
}

}  // namespace

Descriptor::Descriptor(int opened)
    : number_(opened < 0 ? opened : fcntl(opened, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)) {
  const int error = errno;
  close(opened);
  if (number_ < 0) throw std::system_error(error, std::generic_category(), "cannot open a stream");
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

void Digest::Add(std::string_view bytes) {
  const size_t kept = std::min(bytes.size(), kept_ - start_.size());
  start_ += bytes.substr(0, kept);
  // FNV-1a, which does not care where one chunk ends.
  for (const char byte : bytes.substr(kept)) {
    checksum_ =
        (checksum_.value_or(0xCBF29CE484222325) ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  }
}

std::string Digest::Text() && {
  if (checksum_) start_ += std::string(explore::kChecksumLine) + std::to_string(*checksum_) + ")";
  return std::move(start_);
}

SharedInput::SharedInput() {
  struct stat status{};
  if (fstat(STDIN_FILENO, &status) != 0) {
    Seal();
  } else if (S_ISREG(status.st_mode) && access(kOwnInput, R_OK) == 0) {
    file_offset_ = lseek(STDIN_FILENO, 0, SEEK_CUR);
  }
}

void SharedInput::ReadMore() {
  pollfd ready{STDIN_FILENO, POLLIN, 0};
  if (ended_ || poll(&ready, 1, 0) <= 0) return;
  std::array<char, kChunkSize> chunk{};
  const ssize_t size = read(STDIN_FILENO, chunk.data(), chunk.size());
  if (size > 0) bytes_.append(chunk.data(), static_cast<size_t>(size));
  ended_ = size == 0 || (size < 0 && errno != EAGAIN);
  if (bytes_.size() > size_t{1} << 30U)
    throw UsageError("standard input has over 1 GiB, too much to repeat; redirect it from a file");
}

RunStreams::Pipe RunStreams::NewPipe(bool program_reads) {
  std::array ends = {-1, -1};
  [[maybe_unused]] const int failed = pipe2(ends.data(), O_CLOEXEC);
  Pipe pipe{Descriptor(ends[program_reads ? 0 : 1]), Descriptor(ends[program_reads ? 1 : 0])};
  fcntl(pipe.own.get(), F_SETFL, O_NONBLOCK);
  return pipe;
}

RunStreams::RunStreams(SharedInput& input, bool shown) : input_(input), shown_(shown) {
  if (const std::optional<off_t> offset = input.file_offset_) {
    feed_.program = Descriptor(open(kOwnInput, O_RDONLY | O_CLOEXEC));
    lseek(feed_.program.get(), *offset, SEEK_SET);
  } else {
    feed_ = NewPipe(true);
    Feed();
  }
}

Streams RunStreams::ForProgram() const {
  return {feed_.program.get(), outputs_[0].program.get(), outputs_[1].program.get()};
}

std::vector<pollfd> RunStreams::Awaited() const {
  std::vector<pollfd> awaited = {{outputs_[0].own.get(), POLLIN, 0},
                                 {outputs_[1].own.get(), POLLIN, 0}};
  if (feed_.own.get() >= 0) {
    awaited.push_back(fed_ < input_.bytes_.size() ? pollfd{feed_.own.get(), POLLOUT, 0}
                                                  : pollfd{STDIN_FILENO, POLLIN, 0});
  }
  return awaited;
}

void RunStreams::Feed() {
  if (feed_.own.get() < 0) return;
  if (fed_ == input_.bytes_.size()) input_.ReadMore();
  const std::string_view rest = std::string_view(input_.bytes_).substr(fed_, kChunkSize);
  fed_ +=
      static_cast<size_t>(std::max<ssize_t>(0, write(feed_.own.get(), rest.data(), rest.size())));
  if (input_.ended_ && fed_ == input_.bytes_.size()) feed_.own = {};
}

void RunStreams::Pump() {
  Feed();
  for (size_t i = 0; i < outputs_.size(); ++i) {
    // All that a pipe can hold, so that the last call leaves nothing behind.
    const int pipe = outputs_.at(i).own.get();
    std::string bytes(
        std::max(kChunkSize, static_cast<size_t>(std::max(0, fcntl(pipe, F_GETPIPE_SZ)))), '\0');
    bytes.resize(static_cast<size_t>(std::max<ssize_t>(0, read(pipe, bytes.data(), bytes.size()))));
    digests_.at(i).Add(bytes);
    if (shown_) WriteAll(i == 0 ? STDOUT_FILENO : STDERR_FILENO, bytes);
  }
}

std::array<std::string, 2> RunStreams::Finish() && {
  return {std::move(digests_[0]).Text(), std::move(digests_[1]).Text()};
}

}  // namespace clrig::internal::cli
