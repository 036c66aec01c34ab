// A function that can pause, with a stack of its own.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_CARD_FIBER_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_CARD_FIBER_H_

#include <ucontext.h>

#include <functional>

#include "fakes/engine/llvm/helper/run/pages.h"

namespace clrig::internal::helper {

class Fiber {
 public:
  // The function must not throw, and must have ended before the fiber does or starts another.
  void Start(std::function<void()> function);

  // Runs it until it pauses or ends.
  void Resume();

  // From inside.
  void Pause();

  bool is_active() const { return function_ != nullptr; }

 private:
  static void Enter();

  Pages stack_;
  std::function<void()> function_;
  ucontext_t inside_{};
  ucontext_t outside_{};
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_CARD_FIBER_H_
