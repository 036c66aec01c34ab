#include "clrig/fakes/trace/log.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <string_view>
#include <system_error>
#include <utility>

#include "clrig/fakes/base/file.h"
#include "clrig/fakes/report/modules.h"

namespace clrig::internal::trace {
namespace {

// Most processes make few calls, so chunks start small.
constexpr size_t kSmallestChunk = size_t{1} << 16;
constexpr uint64_t kMostDoublings = 5;

std::string EncodedStack(report::CallStack stack) {
  Finding located{.calls = {{.stack = stack.Frames()}}};
  report::FindModules(located);
  return Encoded(Stack::kTag, Stack{stack.id(), std::move(located.calls.front().stack)});
}

}  // namespace

class Log::Chunk {
 public:
  // Throws std::system_error. No descriptor stays open, since the program may close it.
  Chunk(std::string path, size_t size) : path_(std::move(path)), size_(size) {
    File file;
    if (!path_.empty()) {
      file = File(static_cast<int>(
          TEMP_FAILURE_RETRY(open(path_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600))));
      // Else a full disk would end the program with SIGBUS.
      errno = posix_fallocate(file.get(), 0, static_cast<off_t>(size));
      if (errno != 0) ThrowErrno("posix_fallocate");
    }
    void* const memory = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                              file ? MAP_SHARED : MAP_PRIVATE | MAP_ANONYMOUS, file.get(), 0);
    if (memory == MAP_FAILED) ThrowErrno("mmap");
    header_ = static_cast<ChunkHeader*>(memory);
  }
  Chunk(const Chunk&) = delete;
  Chunk& operator=(const Chunk&) = delete;
  ~Chunk() { munmap(header_, size_); }

  size_t room() const { return size_ - bytes().size(); }
  std::string_view bytes() const {
    return {reinterpret_cast<const char*>(header_), sizeof(ChunkHeader) + header_->used};
  }

  void Append(std::string_view records) {
    records.copy(reinterpret_cast<char*>(header_ + 1) + header_->used, records.size());
    std::atomic_ref(header_->used)
        .store(header_->used + static_cast<uint32_t>(records.size()), std::memory_order_release);
  }

  void MarkBrokenOff() { header_->broke_off = 1; }
  void RemoveFile() const {
    if (!path_.empty()) unlink(path_.c_str());
  }

  uint64_t last_call = 0;  // no record in it is about a later one

 private:
  const std::string path_;
  const size_t size_;
  ChunkHeader* header_ = nullptr;
};

Log::Log(std::string folder, std::string program)
    : folder_(std::move(folder)),
      opening_{.birth = SteadyTime(), .process = getpid(), .program = std::move(program)} {}

Log::~Log() = default;

void Log::Append(Began call, report::CallStack stack) {
  const Lock lock(mutex_);
  call.number = ++calls_;
  call.stack = stack.id();
  if (calls_ <= kCallsKeptAtEachEnd) last_of_first_ = std::max(last_of_first_, call.serial);
  Part& part = PartOf(call.serial);
  std::string records = Encoded(Began::kTag, call);
  // A chunk must make sense without those before it.
  if (!part.stacks.contains(stack.id()) || part.chunks.back()->room() < records.size())
    records += EncodedStack(stack);
  Write(part, records);
  if (!broke_off_) part.stacks.insert(stack.id());
}

void Log::Write(Part& part, const std::string& records) {
  if (broke_off_) return;
  try {
    if (part.chunks.empty() || part.chunks.back()->room() < records.size())
      AddChunk(part, records.size());
    part.chunks.back()->Append(records);
    part.chunks.back()->last_call = calls_;
  } catch (const std::system_error&) {
    broke_off_ = true;
    if (!first_.chunks.empty()) first_.chunks.back()->MarkBrokenOff();
  }
}

void Log::AddChunk(Part& part, size_t room) {
  const std::string opening = Encoded(Opening::kTag, opening_);
  const size_t size = std::max(kSmallestChunk << std::min(chunks_made_, kMostDoublings),
                               sizeof(ChunkHeader) + opening.size() + room);
  const std::string name = kChunkPrefix + std::to_string(opening_.birth) + '-' +
                           std::to_string(opening_.process) + '-' + std::to_string(++chunks_made_);
  part.chunks.push_back(std::make_unique<Chunk>(folder_.empty() ? "" : folder_ + '/' + name, size));
  part.chunks.back()->Append(opening);
  part.stacks.clear();
  while (latest_.chunks.size() > 1 &&
         latest_.chunks.front()->last_call + kCallsKeptAtEachEnd < calls_) {
    latest_.chunks.front()->RemoveFile();
    latest_.chunks.pop_front();
  }
}

Chunks Log::Copy() const {
  const Lock lock(mutex_);
  Chunks chunks;
  for (const Part* part : {&first_, &latest_}) {
    for (const auto& chunk : part->chunks) chunks.emplace_back(chunk->bytes());
  }
  return chunks;
}

uint64_t SteadyTime() {
  const std::chrono::nanoseconds time = std::chrono::steady_clock::now().time_since_epoch();
  return static_cast<uint64_t>(time.count());
}

}  // namespace clrig::internal::trace
