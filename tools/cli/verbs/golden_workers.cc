#include "tools/cli/verbs/golden_workers.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <map>
#include <memory>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "clrig/fakes/base/codec.h"
#include "clrig/fakes/base/shared_data.h"
#include "clrig/fakes/faults/workers.h"
#include "tools/cli/process/captured_stream.h"

namespace clrig::internal::cli {
namespace {

using Clock = std::chrono::steady_clock;

// The cases from `next` to before `end`.
struct Share {
  size_t next;
  size_t end;
};

enum class Activity : uint8_t { kNone, kOpening, kRunning };

struct Message {
  static auto Fields(auto& self) {
    return std::tie(self.about, self.number, self.report, self.description, self.obstacle);
  }

  Activity about = Activity::kNone;
  size_t number = 0;  // of the case
  CaseReport report{};
  std::string description{};
  std::string obstacle{};  // to opening, or to going on
};

// One worker, and those that replace it.
struct Lane {
  struct Position {
    Share share;
    Activity activity;
  };

  void TakeOutput(CaseReport& report) const {
    report.output = output.Take();
    report.error_output = error_output.Take();
  }

  const std::shared_ptr<Position> position = MakeShared<Position>();
  CapturedStream output;
  CapturedStream error_output;
};

// Files of one folder often share a program, so a share holds several while there are enough
// shares to even out the load.
std::vector<Share> Divide(const std::vector<CasesOfFile>& files, size_t jobs) {
  constexpr size_t kSharesPerJob = 16;
  const size_t most_files = std::max<size_t>(1, files.size() / jobs / kSharesPerJob);
  std::vector<Share> shares;
  std::filesystem::path last_folder;
  size_t cases = 0;
  size_t room = 0;
  for (const CasesOfFile& file : files) {
    std::filesystem::path folder = std::filesystem::path(file.front().path).parent_path();
    if (room == 0 || folder != last_folder) {
      shares.push_back({cases, cases});
      room = most_files;
    }
    --room;
    cases += file.size();
    shares.back().end = cases;
    last_folder = std::move(folder);
  }
  return shares;
}

std::string Describe(const faults::WorkerEnd& end) {
  if (end.timed_out) return "did not end within the --time-limit";
  if (end.signal == 0) return fmt::format("ended its process with status {}", end.status);
  return fmt::format("crashed with signal {} ({})", end.signal, strsignal(end.signal));
}

// RunInWorkers deals out fixed batches, but a worker is costly to start and cases differ in length.
// So each lane gets one batch with enough turns for all cases, and takes shares as it gets free.
class CasePool {
 public:
  CasePool(const std::vector<CasesOfFile>& files, const CaseWork& work)
      : work_(work),
        shares_(Divide(files, work.jobs)),
        lanes_(std::min(work.jobs, shares_.size())) {
    for (const CasesOfFile& file : files) cases_.insert(cases_.end(), file.begin(), file.end());
  }

  void Run() {
    // At worst each case needs a new worker, which takes a turn to open. The last turn closes.
    const size_t turns = 2 * cases_.size() + 1;
    faults::Work work{
        .count = lanes_.size() * turns,
        .jobs = lanes_.size(),
        .batch = turns,
        .run = [&](size_t turn, size_t) { return TakeTurn(lanes_[turn / turns]); },
        .on_result = [&](size_t, const std::string& text) { Receive(text); },
        .on_end = [&](size_t turn, size_t,
                      const faults::WorkerEnd& end) { NoteDeath(lanes_[turn / turns], end); },
        .on_tick = [&] { work_.on_tick(reported_ + waiting_.size()); }};
    if (work_.time_limit.count() != 0) work.time_limit = work_.time_limit;
    faults::RunInWorkers(work);
    if (reported_ < cases_.size())
      throw std::runtime_error("a worker was lost before it ran " + cases_[reported_].Label());
  }

