// The streams of a program that is run many times: the same input for each run, and
// output that is kept for comparing.

#ifndef CLRIG_TOOLS_CLI_PROCESS_RUN_STREAMS_H_
#define CLRIG_TOOLS_CLI_PROCESS_RUN_STREAMS_H_

#include <poll.h>
#include <sys/types.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clrig/fakes/base/file.h"
#include "tools/cli/process/program.h"

namespace clrig::internal::cli {

// The start of some output, and a checksum in place of the rest.
class Digest {
 public:
  static constexpr size_t kMostKept = size_t{8} << 20U;

  Digest() = default;
  explicit Digest(size_t kept) : kept_(kept) {}

  void Add(std::string_view bytes);
  void AddZeros(size_t count);
  std::string Text() &&;

 private:
  size_t kept_ = kMostKept;
  std::string start_;
  std::optional<uint64_t> checksum_;
};

// clrig's own standard input. It is read only as fast as a run takes it, since it may never end,
// and what no run reads is left for whoever comes after clrig.
class SharedInput {
 public:
  static SharedInput& Get();

  // Later runs get what has been seen, and then the end. No more is taken.
  void Seal() {
    ended_ = true;
    taken_ = bytes_.size();
  }

 private:
  friend class RunStreams;

  SharedInput();

  void SeeMore();
  void TakeUpTo(size_t end);

  bool is_file_ = false;  // which each run opens for itself
  std::string bytes_;
  size_t taken_ = 0;  // The rest of `bytes_` is still in the stream.
  bool ended_ = false;
};

// The descriptors above 2 that clrig has inherited, of those kinds that each run can have its own.
struct InheritedStreams {
  // The first call must come before clrig opens any that it would pass on.
  static const InheritedStreams& Get();

  InheritedStreams();

  std::vector<int> outputs;    // pipes and files that can only be written
  std::map<int, off_t> files;  // that can be read, and where each run starts in them
};

class RunStreams {
 public:
  // If `shown`, the program's output also goes to clrig's, and the inherited files move on with it.
  explicit RunStreams(bool shown);

  Streams ForProgram() const;

  // For a program that writes straight to clrig's own streams.
  Streams Inputs() const;

  // What to wait for before Pump, which moves what can be moved at once.
  std::vector<pollfd> Awaited() const;
  void Pump();

  // Whether the run has moved on in one of the inherited files.
  bool HasUsed(int file) const;

  // What the program has written, by descriptor.
  std::map<int, std::string> Finish() &&;

 private:
  struct Pipe {
    File program;
    File own;  // never blocks
  };

  struct Output {
    Pipe pipe;
    bool is_file = false;  // in which the program may seek, so it is read at the end
    Digest digest{};
  };

  static Pipe NewPipe(bool program_reads);
  size_t Consumed() const;
  bool WantsMore() const;
  void Feed();
  bool Drain(int number, Output& output) const;

  SharedInput& input_ = SharedInput::Get();
  const InheritedStreams& inherited_ = InheritedStreams::Get();
  const bool shown_;
  Pipe feed_;
  size_t fed_ = 0;
  std::map<int, Output> outputs_;
  std::map<int, File> files_;
};

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_PROCESS_RUN_STREAMS_H_
