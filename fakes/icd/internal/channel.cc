#include "clrig/fakes/icd/internal/channel.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <iomanip>
#include <locale>
#include <sstream>
#include <string_view>
#include <system_error>
#include <utility>

#include "clrig/fakes/sim/profile/internal/snapshot.h"

namespace clrig::internal::icd {
namespace {

static_assert(std::atomic<uint64_t>::is_always_lock_free, "processes share the counts");

constexpr const char* kSettingsFile = "/settings";
constexpr const char* kCountsFile = "/counts";

// Each notice is its kind, its text and a NUL, appended in one write.
constexpr const char* kNoticesFile = "/notices";

}  // namespace

// Pages that are never used take no room.
struct Channel::Shared {
  Counts counts;
  faults::Logbook logbook;
  std::array<std::atomic<int64_t>, kCounters> counters;
  faults::SiteSurvey sites;
};

// A process of the program never keeps one open, since the program may close any descriptor and use
// its number again.
class Channel::File {
 public:
  File(std::string path, int flags)
      : path_(std::move(path)), descriptor_(open(path_.c_str(), flags | O_CLOEXEC, 0600)) {
    Check(descriptor_ >= 0);
  }
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() { close(descriptor_); }

  void Write(std::string_view bytes) const {
    errno = ENOSPC;  // What a short write means.
    Check(std::cmp_equal(write(descriptor_, bytes.data(), bytes.size()), bytes.size()));
  }

  void Extend(size_t size) const { Check(ftruncate(descriptor_, static_cast<off_t>(size)) == 0); }

  std::string ReadFrom(size_t offset) const {
    std::string bytes;
    while (true) {
      char chunk[4096];
      const ssize_t size =
          pread(descriptor_, chunk, sizeof(chunk), static_cast<off_t>(offset + bytes.size()));
      Check(size >= 0);
      if (size == 0) return bytes;
      bytes.append(chunk, static_cast<size_t>(size));
    }
  }

  void* Map(size_t size) const {
    void* const memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor_, 0);
    Check(memory != MAP_FAILED);
    // Reading ahead would fill megabytes with zeros.
    madvise(memory, size, MADV_RANDOM);
    return memory;
  }

 private:
  void Check(bool succeeded) const {
    if (succeeded) return;
    const int error = errno;
    throw std::system_error(error, std::generic_category(), "cannot use " + path_);
  }

  std::string path_;
  int descriptor_;
};

namespace {

std::string Encode(const Settings& settings) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  out << settings.faults.size() << ' ';
  for (const Fault& fault : settings.faults) out << fault.ToString() << ' ';
  out << settings.sites << ' ' << settings.last_words << ' ' << settings.check << ' '
      << settings.trace << ' ' << settings.survey << ' ' << settings.simulator.has_value();
  if (const auto& options = settings.simulator) {
    out << ' ' << options->schedule.ToString() << ' ' << options->poison << ' '
        << options->kernel_time_limit.count() << ' ' << options->all_cores;
    for (const Profile& device : options->devices)
      out << '\n' << std::quoted(ProfileSnapshot::Take(device));
  }
  return std::move(out).str();
}

Settings Decode(const std::string& text) {
  std::istringstream in(text);
  in.imbue(std::locale::classic());
  Settings settings;
  size_t faults = 0;
  in >> faults;
  for (std::string fault; settings.faults.size() < faults && in >> fault;)
    settings.faults.push_back(Fault::Parse(fault));
  bool simulated = true;
  if (in >> settings.sites >> settings.last_words >> settings.check >> settings.trace >>
          settings.survey >> simulated &&
      !simulated)
    return settings;

  SimulatorOptions options{.devices = {}};
  std::string schedule;
  std::chrono::milliseconds::rep time_limit = 0;
  if (!(in >> schedule >> options.poison >> time_limit >> options.all_cores))
    throw std::runtime_error("the run's settings are damaged");
  options.schedule = Schedule::Parse(schedule).value();
  options.kernel_time_limit = std::chrono::milliseconds(time_limit);
  for (std::string snapshot; in >> std::quoted(snapshot);)
    options.devices.push_back(ProfileSnapshot::Restore(snapshot));
  settings.simulator = std::move(options);
  return settings;
}

}  // namespace

void Channel::Unmap::operator()(Shared* shared) const { munmap(shared, sizeof(Shared)); }

Channel::Channel(std::string folder)
    : folder_(std::move(folder)),
      shared_(static_cast<Shared*>(File(folder_ + kCountsFile, O_RDWR).Map(sizeof(Shared)))) {}

Channel Channel::Create(const std::string& folder, const Settings& settings) {
  constexpr int kNew = O_WRONLY | O_CREAT | O_EXCL;
  File(folder + kSettingsFile, kNew).Write(Encode(settings));
  File(folder + kCountsFile, kNew).Write(std::string(sizeof(Counts), '\0'));
  File(folder + kCountsFile, O_WRONLY).Extend(sizeof(Shared));
  Channel channel(folder);
  // What has been sent can then be read even if the program empties the temporary folder.
  channel.notices_ = std::make_shared<File>(folder + kNoticesFile, O_RDONLY | O_CREAT | O_EXCL);
  return channel;
}

Channel Channel::Join(const std::string& folder) {
  Channel channel(folder);
  ++channel.counts().processes;
  return channel;
}

Settings Channel::ReadSettings() const {
  return Decode(File(folder_ + kSettingsFile, O_RDONLY).ReadFrom(0));
}

std::atomic<int64_t>& Channel::counter(uint32_t index) const {
  return shared_->counters[index % kCounters];
}

Counts& Channel::counts() const { return shared_->counts; }
faults::Logbook& Channel::logbook() const { return shared_->logbook; }
faults::SiteSurvey& Channel::sites() const { return shared_->sites; }

bool Channel::Send(const Notice& notice) const {
  constexpr uint64_t kMostOfAKind = 1000;
  if (notice.kind == Notice::Kind::kError && ++counts().errors > kMostOfAKind) return true;
  if (notice.kind == Notice::Kind::kLimit && ++counts().limits > kMostOfAKind) return true;
  std::string text = notice.text;
  std::erase(text, '\0');
  try {
    File(folder_ + kNoticesFile, O_WRONLY | O_APPEND)
        .Write(static_cast<char>(notice.kind) + text + '\0');
  } catch (const std::system_error&) {
    if (notice.kind != Notice::Kind::kDevice && notice.kind != Notice::Kind::kFinding)
      std::fprintf(stderr, "clrig: %s\n", text.c_str());
    return false;
  }
  return true;
}

std::vector<Notice> Channel::Receive() {
  const std::string bytes = notices_->ReadFrom(received_bytes_);
  std::vector<Notice> notices;
  size_t start = 0;
  for (size_t end = 0; (end = bytes.find('\0', start + 1)) != std::string::npos; start = end + 1) {
    notices.push_back({.kind = static_cast<Notice::Kind>(bytes[start]),
                       .text = bytes.substr(start + 1, end - start - 1)});
  }
  received_bytes_ += start;
  return notices;
}

}  // namespace clrig::internal::icd
