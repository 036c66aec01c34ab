// The standard streams of a program that is run many times: the same input for each run, and
// output that is kept for comparing.

#ifndef CLRIG_TOOLS_CLI_PROCESS_RUN_STREAMS_H_
#define CLRIG_TOOLS_CLI_PROCESS_RUN_STREAMS_H_

#include <poll.h>
#include <sys/types.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tools/cli/process/program.h"

namespace clrig::internal::cli {

// Owns a file descriptor, or none.
class Descriptor {
 public:
  Descriptor() = default;

  // Moves it above the standard streams. Throws std::system_error if it is negative.
  explicit Descriptor(int opened);

  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }

 private:
  int number_ = -1;
};

// The start of some output, and a checksum in place of the rest.
class Digest {
 public:
  static constexpr size_t kMostKept = size_t{8} << 20U;

  Digest() = default;
  explicit Digest(size_t kept) : kept_(kept) {}

  void Add(std::string_view bytes);
  std::string Text() &&;

 private:
  size_t kept_ = kMostKept;
  std::string start_;
  std::optional<uint64_t> checksum_;
};

// clrig's own standard input. It is read only as fast as a run takes it, since it may never end.
class SharedInput {
 public:
  SharedInput();

  // Later runs get what has been read, and then the end.
  void Seal() { ended_ = true; }

 private:
  friend class RunStreams;

  void ReadMore();

  std::optional<off_t> file_offset_;  // if it is a file, which each run opens for itself
  std::string bytes_;
  bool ended_ = false;
};

class RunStreams {
 public:
  // If `shown`, the program's output also goes to clrig's.
  RunStreams(SharedInput& input, bool shown);

  Streams ForProgram() const;

  // What to wait for before Pump, which moves what can be moved at once.
  std::vector<pollfd> Awaited() const;
  void Pump();

  // Standard output, and standard error.
  std::array<std::string, 2> Finish() &&;

 private:
  struct Pipe {
    Descriptor program;
    Descriptor own;  // never blocks
  };

  static Pipe NewPipe(bool program_reads);
  void Feed();

  SharedInput& input_;
  const bool shown_;
  Pipe feed_;
  size_t fed_ = 0;
  std::array<Pipe, 2> outputs_ = {NewPipe(false), NewPipe(false)};
  std::array<Digest, 2> digests_;
};

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_PROCESS_RUN_STREAMS_H_
