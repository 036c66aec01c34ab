#include "tools/cli/files/file_watch.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "clrig/tools/cli/verb.h"

namespace clrig::internal::cli {
namespace {

// One byte, and a descriptor beside it.
struct HeldTransfer {
  char byte = 0;
  iovec data{&byte, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr message{nullptr, 0, &data, 1, control.data(), control.size(), 0};
};

int InstallFilter() {
  const std::vector<sock_filter>& filter = FileCallFilter();
  const sock_fprog program{static_cast<uint16_t>(filter.size()),
                           const_cast<sock_filter*>(filter.data())};
  // Since Linux 5.19, a signal need not interrupt a call that is being looked at.
  constexpr unsigned kWaitKillable = 1U << 5U;
  constexpr unsigned kFlags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
  for (const unsigned flags : {kFlags | kWaitKillable, kFlags}) {
    auto calls = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program);
    if (calls < 0 && errno == EACCES && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0)
      calls = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program);
    if (calls >= 0) return static_cast<int>(calls);
  }
  return -1;
}

}  // namespace

// Kernels and containers refuse it in many ways, so it is tried from end to end.
bool FileWatch::IsAvailable() {
  FileWatch watch([](const FileChange& /*change*/) {});
  const pid_t child = fork();
  if (child < 0) return false;
  if (child == 0) {
    watch.Enter();
    _exit(mkdir("/", 0));
  }
  watch.run_end_ = {};
  pollfd awaited = watch.Awaited();
  if (poll(&awaited, 1, -1) > 0) watch.ReceiveCalls();
  awaited = watch.Awaited();
  if (watch.calls_.get() >= 0 && poll(&awaited, 1, -1) > 0 && (awaited.revents & POLLIN) != 0)
    watch.ServeOne();
  kill(child, SIGKILL);
  waitpid(child, nullptr, 0);
  return watch.has_let_pass_ && watch.blind_spots_.empty();
}

FileWatch::FileWatch(Listener listener) : listener_(std::move(listener)) {
  FileCallFilter();  // Enter must not allocate it.
  std::array ends = {-1, -1};
  socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data());
  own_end_ = File(ends[0]);
  run_end_ = File(ends[1]);
}

void FileWatch::Enter() const {
  const int socket = run_end_.get();
  const int calls = InstallFilter();
  HeldTransfer held_transfer;
  cmsghdr* const header = CMSG_FIRSTHDR(&held_transfer.message);
  header->cmsg_level = SOL_SOCKET;
  header->cmsg_type = SCM_RIGHTS;
  header->cmsg_len = CMSG_LEN(sizeof(calls));
  std::memcpy(CMSG_DATA(header), &calls, sizeof(calls));
  if (calls < 0 || sendmsg(socket, &held_transfer.message, 0) < 0) _exit(kExitBroken);
}

pollfd FileWatch::Awaited() const { return {(calls_ ? calls_ : own_end_).get(), POLLIN, 0}; }

void FileWatch::ReceiveCalls() {
  HeldTransfer held_transfer;
  if (recvmsg(own_end_.get(), &held_transfer.message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC) <= 0) return;
  int calls = -1;
  if (const cmsghdr* const header = CMSG_FIRSTHDR(&held_transfer.message))
    std::memcpy(&calls, CMSG_DATA(header), sizeof(calls));
  calls_ = File(calls);
  // Since Linux 6.6, the two sides can hand one core back and forth.
  constexpr auto kSetFlags = SECCOMP_IOW(4, uint64_t);
  constexpr uint64_t kSyncWakeUp = 1;
  ioctl(calls_.get(), kSetFlags, kSyncWakeUp);
}

void FileWatch::Serve() {
  if (!calls_) ReceiveCalls();
  // A busy run must not keep the caller from its signals and its time limit.
  constexpr int kMostAtOnce = 64;
  pollfd waiting{calls_.get(), POLLIN, 0};
  for (int i = 0; i < kMostAtOnce && poll(&waiting, 1, 0) > 0 && (waiting.revents & POLLIN) != 0;
       ++i)
    ServeOne();
}

void FileWatch::ServeOne() {
  seccomp_notif call{};
  if (ioctl(calls_.get(), SECCOMP_IOCTL_NOTIF_RECV, &call) != 0) {
    has_lost_a_call_ = true;
    return;
  }
  // The kernel numbers the calls in turn.
  has_lost_a_call_ |= next_id_.value_or(call.id) != call.id;
  next_id_ = call.id + 1;
  const auto process = static_cast<pid_t>(call.pid);
  seccomp_notif_resp answer{call.id, 0, 0, SECCOMP_USER_NOTIF_FLAG_CONTINUE};
  const auto still_waits = [&] {
    return ioctl(calls_.get(), SECCOMP_IOCTL_NOTIF_ID_VALID, &call.id) == 0;
  };
  try {
    const std::vector<FileChange> changes = ChangesBy(process, call.data);
    if (!still_waits()) return;
    for (const FileChange& change : changes) listener_(change);
  } catch (const BlindSpot& spot) {
    if (still_waits()) blind_spots_.insert(spot.what());
  } catch (...) {
    refusal_ = std::current_exception();
    if (still_waits()) kill(process, SIGKILL);
    answer = {call.id, 0, -EIO, 0};
  }
  has_let_pass_ |= ioctl(calls_.get(), SECCOMP_IOCTL_NOTIF_SEND, &answer) == 0;
}

std::set<std::string> FileWatch::Finish() const {
  if (refusal_) std::rethrow_exception(refusal_);
  if (!calls_) throw std::runtime_error("cannot watch the program's files");
  return blind_spots_;
}

}  // namespace clrig::internal::cli
