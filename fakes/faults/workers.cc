#include "clrig/fakes/faults/workers.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <deque>
#include <iostream>
#include <thread>
#include <utility>
#include <vector>

#include "clrig/fakes/base/codec.h"
#include "clrig/fakes/base/file.h"
#include "clrig/fakes/faults/crash_report.h"

namespace clrig::internal::faults {
namespace {

using Clock = std::chrono::steady_clock;

// For a worker's crash report, or to remove its files.
constexpr std::chrono::seconds kGrace(1);

// The jobs from `next` to before `end`.
struct Batch {
  size_t next;
  size_t end;
};

struct Worker {
  Batch batch{};  // whose results have yet to come
  pid_t process = 0;
  int pipe = -1;  // each result comes after its size
  std::string received{};
  bool has_answered = false;
  Clock::time_point since = Clock::now();  // its start, or its latest result
  std::optional<Clock::time_point> doomed_at{};
};

class Pool {
 public:
  explicit Pool(const Work& work) : work_(work), workers_(std::min(work.jobs, work.count)) {
    for (size_t next = 0; next < work.count; next += work.batch)
      waiting_.push_back({next, std::min(next + work.batch, work.count)});
  }
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool() { Dismiss(); }

  void Run() {
    while (true) {
      std::vector<pollfd> pipes;
      for (size_t number = 0; number < workers_.size(); ++number) {
        if (workers_[number].process == 0 && !waiting_.empty()) Start(number);
        if (workers_[number].process != 0) pipes.push_back({workers_[number].pipe, POLLIN, 0});
      }
      // Only now, so that the workers need not wait for it.
      for (const auto& [index, result] : std::exchange(results_, {}))
        work_.on_result(index, result);
      std::erase_if(leaving_,
                    [](pid_t process) { return waitpid(process, nullptr, WNOHANG) != 0; });
      if (pipes.empty()) return;
      const bool any_ending = std::ranges::any_of(
          workers_, [](const Worker& worker) { return worker.process != 0 && worker.pipe < 0; });
      poll(pipes.data(), pipes.size(), any_ending ? 1 : 50);
      for (size_t number = 0; number < workers_.size(); ++number) {
        if (workers_[number].process != 0) Attend(number);
      }
      if (work_.on_tick) work_.on_tick();
    }
  }

 private:
  void Start(size_t number) {
    Worker& worker = workers_[number] = {.batch = waiting_.front()};
    waiting_.pop_front();
    std::array ends = {-1, -1};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) ThrowErrno("cannot start a worker process");
    // Or each worker would print it again.
    std::cout.flush();
    static_cast<void>(std::fflush(nullptr));
    const pid_t parent = getpid();
    const pid_t child = fork();
    if (child == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      if (getppid() != parent) _exit(1);
      // Standard streams that were closed may be opened again.
      Serve(number, fcntl(ends[1], F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
    }
    close(ends[1]);
    worker.pipe = ends[0];
    if (child < 0) ThrowErrno("cannot start a worker process");
    worker.process = child;
    fcntl(worker.pipe, F_SETFL, O_NONBLOCK);
    // So that it works on while the caller is busy, as when that reads debug information.
    constexpr int kPipeBytes = 1 << 20;
    fcntl(worker.pipe, F_SETPIPE_SZ, kPipeBytes);
  }

  [[noreturn]] void Serve(size_t number, int pipe) noexcept {
    if (work_.start) work_.start(number);
    const auto [first, end] = workers_[number].batch;
    for (size_t index = first; index < end; ++index) {
      if (!WriteAll(pipe, Encoded(work_.run(index, number)))) _exit(1);
    }
    _exit(0);
  }

  void Attend(size_t number) {
    Worker& worker = workers_[number];
    int status = 0;
    // With SIGCHLD ignored, there is no status to be had.
    const bool has_ended = waitpid(worker.process, &status, WNOHANG) != 0;
    if (has_ended) worker.process = 0;
    Receive(worker);
    const auto [index, end] = worker.batch;
    if (!has_ended && index < end) return Watch(worker);
    if (!has_ended) leaving_.push_back(std::exchange(worker.process, 0));
    ClosePipe(worker);
    if (index == end) return;
    if (index + 1 < end) waiting_.push_front({index + 1, end});
    if (!work_.on_end) return;
    work_.on_end(index, number,
                 {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 0,
                  .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
                  .timed_out = worker.doomed_at.has_value(),
                  .was_first_job = !worker.has_answered});
  }

  void Receive(Worker& worker) {
    std::array<char, 16384> chunk;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (ssize_t size = 1; size > 0 && worker.pipe >= 0;) {
      size = read(worker.pipe, chunk.data(), chunk.size());
      if (size > 0) worker.received.append(chunk.data(), static_cast<size_t>(size));
      if (size == 0) ClosePipe(worker);
    }
    std::string_view rest = worker.received;
    while (rest.size() >= sizeof(uint64_t)) {
      std::string_view body = rest;
      if (const auto size = Decoded<uint64_t>(body); size > body.size()) break;
      results_.emplace_back(worker.batch.next++, Decoded<std::string>(rest));
      worker.has_answered = true;
      worker.since = Clock::now();
    }
    worker.received.erase(0, worker.received.size() - rest.size());
  }

  void Watch(Worker& worker) const {
    const Clock::time_point now = Clock::now();
    if (worker.doomed_at) {
      if (now > *worker.doomed_at) kill(worker.process, SIGKILL);
    } else if (work_.time_limit && std::chrono::floor<std::chrono::milliseconds>(
                                       now - worker.since) > *work_.time_limit) {
      worker.doomed_at = now + kGrace;
      kill(worker.process, kHangSignal);
    }
  }

  static void ClosePipe(Worker& worker) {
    if (worker.pipe >= 0) close(std::exchange(worker.pipe, -1));
  }

  void Dismiss() {
    for (const Worker& worker : workers_) {
      if (worker.process != 0) kill(worker.process, SIGTERM);
    }
    for (const pid_t process : leaving_) waitpid(process, nullptr, 0);
    const Clock::time_point deadline = Clock::now() + kGrace;
    for (Worker& worker : workers_) {
      ClosePipe(worker);
      while (worker.process != 0 && waitpid(worker.process, nullptr, WNOHANG) == 0) {
        if (Clock::now() > deadline) kill(worker.process, SIGKILL);
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
      }
    }
  }

  const Work& work_;
  std::deque<Batch> waiting_;
  std::vector<std::pair<size_t, std::string>> results_;  // not yet passed on
  std::vector<pid_t> leaving_;                           // workers that have sent their last result
  std::vector<Worker> workers_;
};

}  // namespace

size_t UsableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? static_cast<size_t>(CPU_COUNT(&cores))
                                                          : 1;
}

void RunInWorkers(const Work& work) { Pool(work).Run(); }

}  // namespace clrig::internal::faults
