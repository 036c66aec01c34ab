#include "clrig/fakes/check/internal/thread_census.h"

#include <dirent.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <memory>
#include <string>
#include <string_view>

#include "clrig/fakes/sim/internal/own_thread.h"

namespace clrig::internal::check {
namespace {

constexpr char kAsleep = 'S';
constexpr char kEnded = 'Z';

// The state follows the name, which stands in parentheses and may hold some itself.
char StateOf(pid_t thread) {
  std::string status;
  std::getline(std::ifstream("/proc/self/task/" + std::to_string(thread) + "/stat"), status);
  const size_t name_end = status.rfind(") ");
  return name_end == std::string::npos ? '?' : status[name_end + 2];
}

}  // namespace

bool AllThreadsAreAmong(std::span<const pid_t> blocked) {
  const auto close = [](DIR* open) { closedir(open); };
  const std::unique_ptr<DIR, decltype(close)> threads(opendir("/proc/self/task"), close);
  if (!threads) return false;
  bool found_self = false;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): the stream is this thread's own
  while (const dirent* const entry = readdir(threads.get())) {
    const std::string_view name = entry->d_name;
    pid_t thread = 0;
    if (std::from_chars(name.data(), name.data() + name.size(), thread).ec != std::errc()) continue;
    if (thread == gettid()) {
      found_self = true;
      continue;
    }
    const char state = StateOf(thread);
    const bool cannot_act = std::ranges::count(blocked, thread) > 0 || sim::OwnThread::Is(thread);
    if (state != kEnded && (state != kAsleep || !cannot_act)) return false;
  }
  return found_self;
}

}  // namespace clrig::internal::check
