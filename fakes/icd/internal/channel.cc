#include "clrig/fakes/icd/internal/channel.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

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

// Never kept open, since the program may close any descriptor and use its number again.
class File {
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

std::string Encode(const Settings& settings) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  out << settings.simulator.has_value();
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
  bool simulated = true;
  if (in >> simulated && !simulated) return {};

  SimulatorOptions options{.devices = {}};
  std::string schedule;
  std::chrono::milliseconds::rep time_limit = 0;
  if (!(in >> schedule >> options.poison >> time_limit >> options.all_cores))
    throw std::runtime_error("the run's settings are damaged");
  options.schedule = Schedule::Parse(schedule).value();
  options.kernel_time_limit = std::chrono::milliseconds(time_limit);
  for (std::string snapshot; in >> std::quoted(snapshot);)
    options.devices.push_back(ProfileSnapshot::Restore(snapshot));
  return {std::move(options)};
}

}  // namespace

void Channel::Unmap::operator()(Counts* counts) const { munmap(counts, sizeof(Counts)); }

Channel::Channel(std::string folder)
    : folder_(std::move(folder)),
      counts_(static_cast<Counts*>(File(folder_ + kCountsFile, O_RDWR).Map(sizeof(Counts)))) {}

Channel Channel::Create(const std::string& folder, const Settings& settings) {
  constexpr int kNew = O_WRONLY | O_CREAT | O_EXCL;
  File(folder + kSettingsFile, kNew).Write(Encode(settings));
  File(folder + kCountsFile, kNew).Write(std::string(sizeof(Counts), '\0'));
  File(folder + kNoticesFile, kNew).Write("");
  return Channel(folder);
}

Channel Channel::Join(const std::string& folder) {
  Channel channel(folder);
  ++channel.counts_->processes;
  return channel;
}

Settings Channel::ReadSettings() const {
  return Decode(File(folder_ + kSettingsFile, O_RDONLY).ReadFrom(0));
}

void Channel::Send(const Notice& notice) const {
  constexpr uint64_t kMostOfAKind = 1000;
  if (notice.kind == Notice::Kind::kError && ++counts_->errors > kMostOfAKind) return;
  if (notice.kind == Notice::Kind::kLimit && ++counts_->limits > kMostOfAKind) return;
  std::string text = notice.text;
  std::erase(text, '\0');
  try {
    File(folder_ + kNoticesFile, O_WRONLY | O_APPEND)
        .Write(static_cast<char>(notice.kind) + text + '\0');
  } catch (const std::system_error&) {
    if (notice.kind != Notice::Kind::kDevice) std::fprintf(stderr, "clrig: %s\n", text.c_str());
  }
}

std::vector<Notice> Channel::Receive() {
  std::string bytes;
  try {
    bytes = File(folder_ + kNoticesFile, O_RDONLY).ReadFrom(received_bytes_);
  } catch (const std::system_error&) {
    // The program has emptied the temporary folder. The counts are still whole.
  }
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
