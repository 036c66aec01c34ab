#include "fakes/engine/llvm/worker.h"

#include <algorithm>
#include <csignal>
#include <iterator>
#include <span>
#include <system_error>
#include <utility>

#include "clrig/fakes/base/codec.h"
#include "clrig/fakes/engine/storage.h"
#include "clrig/runtime/internal/check.h"
#include "fakes/engine/llvm/access_words.h"
#include "fakes/engine/llvm/covered_sources.h"
#include "fakes/engine/llvm/exact_footprint.h"
#include "fakes/engine/llvm/fault_words.h"
#include "fakes/engine/llvm/hls_words.h"
#include "fakes/engine/llvm/launch_causes.h"

namespace clrig::internal::engine {
namespace {

using helper::Fault;
using helper::Verb;

// About what one core does, so that a program which tunes itself by events takes the real time
// that it means to.
constexpr uint64_t kInstructionsPerNanosecond = 4;

KernelFault Limit(const std::exception& cause) {
  return {KernelFault::Kind::kEngineLimit, std::string("clrig cannot run it: ") + cause.what()};
}

helper::Scrutiny ScrutinyOf(const Launch& launch, bool check_kernels) {
  using enum helper::Scrutiny;
  if (!check_kernels) return kNone;
  if (!launch.request) return kFailures;
  if (launch.request->wants_inputs) return kInputs;
  return launch.request->need == FootprintRequest::Need::kNone ? kAllFaults : kFootprint;
}

// The helper takes them for arguments.
void NameProgramVariables(std::span<helper::SeenFault> faults, const KernelCode& code) {
  for (helper::SeenFault& fault : faults) {
    const ProgramVariable* const variable =
        fault.argument ? code.VariableAt(*fault.argument) : nullptr;
    if (variable == nullptr) continue;
    fault.argument.reset();
    fault.variable = {
        variable->name,
        variable->is_global ? helper::AddressSpace::kGlobal : helper::AddressSpace::kConstant,
        variable->size, variable->strides};
  }
}

}  // namespace

Worker::Program::Program(Worker& worker, ProgramImage image)
    : worker_(worker), id_(++worker.next_id_), image_(std::move(image)) {}

Worker::Program::~Program() { worker_.Release(id_); }

void Worker::Release(uint64_t program) {
  const Lock lock(released_mutex_);
  released_programs_.push_back(program);
}

template <class Action>
auto Worker::WithHelper(const Action& action) {
  for (bool is_new = false;; is_new = true) {
    if (!helper_ || !helper_->alive()) {
      loaded_.clear();
      helper_.emplace(shared_.Open(), options_.all_cores, options_.time_limit);
    }
    try {
      return action();
    } catch (const HelperDied& death) {
      if (death.began || is_new) throw;
    } catch (const std::system_error&) {
      if (shared_.IsOpen() || is_new) throw;
      helper_.reset();
    }
  }
}

template <class Body>
std::string_view Worker::Ask(Verb verb, const Body& body) {
  helper::Released released{.launches = {}, .programs = {}, .memory = shared_.TakeReleased()};
  {
    const Lock lock(released_mutex_);
    released.launches.swap(released_launches_);
    released.programs.swap(released_programs_);
  }
  for (const uint64_t id : released.programs) loaded_.erase(id);
  request_.clear();
  Encode(request_, verb);
  Encode(request_, released);
  Encode(request_, body);
  return helper_->Ask(request_);
}

helper::BuildReply Worker::AskToBuild(const Program& program) {
  const coverage::Record* const record = coverage::Record::Active();
  const Recipe& recipe = program.image_.recipe;
  std::string_view bytes =
      Ask(Verb::kBuild,
          helper::BuildRequest{program.id_, recipe, record != nullptr, program.image_.design});
  auto reply = Decoded<helper::BuildReply>(bytes);
  if (!reply.succeeded) return reply;
  loaded_.insert(program.id_);
  // A new helper builds it again, perhaps when its files are no longer to be found.
  if (record != nullptr && program.counters_.size() != reply.coverage.counters)
    program.counters_ = record->Add(
        WithSources(std::move(reply.coverage), reply.units.empty() ? recipe.units : reply.units));
  return reply;
}

std::shared_ptr<const Worker::Program> Worker::Build(ProgramImage image, std::string& log) {
  const auto program = std::make_shared<Program>(*this, std::move(image));
  const Lock lock(mutex_);
  helper::BuildReply reply = WithHelper([&] {
    mutex_.IsHeld();
    return AskToBuild(*program);
  });
  log = std::move(reply.log);
  if (!reply.succeeded) return nullptr;
  if (!reply.units.empty()) program->image_.recipe.units = std::move(reply.units);
  program->image_.compiled = true;
  program->image_.kernels = std::move(reply.kernels);
  program->image_.variables = std::move(reply.variables);
  program->image_.unlisted = std::move(reply.unlisted);
  return program;
}

std::shared_ptr<const Worker::Program> Worker::Restore(ProgramImage image) {
  const auto program = std::make_shared<Program>(*this, std::move(image));
  if (coverage::Record::Active() == nullptr) return program;
  const Lock lock(mutex_);
  // A launch meets the same failure, and reports it.
  Quietly([&] {
    mutex_.IsHeld();
    WithHelper([&] {
      mutex_.IsHeld();
      Load(*program);
    });
  });
  return program;
}

void Worker::Load(const Program& program) {
  if (loaded_.contains(program.id_)) return;
  const helper::BuildReply reply = AskToBuild(program);
  if (!reply.succeeded) throw std::runtime_error("its program no longer builds:\n" + reply.log);
}

// A launch of a kernel with streams to others. It keeps what the helper is working on.
class Worker::Flight final : public Suspension {
 public:
  Flight(Worker& worker, const Program& program, Launch given)
      : launch(std::move(given)),
        memory(worker.shared_, true),
        causes(launch, program.lines_),
        worker_(worker),
        program_(program.id_) {}
  Flight(const Flight&) = delete;
  Flight& operator=(const Flight&) = delete;

