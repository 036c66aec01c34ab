// A call stack that can be written in a signal handler, and read in another process.

#ifndef CLRIG_FAKES_FAULTS_STACK_NOTE_H_
#define CLRIG_FAKES_FAULTS_STACK_NOTE_H_

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "clrig/fakes/report/finding.h"

namespace clrig::internal::faults {

// Plain data, and empty when it is all zeros.
class StackNote {
 public:
  // Before the first Write of a process. It is no job for a signal handler.
  static void Prepare();

  // Innermost first. Frames that find no room are dropped.
  void Write(std::span<const uintptr_t> addresses);

  // As CallStack gives them. It allocates. A script's get room first.
  void WriteFrames(std::vector<Finding::Frame> frames);

  // With modules and addresses, and not yet resolved.
  std::vector<Finding::Frame> Read() const;

 private:
  void Append(std::span<const uintptr_t> addresses);

  // A script's frames, encoded. Then for each native frame, up to a NUL: its address in
  // hexadecimal, and its module unless that is the last one's.
  std::array<char, 4096> text_;
  uint32_t script_size_;
  uint32_t size_;
};

}  // namespace clrig::internal::faults

#endif  // CLRIG_FAKES_FAULTS_STACK_NOTE_H_
