#include "clrig/fakes/icd/run_directory.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include "clrig/fakes/base/codec.h"
#include "clrig/fakes/base/file.h"
#include "clrig/fakes/base/pages.h"
#include "clrig/fakes/sim/profile/snapshot.h"

namespace clrig::internal::icd {
namespace {

static_assert(std::atomic<uint64_t>::is_always_lock_free, "processes share the counts");

constexpr const char* kSettingsFile = "/settings";
constexpr const char* kSharedFile = "/shared";

// A process that cannot join removes it.
constexpr const char* kAllJoinedFile = "/all-joined";

// Room for millions of findings.
constexpr size_t kSharedSize = size_t{4} << 30;

// Its text follows it. A sender fills it in before it links it, so one that is killed in the middle
// holds nobody up.
struct Letter {
  std::atomic<int64_t> counter;
  uint64_t previous;  // an offset, or 0
  uint64_t size;
  Notice::Kind kind;
};

constexpr size_t kWord = sizeof(int64_t);

void Write(const std::string& path, const std::string& text) {
  if (!WriteWholeFile(path, text)) ThrowErrno("cannot write " + path);
}

std::string EncodeSettings(const Settings& settings) {
  std::string out = Encoded(settings.sites, settings.crash_report, settings.check, settings.trace,
                            settings.survey, settings.coverage, settings.script_lines,
                            uint64_t{settings.faults.size()});
  for (const Fault& fault : settings.faults) Encode(out, fault.ToString());
  Encode(out, settings.simulator.has_value());
  if (const auto& options = settings.simulator) {
    out += Encoded(options->schedule.ToString(), options->poison, options->kernel_time_limit,
                   options->all_cores, options->check_kernels, options->stand_ins);
    for (const Profile& device : options->devices) Encode(out, ProfileSnapshot::Take(device));
  }
  return out;
}

Settings DecodeSettings(std::string_view in) try {
  const auto read = [&in](auto&... fields) { (Decode(in, fields), ...); };
  Settings settings;
  read(settings.sites, settings.crash_report, settings.check, settings.trace, settings.survey,
       settings.coverage, settings.script_lines);
  for (const std::string& fault : Decoded<std::vector<std::string>>(in))
    settings.faults.push_back(Fault::Parse(fault));
  if (!Decoded<bool>(in)) return settings;
  SimulatorOptions& options = settings.simulator.emplace(SimulatorOptions{.devices = {}});
  options.schedule = Schedule::Parse(Decoded<std::string>(in)).value();
  read(options.poison, options.kernel_time_limit, options.all_cores, options.check_kernels,
       options.stand_ins);
  while (!in.empty()) options.devices.push_back(ProfileSnapshot::Restore(Decoded<std::string>(in)));
  return settings;
} catch (const std::runtime_error&) {
  throw std::runtime_error("the run's settings are damaged");
}

}  // namespace

// The file holds this, a SiteSurvey, and then letters.
struct RunDirectory::Shared {
  static constexpr size_t FirstLetter() { return sizeof(Shared) + sizeof(faults::SiteSurvey); }

