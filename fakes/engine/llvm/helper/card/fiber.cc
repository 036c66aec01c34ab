#include "fakes/engine/llvm/helper/card/fiber.h"

#include <sys/mman.h>

#include <utility>

#include "clrig/fakes/base/pages.h"
#include "clrig/fakes/engine/llvm/helper/protocol.h"

namespace clrig::internal::helper {
namespace {

thread_local Fiber* resumed_fiber = nullptr;

}  // namespace

void Fiber::Start(std::function<void()> function) {
  constexpr size_t kGuardSize = size_t{1} << 20;
  function_ = std::move(function);
  getcontext(&inside_);
  std::byte* const stack = stack_.Reserve(kStackSize);
  mprotect(stack, kGuardSize, PROT_NONE);
  inside_.uc_stack = {.ss_sp = stack, .ss_flags = 0, .ss_size = kStackSize};
  inside_.uc_link = &outside_;
  makecontext(&inside_, Enter, 0);
}

void Fiber::Enter() {
  Fiber& fiber = *resumed_fiber;
  fiber.function_();
  fiber.function_ = nullptr;
}

void Fiber::Resume() {
  resumed_fiber = this;
  swapcontext(&outside_, &inside_);
}

void Fiber::Pause() { swapcontext(&inside_, &outside_); }

}  // namespace clrig::internal::helper
