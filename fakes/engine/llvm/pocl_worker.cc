#include "fakes/engine/llvm/pocl_worker.h"

#include <array>
#include <charconv>
#include <csignal>
#include <system_error>
#include <utility>

#include "clrig/fakes/base/codec.h"

namespace clrig::internal::engine {
namespace {

using helper::Fault;
using helper::Verb;

KernelFault Limit(const std::exception& cause) {
  return {KernelFault::Kind::kEngineLimit, std::string("clrig cannot run it: ") + cause.what()};
}

std::string Hexadecimal(uint64_t value) {
  std::array<char, 16> digits{};
  return "0x" +
         std::string(digits.data(), std::to_chars(digits.begin(), digits.end(), value, 16).ptr);
}

// The arguments that an address near zero may have come from.
std::string NullArguments(const KernelCode& code, const helper::LaunchRequest& launch) {
  std::string text;
  for (size_t i = 0; i < launch.arguments.size(); ++i) {
    if (launch.arguments[i].kind == helper::LaunchArgument::Kind::kNull)
      text.append("; ").append(NameArgument(code, i)).append(" is null");
  }
  return text;
}

}  // namespace

PoclWorker::Program::Program(PoclWorker& worker, ProgramImage image)
    : worker_(worker), id_(++worker.next_id_), image_(std::move(image)) {}

PoclWorker::Program::~Program() { worker_.Release(id_); }

void PoclWorker::Release(uint64_t program) {
  const Lock lock(released_mutex_);
  released_programs_.push_back(program);
  if (rerun_worker_) rerun_worker_->Release(program);
}

PoclWorker& PoclWorker::RerunWorker() {
  // Each rerun brings its own limit, which the helper checks this often.
  constexpr std::chrono::milliseconds kTick{50};
  const Lock lock(released_mutex_);
  if (!rerun_worker_) rerun_worker_ = std::make_unique<PoclWorker>(/*all_cores=*/false, kTick);
  return *rerun_worker_;
}

template <class Action>
auto PoclWorker::WithHelper(const Action& action) {
  for (bool is_new = false;; is_new = true) {
    if (!helper_ || !helper_->alive()) {
      loaded_.clear();
      helper_.emplace(shared_.Open(), all_cores_, time_limit_);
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
std::string_view PoclWorker::Ask(Verb verb, const Body& body) {
  helper::Released released{.programs = {}, .memory = shared_.TakeReleased()};
  {
    const Lock lock(released_mutex_);
    released.programs.swap(released_programs_);
  }
  for (const uint64_t id : released.programs) loaded_.erase(id);
  request_.clear();
  Encode(request_, verb);
  Encode(request_, released);
  Encode(request_, body);
  return helper_->Ask(request_);
}

std::shared_ptr<const PoclWorker::Program> PoclWorker::Build(ProgramImage image, std::string& log) {
  const auto program = std::make_shared<Program>(*this, std::move(image));
  const helper::BuildRequest request{program->id_, program->image_.recipe, /*describe=*/true};
  const Lock lock(mutex_);
  std::string_view bytes = WithHelper([&] {
    mutex_.IsHeld();
    return Ask(Verb::kBuild, request);
  });
  auto reply = Decoded<helper::BuildReply>(bytes);
  log = std::move(reply.log);
  if (!reply.succeeded) return nullptr;
  loaded_.insert(program->id_);
  program->image_.compiled = true;
  program->image_.kernels = std::move(reply.kernels);
  return program;
}

void PoclWorker::Load(const Program& program) {
  if (loaded_.contains(program.id_)) return;
  std::string_view bytes =
      Ask(Verb::kBuild, helper::BuildRequest{program.id_, program.image_.recipe});
  const auto reply = Decoded<helper::BuildReply>(bytes);
  if (!reply.succeeded) throw std::runtime_error("its program no longer builds:\n" + reply.log);
  loaded_.insert(program.id_);
}

std::string PoclWorker::Export(const Program& program) {
  const Lock lock(mutex_);
  try {
    std::string_view reply = WithHelper([&] {
      mutex_.IsHeld();
      Load(program);
      return Ask(Verb::kExport, program.id_);
    });
    return Decoded<std::string>(reply);
  } catch (const std::runtime_error&) {
    return "";
  }
}

RunResult PoclWorker::Run(const Program& program, const KernelCode& code, const NDRange& range,
                          std::span<const Argument> arguments,
                          std::chrono::milliseconds time_limit) {
  const Lock lock(mutex_);
  launch_.time_limit_ms = time_limit.count();
  launch_.program = program.id_;
  launch_.kernel = code.name;
  launch_.dimensions = range.dimensions();
  launch_.offset = range.offset();
  launch_.global = range.global();
  launch_.local = range.local();

  RunResult result;
  std::optional<KernelFault> overrun;
  try {
    WithHelper([&] {
      mutex_.IsHeld();
      Load(program);
      memory_.Begin(code, arguments, launch_);
      try {
        std::string_view reply = Ask(Verb::kLaunch, launch_);
        result.printed = Decoded<std::string>(reply);
      } catch (...) {
        overrun = memory_.End();
        throw;
      }
      overrun = memory_.End();
    });
  } catch (const HelperDied& death) {
    result.faults = {Explain(death, code)};
  } catch (const std::exception& error) {
    return {.faults = {Limit(error)}};
  }
  // A kernel that runs off an end passes the guard bytes before it reaches the guard page.
  if (overrun) result.faults = {*overrun};
  return result;
}

KernelFault PoclWorker::Explain(const HelperDied& death, const KernelCode& code) const {
  const Fault& fault = death.fault;
  const auto crash = [](const std::string& text) {
    return KernelFault{KernelFault::Kind::kFailed, text};
  };
  if (fault.cause == Fault::Cause::kEngine || fault.cause == Fault::Cause::kUnknown)
    return Limit(death);
  if (fault.cause == Fault::Cause::kTimeLimit) {
    return {KernelFault::Kind::kTimeLimit,
            "it ran past the time limit of " + std::to_string(launch_.time_limit_ms) + " ms"};
  }
  if (fault.overflowed_stack) {
    return crash("a work-group's private memory and calls overflowed clrig's stack of " +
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
    return memory_.Describe(verb, static_cast<size_t>(fault.region), fault.offset);
  return crash(std::string("it ") + verb + " at address " + Hexadecimal(fault.address) +
               ", which is in none of its arguments" + NullArguments(code, launch_));
}

}  // namespace clrig::internal::engine