  std::array<std::atomic<int64_t>, kSpareCounters> spare_counters;
  std::atomic<uint64_t> letter_bytes;
  std::atomic<uint64_t> latest_letter;  // an offset, or 0 if all have been received
  Counts counts;
  faults::RunRecord run_record;
};

RunDirectory::RunDirectory(std::string folder)
    : folder_(std::move(folder)),
      file_(std::make_unique<SparseFile>(folder_ + kSharedFile, kSharedSize)),
      shared_(static_cast<Shared*>(Require(0, sizeof(Shared)))) {}

void* RunDirectory::Require(size_t offset, size_t size) const {
  if (void* const bytes = file_->Claim(offset, size)) return bytes;
  throw std::runtime_error("there is no room in " + folder_ +
                           "; set TMPDIR to a folder with more, or lift any ulimit");
}

RunDirectory RunDirectory::Create(const std::string& folder, const Settings& settings) {
  Write(folder + kSettingsFile, EncodeSettings(settings));
  Write(folder + kAllJoinedFile, "");
  RunDirectory run_directory(folder);
  if (settings.sites) run_directory.sites();
  return run_directory;
}

RunDirectory RunDirectory::Join(const std::string& folder) {
  if (!IsIn(folder)) throw std::runtime_error("there is no run in " + folder);
  RunDirectory run_directory(folder);
  ++run_directory.counts().processes;
  return run_directory;
}

bool RunDirectory::IsIn(const std::string& folder) {
  return std::ranges::all_of(std::array{kSettingsFile, kSharedFile}, [&folder](const char* file) {
    return ::access((folder + file).c_str(), F_OK) == 0;
  });
}

void RunDirectory::NoteFailureToJoin(const std::string& folder) {
  if (IsIn(folder)) unlink((folder + kAllJoinedFile).c_str());
}

RunDirectory::Access RunDirectory::access() const {
  if (!IsIn(folder_)) return Access::kRemoved;
  return ::access((folder_ + kAllJoinedFile).c_str(), F_OK) == 0 ? Access::kOpen : Access::kFailed;
}

Settings RunDirectory::ReadSettings() const {
  const std::string bytes = ReadWholeFile(folder_ + kSettingsFile);
  if (bytes.empty()) throw std::runtime_error("cannot read " + folder_ + kSettingsFile);
  return DecodeSettings(bytes);
}

std::atomic<int64_t>& RunDirectory::counter(Counter index) const {
  return *static_cast<std::atomic<int64_t>*>(file_->At(index * kWord));
}

std::atomic<int64_t>* RunDirectory::FindCounter(Counter index) const {
  const size_t offset = size_t{index} * kWord;
  if (offset < Shared::FirstLetter() || offset - Shared::FirstLetter() >= shared_->letter_bytes)
    return nullptr;
  return static_cast<std::atomic<int64_t>*>(file_->Claim(offset, kWord));
}

Counts& RunDirectory::counts() const { return shared_->counts; }
faults::RunRecord& RunDirectory::run_record() const { return shared_->run_record; }

faults::SiteSurvey& RunDirectory::sites() const {
  return *static_cast<faults::SiteSurvey*>(Require(sizeof(Shared), sizeof(faults::SiteSurvey)));
}

std::optional<Counter> RunDirectory::Send(const Notice& notice, int64_t count) const {
  constexpr uint64_t kMostOfAKind = 1000;
  if (notice.kind == Notice::Kind::kError && ++counts().errors > kMostOfAKind) return std::nullopt;
  if (notice.kind == Notice::Kind::kLimit && ++counts().limits > kMostOfAKind) return std::nullopt;
  const size_t size = sizeof(Letter) + RoundUp(notice.text.size(), kWord);
  const size_t offset = Shared::FirstLetter() + shared_->letter_bytes.fetch_add(size);
  auto* const letter = static_cast<Letter*>(file_->Claim(offset, size));
  if (letter == nullptr) {
    if (notice.kind != Notice::Kind::kFinding && notice.kind != Notice::Kind::kOrigin)
      ++counts().lost_notices;
    return std::nullopt;
  }
  letter->counter = count;
  letter->size = notice.text.size();
  letter->kind = notice.kind;
  notice.text.copy(reinterpret_cast<char*>(letter + 1), notice.text.size());
  uint64_t latest = shared_->latest_letter;
  do {
    letter->previous = latest;
  } while (!shared_->latest_letter.compare_exchange_weak(latest, offset));
  return static_cast<Counter>(offset / kWord);
}

std::string_view RunDirectory::TextOf(Counter notice) const {
  const uint64_t size = static_cast<const Letter*>(file_->At(notice * kWord))->size;
  const void* const text = file_->Claim(notice * kWord + sizeof(Letter), size);
  return text == nullptr ? "" : std::string_view(static_cast<const char*>(text), size);
}

std::vector<Notice> RunDirectory::Receive() const {
  std::vector<Notice> notices;
  for (uint64_t offset = shared_->latest_letter.exchange(0); offset != 0;) {
    // The program can write over it, as over any of its memory.
    auto* const letter = static_cast<Letter*>(file_->Claim(offset, sizeof(Letter)));
    const void* const text =
        letter == nullptr ? nullptr : file_->Claim(offset + sizeof(Letter), letter->size);
    if (text == nullptr) {
      ++counts().lost_notices;
      break;
    }
    notices.push_back({letter->kind, std::string(static_cast<const char*>(text), letter->size),
                       static_cast<Counter>(offset / kWord)});
    offset = std::exchange(letter->previous, 0);
  }
  std::ranges::reverse(notices);
  return notices;
}

}  // namespace clrig::internal::icd
