// The values of SimulatorOptions::engine.

#ifndef CLRIG_FAKES_ENGINE_KERNEL_ENGINE_H_
#define CLRIG_FAKES_ENGINE_KERNEL_ENGINE_H_

namespace clrig {

// What builds a program from source.
enum class KernelEngine {
  // C++ bodies if they cover the source's kernels, or if the compiler is missing. Otherwise as
  // kPocl.
  kAutomatic,
  // Nothing is compiled, and no process is started.
  kBodies,
  // The compiler, with POCL's built-in functions, in a helper process. A C++
  // body still replaces the kernel of its name.
  kPocl,
};

}  // namespace clrig

#endif  // CLRIG_FAKES_ENGINE_KERNEL_ENGINE_H_
