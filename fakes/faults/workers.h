// Many jobs, spread over forked processes, of which each makes a batch unless it crashes or hangs.

#ifndef CLRIG_FAKES_FAULTS_WORKERS_H_
#define CLRIG_FAKES_FAULTS_WORKERS_H_

#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>

namespace clrig::internal::faults {

// How a worker has ended in the middle of a job.
struct WorkerEnd {
  int status = 0;
  int signal = 0;
  bool timed_out = false;
  bool was_first_job = false;  // so no earlier one can have left the damage
};

// `worker` is below `jobs`. A worker that takes another's place has its number.
struct Work {
  size_t count = 0;
  size_t jobs = 1;

  // Jobs for each worker. Which share one depends on neither `jobs` nor timing.
  size_t batch = 1;

  // A worker gets kHangSignal after so long in one job, and is then killed.
  std::optional<std::chrono::milliseconds> time_limit{};

  // In the worker: once, and for each index below `count`. An exception ends it by std::terminate.
  std::function<void(size_t worker)> start{};
  std::function<std::string(size_t index, size_t worker)> run{};

  // In the caller, which gets one of these for each index, in no order.
  std::function<void(size_t index, const std::string& result)> on_result{};
  std::function<void(size_t index, size_t worker, const WorkerEnd& end)> on_end{};

  // In the caller, several times a second.
  std::function<void()> on_tick{};
};

// The cores that this process may use.
size_t UsableCores();

// What a function of the caller's throws is passed on, after the workers have been asked to end
// with SIGTERM, and then killed. Throws std::system_error if it cannot fork.
void RunInWorkers(const Work& work);

}  // namespace clrig::internal::faults

#endif  // CLRIG_FAKES_FAULTS_WORKERS_H_
