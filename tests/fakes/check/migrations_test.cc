// Buffers with two copies, as docs/xrt.md describes them. Each planted bug has its correct twin.

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "clrig/fakes/model/extension_pointer.h"
#include "clrig/tests/fakes/check/host.h"

namespace clrig::test {
namespace {

using internal::ExtensionPointer;
using ::testing::Contains;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Ne;

constexpr size_t kSize = 8192;
constexpr size_t kHalf = kSize / 2;
constexpr cl_mem_flags kGiven = CL_MEM_USE_HOST_PTR;
constexpr cl_mem_migration_flags kToDevice = 0;
constexpr cl_mem_migration_flags kToHost = CL_MIGRATE_MEM_OBJECT_HOST;

using Bytes = std::vector<char>;

// XRT's buffers on a device that has a compiler.
Profile WithTwoCopies() {
  return Profile().WithFpga(
      {.lasting_maps = true, .explicit_migration = true, .banks = {"DDR[0]", "DDR[1]"}});
}

struct Card : Host {
  explicit Card(const Schedule& schedule) : Host(schedule, Driver::kSimulated, WithTwoCopies()) {}

  // Adds one to each of the first `count` bytes. As in much HLS code, the input is not const.
  cl_kernel Next(cl_mem from, cl_mem to, cl_int count = kSize) {
    return Compile(
        "kernel void next(global char* in, global char* out, int count) {"
        "  for (int i = 0; i < count; ++i) out[i] = in[i] + 1;"
        "}",
        "next", from, to, count);
  }

  cl_event Migrate(cl_mem buffer, cl_mem_migration_flags flags, const Events& waits = {}) {
    return Enqueue(queue, waits, &Api::clEnqueueMigrateMemObjects, 1, &buffer, flags);
  }

  cl_event Copy(cl_mem from, cl_mem to) {
    return Enqueue(queue, {}, &Api::clEnqueueCopyBuffer, from, to, 0, 0, kSize);
  }

  // Launches, and brings the result back.
  void Compute(cl_kernel kernel, cl_mem result) {
    Wait(Migrate(result, kToHost, {Launch(queue, kernel)}));
  }

  Bytes Contents(cl_mem buffer, size_t size = kSize) {
    Bytes bytes(size);
    Wait(Read(queue, buffer, 0, size, bytes.data()));
    return bytes;
  }

  cl_mem Extended(cl_mem_flags flags, ExtensionPointer request) {
    return Buffer(kSize, flags | ExtensionPointer::kFlagBits, &request);
  }

  cl_int CodeOfCreating(cl_mem_flags flags, ExtensionPointer* request) {
    cl_int code = CL_SUCCESS;
    EXPECT_EQ(cl.clCreateBuffer(context, flags | ExtensionPointer::kFlag, kSize, request, &code),
              nullptr);
    return code;
  }
};

class TwoCopies : public ::testing::TestWithParam<Schedule> {
 protected:
  Bytes input_ = Bytes(kSize, 1);
  Bytes output_ = Bytes(kSize, 0);
  Card card_{GetParam()};

