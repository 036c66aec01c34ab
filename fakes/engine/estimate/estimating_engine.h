// What the engines that cannot see a kernel's accesses have in common. They infer its faults from
// guard bytes and from copies of read-only memory, and its footprint from reruns.

#ifndef CLRIG_FAKES_ENGINE_ESTIMATE_ESTIMATING_ENGINE_H_
#define CLRIG_FAKES_ENGINE_ESTIMATE_ESTIMATING_ENGINE_H_

#include <atomic>
#include <chrono>
#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "fakes/engine/internal/source_engine.h"

namespace clrig::internal::engine {

// How a launch on scratch memory has ended.
struct Rerun {
  enum class End { kReturned, kFailed, kUnknown };  // unknown past the time limit, or clrig's own

  End end = End::kUnknown;
  std::string printed{};
};

// `it wrote at byte 64 of argument 1 ("out"), which has 64 bytes`
KernelFault OutOfBounds(const char* verb, const KernelCode& code,
                        std::span<const Argument> arguments, size_t index, int64_t byte);

class EstimatingEngine : public SourceEngine {
 public:
  RunResult Run(const Launch& launch) final;

  // Gives no footprint, and no fault but one that ends the launch. Local memory has been made.
  virtual RunResult Execute(const KernelCode& code, const NDRange& range,
                            std::span<const Argument> arguments) = 0;

  // The same on copies, in a way that the program cannot notice.
  virtual Rerun RunAgain(const KernelCode& code, const NDRange& range,
                         std::span<const Argument> arguments,
                         std::chrono::milliseconds time_limit) = 0;

 private:
  RunResult RunGuarded(const Launch& launch);

  // By the footprints that it has made and that have not ended.
  const std::shared_ptr<std::atomic<size_t>> bytes_kept_ = std::make_shared<std::atomic<size_t>>(0);
};

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_ESTIMATE_ESTIMATING_ENGINE_H_
