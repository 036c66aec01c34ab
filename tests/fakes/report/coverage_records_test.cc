// A program with symbols like those of clang's -fcoverage-mapping.

#include <dlfcn.h>
#include <unistd.h>

#include <cstdint>
#include <string>

#include <gtest/gtest.h>

#include "clrig/fakes/report/symbolizer.h"

// Enough of them, and each large enough, that a search for any function meets one.
asm(R"(
  .pushsection __llvm_covfun, "", @progbits
  .macro record
    .type __covrec_test\@, @object
    .size __covrec_test\@, 0x10000000
    __covrec_test\@: .byte 0
  .endm
  .rept 100000
    record
  .endr
  .popsection
)");

namespace {

int Hidden() { return 1; }

TEST(CoverageRecords, DoNotPassForFunctions) {
  Dl_info info{};
  ASSERT_NE(dladdr(reinterpret_cast<void*>(Hidden), &info), 0);
  const uint64_t address =
      reinterpret_cast<uintptr_t>(Hidden) - reinterpret_cast<uintptr_t>(info.dli_fbase);
  const auto& symbol =
      clrig::internal::report::Symbolize("/proc/" + std::to_string(getpid()) + "/exe", address);
  EXPECT_EQ(symbol.frames.back().function, "Hidden");
}

}  // namespace
