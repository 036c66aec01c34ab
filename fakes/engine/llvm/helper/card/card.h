// The compute units of a program's HLS kernels, and the streams between them.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_CARD_CARD_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_CARD_CARD_H_

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "clrig/fakes/engine/llvm/helper/protocol.h"
#include "fakes/engine/llvm/helper/card/compute_unit.h"

namespace clrig::internal::helper {

class Card {
 public:
  // `kernels` are those of HLS. Without a design, each has one unit.
  Card(Executable& program, std::vector<KernelInfo> kernels, std::optional<engine::Design> design);

  bool Has(const std::string& kernel) const { return KernelNamed(kernel) != nullptr; }

  // Until the launch has ended, or no unit can go on.
  LaunchReply Run(Launcher& launcher, const LaunchRequest& request);

  // The kernel's first, if there is no number.
  ComputeUnit& UnitOf(const std::string& kernel, std::optional<uint32_t> number);

  void Forget(const Extent& extent);

 private:
  const KernelInfo* KernelNamed(const std::string& name) const;
  void Connect(const engine::Design& design, const engine::Stream& stream);
  void StartFreeRunning(const LaunchRequest& request);
  bool LetAllGoOn();
  void RunTowards(ComputeUnit& unit);

  const std::vector<KernelInfo> kernels_;
  ComputeUnit::Moves moves_;
  std::deque<std::optional<ComputeUnit>> units_;  // nothing for a kernel of OpenCL C
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_CARD_CARD_H_
