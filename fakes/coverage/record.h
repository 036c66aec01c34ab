// The counts of all programs, in a file that processes map. So they add up over forks, and outlast
// a crash.

#ifndef CLRIG_FAKES_COVERAGE_RECORD_H_
#define CLRIG_FAKES_COVERAGE_RECORD_H_

#include <atomic>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clrig/fakes/base/sparse_file.h"
#include "clrig/fakes/coverage/program_map.h"

namespace clrig::internal::coverage {

struct CountedProgram {
  ProgramMap map;
  std::vector<uint64_t> counts;
};

// Thread-safe, and takes no lock.
class Record {
 public:
  using Counters = std::span<std::atomic<uint64_t>>;

  // Hears of each program and launch, and whether it brings code that was not known or had not run.
  using Listener = std::function<void(bool is_news)>;

  // Makes the file unless it is there. Throws std::system_error.
  explicit Record(const std::string& path, Listener listener = nullptr);

  // The one to which every simulator of this process adds, for the programs that it builds from
  // then on. Null if there is none. It lasts as long as the process.
  static Record* Active();
  static Record& Activate(const std::string& path, Listener listener = nullptr);

  // Equal maps share their counters. Empty if there is no room.
  Counters Add(const ProgramMap& map) const;
  void Count(Counters counters, std::span<const Tally> tallies) const;

  void Absorb(const Record& other) const;

  std::vector<CountedProgram> Read() const;

  // False if there was no room for a program, or the host has written over one.
  bool IsComplete() const;

 private:
  struct Head;
  struct Entry;

  // Up to the first for which `visit` returns true.
  void ForEachEntry(const std::function<bool(std::string_view map, Counters)>& visit) const;

  const SparseFile file_;
  Head* const head_;
  const Listener listener_;
};

}  // namespace clrig::internal::coverage

#endif  // CLRIG_FAKES_COVERAGE_RECORD_H_
