#include <sys/mman.h>

#include <numeric>

#include <gmock/gmock.h>

#include "clrig/tests/fakes/check/host.h"

namespace clrig::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

void Sum(std::span<char> bytes, std::span<cl_int> sum, cl_int count) {
  sum[0] = std::accumulate(bytes.begin(), bytes.begin() + count, 0);
}
void Increment(std::span<char> bytes) {
  for (char& byte : bytes) ++byte;
}
void Overwrite(std::span<char> bytes) { std::ranges::fill(bytes, 42); }

class CopyBack : public testing::TestWithParam<const char*> {
 protected:
  std::array<char, 16> bytes_{};
  Host host_{*Schedule::Parse(GetParam())};
  cl_mem buffer_ = host_.Zeros(16);
};
INSTANTIATE_TEST_SUITE_P(, CopyBack, testing::Values("eager", "late"));

TEST_P(CopyBack, ASourceChangedUnderAWrite) {
  host_.Write(host_.queue, buffer_, 0, 8, bytes_.data());
  bytes_[7] = 1;
  EXPECT_THAT(host_.End(), ElementsAre("error[write-source-changed]"));
}

TEST_P(CopyBack, ASourceChangedWhileAnotherBufferIsBeingMapped) {
  cl_mem other = host_.Zeros(4);
  void* const mapped = host_.cl.clEnqueueMapBuffer(host_.queue, other, CL_FALSE, CL_MAP_READ, 0, 4,
                                                   0, nullptr, nullptr, nullptr);
  host_.Write(host_.queue, buffer_, 0, 8, bytes_.data());
  bytes_[7] = 1;
  host_.Unmap(host_.queue, other, mapped);
  EXPECT_THAT(host_.End(), ElementsAre("error[write-source-changed]"));
}

TEST_P(CopyBack, ASourceMayChangeBesideTheWriteAndAfterIt) {
  cl_event written = host_.Write(host_.queue, buffer_, 0, 8, bytes_.data());
  bytes_[8] = 1;
  host_.Poll(written);
  bytes_[0] = 1;
  EXPECT_THAT(host_.End(), IsEmpty());
}

TEST_P(CopyBack, ASourceChangedAfterThePollOfALaterCommand) {
  host_.Write(host_.queue, buffer_, 0, 8, bytes_.data());
  host_.Poll(host_.Fill(host_.queue, buffer_, 8, 8));
  bytes_[0] = 1;
  EXPECT_THAT(host_.End(), ElementsAre("warning[ordered-by-poll]"));
}

TEST_P(CopyBack, OrderedReadsMayChangeASource) {
  host_.Fill(host_.queue, buffer_, 0, 16);
  host_.Read(host_.queue, buffer_, 0, 8, bytes_.data());
  host_.Write(host_.queue, buffer_, 8, 8, bytes_.data());
  Ok(host_.cl.clFinish(host_.queue));
  host_.Write(host_.queue, buffer_, 8, 8, bytes_.data());
  host_.Fill(host_.queue, buffer_, 0, 16);
  host_.Read(host_.queue, buffer_, 0, 8, bytes_.data());
  EXPECT_THAT(host_.End(), IsEmpty());
}

