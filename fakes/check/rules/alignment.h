// Host pointers that a device reads as wider types. Rule: misaligned-pointer.

#ifndef CLRIG_FAKES_CHECK_RULES_ALIGNMENT_H_
#define CLRIG_FAKES_CHECK_RULES_ALIGNMENT_H_

#include <cstddef>
#include <string_view>

#include "fakes/check/state/objects.h"
#include "fakes/check/state/reporter.h"

namespace clrig::internal::check {

// Of what a parameter points to, from a name such as "float4*". 1 unless the type is built in.
size_t AlignmentOfPointee(std::string_view type_name);

// Both need the checker's lock, and are about the current call.

void CheckArgumentAlignment(const Kernel& kernel, size_t index, size_t address, Reporter& reporter);
void CheckPixelAlignment(const Memory& image, size_t address, Reporter& reporter);

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_RULES_ALIGNMENT_H_