 private:
  // In a worker. It returns nothing once no case is left.
  std::string TakeTurn(const Lane& lane) {
    auto& [share, activity] = *lane.position;
    activity = Activity::kNone;
    if (share.next == share.end) {
      const size_t taken = (*shares_taken_)++;
      if (taken >= shares_.size()) {
        if (std::exchange(is_open_, false)) work_.close();
        return "";
      }
      share = shares_[taken];
    }
    Message message = is_open_ ? RunNext(lane) : Open(lane);
    static_cast<void>(std::fflush(nullptr));
    lane.TakeOutput(message.report);
    return Encoded(message);
  }

  Message Open(const Lane& lane) {
    lane.position->activity = Activity::kOpening;
    lane.output.Replace(STDOUT_FILENO);
    lane.error_output.Replace(STDERR_FILENO);
    Message message{.about = Activity::kOpening};
    try {
      message.description = work_.open();
      is_open_ = true;
    } catch (const std::exception& error) {
      message.obstacle = error.what();
    }
    return message;
  }

  Message RunNext(const Lane& lane) {
    Message message{.about = Activity::kRunning, .number = lane.position->share.next++};
    lane.position->activity = Activity::kRunning;
    const golden::CaseId& id = cases_[message.number];
    const Clock::time_point start = Clock::now();
    try {
      message.report = work_.run(id);
    } catch (const std::exception& error) {
      message.report.problems = {fmt::format("{}: {}", id.path, error.what())};
    }
    try {
      work_.check();
    } catch (const std::exception& error) {
      message.obstacle = error.what();
    }
    message.report.microseconds =
        std::chrono::ceil<std::chrono::microseconds>(Clock::now() - start).count();
    return message;
  }

  void Receive(const std::string& text) {
    if (text.empty()) return;
    std::optional<Message> message = TryDecode<Message>(text);
    if (!message) throw std::runtime_error("the result of a case is damaged");
    Accept(*message);
  }

  void NoteDeath(const Lane& lane, const faults::WorkerEnd& end) {
    Message message{.about = std::exchange(lane.position->activity, Activity::kNone)};
    lane.TakeOutput(message.report);
    if (message.about == Activity::kOpening) {
      message.obstacle = "opening the backend " + Describe(end);
    } else if (message.about == Activity::kRunning) {
      message.number = lane.position->share.next - 1;
      message.report.problems = {cases_[message.number].path + ": the case " + Describe(end)};
    }
    Accept(message);
  }

  void Accept(Message& message) {
    if ((message.about == Activity::kOpening && !has_opened_) || !message.obstacle.empty()) {
      const std::string printed = message.report.output + message.report.error_output;
      static_cast<void>(std::fputs(printed.c_str(), stderr));
      if (!message.obstacle.empty()) throw std::runtime_error(message.obstacle);
      has_opened_ = true;
      work_.on_open(message.description);
    }
    // A worker may die just after it has answered.
    if (message.about == Activity::kRunning && message.number >= reported_)
      waiting_.try_emplace(message.number, std::move(message.report));
    while (has_opened_ && waiting_.contains(reported_)) {
      work_.on_report(cases_[reported_], waiting_.extract(reported_).mapped());
      ++reported_;
    }
  }

  const CaseWork& work_;
  std::vector<golden::CaseId> cases_;
  const std::vector<Share> shares_;
  const std::shared_ptr<std::atomic<size_t>> shares_taken_ = MakeShared<std::atomic<size_t>>();
  const std::vector<Lane> lanes_;

  bool is_open_ = false;  // in a worker

  // In the caller.
  bool has_opened_ = false;
  size_t reported_ = 0;
  std::map<size_t, CaseReport> waiting_;  // for earlier cases
};

}  // namespace

void RunCases(const std::vector<CasesOfFile>& files, const CaseWork& work) {
  CasePool(files, work).Run();
}

}  // namespace clrig::internal::cli