  ~Flight() override {
    if (!is_held_up) return;
    const Lock lock(worker_.released_mutex_);
    worker_.released_launches_.push_back({program_, launch.code->name, launch.compute_unit});
  }

  const Launch launch;
  LaunchMemory memory;
  LaunchCauses causes;
  bool is_held_up = false;

 private:
  Worker& worker_;
  const uint64_t program_;
};

RunResult Worker::Run(const Program& program, const Launch& launch) {
  const Lock lock(mutex_);
  if (std::ranges::none_of(launch.code->parameters, &KernelParameter::is_stream)) {
    Describe(program, launch);
    LaunchCauses causes(launch, program.lines_);
    return Fly(program, launch, memory_, causes);
  }
  const auto flight = launch.suspended ? std::static_pointer_cast<Flight>(launch.suspended)
                                       : std::make_shared<Flight>(*this, program, launch);
  Describe(program, flight->launch);
  launch_.goes_on = flight->is_held_up;
  RunResult result = Fly(program, flight->launch, flight->memory, flight->causes);
  flight->is_held_up = result.suspended != nullptr;
  if (!flight->is_held_up) return result;
  flight->fault = std::move(result.suspended->fault);
  flight->earlier = std::move(result.suspended->earlier);
  result.suspended = flight;
  return result;
}

void Worker::Describe(const Program& program, const Launch& launch) {
  launch_.program = program.id_;
  launch_.kernel = launch.code->name;
  launch_.dimensions = launch.range.dimensions();
  launch_.offset = launch.range.offset();
  launch_.global = launch.range.global();
  launch_.local = launch.range.local();
  launch_.lockstep_width = launch.lockstep_width;
  launch_.sub_group_size = launch.sub_group_size;
  launch_.order = launch.order;
  launch_.poison = launch.poison->pattern();
  launch_.flushes_denormals =
      std::ranges::any_of(program.image_.recipe.units, [](const Unit& unit) {
        return unit.flags.find("-cl-denorms-are-zero") != std::string::npos;
      });
  launch_.scrutiny = ScrutinyOf(launch, options_.check_kernels);
  launch_.compute_unit = launch.compute_unit;
  launch_.goes_on = false;
  launch_.variable_block = launch.variable_block == nullptr
                               ? 0
                               : reinterpret_cast<uintptr_t>(launch.variable_block->data());
}

RunResult Worker::Fly(const Program& program, const Launch& launch, LaunchMemory& memory,
                      LaunchCauses& causes) {
  helper::LaunchReply reply;
  std::vector<KernelFault> undefined_uses;
  try {
    WithHelper([&] {
      mutex_.IsHeld();
      Load(program);
      if (!launch_.goes_on) memory.Begin(*launch.code, launch.arguments, causes, launch_);
      try {
        std::string_view bytes = Ask(Verb::kLaunch, launch_);
        Decode(bytes, reply);
      } catch (...) {
        memory.End();
        throw;
      }
      if (!reply.blockage) memory.End();
    });
    NameProgramVariables(reply.faults, *launch.code);
    if (reply.blockage) {
      const auto suspended = std::make_shared<Suspension>();
      suspended->fault = DescribeBlockedStream(FaultScene(*reply.blockage, launch, program.lines_));
      suspended->earlier = causes.TakeFrom(reply);
      std::ranges::move(DescribeFaults(reply.faults, launch, program.lines_),
                        std::back_inserter(suspended->earlier));
      return {.suspended = suspended, .moved_streams = reply.moved_streams};
    }
    undefined_uses = causes.TakeFrom(reply);
    memory.NoteUndefined(reply, causes);
  } catch (const HelperDied& death) {
    return {.faults = {Explain(death, launch, memory)}};
  } catch (const std::exception& error) {
    return {.faults = {Limit(error)}};
  }
  if (!reply.tallies.empty()) coverage::Record::Active()->Count(program.counters_, reply.tallies);
  const bool order_may_show = reply.order_may_show || !reply.printed.empty();
  std::vector<KernelFault> faults = DescribeFaults(reply.faults, launch, program.lines_);
  std::ranges::move(undefined_uses, std::back_inserter(faults));
  return {.footprint = launch_.scrutiny >= helper::Scrutiny::kFootprint
                           ? MakeExactFootprint(std::move(reply.footprint))
                           : nullptr,
          .faults = std::move(faults),
          .printed = std::move(reply.printed),
          .duration = std::chrono::nanoseconds(reply.work / kInstructionsPerNanosecond),
          .order_may_show = order_may_show,
          .sub_group_use = reply.sub_group_use,
          .leaks_unset = causes.LeaksUnset(),
          .too_scattered = memory.SettleListing(reply.work),
          .moved_streams = reply.moved_streams};
}

KernelFault Worker::Explain(const HelperDied& death, const Launch& launch,
                            const LaunchMemory& memory) const {
  const Fault& fault = death.fault;
  const auto crash = [](const std::string& text) {
    return KernelFault{KernelFault::Kind::kFailed, text};
  };
  if (fault.cause == Fault::Cause::kEngine || fault.cause == Fault::Cause::kUnknown)
    return Limit(death);
  if (fault.cause == Fault::Cause::kTimeLimit) {
    return {KernelFault::Kind::kTimeLimit,
            "it ran past the time limit of " + std::to_string(options_.time_limit.count()) + " ms"};
  }
  if (fault.overflowed_stack) {
    return crash("a work-item's private memory and calls overflowed clrig's stack of " +
                 std::to_string(helper::kStackSize >> 20) + " MiB");
  }
  if (!fault.has_address) {
    return crash(fault.signal == SIGSEGV || fault.signal == SIGBUS
                     ? "it crashed on a wild pointer, or on one that is misaligned for its type"
                     : "it crashed on a trap, or in code that the compiler found to be undefined");
  }
  const char* const verb = fault.access == Fault::Access::kWrite  ? "wrote"
                           : fault.access == Fault::Access::kRead ? "read"
                                                                  : "crashed";
  if (fault.region >= 0)
    return memory.Describe(verb, static_cast<size_t>(fault.region), fault.offset);
  return WildAccess(verb, fault.address, launch);
}

}  // namespace clrig::internal::engine
