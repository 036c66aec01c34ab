#include "clrig/tools/golden/data/half.h"

#include <CL/cl_half.h>

namespace clrig::internal::golden {

Half::Half(long double value)
    : bits(cl_half_from_double(static_cast<double>(value), CL_HALF_RTE)) {}

Half::operator float() const { return cl_half_to_float(bits); }

int Half::StepsFromZero() const {
  constexpr int kSign = 0x8000;
  return bits < kSign ? bits : kSign - bits;
}

}  // namespace clrig::internal::golden
