// Ways to change a kernel's input so that, if the kernel reads it, at least one of them shows.

#ifndef CLRIG_FAKES_ENGINE_ESTIMATE_ALTERATION_H_
#define CLRIG_FAKES_ENGINE_ESTIMATE_ALTERATION_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

#include "clrig/fakes/model/byte_set.h"
#include "clrig/fakes/model/kernel_signature.h"

namespace clrig::internal::engine {

enum class Alteration {
  kNudge,    // by one: an index stays near, a count stays small, and a flag of 0 or 1 flips
  kZero,     // or else all bits set, which is -1 and a NaN
  kHighest,  // finite and huge, as an integer or a float of any size
  kLowest,   // the same below zero
};

// Those that could make a loop endless come last, when a gentler one has not settled the matter.
inline constexpr std::array kAlterations = {Alteration::kNudge, Alteration::kZero,
                                            Alteration::kHighest, Alteration::kLowest};

// Some bytes of an array of scalars.
struct SomeScalars {
  // Calls `visit(begin, end)` for the part of each scalar that lies in each run.
  template <class Visit>
  void ForEach(const Visit& visit) const {
    for (const ByteSet::Run& run : bytes.runs()) {
      for (size_t begin = run.begin, end = 0; begin < run.end; begin = end) {
        end = std::min(run.end, (begin | (size - 1)) + 1);
        visit(begin, end);
      }
    }
  }

  ByteSet bytes;
  size_t size;  // a power of two
};

// Of what the parameter points to; 4 if that is unknown.
size_t ScalarSize(const KernelParameter& parameter);

// Changes every one of the scalars, and no other byte.
void Alter(std::span<std::byte> memory, const SomeScalars& scalars, Alteration alteration);

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_ESTIMATE_ALTERATION_H_
