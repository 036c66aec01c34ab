#include "clrig/fakes/model/footprint.h"

namespace clrig::internal {

Footprint::Accesses Footprint::Of(size_t argument) const {
  return argument < arguments_.size() ? arguments_[argument] : Accesses();
}

Footprint::Accesses Footprint::Within(size_t argument, ByteSet::Run window) const {
  const Accesses all = Of(argument);
  const ByteSet bytes(std::vector{window});
  return {all.read & bytes, all.written & bytes, all.atomic & bytes};
}

Footprint::Touch Footprint::Touches(size_t argument, const ByteSet& bytes,
                                    const Question& question) const {
  if (argument < arguments_.size()) {
    const Accesses& accesses = arguments_[argument];
    if (!question.only_reads && !(accesses.written & bytes).empty()) return Touch::kWritten;
    if (!(accesses.read & bytes).empty()) return Touch::kRead;
  }
  return precision_ == Precision::kExact ? Touch::kNone : Touch::kUnknown;
}

}  // namespace clrig::internal
