// What only the machine code of HLS kernels calls. See hls/stream_header.h and hls/linking.cc.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>

#include "fakes/engine/llvm/helper/card/compute_unit.h"
#include "fakes/engine/llvm/helper/run/runner.h"

namespace clrig::internal::helper {

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

uint64_t clrig_stream_open(uint32_t /*site*/) { return ComputeUnit::Current().Open(); }

void clrig_stream_close(uint32_t /*site*/, uint64_t stream) {
  ComputeUnit::Current().Close(stream);
}

uint64_t clrig_stream_size(uint32_t site, uint64_t stream) {
  return ComputeUnit::Current().SizeOf(site, stream);
}

bool clrig_stream_is_full(uint32_t site, uint64_t stream) {
  return ComputeUnit::Current().IsFull(site, stream);
}

void clrig_stream_read(uint32_t site, uint64_t stream, std::byte* element, uint64_t size) {
  ComputeUnit::Current().Read(site, stream, element, size);
}

void clrig_stream_write(uint32_t site, uint64_t stream, std::byte* element, uint64_t size) {
  ComputeUnit::Current().Write(site, stream, element, size);
}

// `assertion` is null for abort, throw and the like.
void clrig_abort(uint32_t site, const char* assertion) {
  Runner& runner = Runner::Current();
  FaultLog& log = runner.inspector().log();
  log.faults().push_back({.kind = SeenFault::Kind::kAborted,
                          .lines = log.LinesAt(site),
                          .text = assertion != nullptr
                                      ? std::string("its assertion does not hold: ") + assertion
                                      : "it called abort or exit, or threw an exception"});
  runner.GiveUp();
}

// A function of the C or C++ library may have written the variable.
void clrig_define(std::byte* base, const Bounds* bounds) {
  if (bounds->object >= Bounds::kFirstVariable && bounds->shadow != 0)
    std::memset(base + bounds->shadow, 0, bounds->readable);
}
}
// NOLINTEND(readability-identifier-naming)

}  // namespace clrig::internal::helper
