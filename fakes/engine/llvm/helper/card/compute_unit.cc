#include "fakes/engine/llvm/helper/card/compute_unit.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "clrig/fakes/base/codec.h"
#include "fakes/engine/llvm/helper/run/runner.h"

namespace clrig::internal::helper {
namespace {

// A stream between units takes far more than the card's would, so that they seldom take turns. A
// launch does not end, though, until no more is left than the card's pipelines could hold.
constexpr size_t kBatch = size_t{1} << 14;
constexpr uint64_t kPipelineSlack = 64;

// A kernel that has found its streams empty or full so often in a row counts as waiting.
constexpr uint64_t kMostPolls = uint64_t{1} << 20;

// A kernel's own stream has no limit but this, in bytes.
constexpr size_t kMostOwnBytes = size_t{2} << 30;

constexpr uint64_t kNever = UINT64_MAX;

ComputeUnit* current_unit = nullptr;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

[[noreturn]] void Fail(SeenFault fault) {
  Runner& runner = Runner::Current();
  runner.inspector().log().faults().push_back(std::move(fault));
  runner.GiveUp();
}

void NoteCause(Fifo& fifo, std::byte* element, size_t size) {
  Runner& runner = Runner::Current();
  const uint32_t* const tag = runner.scene().sees_all ? Fifo::TagOf(element, size) : nullptr;
  if (tag == nullptr || std::exchange(fifo.cause_tag, *tag) == *tag) return;
  const UndefinedCause cause = runner.watch().causes().Describe(*tag, *runner.scene().plan);
  fifo.cause = {.variable = cause.variable, .read_outside = cause.read_outside};
}

}  // namespace

ComputeUnit::ComputeUnit(Executable& program, const engine::KernelInfo& kernel, uint32_t number,
                         Moves& moves)
    : program_(program),
      kernel_(kernel),
      number_(number),
      moves_(moves),
      ports_(kernel.parameters.size()) {
  for (size_t i = 0; i < ports_.size(); ++i) {
    if (!kernel.parameters[i].is_stream) continue;
    ports_[i].fifo = std::make_shared<Fifo>();
    if (!launcher_) launcher_ = std::make_unique<Launcher>(false, std::chrono::milliseconds());
  }
}

ComputeUnit& ComputeUnit::Current() { return *current_unit; }

LaunchReply ComputeUnit::Run(Launcher& launcher, const LaunchRequest& request) {
  current_unit = this;
  return launcher.Run(program_, request, number_);
}

void ComputeUnit::Start(const LaunchRequest& request) {
  GiveUp();
  request_ = request;
  reply_ = {};
  is_started_ = true;
  paused_at_ = kNever;
  polls_ = 0;
  fiber_.Start([this] {
    try {
      if (kernel_.is_free_running) return RunFreely();
      reply_ = launcher_->Run(program_, request_, number_);
    } catch (...) {
      error_ = std::current_exception();
    }
  });
}

void ComputeUnit::RunFreely() {
  while (!is_given_up_) {
    const uint64_t before = moves_.all;
    LaunchReply round = launcher_->Run(program_, request_, number_);
    reply_.printed += round.printed;
    reply_.tallies.insert(reply_.tallies.end(), round.tallies.begin(), round.tallies.end());
    for (SeenFault& fault : round.faults) {
      const auto is_same = [&](const SeenFault& known) {
        return known.kind == fault.kind && Encoded(known.lines) == Encoded(fault.lines);
      };
      if (std::ranges::none_of(reply_.faults, is_same)) reply_.faults.push_back(std::move(fault));
    }
    // Its static variables may yet lead somewhere, as a counter's do.
    constexpr uint64_t kPollsForRound = 1 << 10;
    if (moves_.all != before || is_given_up_ || (polls_ += kPollsForRound) < kMostPolls) continue;
    paused_at_ = moves_.all;
    fiber_.Pause();
    polls_ = 0;
  }
}

void ComputeUnit::GoOn() {
  current_unit = this;
  fiber_.Resume();
}

void ComputeUnit::GiveUp() {
  is_given_up_ = true;
  // One that has not begun runs until a stream holds it up.
  while (fiber_.is_active()) GoOn();
  is_given_up_ = is_started_ = false;
  error_ = nullptr;
}

// Of its own ports, or those of the free-running units that they lead to.
const ComputeUnit::Port* ComputeUnit::Overfull(std::vector<const ComputeUnit*>& seen) const {
  seen.push_back(this);
  for (const Port& port : ports_) {
    if (port.reader == nullptr) continue;
    if (port.fifo->size() > port.depth + kPipelineSlack ||
        (port.reader->kernel_.is_free_running && std::ranges::count(seen, port.reader) == 0 &&
         port.reader->Overfull(seen) != nullptr))
      return &port;
  }
  return nullptr;
}

std::optional<SeenFault> ComputeUnit::Blockage() {
  if (fiber_.is_active()) return blockage_;
  std::vector<const ComputeUnit*> seen;
  const Port* const port = error_ ? nullptr : Overfull(seen);
  if (port == nullptr || plan_ == nullptr) return std::nullopt;
  const auto stream = static_cast<uint64_t>(port - ports_.data());
  return FaultAt(port->fifo->write_site, stream, Access::kWrite);
}

std::vector<SeenFault> ComputeUnit::FaultsSoFar() {
  return fiber_.is_active() ? launcher_->FaultsSoFar() : reply_.faults;
}

LaunchReply ComputeUnit::TakeReply() {
  is_started_ = fiber_.is_active();
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
  if (is_started_) launcher_->TakeNews(reply_);
  return std::exchange(reply_, {});
}

void ComputeUnit::Forget(const Extent& extent) {
  if (launcher_) launcher_->Forget(extent);
}

SeenFault ComputeUnit::FaultAt(uint32_t site, uint64_t stream, Access access) const {
  SeenFault fault{.kind = SeenFault::Kind::kStreamBlocked, .access = access};
  if (site < plan_->sites.size()) fault.lines = plan_->sites[site].lines;
  if (stream >= ports_.size()) return fault;
  fault.argument = stream;
  fault.text = ports_[stream].peer;
  return fault;
}

Fifo& ComputeUnit::FifoOf(uint32_t site, uint64_t stream) {
  plan_ = Runner::Current().scene().plan;
  if (stream < ports_.size() && ports_[stream].fifo) return *ports_[stream].fifo;
  if (stream - ports_.size() < own_streams_.size()) return own_streams_[stream - ports_.size()];
  SeenFault fault = FaultAt(site, kNever, Access::kRead);
  fault.kind = SeenFault::Kind::kAborted;
  fault.text = "it used something that is not a stream as one";
  Fail(std::move(fault));
}

void ComputeUnit::Pause() {
  Runner& runner = Runner::Current();
  if (!is_given_up_) fiber_.Pause();
  launcher_->GoOn();
  if (is_given_up_) runner.GiveUp();
}

void ComputeUnit::NoteMove() {
  ++moves_.all;
  if (!kernel_.is_free_running) ++moves_.of_launches;
  polls_ = 0;
}

void ComputeUnit::Wait(uint32_t site, uint64_t stream, Access access) {
  blockage_ = FaultAt(site, stream, access);
  paused_at_ = moves_.all;
  Pause();
}

void ComputeUnit::Poll(uint32_t site, uint64_t stream, Access access) {
  if (++polls_ >= kMostPolls) {
    Wait(site, stream, access);
    polls_ = 0;
  } else if (std::has_single_bit(polls_)) {
    blockage_ = FaultAt(site, stream, access);
    paused_at_ = kNever;
    Pause();
  }
}

uint64_t ComputeUnit::Open() {
  if (closed_.empty()) {
    own_streams_.emplace_back();
    return ports_.size() + own_streams_.size() - 1;
  }
  const uint64_t stream = closed_.back();
  closed_.pop_back();
  return stream;
}

void ComputeUnit::Close(uint64_t stream) {
  if (stream - ports_.size() >= own_streams_.size()) return;
  const Fifo closed = std::exchange(own_streams_[stream - ports_.size()], {});
  if (closed.size() != 0 && plan_ != nullptr && closed.write_site < plan_->sites.size()) {
    Runner::Current().inspector().log().Note(SeenFault::Kind::kStreamBlocked, true,
                                             closed.write_site, 0,
                                             {static_cast<int64_t>(closed.size())});
  }
  closed_.push_back(stream);
}

uint64_t ComputeUnit::SizeOf(uint32_t site, uint64_t stream) {
  if (FifoOf(site, stream).size() == 0 && stream < ports_.size()) Poll(site, stream, Access::kRead);
  return FifoOf(site, stream).size();
}

bool ComputeUnit::IsFull(uint32_t site, uint64_t stream) {
  const auto is_full = [&] {
    return FifoOf(site, stream).size() >= kBatch && stream < ports_.size() &&
           ports_[stream].fifo->size() >= ports_[stream].depth + kBatch;
  };
  if (is_full()) Poll(site, stream, Access::kWrite);
  return is_full();
}

void ComputeUnit::Read(uint32_t site, uint64_t stream, std::byte* element, size_t size) {
  Fifo& fifo = FifoOf(site, stream);
  const bool is_port = stream < ports_.size();
  while (fifo.size() == 0)
    is_port ? Wait(site, stream, Access::kRead) : Fail(FaultAt(site, stream, Access::kRead));
  if (fifo.element_size() != size) {
    SeenFault fault = FaultAt(site, kNever, Access::kRead);
    fault.kind = SeenFault::Kind::kAborted;
    fault.text = "it read " + std::to_string(size) + " bytes from a stream whose elements have " +
                 std::to_string(fifo.element_size());
    Fail(std::move(fault));
  }
  Runner& runner = Runner::Current();
  fifo.Pop(element, runner.scene().sees_all);
  if (!is_port) return;
  NoteMove();
  if (uint32_t* const tag = runner.scene().sees_all ? Fifo::TagOf(element, size) : nullptr)
    *tag = runner.inspector().definedness().TagOf({.streamed = &fifo.cause});
}

void ComputeUnit::Write(uint32_t site, uint64_t stream, std::byte* element, size_t size) {
  Fifo& fifo = FifoOf(site, stream);
  if (stream < ports_.size()) {
    while (fifo.size() >= ports_[stream].depth + kBatch) Wait(site, stream, Access::kWrite);
    NoteMove();
    NoteCause(fifo, element, size);
  } else if (fifo.size() * size > kMostOwnBytes) {
    Fail(FaultAt(site, stream, Access::kWrite));
  }
  fifo.write_site = site;
  fifo.Push(element, size, Runner::Current().scene().sees_all);
}

}  // namespace clrig::internal::helper
