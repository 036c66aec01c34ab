// The memory of the variables that a program has on one device.

#ifndef CLRIG_FAKES_SIM_OBJECTS_VARIABLE_BLOCK_H_
#define CLRIG_FAKES_SIM_OBJECTS_VARIABLE_BLOCK_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

#include "clrig/fakes/engine/common/program_variable.h"
#include "clrig/fakes/engine/kernel_code.h"
#include "clrig/fakes/engine/storage.h"

namespace clrig::internal::sim {

// It is made like SVM, so that a pointer to a variable stays right from launch to launch.
class VariableBlock {
 public:
  // There must be a variable. Throws std::bad_alloc.
  VariableBlock(engine::Poison& poison, std::span<const engine::ProgramVariable> variables)
      : storage_(poison, variables.back().offset + variables.back().size,
                 engine::Storage::ForSvm()) {
    *storage_.data() = std::byte{0};
    storage_.StartFollowing();
  }

  // No other block of the process has had it.
  uint64_t id() const { return id_; }

  engine::Storage& storage() { return storage_; }

  engine::Argument ArgumentFor(const engine::ProgramVariable& variable) {
    const std::span bytes(storage_.data() + variable.offset, variable.size);
    // One without bytes has no memory that a kernel may touch.
    return {.bytes = bytes,
            .memory = bytes,
            .storage = bytes.empty() ? nullptr : &storage_,
            .read_only = variable.is_read_only};
  }

 private:
  static inline std::atomic<uint64_t> count_ = 0;

  const uint64_t id_ = ++count_;
  engine::Storage storage_;
};

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_OBJECTS_VARIABLE_BLOCK_H_
