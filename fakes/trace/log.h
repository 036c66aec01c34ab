// One process's records, in chunks of mapped memory. A chunk may be a file, and then outlasts a
// crash. Chunks between the first calls and the latest are dropped, so the log stays bounded.

#ifndef CLRIG_FAKES_TRACE_LOG_H_
#define CLRIG_FAKES_TRACE_LOG_H_

#include <cerrno>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <unordered_set>
#include <vector>

#include "clrig/fakes/base/codec.h"
#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/report/call_stack.h"
#include "clrig/fakes/trace/records.h"

namespace clrig::internal::trace {

// Each is a ChunkHeader and records. They may come from several logs, in any order.
using Chunks = std::vector<std::string>;

// Of a chunk's file name.
inline constexpr const char* kChunkPrefix = "trace-";

struct ChunkHeader {
  uint32_t used = 0;       // bytes of whole records
  uint32_t broke_off = 0;  // there was no room for the next chunk, so the log ends here
};

// Thread-safe.
class Log {
 public:
  // Its chunks are files in `folder`, or plain memory if that is empty.
  explicit Log(std::string folder = "", std::string program = program_invocation_short_name);
  ~Log();

  // Before the first record.
  void UseVirtualTime() { opening_.virtual_time = true; }

  // Fills in the call's number and stack.
  void Append(Began call, report::CallStack stack);

  // A later record about a call.
  template <class Record>
  void Append(const Record& record) {
    const Lock lock(mutex_);
    Write(PartOf(record.serial), Encoded(Record::kTag, record));
  }

  Chunks Copy() const;

 private:
  class Chunk;

  struct Part {
    std::deque<std::unique_ptr<Chunk>> chunks;
    std::unordered_set<uintptr_t> stacks;  // those in the last chunk
  };

  // A call's records stay together, so that none of the first commands seems never to have run.
  Part& PartOf(uint64_t serial) CLRIG_REQUIRES(mutex_) {
    return serial <= last_of_first_ ? first_ : latest_;
  }

  void Write(Part& part, const std::string& records) CLRIG_REQUIRES(mutex_);
  void AddChunk(Part& part, size_t room) CLRIG_REQUIRES(mutex_);

  const std::string folder_;
  Opening opening_;

  mutable Mutex mutex_;
  Part first_ CLRIG_GUARDED_BY(mutex_);
  Part latest_ CLRIG_GUARDED_BY(mutex_);
  uint64_t last_of_first_ CLRIG_GUARDED_BY(mutex_) = 0;  // a serial number
  uint64_t calls_ CLRIG_GUARDED_BY(mutex_) = 0;
  uint64_t chunks_made_ CLRIG_GUARDED_BY(mutex_) = 0;
  bool broke_off_ CLRIG_GUARDED_BY(mutex_) = false;
};

// Nanoseconds on a clock that all processes share.
uint64_t SteadyTime();

}  // namespace clrig::internal::trace

#endif  // CLRIG_FAKES_TRACE_LOG_H_
