#include "clrig/fakes/engine/stand_in.h"

#include <algorithm>
#include <cstddef>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "clrig/fakes/base/file.h"
#include "clrig/fakes/base/words.h"
#include "clrig/fakes/gtest/rig.h"
#include "clrig/runtime/binary_runtime.h"
#include "clrig/tests/fakes/engine/fpga/samples.h"
#include "fakes/engine/internal/binary_format.h"

namespace clrig::internal::engine {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr const char* kAddInOpenClC = R"(
kernel void add(global const int* a, global const int* b, global int* out, int n) {
  for (int i = 0; i < n; ++i) out[i] = a[i] + FACTOR * b[i];
})";
constexpr const char* kAddInHls = R"(
extern "C" void add(const int* a, const int* b, int* out, int n) {
  for (int i = 0; i < n; ++i) out[i] = a[i] + FACTOR * b[i];
})";

std::vector<std::byte> StandInOf(const std::string& name, const char* text) {
  const std::string path = testing::TempDir() + name;
  EXPECT_TRUE(WriteWholeFile(path, text));
  return CompileStandIn({.sources = {path}, .defines = {"FACTOR=10"}});
}

std::vector<int> AddWith(Api& api, std::span<const std::byte> binary) {
  const std::vector<int> a = {1, 2};
  const std::vector<int> b = {3, 4};
  std::vector<int> out(2);
  BinaryRuntime runtime(api);
  runtime.PrepareDevices();
  runtime.CreateKernel("add", binary);
  runtime.CreateQueue(0);
  runtime.Launch("add", 0,
                 {runtime.Bind("add", 0, a), runtime.Bind("add", 1, b), runtime.Bind("add", 2, out),
                  runtime.BindValue("add", 3, 2)});
  runtime.Await(0).get();
  return out;
}

std::string RefusalOf(std::span<const std::byte> binary) {
  Simulator simulator;
  EXPECT_THROW(AddWith(simulator, binary), BinaryError);
  return simulator.LastRefusal();
}

TEST(StandIn, RunsOnEveryProfile) {
  for (const auto& binary : {StandInOf("add.cl", kAddInOpenClC), StandInOf("add.cpp", kAddInHls)}) {
    for (const std::string& name : Profile::BuiltInNames()) {
      const Rig rig({.devices = {Profile::BuiltIn(name)}});
      EXPECT_THAT(AddWith(rig.api(), binary), ElementsAre(31, 42)) << name;
    }
  }
}

TEST(StandIn, GivesWayToABody) {
  for (const KernelEngine engine : {KernelEngine::kAutomatic, KernelEngine::kBodies}) {
    Rig rig({.engine = engine});
    rig.DefineKernel("add", [](std::span<const int>, std::span<const int>, std::span<int> out,
                               int n) { std::ranges::fill(out, n); });
    EXPECT_THAT(AddWith(rig.api(), StandInOf("add.cl", kAddInOpenClC)), ElementsAre(2, 2));
  }
}

TEST(StandIn, ThrowsTheCompilersLog) {
  EXPECT_THAT([] { StandInOf("bad.cl", "\nkernel void k() { oops; }"); },
              ThrowsMessage<CompileError>(HasSubstr("bad.cl:2:")));
  EXPECT_THROW(CompileStandIn({{"absent.cl"}}), std::invalid_argument);
}

TEST(StandIn, TakesThePlaceOfExactlyTheRealBytes) {
  const std::vector<std::byte> binary = StandInOf("add.cl", kAddInOpenClC);
  const std::string real = XclbinWith(kAddMetadata);
  Simulator simulator({.stand_ins = {{BytesOf(real), binary}, {BytesOf("any bytes"), binary}}});
  EXPECT_THAT(AddWith(simulator, BytesOf(real)), ElementsAre(31, 42));
  EXPECT_THAT(AddWith(simulator, BytesOf("any bytes")), ElementsAre(31, 42));
  EXPECT_THROW(AddWith(simulator, BytesOf("any Bytes")), BinaryError);

  EXPECT_THAT(
      [&] { return StandIn(BytesOf(XclbinWith(Replaced(kAddMetadata, "0x4", "0x8"))), binary); },
      ThrowsMessage<std::invalid_argument>(HasSubstr("differs from the bitstream")));
}

TEST(StandIn, ARefusalHasItsReason) {
  const std::string real = XclbinWith(kAddMetadata);
  EXPECT_THAT(RefusalOf(BytesOf(real)), AllOf(HasSubstr("the kernel add;"),
                                              HasSubstr("clrig compile"), HasSubstr("--binary")));
  EXPECT_THAT(RefusalOf(BytesOf(real).first(500)), HasSubstr("cut short: it has 500 bytes"));
  EXPECT_THAT(RefusalOf(BytesOf("\177ELF")), HasSubstr("neither"));
  std::vector<std::byte> binary = StandInOf("add.cl", kAddInOpenClC);
  EXPECT_THAT(RefusalOf(std::span(binary).first(99)),
              HasSubstr("stand-in that has been cut short"));
  binary[8] = std::byte{2};
  EXPECT_THAT(RefusalOf(binary), HasSubstr("stand-in of version 2"));
}

TEST(StandIn, IsRefusedIfItsDesignDoesNotFitItsKernels) {
  const Design right = {{{"a", "source", {{}, {}}}, {"b", "sink", {{}, {}}}}, {{{0, 1}, {1, 0}}}};
  const auto opens = [](const Design& design) {
    try {
      return UnpackBinary(PackBinary({.kernels = StreamKernels(), .design = design})).compiled;
    } catch (const std::invalid_argument&) {
      return false;
    }
  };
  EXPECT_TRUE(opens(right));
  std::vector<Design> wrong(5, right);
  wrong[0].units[0].kernel = "absent";
  wrong[1].units[0].banks.pop_back();
  wrong[2].streams[0].to.unit = 2;
  wrong[3].streams[0].from.parameter = 0;
  wrong[4] = {{right.units[0]}};
  for (const Design& design : wrong) EXPECT_FALSE(opens(design)) << &design - wrong.data();
}

}  // namespace
}  // namespace clrig::internal::engine
