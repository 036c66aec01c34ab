#include "fakes/engine/llvm/helper/run/marks.h"

#include <algorithm>
#include <bit>
#include <optional>

namespace clrig::internal::helper {
namespace {

constexpr size_t kChunkSize = size_t{1} << kSummaryShift;

// `end` if there is none.
uint8_t* FindByte(uint8_t* begin, uint8_t* end, uint8_t byte) {
  void* const found = std::memchr(begin, byte, static_cast<size_t>(end - begin));
  return found == nullptr ? end : static_cast<uint8_t*>(found);
}

// Joins rising runs that touch, and then those that repeat.
class StripeMaker {
 public:
  void Add(uint64_t begin, uint64_t end) {
    if (begin != end_) {
      Close();
      begin_ = begin;
    }
    end_ = end;
  }

  std::vector<Stripes> Finish() {
    Close();
    return std::move(all_);
  }

 private:
  void Close() {
    if (begin_ == end_) return;
    if (!all_.empty() && all_.back().length == end_ - begin_) {
      Stripes& last = all_.back();
      if (last.count == 1) last.stride = begin_ - last.begin;
      if (begin_ == last.begin + last.count * last.stride) {
        ++last.count;
        return;
      }
    }
    all_.push_back({begin_, end_ - begin_, end_ - begin_, 1});
  }

  std::vector<Stripes> all_;
  uint64_t begin_ = 0;
  uint64_t end_ = 0;
};

}  // namespace

size_t Marks::MemoryNeeded() const {
  const size_t summaries = (Chunks() * kAccessKinds / kChunkSize + 1) * kChunkSize;
  return kinds_ == 0 ? 0 : summaries + Chunks() * kChunkSize * std::popcount(kinds_);
}

void Marks::Place(std::byte* memory) {
  auto* marks = reinterpret_cast<uint8_t*>(memory);
  uint8_t* const summaries = marks + Chunks() * kChunkSize * std::popcount(kinds_);
  for (size_t i = 0; i < kAccessKinds; ++i) {
    if ((kinds_ >> i & 1) == 0) continue;
    planes_[i] = {marks, summaries + i * Chunks()};
    marks += Chunks() * kChunkSize;
  }
}

bool Marks::Has(bool (*is_meant)(Access), uint64_t offset, uint64_t size) const {
  for (size_t i = 0; i < kAccessKinds; ++i) {
    uint8_t* const marks = planes_[i].marks;
    if (marks == nullptr || !is_meant(static_cast<Access>(i))) continue;
    uint8_t* const end = marks + ((offset + size - 1) >> shift_) + 1;
    if (std::find(marks + (offset >> shift_), end, 1) != end) return true;
  }
  return false;
}

void Marks::Take(uint64_t argument, std::vector<Touched>* footprint) const {
  for (size_t i = 0; i < kAccessKinds; ++i) {
    const auto [marks, summary] = planes_[i];
    if (marks == nullptr) continue;
    StripeMaker stripes;
    const auto byte_of = [&](const uint8_t* mark) {
      return std::min(static_cast<uint64_t>(mark - marks) << shift_, size_);
    };
    uint8_t* const summary_end = summary + Chunks();
    for (uint8_t* chunk = summary; (chunk = FindByte(chunk, summary_end, 1)) != summary_end;) {
      *chunk = 0;
      uint8_t* const begin = marks + (chunk - summary) * kChunkSize;
      uint8_t* const end = begin + kChunkSize;
      // The machine code notes only the chunk in which an access starts.
      if (end[-1] != 0 && chunk + 1 != summary_end) chunk[1] = 1;
      for (uint8_t* run = begin; footprint != nullptr && (run = FindByte(run, end, 1)) != end;) {
        uint8_t* const run_end = FindByte(run, end, 0);
        stripes.Add(byte_of(run), byte_of(run_end));
        run = run_end;
      }
      std::memset(begin, 0, kChunkSize);
    }
    if (std::vector<Stripes> bytes = stripes.Finish(); !bytes.empty())
      footprint->push_back({argument, static_cast<Access>(i), std::move(bytes)});
  }
}

}  // namespace clrig::internal::helper
