#include "clrig/fakes/trace/log_reader.h"

#include <dirent.h>

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "clrig/fakes/base/file.h"

namespace clrig::internal::trace {
namespace {

struct Gathered {
  ProcessLog log;
  std::map<uint64_t, Call> calls;
};

using Processes = std::map<std::pair<uint64_t, int32_t>, Gathered>;

template <class Record, class Field>
void File(std::string_view& in, Gathered& process, Field Call::* field) {
  auto record = Decoded<Record>(in);
  Call& call = process.calls[record.serial];
  call.*field = std::move(record);
}

void ReadRecord(std::string_view& in, Gathered& process) {
  switch (Decoded<Tag>(in)) {
    case Tag::kStack: {
      const auto stack = Decoded<Stack>(in);
      process.log.stacks.try_emplace(stack.id, stack);
      return;
    }
    case Tag::kLine: {
      const auto line = Decoded<Line>(in);
      process.log.lines[line.serial] = line.line;
      return;
    }
    case Tag::kBegan:
      return File<Began>(in, process, &Call::began);
    case Tag::kReturned:
      return File<Returned>(in, process, &Call::returned);
    case Tag::kRan:
      return File<Ran>(in, process, &Call::ran);
    case Tag::kMeasured:
      return File<Measured>(in, process, &Call::measured);
    default:
      throw std::runtime_error("a record of no known kind");
  }
}

void ReadChunk(std::string_view in, Processes& processes) {
  Gathered* process = nullptr;
  try {
    const auto header = Decoded<ChunkHeader>(in);
    in = in.substr(0, header.used);
    if (Decoded<Tag>(in) != Tag::kOpening) return;
    const auto opening = Decoded<Opening>(in);
    process = &processes[{opening.birth, opening.process}];
    process->log.opening = opening;
    process->log.broke_off |= header.broke_off != 0;
    while (!in.empty()) ReadRecord(in, *process);
  } catch (const std::runtime_error&) {
    // The program can write over the log, as over any of its memory.
    if (process != nullptr) process->log.broke_off = true;
  }
}

// Whole chunks were kept, so there may be more calls than the limit, and records without a call.
ProcessLog Trim(Gathered process) {
  uint64_t total = 0;
  for (const auto& [serial, call] : process.calls) total = std::max(total, call.began.number);
  for (auto& [serial, call] : process.calls) {
    const uint64_t number = call.began.number;
    if (number > 0 && (number <= kCallsKeptAtEachEnd || total - number < kCallsKeptAtEachEnd))
      process.log.calls.push_back(std::move(call));
  }
  process.log.omitted = total - std::min<uint64_t>(total, process.log.calls.size());
  return std::move(process.log);
}

void CountFromFirstCall(std::vector<ProcessLog>& logs) {
  uint64_t origin = UINT64_MAX;
  for (const ProcessLog& log : logs) {
    for (const Call& call : log.calls) origin = std::min(origin, call.began.time);
  }
  for (ProcessLog& log : logs) {
    for (Call& call : log.calls) {
      call.began.time -= origin;
      if (call.returned) call.returned->time -= origin;
    }
  }
}

}  // namespace

Chunks ReadChunks(const std::string& folder) {
  Chunks chunks;
  const std::unique_ptr<DIR, int (*)(DIR*)> entries(opendir(folder.c_str()), closedir);
  while (const dirent* const entry = entries ? readdir(entries.get()) : nullptr) {
    if (!std::string_view(entry->d_name).starts_with(kChunkPrefix)) continue;
    chunks.push_back(ReadWholeFile(folder + '/' + entry->d_name));
  }
  return chunks;
}

std::vector<ProcessLog> ReadLogs(const Chunks& chunks) {
  Processes processes;
  for (const std::string& chunk : chunks) ReadChunk(chunk, processes);
  std::vector<ProcessLog> logs;
  for (auto& [key, process] : processes) {
    logs.push_back(Trim(std::move(process)));
    if (logs.back().calls.empty()) logs.pop_back();
  }
  if (!logs.empty() && !logs.front().opening.virtual_time) CountFromFirstCall(logs);
  return logs;
}

}  // namespace clrig::internal::trace
