// Checking does not weaken as a program grows, or else it says so.

#include <array>
#include <span>
#include <vector>

#include <gmock/gmock.h>

#include "clrig/tests/fakes/check/host.h"

namespace clrig::test {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

void SetByte(std::span<char> bytes, cl_ulong index) { bytes[index] = 77; }
void CopyFirst(std::span<const char> from, std::span<char> to) { to[0] = from[0]; }

// Without events, which would keep the commands.
void FillOften(Host& host, cl_command_queue queue, int count) {
  cl_mem scratch = host.Buffer(1);
  const char zero = 0;
  for (int i = 0; i < count; ++i)
    Ok(host.cl.clEnqueueFillBuffer(queue, scratch, &zero, 1, 0, 1, 0, nullptr, nullptr));
}

TEST(Growth, ARaceAndAnOrderHoldBehindManyPendingCommands) {
  Host host(Schedule::Eager());
  cl_mem raced = host.Zeros(4);
  cl_mem ordered = host.Zeros(4);
  cl_command_queue second = host.Queue();
  cl_command_queue third = host.Queue();
  host.Fill(host.queue, raced, 0, 4);
  cl_event filled = host.Fill(second, ordered, 0, 4);
  // The only edge between the queues is that of a command that will be dropped.
  cl_mem scratch = host.Buffer(1);
  for (const cl_uint waits : {1U, 0U}) {
    Ok(host.cl.clEnqueueFillBuffer(host.queue, scratch, "", 1, 0, 1, waits,
                                   waits == 0 ? nullptr : &filled, nullptr));
  }
  FillOften(host, host.queue, 70'000);
  host.Fill(host.queue, ordered, 0, 4);
  EXPECT_THAT(host.cl.TakeFindings(), IsEmpty());
  host.Fill(third, raced, 0, 4);
  EXPECT_THAT(host.End(), ElementsAre("error[write-write-race]"));
}

TEST(Growth, ARaceIsFoundBehindKernelsThatDoNotTouchItsBytes) {
  Host host;
  cl_mem buffer = host.Zeros(2);
  cl_kernel kernel = host.Kernel("set", SetByte, buffer, cl_ulong{1});
  host.Fill(host.queue, buffer, 0, 1);
  for (int i = 0; i < 10; ++i) host.Launch(host.queue, kernel);
  host.Fill(host.Queue(), buffer, 0, 1);
  EXPECT_THAT(host.End(), ElementsAre("error[write-write-race]"));
}

TEST(Growth, ARaceIsFoundAmongManyRectangles) {
  constexpr size_t kColumns = 300;
  Host host;
  cl_mem from = host.Zeros(2 * kColumns);
  cl_mem to = host.Zeros(2 * kColumns);
  cl_command_queue queue = host.Queue(kOutOfOrder);
  for (size_t column = 0; column <= kColumns; ++column) {
    const std::array<size_t, 3> origin = {column % kColumns, 0, 0};
    const std::array<size_t, 3> region = {1, 2, 1};
    host.Enqueue(queue, {}, &Api::clEnqueueCopyBufferRect, from, to, origin.data(), origin.data(),
                 region.data(), kColumns, 0, kColumns, 0);
  }
  EXPECT_THAT(host.End(), ElementsAre("error[write-write-race]"));
}

TEST(Growth, ConflictsThatAreNotExaminedAreAWarning) {
  for (const cl_ulong launches : {4U, 20U}) {
    Host host;
    cl_kernel kernel = host.Kernel("set", SetByte, host.Zeros(launches));
    cl_command_queue queue = host.Queue(kOutOfOrder);
    for (cl_ulong i = 0; i < launches; ++i) {
      Ok(host.Set(kernel, 1, i));
      host.Launch(queue, kernel);
    }
    EXPECT_EQ(host.End(), launches == 4 ? std::vector<std::string>{}
                                        : std::vector<std::string>{"warning[not-checked]"});
  }
}

TEST(Growth, AReleasedHandleIsKnownHoweverOld) {
  for (const Driver driver : {Driver::kSimulated, Driver::kReal}) {
    Host host({}, driver);
    cl_event old = host.cl.clCreateUserEvent(host.context, nullptr);
    Ok(host.cl.clReleaseEvent(old));
    for (int i = 0; i < 5000; ++i)
      Ok(host.cl.clReleaseEvent(host.cl.clCreateUserEvent(host.context, nullptr)));
    host.cl.clEnqueueMarkerWithWaitList(host.queue, 1, &old, nullptr);
    host.cl.clReleaseEvent(old);
    ASSERT_THAT(host.End(), ElementsAre("error[use-after-release]", "error[double-release]"));
    EXPECT_EQ(host.findings[0].calls.at(2).function, "clCreateUserEvent");
  }
}

TEST(Growth, ALargeHostPointerIsWatchedThroughManyMaps) {
  std::vector<char> memory(size_t{33} << 20);
  Host host;
  cl_mem buffer = host.Buffer(memory.size(), CL_MEM_USE_HOST_PTR, memory.data());
  for (size_t i = 0; i < 2000; ++i) {
    const std::span view = host.Map(buffer, CL_MAP_WRITE, i, 1);
    view[0] = 1;
    host.Unmap(host.queue, buffer, view.data());
  }
  EXPECT_THAT(host.cl.TakeFindings(), IsEmpty());
  memory.back() = 1;
  host.Enqueue(host.queue, {}, &Api::clEnqueueCopyBuffer, buffer, host.Buffer(1), memory.size() - 1,
               0, 1);
  EXPECT_THAT(host.End(), ElementsAre("error[host-ptr-not-mapped]"));
}

TEST(Growth, ATunerMayBeRefusedAnyNumberOfTimes) {
  Host host;
  cl_kernel kernel = host.Kernel("idle", [] {});
  const size_t global = 1024;
  for (size_t local = 1000; host.cl.clEnqueueNDRangeKernel(host.queue, kernel, 1, nullptr, &global,
                                                           &local, 0, nullptr, nullptr) != 0;)
    --local;
  EXPECT_THAT(host.End(), IsEmpty());
}

TEST(Trial, IsNotALoopsRaggedLastPiece) {
  for (const bool retries : {false, true}) {
    Host host;
    cl_kernel kernel = host.Kernel("idle", [] {});
    const size_t local = 16;
    for (const size_t global : {256, 256, 232, 256}) {
      if (host.cl.clEnqueueNDRangeKernel(host.queue, kernel, 1, nullptr, &global, &local, 0,
                                         nullptr, nullptr) != 0 &&
          retries)
        host.cl.clEnqueueNDRangeKernel(host.queue, kernel, 1, nullptr, &global, nullptr, 0, nullptr,
                                       nullptr);
    }
    if (retries) {
      EXPECT_THAT(host.End(), IsEmpty());
    } else {
      EXPECT_THAT(host.End(), ElementsAre("error[work-group-size]"));
    }
  }
}

class ChangedHostPointer : public testing::Test {
 protected:
  void Migrate(cl_mem_migration_flags flags) {
    host_.Wait(
        host_.Enqueue(host_.queue, {}, &Api::clEnqueueMigrateMemObjects, 1, &buffer_, flags));
  }

  std::array<char, 16> bytes_{};
  Host host_;
  cl_mem buffer_ = host_.Buffer(bytes_.size(), CL_MEM_USE_HOST_PTR, bytes_.data());
  cl_kernel reader_ = host_.Kernel("copy", CopyFirst, buffer_, host_.Buffer(1));
};

TEST_F(ChangedHostPointer, IsNotHiddenByAMigration) {
  for (const cl_mem_migration_flags flags : {0, CL_MIGRATE_MEM_OBJECT_HOST}) {
    ++bytes_[0];
    Migrate(flags);
    host_.Wait(host_.Launch(host_.queue, reader_));
    EXPECT_THAT(host_.cl.TakeFindings(),
                ElementsAre(testing::Field(&Finding::rule, "host-ptr-not-mapped")));
  }
  host_.End();
}

TEST_F(ChangedHostPointer, IsNotHiddenByARefusedCall) {
  bytes_[0] = 1;
  host_.cl.clEnqueueNDRangeKernel(host_.queue, reader_, 1, nullptr, std::array<size_t, 1>{3}.data(),
                                  std::array<size_t, 1>{2}.data(), 0, nullptr, nullptr);
  host_.Launch(host_.queue, reader_);
  EXPECT_THAT(host_.End(), Contains("error[host-ptr-not-mapped]"));
}

TEST_F(ChangedHostPointer, IsFoundOnceASecondBufferOverItHasGone) {
  Ok(host_.cl.clReleaseMemObject(
      host_.cl.clCreateBuffer(host_.context, CL_MEM_USE_HOST_PTR, 1, bytes_.data(), nullptr)));
  bytes_[0] = 1;
  host_.Launch(host_.queue, reader_);
  EXPECT_THAT(host_.End(), ElementsAre("error[host-ptr-not-mapped]"));
}

TEST_F(ChangedHostPointer, IsNotWhatAMigrationBringsBack) {
  host_.Fill(host_.queue, buffer_, 0, bytes_.size());
  Migrate(CL_MIGRATE_MEM_OBJECT_HOST);
  EXPECT_NE(bytes_[0], 0);
  Migrate(0);
  host_.Launch(host_.queue, reader_);
  EXPECT_THAT(host_.End(), IsEmpty());
}

}  // namespace
}  // namespace clrig::test
