// Logs, read back as calls.

#ifndef CLRIG_FAKES_TRACE_LOG_READER_H_
#define CLRIG_FAKES_TRACE_LOG_READER_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "clrig/fakes/trace/log.h"
#include "clrig/fakes/trace/records.h"

namespace clrig::internal::trace {

struct Call {
  bool Succeeded() const { return returned && returned->result == 0; }

  Began began{};
  std::optional<Returned> returned{};
  std::optional<Ran> ran{};
  std::optional<Measured> measured{};
};

struct ProcessLog {
  Opening opening{};
  std::vector<Call> calls{};  // by serial number; never empty
  std::map<uint64_t, Stack> stacks{};
  std::map<uint64_t, int> lines{};  // if there are any, they replace the stacks
  uint64_t omitted = 0;             // calls, between the first and the latest
  bool broke_off = false;
};

// What all logs have left in `folder`.
Chunks ReadChunks(const std::string& folder);

// Oldest first. Real times count from the first call of all. Of a damaged chunk it takes what it
// can.
std::vector<ProcessLog> ReadLogs(const Chunks& chunks);

}  // namespace clrig::internal::trace

#endif  // CLRIG_FAKES_TRACE_LOG_READER_H_
