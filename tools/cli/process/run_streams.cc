#include "tools/cli/process/run_streams.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <set>
#include <span>
#include <system_error>
#include <tuple>
#include <utility>

#include "clrig/fakes/explore/subject.h"
#include "clrig/tools/cli/verb.h"

namespace clrig::internal::cli {
namespace {

constexpr size_t kChunkSize = size_t{64} << 10U;

// FNV-1a, which does not care where one chunk ends.
constexpr uint64_t kFnvBasis = 0xCBF29CE484222325;
constexpr uint64_t kFnvPrime = 0x100000001B3;

std::string LinkTo(int descriptor) { return "/proc/self/fd/" + std::to_string(descriptor); }

off_t PositionOf(int descriptor) { return lseek(descriptor, 0, SEEK_CUR); }

int ModeOf(int descriptor) {
  return descriptor == STDIN_FILENO ? O_RDONLY
                                    : fcntl(descriptor, F_GETFL) & (O_ACCMODE | O_APPEND);
}

bool CanReopen(int descriptor) {
  struct stat status{};
  return fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
         access(LinkTo(descriptor).c_str(), ModeOf(descriptor) == O_RDONLY ? R_OK : R_OK | W_OK) ==
             0;
}

// Unlike a duplicate, it has a position of its own.
File Reopen(int descriptor, off_t position) {
  File file(open(LinkTo(descriptor).c_str(), ModeOf(descriptor) | O_CLOEXEC));
  lseek(file.get(), position, SEEK_SET);
  return file;
}

// Nothing if it would have to wait.
int16_t StateOfInput() {
  pollfd ready{STDIN_FILENO, POLLIN | POLLRDHUP, 0};
  poll(&ready, 1, 0);
  return ready.revents;
}

// Negative unless it is a pipe or a socket.
ssize_t PeekAtInput(std::span<char> room) {
  std::array ends = {-1, -1};
  [[maybe_unused]] const int failed = pipe2(ends.data(), O_CLOEXEC);
  const File reader(ends[0]);
  const File writer(ends[1]);
  const ssize_t size = tee(STDIN_FILENO, writer.get(), room.size(), SPLICE_F_NONBLOCK);
  if (size < 0) return recv(STDIN_FILENO, room.data(), room.size(), MSG_PEEK | MSG_DONTWAIT);
  return size == 0 ? 0 : read(reader.get(), room.data(), room.size());
}

}  // namespace

void Digest::Add(std::string_view bytes) {
  const size_t kept = std::min(bytes.size(), kept_ - start_.size());
  start_ += bytes.substr(0, kept);
  for (const char byte : bytes.substr(kept))
    checksum_ = (checksum_.value_or(kFnvBasis) ^ static_cast<unsigned char>(byte)) * kFnvPrime;
}

// Each zero only multiplies the checksum.
void Digest::AddZeros(size_t count) {
  const size_t kept = std::min(count, kept_ - start_.size());
  start_.append(kept, '\0');
  count -= kept;
  for (uint64_t factor = kFnvPrime; count > 0; count /= 2, factor *= factor) {
    if (count % 2 == 1) checksum_ = checksum_.value_or(kFnvBasis) * factor;
  }
}

std::string Digest::Text() && {
  if (checksum_) start_ += std::string(explore::kChecksumLine) + std::to_string(*checksum_) + ")";
  return std::move(start_);
}

SharedInput& SharedInput::Get() {
  static SharedInput input;
  return input;
}

SharedInput::SharedInput() : is_file_(CanReopen(STDIN_FILENO)) {
  if (fcntl(STDIN_FILENO, F_GETFD) < 0) Seal();
}

// Looking without taking costs a copy, so a program that reads much is served without.
void SharedInput::SeeMore() {
  TakeUpTo(bytes_.size());
  const int state = StateOfInput();
  if (ended_ || state == 0) return;
  std::array<char, kChunkSize> chunk{};
  ssize_t size = bytes_.size() < kChunkSize ? PeekAtInput(chunk) : -1;
  const bool takes = size < 0;
  if (takes) size = read(STDIN_FILENO, chunk.data(), chunk.size());
  ended_ = size == 0 || (size < 0 && errno != EAGAIN);
  if (size > 0) bytes_.append(chunk.data(), static_cast<size_t>(size));
  if (takes) {
    taken_ = bytes_.size();
  } else if (int all = 0; (state & (POLLHUP | POLLRDHUP)) != 0) {
    ended_ |= ioctl(STDIN_FILENO, FIONREAD, &all) == 0 && all == size;
  }
  if (bytes_.size() > size_t{1} << 30U)
    throw UsageError("standard input has over 1 GiB, too much to repeat; redirect it from a file");
}

void SharedInput::TakeUpTo(size_t end) {
  if (end <= taken_) return;
  std::string bytes(end - taken_, '\0');
  taken_ = end;
  if (StateOfInput() != 0) std::ignore = read(STDIN_FILENO, bytes.data(), bytes.size());
}

const InheritedStreams& InheritedStreams::Get() {
  static const InheritedStreams inherited;
  return inherited;
}

InheritedStreams::InheritedStreams() {
  std::set<std::filesystem::path> read;
  std::error_code error;
  for (const auto& link : std::filesystem::directory_iterator("/proc/self/fd", error)) {
    const int number = std::stoi(link.path().filename());
    if (number <= STDERR_FILENO || fcntl(number, F_GETFD) != 0) continue;
    if ((ModeOf(number) & O_WRONLY) == 0) {
      if (CanReopen(number)) files[number] = PositionOf(number);
      read.insert(std::filesystem::read_symlink(link, error));
    } else if (link.is_fifo(error) || link.is_regular_file(error)) {
      outputs.push_back(number);
    }
  }
  // What the program can read back is no output, as with the pipe of make's job server.
  std::erase_if(outputs, [&](int number) {
    return read.contains(std::filesystem::read_symlink(LinkTo(number), error));
  });
}

RunStreams::Pipe RunStreams::NewPipe(bool program_reads) {
  std::array ends = {-1, -1};
  [[maybe_unused]] const int failed = pipe2(ends.data(), O_CLOEXEC);
  Pipe pipe{File(ends[program_reads ? 0 : 1]), File(ends[program_reads ? 1 : 0])};
  fcntl(pipe.own.get(), F_SETFL, O_NONBLOCK);
  return pipe;
}

RunStreams::RunStreams(bool shown) : shown_(shown) {
  feed_ =
      input_.is_file_ ? Pipe{Reopen(STDIN_FILENO, PositionOf(STDIN_FILENO)), {}} : NewPipe(true);
  Feed();
  for (const int number : {STDOUT_FILENO, STDERR_FILENO}) outputs_[number].pipe = NewPipe(false);
  for (const int number : inherited_.outputs) {
    Output& output = outputs_[number];
    output.is_file = PositionOf(number) >= 0 && ModeOf(number) == O_WRONLY;
    if (output.is_file) {
      output.pipe.program = File::InMemory("clrig-output");
      output.pipe.own = Reopen(output.pipe.program.get(), 0);
    } else {
      output.pipe = NewPipe(false);
    }
  }
  for (const auto& [number, start] : inherited_.files) files_[number] = Reopen(number, start);
}

Streams RunStreams::Inputs() const {
  Streams streams = {{STDIN_FILENO, feed_.program.get()}};
  for (const auto& [number, file] : files_) streams[number] = file.get();
  return streams;
}

Streams RunStreams::ForProgram() const {
  Streams streams = Inputs();
  for (const auto& [number, output] : outputs_) streams[number] = output.pipe.program.get();
  return streams;
}

std::vector<pollfd> RunStreams::Awaited() const {
  std::vector<pollfd> awaited;
  for (const auto& [number, output] : outputs_) {
    if (!output.is_file) awaited.push_back({output.pipe.own.get(), POLLIN, 0});
  }
  if (!feed_.own) return awaited;
  if (fed_ < input_.bytes_.size()) awaited.push_back({feed_.own.get(), POLLOUT, 0});
  if (WantsMore()) awaited.push_back({STDIN_FILENO, POLLIN, 0});
  return awaited;
}

size_t RunStreams::Consumed() const {
  int unread = 0;
  ioctl(feed_.program.get(), FIONREAD, &unread);
  return fed_ - std::min(fed_, static_cast<size_t>(unread));
}

// To see more is to take all that has been seen. Only a run that reads much is served ahead.
bool RunStreams::WantsMore() const {
  return fed_ == input_.bytes_.size() && Consumed() >= std::min(fed_, kChunkSize / 2);
}

void RunStreams::Feed() {
  if (!feed_.own) return;
  if (WantsMore()) input_.SeeMore();
  const std::string_view rest = std::string_view(input_.bytes_).substr(fed_, kChunkSize);
  fed_ +=
      static_cast<size_t>(std::max<ssize_t>(0, write(feed_.own.get(), rest.data(), rest.size())));
  if (input_.ended_ && fed_ == input_.bytes_.size()) feed_.own = {};
}

// All that a pipe can hold, so that the last call leaves nothing behind.
bool RunStreams::Drain(int number, Output& output) const {
  const int pipe = output.pipe.own.get();
  std::string bytes(
      std::max(kChunkSize, static_cast<size_t>(std::max(0, fcntl(pipe, F_GETPIPE_SZ)))), '\0');
  bytes.resize(static_cast<size_t>(std::max<ssize_t>(0, read(pipe, bytes.data(), bytes.size()))));
  output.digest.Add(bytes);
  // A reader that has gone takes nothing from the comparison.
  if (shown_) WriteAll(number, bytes);
  return !bytes.empty();
}

void RunStreams::Pump() {
  Feed();
  for (auto& [number, output] : outputs_) {
    if (!output.is_file) Drain(number, output);
  }
}

bool RunStreams::HasUsed(int file) const {
  return PositionOf(files_.at(file).get()) != inherited_.files.at(file);
}

std::map<int, std::string> RunStreams::Finish() && {
  for (const auto& [number, file] : files_) {
    if (shown_ && HasUsed(number)) lseek(number, PositionOf(file.get()), SEEK_SET);
  }
  input_.TakeUpTo(Consumed());
  // Nobody is asked to type again, or what no run shows a prompt for.
  if (isatty(STDIN_FILENO) != 0) input_.Seal();
  std::map<int, std::string> texts;
  for (auto& [number, output] : outputs_) {
    while (output.is_file && Drain(number, output)) {
    }
    texts[number] = std::move(output.digest).Text();
  }
  return texts;
}

}  // namespace clrig::internal::cli
