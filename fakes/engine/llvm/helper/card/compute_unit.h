// One copy of an HLS kernel, with its own static variables and streams.
//
// One that has streams to others runs in a fiber, and pauses when a stream holds it up.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_CARD_COMPUTE_UNIT_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_CARD_COMPUTE_UNIT_H_

#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "clrig/fakes/engine/llvm/helper/protocol.h"
#include "fakes/engine/llvm/helper/card/fiber.h"
#include "fakes/engine/llvm/helper/card/fifo.h"
#include "fakes/engine/llvm/helper/run/launcher.h"

namespace clrig::internal::helper {

class ComputeUnit {
 public:
  // An end of a stream between two units.
  struct Port {
    std::shared_ptr<Fifo> fifo{};   // null for a parameter that is no stream
    std::string peer{};             // "mem_write_1.stream"
    ComputeUnit* reader = nullptr;  // if this end writes
    uint64_t depth = 0;
  };

  // The elements that the card's units have passed through their ports.
  struct Moves {
    uint64_t all = 0;
    uint64_t of_launches = 0;
  };

  ComputeUnit(Executable& program, const engine::KernelInfo& kernel, uint32_t number, Moves& moves);
  ComputeUnit(const ComputeUnit&) = delete;
  ComputeUnit& operator=(const ComputeUnit&) = delete;
  ~ComputeUnit() { GiveUp(); }

  // The one whose kernel is running.
  static ComputeUnit& Current();

  const engine::KernelInfo& kernel() const { return kernel_; }
  Port& port(size_t parameter) { return ports_.at(parameter); }
  bool has_ports() const { return launcher_ != nullptr; }

  // For a unit without ports.
  LaunchReply Run(Launcher& launcher, const LaunchRequest& request);

  // For the others. A free-running one starts again whenever it ends.
  void Start(const LaunchRequest& request);
  bool MayGoOn() const { return fiber_.is_active() && paused_at_ != moves_.all; }
  void GoOn();
  void GiveUp();
  bool is_started() const { return is_started_; }

  // Nothing once the kernel has ended, and what it has written would fit into the card's streams.
  std::optional<SeenFault> Blockage();

  std::vector<SeenFault> FaultsSoFar();

  // What it has to say so far. Throws what the launch has thrown.
  LaunchReply TakeReply();

  void Forget(const Extent& extent);

  // For the kernel's code. Ports are numbered like their parameters.
  uint64_t Open();
  void Close(uint64_t stream);
  uint64_t SizeOf(uint32_t site, uint64_t stream);
  bool IsFull(uint32_t site, uint64_t stream);
  void Read(uint32_t site, uint64_t stream, std::byte* element, size_t size);
  void Write(uint32_t site, uint64_t stream, std::byte* element, size_t size);

 private:
  Fifo& FifoOf(uint32_t site, uint64_t stream);
  SeenFault FaultAt(uint32_t site, uint64_t stream, Access access) const;
  void RunFreely();
  void Pause();
  void NoteMove();
  void Wait(uint32_t site, uint64_t stream, Access access);
  void Poll(uint32_t site, uint64_t stream, Access access);
  const Port* Overfull(std::vector<const ComputeUnit*>& seen) const;

  Executable& program_;
  const engine::KernelInfo& kernel_;
  const uint32_t number_;
  Moves& moves_;

  std::vector<Port> ports_;
  std::vector<Fifo> own_streams_;  // numbered after the ports
  std::vector<uint64_t> closed_;

  std::unique_ptr<Launcher> launcher_;
  Fiber fiber_;
  LaunchRequest request_;
  LaunchReply reply_;
  std::exception_ptr error_;
  bool is_started_ = false;
  bool is_given_up_ = false;
  uint64_t paused_at_ = 0;  // in moves
  uint64_t polls_ = 0;      // in vain, since it last moved an element
  SeenFault blockage_;
  const Plan* plan_ = nullptr;
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_CARD_COMPUTE_UNIT_H_
