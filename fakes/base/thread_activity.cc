#include "clrig/fakes/base/thread_activity.h"

#include <dlfcn.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "clrig/fakes/base/own_thread.h"

namespace clrig::internal {
namespace {

namespace fs = std::filesystem;

constexpr const char* kThreads = "/proc/self/task";

using Status = std::map<std::string, std::string>;

Status StatusOf(const fs::path& thread) {
  Status status;
  std::ifstream file(thread / "status");
  for (std::string name, value; file >> name >> std::ws && std::getline(file, value);)
    status[name] = value;
  return status;
}

// Whether other processes cannot see this address.
bool IsPrivate(uint64_t address) {
  std::ifstream maps("/proc/self/maps");
  uint64_t begin = 0;
  uint64_t end = 0;
  char dash = 0;
  for (std::string rights, rest;
       maps >> std::hex >> begin >> dash >> end >> rights && std::getline(maps, rest);) {
    if (begin <= address && address < end) return rights.ends_with('p');
  }
  return false;
}

enum class Sleep { kMayEnd, kUntilWoken, kUntilJoined };

Sleep SleepOf(const fs::path& thread) {
  int64_t call = 0;
  uint64_t address = 0;
  uint64_t operation = 0;
  uint64_t value = 0;
  uint64_t timeout = 0;
  std::ifstream file(thread / "syscall");
  if (!(file >> call >> std::hex >> address >> operation >> value >> timeout) ||
      call != SYS_futex || timeout != 0)
    return Sleep::kMayEnd;
  const int command = static_cast<int>(operation) & FUTEX_CMD_MASK;
  if (command != FUTEX_WAIT && command != FUTEX_WAIT_BITSET) return Sleep::kMayEnd;
  if ((operation & FUTEX_PRIVATE_FLAG) != 0) return Sleep::kUntilWoken;
  if (!IsPrivate(address)) return Sleep::kMayEnd;
  // pthread_join waits on the thread's id.
  std::error_code error;
  return fs::exists(fs::path(kThreads) / std::to_string(value), error) ? Sleep::kUntilJoined
                                                                       : Sleep::kUntilWoken;
}

// Python's own handler leaves all the work to the main thread.
bool WaitsForMainThread(int signal) {
  struct sigaction action{};
  Dl_info handler{};
  Dl_info python{};
  return sigaction(signal, nullptr, &action) == 0 &&
         dladdr(reinterpret_cast<void*>(action.sa_handler), &handler) != 0 &&
         dladdr(dlsym(RTLD_DEFAULT, "PyErr_CheckSignals"), &python) != 0 &&
         handler.dli_fbase == python.dli_fbase;
}

// A handler may wake a thread, as with sem_post. Those for faults and the C library's do not count.
bool HasWakingHandler(Status& status, bool main_thread_is_blocked) {
  constexpr int kFirstOfLibc = 32;
  uint64_t caught = std::strtoull(status["SigCgt:"].c_str(), nullptr, 16);
  for (const int signal :
       {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, kFirstOfLibc, kFirstOfLibc + 1})
    caught &= ~(uint64_t{1} << (signal - 1));
  for (int signal = 1; caught != 0; ++signal, caught >>= 1U) {
    if ((caught & 1U) != 0 && !(main_thread_is_blocked && WaitsForMainThread(signal))) return true;
  }
  return false;
}

}  // namespace

std::optional<Sleepers> FindOnlySleepers(std::span<const pid_t> blocked, bool trusts_blocked) {
  const bool main_thread_is_blocked = std::ranges::count(blocked, getpid()) > 0;
  Sleepers sleepers;
  std::error_code error;
  for (fs::directory_iterator next(kThreads, error); !error && next != fs::directory_iterator();
       next.increment(error)) {
    const fs::path& folder = next->path();
    const auto thread = static_cast<pid_t>(std::strtol(folder.filename().c_str(), nullptr, 10));
    if (thread == gettid()) continue;
    Status status = StatusOf(folder);
    if (status["State:"].starts_with('Z')) continue;
    if (!status["State:"].starts_with('S')) return std::nullopt;
    const bool is_blocked = std::ranges::count(blocked, thread) > 0;
    if (!is_blocked && OwnThread::Is(thread)) continue;
    const Sleep sleep = SleepOf(folder);
    if (sleep == Sleep::kMayEnd && !(is_blocked && trusts_blocked)) return std::nullopt;
    if (sleep == Sleep::kUntilWoken && !is_blocked &&
        HasWakingHandler(status, main_thread_is_blocked))
      return std::nullopt;
    sleepers[thread] =
        status["voluntary_ctxt_switches:"] + " " + status["nonvoluntary_ctxt_switches:"];
  }
  const bool saw_all =
      std::ranges::all_of(blocked, [&](pid_t thread) { return sleepers.contains(thread); });
  if (error || !saw_all) return std::nullopt;
  return sleepers;
}

}  // namespace clrig::internal