  cl_mem In(cl_mem_flags flags = CL_MEM_READ_ONLY) {
    return card_.Buffer(kSize, kGiven | flags, input_.data());
  }
  cl_mem Out(cl_mem_flags flags = CL_MEM_WRITE_ONLY) {
    return card_.Buffer(kSize, kGiven | flags, output_.data());
  }
};

INSTANTIATE_TEST_SUITE_P(Schedules, TwoCopies,
                         ::testing::Values(Schedule::Late(), Schedule::Eager()),
                         [](const auto& each) { return each.param.ToString(); });

TEST_P(TwoCopies, TheFirstLaunchMigratesWhatTheHostHasByThen) {
  cl_mem out = Out();
  cl_kernel kernel = card_.Next(In(), out);
  std::ranges::fill(input_, 4);
  card_.Wait(card_.Launch(card_.queue, kernel));
  EXPECT_THAT(output_, Each(0));
  card_.Wait(card_.Migrate(out, kToHost));
  EXPECT_THAT(output_, Each(5));
  EXPECT_THAT(card_.End(), IsEmpty());
}

TEST_P(TwoCopies, EachMigrationToTheDeviceCopies) {
  cl_mem in = In();
  cl_mem out = Out();
  cl_kernel kernel = card_.Next(in, out);
  for (char round = 1; round < 4; ++round) {
    std::ranges::fill(input_, round);
    card_.Migrate(in, kToDevice);
    card_.Compute(kernel, out);
    EXPECT_THAT(output_, Each(round + 1));
  }
  EXPECT_THAT(card_.End(), IsEmpty());
}

TEST_P(TwoCopies, AChangeThatIsNotMigratedIsNamed) {
  cl_mem out = Out();
  cl_kernel kernel = card_.Next(In(), out);
  card_.Compute(kernel, out);
  input_[100] = 7;
  card_.Compute(kernel, out);
  EXPECT_THAT(output_, Each(2));
  ASSERT_THAT(card_.End(), ElementsAre("error[missing-migration]"));
  const Finding& finding = card_.findings[0];
  EXPECT_EQ(finding.calls[0].function, "clEnqueueTask");
  EXPECT_EQ(finding.objects[0].bytes.value_or(Finding::Bytes()).begin, 100);
  EXPECT_THAT(finding.fix, HasSubstr("clEnqueueMigrateMemObjects with flags 0"));
}

TEST_P(TwoCopies, AChangeAfterTheMigrationIsEnqueuedIsNamed) {
  cl_mem in = In();
  cl_mem out = Out();
  cl_kernel kernel = card_.Next(in, out);
  card_.Migrate(in, kToDevice);
  input_[0] = 7;
  card_.Compute(kernel, out);
  EXPECT_THAT(card_.End(), ElementsAre("error[missing-migration]"));
}

TEST_P(TwoCopies, AChangeThatTheKernelDoesNotReadIsFine) {
  cl_mem out = Out(CL_MEM_READ_WRITE);
  cl_kernel kernel = card_.Next(In(), out, kHalf);
  card_.Compute(kernel, out);
  input_[kHalf] = 7;
  std::ranges::fill(output_, 9);
  card_.Compute(kernel, out);
  EXPECT_EQ(output_[0], 2);
  EXPECT_THAT(card_.End(), IsEmpty());
}

TEST_P(TwoCopies, TheNextInputMayBePreparedWhileAKernelRuns) {
  cl_mem in = In();
  cl_mem out = Out();
  cl_kernel kernel = card_.Next(in, out);
  for (char round = 1; round < 4; ++round) {
    card_.Wait(card_.Migrate(in, kToDevice));
    card_.Launch(card_.queue, kernel);
    std::ranges::fill(input_, round + 1);
    card_.Wait(card_.Migrate(out, kToHost));
    EXPECT_THAT(output_, Each(round + 1));
  }
  EXPECT_THAT(card_.End(), IsEmpty());
}

TEST_P(TwoCopies, ReusingTheSourceOfAPendingMigrationIsNamed) {
  cl_mem in = In();
  card_.Migrate(in, kToDevice);
  input_[0] = 7;
  card_.Migrate(in, kToDevice);
  EXPECT_THAT(card_.End(), ElementsAre("error[write-source-changed]"));
}

TEST_P(TwoCopies, OutputThatNeverComesBackIsAWarningIfTheProgramSucceeds) {
  card_.Launch(card_.queue, card_.Next(In(CL_MEM_READ_WRITE), Out(CL_MEM_READ_WRITE)));
  ASSERT_THAT(card_.End(), ElementsAre("warning[missing-migration]"));
  EXPECT_THAT(card_.findings[0].message, HasSubstr("argument 1 (\"out\")"));
  EXPECT_THAT(card_.findings[0].fix, HasSubstr("CL_MIGRATE_MEM_OBJECT_HOST"));
}

TEST_P(TwoCopies, OutputThatNeverComesBackIsAnErrorIfItFails) {
  card_.Launch(card_.queue, card_.Next(In(), Out()));
  EXPECT_THAT(card_.End(/*succeeded=*/false), ElementsAre("error[missing-migration]"));
}

TEST_P(TwoCopies, AProgramThatGivesUpAfterARefusalOwesNoMigration) {
  cl_kernel kernel = card_.Next(In(), Out());
  card_.Wait(card_.Launch(card_.queue, kernel));
  EXPECT_EQ(card_.Set(kernel, 9, 0), CL_INVALID_ARG_INDEX);
  EXPECT_THAT(card_.End(/*succeeded=*/false), ElementsAre("error[argument-index]"));
}

TEST_P(TwoCopies, OutputThatAnotherKernelTakesNeedNotComeBack) {
  Bytes scratch(kSize);
  cl_mem middle = card_.Buffer(kSize, kGiven, scratch.data());
  cl_mem out = Out();
  card_.Wait(card_.Launch(card_.queue, card_.Next(In(), middle)));
  card_.Compute(card_.Next(middle, out), out);
  EXPECT_THAT(output_, Each(3));
  EXPECT_THAT(scratch, Each(0));
  EXPECT_THAT(card_.End(), IsEmpty());
}

TEST_P(TwoCopies, AMigrationBackThatIsNotWaitedForIsNamed) {
  cl_mem out = Out();
  card_.Launch(card_.queue, card_.Next(In(), out));
  card_.Migrate(out, kToHost);
  EXPECT_THAT(card_.Stop(), Contains("warning[read-not-waited]"));
}

TEST(LateMigration, IntoMemoryThatIsGoneIsNamedAndSkipped) {
  Card card(Schedule::Late());
  void* const memory =
      mmap(nullptr, kSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  cl_mem buffer = card.Buffer(kSize, kGiven, memory);
  card.Wait(card.Migrate(buffer, kToDevice));
  card.Migrate(buffer, kToHost);
  ASSERT_EQ(mprotect(memory, kSize, PROT_NONE), 0);
  EXPECT_THAT(card.End(), ElementsAre("error[use-after-release]"));
  munmap(memory, kSize);
}

TEST(LateMigration, ThatOvertakesItsLaunchIsAnErrorEvenIfTheProgramStopsThere) {
  Card card(Schedule::Late());
  card.queue = card.Queue(kOutOfOrder);
  cl_mem out = card.Buffer(kSize);
  card.Launch(card.queue, card.Next(card.Zeros(kSize), out));
  cl_event migrated = card.Migrate(out, kToHost);
  EXPECT_NE(card.cl.clWaitForEvents(1, &migrated), CL_SUCCESS);
  ASSERT_THAT(card.Stop(/*succeeded=*/false), Contains("error[missing-migration]"));
  EXPECT_THAT(card.findings[0].fix, HasSubstr("wait list"));
}

TEST_P(TwoCopies, AMigrationBackOfWhatIsNotOnTheDeviceFails) {
  cl_event migrated = card_.Migrate(Out(), kToHost);
  EXPECT_EQ(card_.cl.clWaitForEvents(1, &migrated), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_THAT(output_, Each(0));
  ASSERT_THAT(card_.End(), ElementsAre("error[missing-migration]"));
  EXPECT_THAT(card_.findings[0].message, HasSubstr("is not on the device"));
}

TEST_P(TwoCopies, SwappedArgumentsAreNamedByTheirFlags) {
  cl_mem out = Out();
  card_.Launch(card_.queue, card_.Next(out, In()));
  ASSERT_THAT(card_.End(), Contains("error[read-only-written]"));
  EXPECT_THAT(card_.findings[0].fix, HasSubstr("order of the arguments"));
}

TEST_P(TwoCopies, SwappedArgumentsAreNamedWithoutFlags) {
  cl_mem out = Out(CL_MEM_READ_WRITE);
  card_.Compute(card_.Next(out, In(CL_MEM_READ_WRITE)), out);
  ASSERT_THAT(card_.End(/*succeeded=*/false), ElementsAre("error[missing-migration]"));
  EXPECT_THAT(card_.findings[0].fix, HasSubstr("order of the arguments"));
}

TEST_P(TwoCopies, AnOutOfOrderQueueNeedsBothEvents) {
  for (const auto& [waits_for_input, waits_for_launch] :
       {std::tuple(true, true), std::tuple(false, true), std::tuple(true, false)}) {
    Card card(GetParam());
    card.queue = card.Queue(kOutOfOrder);
    cl_mem in = card.Buffer(kSize, kGiven | CL_MEM_READ_ONLY, input_.data());
    cl_mem out = card.Buffer(kSize, kGiven | CL_MEM_WRITE_ONLY, output_.data());
    cl_kernel kernel = card.Next(in, out);
    card.Wait(card.Migrate(in, kToDevice));
    ++input_[0];
    const Host::Events sent = {card.Migrate(in, kToDevice)};
    const Host::Events ran = {
        card.Launch(card.queue, kernel, waits_for_input ? sent : Host::Events())};
    card.Migrate(out, kToHost, waits_for_launch ? ran : Host::Events());
    if (waits_for_input && waits_for_launch) {
      EXPECT_THAT(card.End(), IsEmpty());
    } else {
      EXPECT_THAT(card.End(), Contains("error[read-write-race]"));
    }
  }
}

TEST_P(TwoCopies, ALaunchMakesUpForAFirstMigrationThatItDoesNotWaitFor) {
  card_.queue = card_.Queue(kOutOfOrder);
  cl_mem in = In();
  cl_mem out = Out();
  card_.Migrate(in, kToDevice);
  card_.Compute(card_.Next(in, out), out);
  EXPECT_THAT(output_, Each(2));
  EXPECT_THAT(card_.End(), ElementsAre("warning[read-write-race]"));
}

TEST_P(TwoCopies, AFirstMigrationMayOverwriteWhatALaunchWrites) {
  card_.queue = card_.Queue(kOutOfOrder);
  cl_mem out = Out(CL_MEM_READ_WRITE);
  cl_event sent = card_.Migrate(out, kToDevice);
  card_.Migrate(out, kToHost, {sent, card_.Launch(card_.queue, card_.Next(In(), out))});
  EXPECT_THAT(card_.End(), ElementsAre("error[write-write-race]"));
}

TEST_P(TwoCopies, MigratingTheSameBytesAgainRacesWithNoReader) {
  card_.queue = card_.Queue(kOutOfOrder);
  cl_mem in = In();
  cl_mem out = Out();
  cl_event ran = card_.Launch(card_.queue, card_.Next(in, out), {card_.Migrate(in, kToDevice)});
  card_.Wait(ran);
  ran = card_.Launch(card_.queue, card_.Next(in, out));
  card_.Migrate(in, kToDevice);
  card_.Migrate(out, kToHost, {ran});
  EXPECT_THAT(card_.End(), IsEmpty());
}

TEST_P(TwoCopies, AMapLastsWhileKernelsRunAndNeedsNoUnmap) {
  cl_mem in = card_.Buffer(kSize, CL_MEM_READ_ONLY);
  cl_mem out = card_.Buffer(kSize, CL_MEM_WRITE_ONLY);
  cl_kernel kernel = card_.Next(in, out);
  const std::span source = card_.Map(in, CL_MAP_WRITE, 0, kSize);
  const std::span result = card_.Map(out, CL_MAP_READ, 0, kSize);
  EXPECT_EQ(reinterpret_cast<uintptr_t>(source.data()) % 4096, 0);
  EXPECT_EQ(card_.Map(in, CL_MAP_WRITE, 8, 8).data(), &source[8]);
  for (char round = 1; round < 3; ++round) {
    std::ranges::fill(source, round);
    card_.Migrate(in, kToDevice);
    card_.Compute(kernel, out);
    EXPECT_THAT(result, Each(round + 1));
  }
  EXPECT_THAT(card_.End(), IsEmpty());
}

TEST_P(TwoCopies, BothMigrationsAreMissedThroughMapsToo) {
  cl_mem in = card_.Buffer(kSize);
  cl_mem out = card_.Buffer(kSize);
  cl_kernel kernel = card_.Next(in, out);
  const std::span source = card_.Map(in, CL_MAP_WRITE, 0, kSize);
  card_.Map(out, CL_MAP_READ, 0, kSize);
  for (char round = 1; round < 3; ++round) {
    std::ranges::fill(source, round);
    card_.Wait(card_.Launch(card_.queue, kernel));
  }
  EXPECT_THAT(card_.End(), ElementsAre("error[missing-migration]", "warning[missing-migration]"));
}

TEST_P(TwoCopies, AMapFetchesAndAnUnmapSendsOnceTheBufferIsOnTheDevice) {
  cl_mem in = card_.Buffer(kSize);
  cl_mem out = card_.Buffer(kSize);
  cl_kernel kernel = card_.Next(in, out);
  for (char round = 1; round < 4; ++round) {
    const std::span source = card_.Map(in, CL_MAP_WRITE_INVALIDATE_REGION, 0, kSize);
    std::ranges::fill(source, round);
    card_.Unmap(card_.queue, in, source.data());
    card_.Launch(card_.queue, kernel);
    const std::span result = card_.Map(out, CL_MAP_READ, 0, kSize);
    card_.Wait(card_.Unmap(card_.queue, out, result.data()));
    EXPECT_THAT(result, Each(round + 1));
  }
  EXPECT_THAT(card_.End(), IsEmpty());
}

TEST_P(TwoCopies, AStoreBesideALastingMapIsNamed) {
  char* const mapped = card_.Map(card_.Buffer(100), CL_MAP_WRITE, 0, 100).data();
  *static_cast<volatile char*>(mapped + 100) = 1;
  EXPECT_THAT(card_.End(), ElementsAre("error[map-overrun]"));
}

TEST_P(TwoCopies, WritesAndFillsReachBothCopiesAndReadsFetch) {
  cl_mem in = In();
  cl_mem out = Out();
  cl_kernel kernel = card_.Next(in, out);
  const Bytes fives(kSize, 5);
  card_.Write(card_.queue, in, 0, kSize, fives.data());
  card_.Launch(card_.queue, kernel);
  EXPECT_THAT(card_.Contents(out), Each(6));
  EXPECT_THAT(input_, Each(5));
  EXPECT_THAT(output_, Each(6));
  card_.Fill(card_.queue, in, 0, kSize);
  card_.Compute(kernel, out);
  EXPECT_THAT(input_, Each(1));
  EXPECT_THAT(output_, Each(2));
  EXPECT_THAT(card_.End(), IsEmpty());
}

TEST_P(TwoCopies, AWrittenRectangleStaysOnTheHost) {
  cl_mem in = In();
  cl_mem out = Out();
  cl_kernel kernel = card_.Next(in, out);
  card_.Compute(kernel, out);
  const Bytes fives(kSize, 5);
  const std::array<size_t, 3> origin{};
  const std::array<size_t, 3> region = {kSize, 1, 1};
  card_.Enqueue(card_.queue, {}, &Api::clEnqueueWriteBufferRect, in, CL_TRUE, origin.data(),
                origin.data(), region.data(), 0, 0, 0, 0, fives.data());
  card_.Compute(kernel, out);
  EXPECT_THAT(input_, Each(5));
  EXPECT_THAT(output_, Each(2));
  EXPECT_THAT(card_.End(), ElementsAre("error[missing-migration]"));
}

TEST_P(TwoCopies, ACopyIsBetweenTheDevicesCopies) {
  cl_mem in = In();
  cl_mem out = Out();
  card_.Migrate(in, kToDevice);
  card_.Wait(card_.Copy(in, out));
  EXPECT_THAT(output_, Each(0));
  card_.Wait(card_.Migrate(out, kToHost));
  EXPECT_THAT(output_, Each(1));
  EXPECT_THAT(card_.End(), IsEmpty());
}

TEST_P(TwoCopies, ACopyMigratesNothing) {
  cl_mem out = Out();
  card_.Copy(In(), out);
  EXPECT_THAT(card_.Contents(out), Each(Ne(1)));
  EXPECT_THAT(card_.End(), ElementsAre("error[missing-migration]"));
}

TEST_P(TwoCopies, ALaunchDoesNotMigrateAWriteOnlyArgument) {
  std::ranges::fill(output_, 9);
  cl_mem out = Out();
  card_.Compute(card_.Next(In(), out, kHalf), out);
  EXPECT_THAT(std::span(output_).first(kHalf), Each(2));
  EXPECT_THAT(std::span(output_).last(kHalf), Each(Ne(9)));
  EXPECT_THAT(card_.End(), IsEmpty());
}

TEST_P(TwoCopies, AMigrationOfUndefinedContentMovesNothing) {
  cl_mem in = In();
  cl_mem out = Out();
  card_.Migrate(in, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED);
  card_.Compute(card_.Next(in, out), out);
  EXPECT_THAT(output_, Each(Ne(2)));
  EXPECT_THAT(card_.End(), Contains("error[missing-migration]"));
}

TEST_P(TwoCopies, ASubBufferMigratesItsOwnBytes) {
  cl_mem in = In();
  cl_mem out = Out();
  cl_mem second = card_.Part(in, kHalf, kHalf);
  card_.Wait(card_.Migrate(in, kToDevice));
  std::ranges::fill(input_, 4);
  card_.Migrate(second, kToDevice);
  cl_mem result = card_.Part(out, kHalf, kHalf);
  card_.Compute(card_.Next(second, result, kHalf), result);
  EXPECT_THAT(std::span(output_).first(kHalf), Each(0));
  EXPECT_THAT(std::span(output_).last(kHalf), Each(5));
  EXPECT_THAT(card_.Contents(in, kHalf), Each(1));
  EXPECT_THAT(card_.End(), IsEmpty());
}

TEST_P(TwoCopies, TwoBuffersMayShareTheHostsMemory) {
  cl_mem first = In();
  cl_mem second = In(CL_MEM_READ_WRITE);
  card_.Compute(card_.Next(first, second), second);
  EXPECT_THAT(input_, Each(2));
  EXPECT_THAT(card_.End(), IsEmpty());
}

TEST_P(TwoCopies, UndefinedBytesAreFollowedThroughBothCopies) {
  for (const size_t written : {kSize, kHalf}) {
    Card card(GetParam());
    cl_mem in = card.Buffer(kSize);
    cl_mem out = card.Buffer(kSize, kGiven, output_.data());
    card.Write(card.queue, in, 0, written, input_.data());
    card.Compute(card.Next(in, out), out);
    EXPECT_EQ(card.End(), written == kSize
                              ? std::vector<std::string>()
                              : std::vector<std::string>{"warning[uninitialized-memory]"});
  }
}

TEST_P(TwoCopies, HostOnlyMemoryIsCoherent) {
  cl_mem in = card_.Extended(CL_MEM_READ_ONLY, {.flags = ExtensionPointer::kHostOnly});
  cl_mem out = card_.Extended(CL_MEM_WRITE_ONLY, {.flags = ExtensionPointer::kHostOnly});
  const std::span source = card_.Map(in, CL_MAP_WRITE, 0, kSize);
  const std::span result = card_.Map(out, CL_MAP_READ, 0, kSize);
  cl_kernel kernel = card_.Next(in, out);
  for (char round = 1; round < 3; ++round) {
    std::ranges::fill(source, round);
    card_.Wait(card_.Launch(card_.queue, kernel));
    EXPECT_THAT(result, Each(round + 1));
  }
  EXPECT_THAT(card_.End(), IsEmpty());
}

TEST_P(TwoCopies, ABufferThatTheHostCannotAccessIsNotMigrated) {
  cl_mem buffer = card_.Buffer(kSize, CL_MEM_HOST_NO_ACCESS);
  EXPECT_EQ(card_.cl.clEnqueueMigrateMemObjects(card_.queue, 1, &buffer, 0, 0, nullptr, nullptr),
            CL_INVALID_MEM_OBJECT);
  EXPECT_THAT(card_.End(), ElementsAre("warning[refused-call]"));
}

TEST_P(TwoCopies, TheCheckerWatchesTheMemoryBehindAnExtensionPointer) {
  cl_mem in = card_.Extended(kGiven, {.flags = 2, .host = input_.data()});
  void* host = nullptr;
  Ok(card_.cl.clGetMemObjectInfo(in, CL_MEM_HOST_PTR, sizeof(host), static_cast<void*>(&host),
                                 nullptr));
  EXPECT_EQ(host, input_.data());
  cl_mem out = Out();
  cl_kernel kernel = card_.Next(in, out);
  card_.Compute(kernel, out);
  EXPECT_THAT(output_, Each(2));
  input_[0] = 7;
  card_.Compute(kernel, out);
  EXPECT_THAT(card_.End(), ElementsAre("error[missing-migration]"));
}

TEST_P(TwoCopies, AnExtensionPointerWithAKernelSetsItsArgument) {
  cl_kernel kernel = card_.Next(In(), nullptr);
  card_.Extended(kGiven, {.flags = 1, .host = output_.data(), .kernel = kernel});
  card_.Launch(card_.queue, kernel);
  ASSERT_THAT(card_.End(), ElementsAre("warning[missing-migration]"));
  EXPECT_THAT(card_.findings[0].message, HasSubstr("argument 1"));
}

TEST_P(TwoCopies, ABadExtensionPointerIsRefused) {
  ExtensionPointer two_banks{.flags = 3};
  ExtensionPointer host_only{.flags = ExtensionPointer::kHostOnly, .host = input_.data()};
  ExtensionPointer no_memory{.flags = 1};
  ExtensionPointer no_argument{.flags = 9, .kernel = card_.Next(nullptr, nullptr)};
  EXPECT_EQ(card_.CodeOfCreating(0, nullptr), CL_INVALID_HOST_PTR);
  EXPECT_EQ(card_.CodeOfCreating(0, &two_banks), CL_INVALID_VALUE);
  EXPECT_EQ(card_.CodeOfCreating(kGiven, &host_only), CL_INVALID_HOST_PTR);
  EXPECT_EQ(card_.CodeOfCreating(kGiven, &no_memory), CL_INVALID_HOST_PTR);
  EXPECT_EQ(card_.CodeOfCreating(0, &no_argument), CL_INVALID_ARG_INDEX);
  EXPECT_THAT(card_.End(), Each("warning[refused-call]"));
  EXPECT_THAT(card_.simulator.HeldObjects(), IsEmpty());
}

TEST(ExtensionPointers, NeedAProfileWithBanks) {
  Host host;
  ExtensionPointer request;
  cl_int code = CL_SUCCESS;
  host.cl.clCreateBuffer(host.context, ExtensionPointer::kFlag, kSize, &request, &code);
  EXPECT_EQ(code, CL_INVALID_VALUE);
}

}  // namespace
}  // namespace clrig::test