TEST_P(CopyBack, ASourceMayBeFilledBeforeItsUserEventIsSet) {
  cl_event gate = host_.UserEvent();
  host_.Write(host_.queue, buffer_, 0, 8, bytes_.data(), {gate});
  bytes_[0] = 1;
  Ok(host_.cl.clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_THAT(host_.End(), IsEmpty());
}

TEST_P(CopyBack, AFreedSourceIsNamedInPlaceOfACrash) {
  void* const source = mmap(nullptr, 16, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  host_.Write(host_.queue, buffer_, 0, 16, source);
  mprotect(source, 16, PROT_NONE);
  ASSERT_THAT(host_.End(), ElementsAre("error[write-source-changed]"));
  EXPECT_THAT(host_.findings[0].message, HasSubstr("was freed before"));
  munmap(source, 16);
}

TEST_P(CopyBack, AReadThatIsNeverWaitedFor) {
  host_.Read(host_.queue, buffer_, 0, 16, bytes_.data());
  EXPECT_THAT(host_.Stop(/*succeeded=*/false), ElementsAre("warning[read-not-waited]"));
  host_.End();
}

TEST_P(CopyBack, AWriteThroughAReadMap) {
  const std::span view = host_.Map(buffer_, CL_MAP_READ, 0, 16);
  view[15] = 1;
  host_.Unmap(host_.queue, buffer_, view.data());
  EXPECT_THAT(host_.End(), ElementsAre("error[write-through-read-map]"));
}

TEST_P(CopyBack, AMappingCountsForTheWholeObject) {
  const std::span view = host_.Map(buffer_, CL_MAP_READ, 0, 8);
  host_.Read(host_.queue, buffer_, 0, 16, bytes_.data());
  EXPECT_THAT(host_.cl.TakeFindings(), IsEmpty());
  host_.Fill(host_.queue, buffer_, 8, 8);
  host_.Unmap(host_.queue, buffer_, view.data());
  EXPECT_THAT(host_.End(), ElementsAre("error[used-while-mapped]"));
}

TEST_P(CopyBack, ASiblingOfAMappedSubBufferMayBeUsedButNotItsParent) {
  cl_mem whole = host_.Buffer(1024);
  cl_mem left = host_.Part(whole, 0, 512);
  const std::span view = host_.Map(left, CL_MAP_WRITE, 0, 512);
  host_.Fill(host_.queue, host_.Part(whole, 512, 512), 0, 512);
  EXPECT_THAT(host_.cl.TakeFindings(), IsEmpty());
  host_.Fill(host_.queue, whole, 512, 512);
  host_.Unmap(host_.queue, left, view.data());
  EXPECT_THAT(host_.End(), ElementsAre("error[used-while-mapped]"));
}

TEST_P(CopyBack, AKernelMayReadWhatIsMappedForReading) {
  const std::span view = host_.Map(buffer_, CL_MAP_READ, 0, 16);
  host_.Wait(host_.Launch(host_.queue, host_.Kernel("sum", Sum, buffer_, host_.Buffer(4), 16)));
  EXPECT_THAT(host_.cl.TakeFindings(), IsEmpty());
  host_.Launch(host_.queue, host_.Kernel("increment", Increment, buffer_));
  host_.Unmap(host_.queue, buffer_, view.data());
  EXPECT_THAT(host_.End(), ElementsAre("error[used-while-mapped]"));
}

TEST_P(CopyBack, AKernelMayNotReadWhatIsMappedForWriting) {
  const std::span view = host_.Map(buffer_, CL_MAP_WRITE, 0, 16);
  host_.Launch(host_.queue, host_.Kernel("sum", Sum, buffer_, host_.Buffer(4), 16));
  host_.Unmap(host_.queue, buffer_, view.data());
  ASSERT_THAT(host_.End(), ElementsAre("error[used-while-mapped]"));
  EXPECT_EQ(host_.findings[0].message,
            "kernel \"sum\" reads buffer 1 while it is mapped for writing");
}

TEST_P(CopyBack, AKernelOnSvmThatIsStillMapped) {
  auto* const svm = static_cast<char*>(host_.cl.clSVMAlloc(host_.context, 0, 16, 0));
  Ok(host_.cl.clEnqueueSVMMap(host_.queue, CL_TRUE, CL_MAP_WRITE, svm, 16, 0, nullptr, nullptr));
  std::fill_n(svm, 16, 1);
  cl_kernel kernel = host_.Kernel("increment", Increment);
  Ok(host_.cl.clSetKernelArgSVMPointer(kernel, 0, svm));
  host_.Wait(host_.Launch(host_.queue, kernel));
  host_.cl.clSVMFree(host_.context, svm);
  EXPECT_THAT(host_.End(), ElementsAre("error[used-while-mapped]"));
}

TEST_P(CopyBack, AFillOfSvmOfWhichAnotherPartIsMappedForReading) {
  auto* const svm = static_cast<char*>(host_.cl.clSVMAlloc(host_.context, 0, 16, 0));
  const char zero = 0;
  Ok(host_.cl.clEnqueueSVMMemFill(host_.queue, svm, &zero, 1, 16, 0, nullptr, nullptr));
  Ok(host_.cl.clEnqueueSVMMap(host_.queue, CL_TRUE, CL_MAP_READ, svm, 8, 0, nullptr, nullptr));
  Ok(host_.cl.clEnqueueSVMMemFill(host_.queue, svm + 8, &zero, 1, 8, 0, nullptr, nullptr));
  Ok(host_.cl.clEnqueueSVMUnmap(host_.queue, svm, 0, nullptr, nullptr));
  Ok(host_.cl.clFinish(host_.queue));
  host_.cl.clSVMFree(host_.context, svm);
  EXPECT_THAT(host_.End(), ElementsAre("error[used-while-mapped]"));
}

TEST_P(CopyBack, MappedSvmMayBeFreed) {
  void* svm = host_.cl.clSVMAlloc(host_.context, 0, 16, 0);
  Ok(host_.cl.clEnqueueSVMMap(host_.queue, CL_TRUE, CL_MAP_WRITE, svm, 16, 0, nullptr, nullptr));
  Ok(host_.cl.clEnqueueSVMFree(host_.queue, 1, &svm, nullptr, nullptr, 0, nullptr, nullptr));
  Ok(host_.cl.clFinish(host_.queue));
  EXPECT_THAT(host_.End(), testing::IsEmpty());
}

TEST_P(CopyBack, AnInvalidatedRegionThatIsNotFilled) {
  for (const size_t size : {16, 12}) {
    const std::span view = host_.Map(buffer_, CL_MAP_WRITE_INVALIDATE_REGION, 0, 16);
    std::fill_n(view.begin(), size, 1);
    host_.Unmap(host_.queue, buffer_, view.data());
  }
  ASSERT_THAT(host_.End(/*succeeded=*/false), ElementsAre("warning[uninitialized-memory]"));
  EXPECT_EQ(host_.findings[0].count, 1);
}

TEST_P(CopyBack, AMapThatRacesIsNamedOnce) {
  host_.Fill(host_.Queue(), buffer_, 0, 16);
  host_.Unmap(host_.queue, buffer_, host_.Map(buffer_, CL_MAP_READ, 0, 16).data());
  EXPECT_THAT(host_.End(), ElementsAre("error[read-write-race]"));
}

TEST_P(CopyBack, AnotherQueueMustWaitForTheUnmap) {
  host_.Unmap(host_.queue, buffer_, host_.Map(buffer_, CL_MAP_WRITE, 0, 16).data());
  host_.Read(host_.Queue(), buffer_, 0, 16, bytes_.data());
  EXPECT_THAT(host_.End(), ElementsAre("error[read-write-race]"));
}

TEST_P(CopyBack, AMappedBufferMayStageTransfers) {
  cl_mem pinned = host_.Buffer(16, CL_MEM_ALLOC_HOST_PTR);
  const std::span view = host_.Map(pinned, CL_MAP_READ | CL_MAP_WRITE, 0, 16);
  std::ranges::fill(view, 3);
  host_.Write(host_.queue, buffer_, 0, 16, view.data());
  host_.Unmap(host_.queue, pinned, view.data());
  EXPECT_THAT(host_.End(), IsEmpty());
}

TEST_P(CopyBack, AReadMayGoIntoAMappingForReading) {
  cl_mem pinned = host_.Zeros(16);
  const std::span view = host_.Map(pinned, CL_MAP_READ, 0, 16);
  host_.Fill(host_.queue, buffer_, 0, 16);
  host_.Wait(host_.Read(host_.queue, buffer_, 0, 16, view.data()));
  host_.Unmap(host_.queue, pinned, view.data());
  EXPECT_THAT(host_.End(), IsEmpty());
}

TEST_P(CopyBack, AWriteThroughAReadMapThatIsNeverUnmapped) {
  host_.Map(buffer_, CL_MAP_READ, 0, 16)[0] = 1;
  EXPECT_THAT(host_.End(),
              ElementsAre("error[write-through-read-map]", "warning[released-while-mapped]"));
}

TEST_P(CopyBack, ADestructorCallbackMayFreeASource) {
  const cl_buffer_region region = {0, 16};
  cl_mem part =
      host_.cl.clCreateSubBuffer(buffer_, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
  host_.Write(host_.queue, part, 0, 16, bytes_.data());
  host_.Fill(host_.queue, buffer_, 0, 16);
  Ok(host_.cl.clSetMemObjectDestructorCallback(
      part, [](cl_mem, void* source) { *static_cast<char*>(source) = 1; }, bytes_.data()));
  Ok(host_.cl.clReleaseMemObject(part));
  EXPECT_THAT(host_.End(), IsEmpty());
  EXPECT_EQ(bytes_[0], 1);
}

#ifndef __SANITIZE_ADDRESS__
TEST(PendingRead, WhoseDestinationIsReusedDoesNotOverwriteIt) {
  std::array<char, 8> bytes{};
  Host host;
  host.Read(host.queue, host.Zeros(8), 0, 8, bytes.data());
  bytes[0] = 1;
  EXPECT_THAT(host.End(), ElementsAre("error[read-not-waited]"));
  EXPECT_EQ(bytes[0], 1);
}
#endif

TEST(PendingRead, ThatTheCheckerGaveUpOnMayStillChangeASource) {
  std::array<char, 8> bytes{};
  Host host;
  cl_mem buffer = host.Buffer(8);
  host.Fill(host.queue, buffer, 0, 8);
  host.Read(host.queue, buffer, 0, 8, bytes.data());
  cl_event foreign = host.simulator.clCreateUserEvent(host.context, nullptr);
  Ok(host.simulator.clSetUserEventStatus(foreign, CL_COMPLETE));
  host.Write(host.queue, buffer, 0, 8, bytes.data(), {foreign});
  EXPECT_THAT(host.End(), IsEmpty());
}

TEST(HostPtrMemory, MustOutlastTheCommandsAndNotJustTheRelease) {
  for (const bool waits : {true, false}) {
    std::array<char, 16> bytes{};
    Host host;
    cl_mem buffer =
        host.cl.clCreateBuffer(host.context, CL_MEM_USE_HOST_PTR, 16, bytes.data(), nullptr);
    cl_event launched = host.Launch(host.queue, host.Kernel("overwrite", Overwrite, buffer));
    Ok(host.cl.clReleaseMemObject(buffer));
    if (waits) host.Wait(launched);
    bytes[3] = 1;
    EXPECT_EQ(host.End(), waits ? std::vector<std::string>()
                                : std::vector<std::string>{"error[host-ptr-not-mapped]"});
  }
}

class HostPtr : public testing::TestWithParam<const char*> {
 protected:
  cl_mem Over(size_t offset, size_t size) {
    return host_.Buffer(size, CL_MEM_USE_HOST_PTR, &bytes_.at(offset));
  }

  std::array<char, 16> bytes_{};
  Host host_{*Schedule::Parse(GetParam())};
};
INSTANTIATE_TEST_SUITE_P(, HostPtr, testing::Values("eager", "late", "late,zero-copy"));

TEST_P(HostPtr, ChangedWithoutAMapAndRead) {
  cl_mem buffer = Over(0, 16);
  bytes_[7] = 1;
  host_.Launch(host_.queue, host_.Kernel("sum", Sum, buffer, host_.Buffer(4), 8));
  ASSERT_THAT(host_.End(), ElementsAre("error[host-ptr-not-mapped]"));
  EXPECT_EQ(host_.findings[0].objects.at(0).bytes, (Finding::Bytes{7, 8}));
}

TEST_P(HostPtr, ChangedBetweenTwoKernelsThatWorkInPlace) {
  cl_kernel kernel = host_.Kernel("increment", Increment, Over(0, 16));
  host_.Wait(host_.Launch(host_.queue, kernel));
  bytes_[0] = 9;
  host_.Launch(host_.queue, kernel);
  EXPECT_THAT(host_.End(), ElementsAre("error[host-ptr-not-mapped]"));
}

TEST_P(HostPtr, AChangeThatNothingReadsIsHarmless) {
  cl_mem buffer = Over(0, 16);
  bytes_[8] = 1;
  host_.Wait(host_.Launch(host_.queue, host_.Kernel("sum", Sum, buffer, host_.Buffer(4), 8)));
  bytes_[0] = 1;
  host_.Launch(host_.queue, host_.Kernel("overwrite", Overwrite, buffer));
  EXPECT_THAT(host_.End(), IsEmpty());
}

TEST_P(HostPtr, AMapAWriteOrAReadKeepsBothSidesAlike) {
  cl_mem buffer = Over(0, 16);
  cl_kernel kernel = host_.Kernel("increment", Increment, buffer);
  host_.Launch(host_.queue, kernel);
  const std::span view = host_.Map(buffer, CL_MAP_WRITE, 0, 16);
  view[0] = 50;
  host_.Unmap(host_.queue, buffer, view.data());
  host_.Launch(host_.queue, kernel);
  host_.Wait(host_.Read(host_.queue, buffer, 0, 16, bytes_.data()));
  bytes_[1] = 60;
  host_.Write(host_.queue, buffer, 0, 16, bytes_.data());
  host_.Launch(host_.queue, kernel);
  EXPECT_THAT(host_.End(), IsEmpty());
}

TEST_P(HostPtr, TwoBuffersOverOneByte) {
  cl_mem low = Over(0, 9);
  cl_mem high = Over(8, 8);
  host_.Fill(host_.queue, low, 0, 9);
  host_.Fill(host_.queue, high, 0, 8);
  EXPECT_THAT(host_.End(), ElementsAre("error[host-ptr-overlap]"));
}

TEST_P(HostPtr, ASuccessorMustWaitForAPendingWriteButNotForARefusedOne) {
  cl_mem first = Over(0, 8);
  cl_mem second = Over(0, 8);
  host_.cl.clEnqueueFillBuffer(host_.queue, first, "abc", 3, 0, 6, 0, nullptr, nullptr);
  host_.Fill(host_.queue, second, 0, 8);
  EXPECT_THAT(host_.cl.TakeFindings(), ElementsAre(testing::Field(&Finding::rule, "refused-call")));
  host_.Fill(host_.queue, Over(0, 8), 0, 8);
  EXPECT_THAT(host_.End(), ElementsAre("error[host-ptr-overlap]"));
}

TEST_P(HostPtr, NeighboursAndSuccessorsDoNotOverlap) {
  cl_mem low = Over(0, 8);
  cl_mem high = Over(8, 8);
  host_.Fill(host_.queue, low, 0, 8);
  host_.Wait(host_.Fill(host_.queue, high, 0, 8));
  host_.Fill(host_.queue, Over(0, 16), 0, 16);
  EXPECT_THAT(host_.End(), IsEmpty());
}

}  // namespace
}  // namespace clrig::test
