// Buffers, rectangles, mappings and SVM, call by call.

#include <array>
#include <cstdint>
#include <stdexcept>
#include <utility>

#include "tests/runtime/mock/fixture.h"

namespace clrig::test {
namespace {

class MockBuffer : public MockTest {
 public:
  Buffer<int> buffer = NewBuffer<int>(100);
  std::vector<int> host = {1, 2, 3};
};

template <class Host>
concept StartsAnUpload = requires(Queue queue, Buffer<int> buffer, Host&& host) {
  queue.WriteAsync(buffer, std::forward<Host>(host));
};
static_assert(StartsAnUpload<std::vector<int>&> && StartsAnUpload<std::span<const int>>);
static_assert(!StartsAnUpload<std::vector<int>>, "a temporary would die under the transfer");
static_assert(!StartsAnUpload<std::vector<float>&>);

TEST_F(MockBuffer, IsMadeEmptyFromACopyOrOverHostMemory) {
  const InSequence in_order;
  EXPECT_CALL(api, clCreateBuffer(context.get(), CL_MEM_WRITE_ONLY, 40, nullptr, _))
      .WillOnce(ReturnNewHandle());
  EXPECT_CALL(api, clCreateBuffer(context.get(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, 12,
                                  host.data(), _))
      .WillOnce(ReturnNewHandle());
  EXPECT_CALL(api, clCreateBuffer(context.get(), CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, 12,
                                  host.data(), _))
      .WillOnce(ReturnNewHandle());
  EXPECT_CALL(api, clCreateBuffer).WillOnce(FailWith(CL_INVALID_BUFFER_SIZE));
  EXPECT_EQ(Buffer<double>(context, 5, CL_MEM_WRITE_ONLY).size(), 5U);
  EXPECT_EQ(Buffer(context, host, CL_MEM_READ_ONLY).size(), 3U);
  EXPECT_EQ(Buffer<int>::Over(context, host).size(), 3U);
  EXPECT_EQ(ErrorOf([&] { const Buffer<int> empty(context, 0); }),
            "clCreateBuffer failed with CL_INVALID_BUFFER_SIZE: a buffer of 0 bytes");
}

TEST_F(MockBuffer, SizesThatOverflowNeverReachTheDriver) {
  EXPECT_THAT(ErrorOf([&] { const Buffer<int> huge(context, (SIZE_MAX / 4) + 2); }),
              HasSubstr("* 4 overflows size_t"));
  EXPECT_THAT(ErrorOf([&] { buffer.Slice(2, SIZE_MAX); }),
              HasSubstr("from index 2 in a buffer of 100"));
  EXPECT_THAT(
      ErrorOf([&] { queue.ReadRect(buffer, {}, host, {.origin = {.y = SIZE_MAX}}, {2, 2}); }),
      HasSubstr("overflows size_t"));
  EXPECT_THAT(ErrorOf([&] { queue.Read(buffer, host); }),
              HasSubstr("the source has 400 bytes and the destination 12"));
}

TEST_F(MockBuffer, ARawHandleIsAskedForItsSize) {
  Answer<size_t>(CL_MEM_SIZE, 400);
  Buffer<double> wrapped(table, buffer.get(), Ownership::kRetain);
  EXPECT_EQ(wrapped.size(), 50U);
  table.clReleaseMemObject(wrapped.Detach());
  EXPECT_EQ(wrapped.size(), 0U);
}

TEST_F(MockBuffer, MakesASubBuffer) {
  const auto is_region = testing::Truly([](const void* info) {
    const auto* const region = static_cast<const cl_buffer_region*>(info);
    return region->origin == 128 && region->size == 16;
  });
  EXPECT_CALL(api, clCreateSubBuffer(buffer.get(), CL_MEM_READ_ONLY, CL_BUFFER_CREATE_TYPE_REGION,
                                     is_region, _))
      .WillOnce(ReturnNewHandle())
      .WillOnce(FailWith(CL_MISALIGNED_SUB_BUFFER_OFFSET));
  const auto make = [&] { return buffer.SubBuffer(32, 4, CL_MEM_READ_ONLY); };
  EXPECT_EQ(make().size(), 4U);
  EXPECT_EQ(
      ErrorOf(make),
      "clCreateSubBuffer failed with CL_MISALIGNED_SUB_BUFFER_OFFSET: 16 bytes at offset 128");
}

TEST_F(MockBuffer, ReadsAndWritesBlockingOrNot) {
  AllowWaits();
  const auto part = buffer.Slice(2, 3);
  for (const cl_bool blocking : {CL_TRUE, CL_FALSE}) {
    Pin(
        EXPECT_CALL(api, clEnqueueReadBuffer(queue.get(), buffer.get(), blocking, 8, 12,
                                             host.data(), _, _, _))
            .With(WaitsFor(gate.get())),
        [&] {
          blocking == CL_TRUE ? queue.Read(part, host, sync)
                              : queue.ReadAsync(part, host, sync).Wait();
        },
        "clEnqueueReadBuffer", "12 bytes at offset 8");
    Pin(
        EXPECT_CALL(api, clEnqueueWriteBuffer(queue.get(), buffer.get(), blocking, 8, 12,
                                              host.data(), _, _, _))
            .With(WaitsFor(gate.get())),
        [&] {
          blocking == CL_TRUE ? queue.Write(part, host, sync)
                              : queue.WriteAsync(part, host, sync).Wait();
        },
        "clEnqueueWriteBuffer", "12 bytes at offset 8");
  }
  EXPECT_CALL(api, clEnqueueReadBuffer)
      .With(AllOf(IsBlocking(), WaitsFor(gate.get())))
      .WillOnce(ReturnData<int>({7, 8, 9}));
  EXPECT_THAT(queue.Read(part, {.after = {gate}}), ElementsAre(7, 8, 9));
}

TEST_F(MockBuffer, CopiesFillsAndMigrates) {
  const Buffer<int> other = NewBuffer<int>(10);
  Pin(
      EXPECT_CALL(api,
                  clEnqueueCopyBuffer(queue.get(), buffer.get(), other.get(), 4, 8, 12, _, _, _))
          .With(WaitsFor(gate.get())),
      [&] { queue.Copy(buffer.Slice(1, 3), other.Slice(2, 3), sync); }, "clEnqueueCopyBuffer",
      "12 bytes at offset 4");
  Pin(
      EXPECT_CALL(api, clEnqueueFillBuffer(queue.get(), buffer.get(), _, _, 4, 12, _, _, _))
          .With(AllOf(HasPattern(7), WaitsFor(gate.get()))),
      [&] { queue.Fill(buffer.Slice(1, 3), 7, sync); }, "clEnqueueFillBuffer",
      "12 bytes at offset 4, with a pattern of 4 bytes");
  Pin(
      EXPECT_CALL(
          api, clEnqueueMigrateMemObjects(queue.get(), _, _, CL_MIGRATE_MEM_OBJECT_HOST, _, _, _))
          .With(AllOf(HasMemObjects(ElementsAre(buffer.get(), other.get())), WaitsFor(gate.get()))),
      [&] { queue.Migrate({buffer, other}, CL_MIGRATE_MEM_OBJECT_HOST, sync); },
      "clEnqueueMigrateMemObjects", "2 memory objects");
}

TEST_F(MockBuffer, ATransferWaitsBeforeAnExceptionDestroysItsMemory) {
  EXPECT_CALL(api, clEnqueueReadBuffer).WillOnce(ReturnEvent(raw_done));
  ExpectWait(raw_done);
  const auto leave_early = [&] {
    const Transfer read = queue.ReadAsync(buffer.Slice(0, 3), host);
    throw std::range_error("other work failed");
  };
  EXPECT_THROW(leave_early(), std::range_error);
}

TEST_F(MockBuffer, ATransferWhoseWaitFailsFinishesTheQueueAndThrowsNothing) {
  Answer<cl_command_queue>(CL_EVENT_COMMAND_QUEUE, queue.get());
  ExpectWait(gate.get(), CL_OUT_OF_HOST_MEMORY);
  EXPECT_CALL(api, clFinish(queue.get())).WillOnce(testing::Throw(std::runtime_error("lost")));
  const Transfer transfer(gate);
}

TEST_F(MockBuffer, AFailedTransferThrowsFromEveryWaitAndIsNotAwaitedAtItsEnd) {
  Answer<cl_int>(CL_EVENT_COMMAND_EXECUTION_STATUS, CL_OUT_OF_RESOURCES);
  EXPECT_CALL(api, clWaitForEvents)
      .Times(2)
      .WillRepeatedly(FailWith(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST));
  Transfer transfer(gate);
  const auto wait = [&] { transfer.Wait(); };
  EXPECT_THAT(ErrorOf(wait), HasSubstr("the event ended with CL_OUT_OF_RESOURCES"));
  EXPECT_THAT(ErrorOf(wait), HasSubstr("the event ended with CL_OUT_OF_RESOURCES"));
}

TEST_F(MockBuffer, ATransferWaitsWhenReplacedButNotOnceDetached) {
  Transfer transfer(gate);
  ExpectWait(gate.get());
  transfer = Transfer(New<Event>());
  EXPECT_TRUE(transfer.Detach());
}

class MockRect : public MockBuffer {
 public:
  static constexpr Placement kInBuffer = {.origin = {1, 2, 1}, .row_length = 5, .slice_length = 25};
  static constexpr Placement kInHost = {.origin = {2, 1, 0}, .row_length = 6, .slice_length = 18};
  static constexpr Region kRegion = {3, 2, 2};
  static constexpr std::string_view kSubject = "a rectangle of 3 x 2 x 2 elements";
  std::array<int, 35> cells{};
};

TEST_F(MockRect, ReadsAndWritesWithWidthsInBytes) {
  AllowWaits();
  const auto shape = AllOf(HasBufferOrigin(4, 2, 1), HasHostOrigin(8, 1, 0), HasRegion(12, 2, 2),
                           WaitsFor(gate.get()));
  const auto pitches = AllOf(HasParam<"buffer_row_pitch">(20U),
                             HasParam<"buffer_slice_pitch">(100U), HasParam<"host_row_pitch">(24U),
                             HasParam<"host_slice_pitch">(72U), HasParam<"ptr">(cells.data()));
  Pin(
      EXPECT_CALL(api, clEnqueueReadBufferRect).With(AllOf(shape, pitches, IsBlocking())),
      [&] { queue.ReadRect(buffer, kInBuffer, cells, kInHost, kRegion, sync); },
      "clEnqueueReadBufferRect", kSubject);
  Pin(
      EXPECT_CALL(api, clEnqueueReadBufferRect).With(AllOf(shape, pitches, Not(IsBlocking()))),
      [&] { queue.ReadRectAsync(buffer, kInBuffer, cells, kInHost, kRegion, sync).Wait(); },
      "clEnqueueReadBufferRect", kSubject);
  Pin(
      EXPECT_CALL(api, clEnqueueWriteBufferRect).With(AllOf(shape, pitches, IsBlocking())),
      [&] { queue.WriteRect(buffer, kInBuffer, cells, kInHost, kRegion, sync); },
      "clEnqueueWriteBufferRect", kSubject);
  Pin(
      EXPECT_CALL(api, clEnqueueWriteBufferRect).With(AllOf(shape, pitches, Not(IsBlocking()))),
      [&] { queue.WriteRectAsync(buffer, kInBuffer, cells, kInHost, kRegion, sync).Wait(); },
      "clEnqueueWriteBufferRect", kSubject);
}

TEST_F(MockRect, HostMemoryOneElementShortIsRefused) {
  const std::span<int> part = std::span(cells).first(34);
  constexpr const char* kCause = "the region needs 140 bytes of host memory, and there are 136";
  EXPECT_THAT(ErrorOf([&] { queue.ReadRect(buffer, kInBuffer, part, kInHost, kRegion); }),
              HasSubstr(kCause));
  EXPECT_THAT(ErrorOf([&] { queue.WriteRect(buffer, kInBuffer, part, kInHost, kRegion); }),
              HasSubstr(kCause));
}

TEST_F(MockRect, Copies) {
  const Buffer<int> other = NewBuffer<int>(35);
  Pin(
      EXPECT_CALL(api, clEnqueueCopyBufferRect(queue.get(), buffer.get(), other.get(), _, _, _, 20,
                                               100, 24, 72, _, _, _))
          .With(AllOf(HasSrcOrigin(4, 2, 1), HasDstOrigin(8, 1, 0), HasRegion(12, 2, 2),
                      WaitsFor(gate.get()))),
      [&] { queue.CopyRect(buffer, kInBuffer, other, kInHost, kRegion, sync); },
      "clEnqueueCopyBufferRect", kSubject);
}

TEST_F(MockRect, FillsRowByRowUnderOneEvent) {
  std::vector<cl_event> rows;
  for (const size_t offset : {144, 164, 244, 264}) {
    rows.push_back(NewHandle<cl_event>());
    EXPECT_CALL(api, clEnqueueFillBuffer(queue.get(), buffer.get(), _, _, offset, 12, _, _, _))
        .With(AllOf(HasPattern(7), WaitsFor(gate.get())))
        .WillOnce(ReturnEvent(rows.back()));
  }
  EXPECT_CALL(api, clEnqueueMarkerWithWaitList)
      .With(HasWaitList(testing::Eq(rows)))
      .WillOnce(ReturnEvent(raw_done));
  queue.FillRect(buffer, kInBuffer, kRegion, 7, sync);
  EXPECT_EQ(done.get(), raw_done);

  EXPECT_THAT(ErrorOf([&] { queue.FillRect(buffer, kInBuffer, {3, 2, 4}, 7); }),
              HasSubstr("ends outside a buffer of 400 bytes"));
  EXPECT_CALL(api, clEnqueueFillBuffer)
      .WillOnce(ReturnNewEvent())
      .WillOnce(FailWith(CL_OUT_OF_RESOURCES));
  EXPECT_EQ(CodeOf([&] { queue.FillRect(buffer, kInBuffer, kRegion, 7, sync); }),
            "CL_OUT_OF_RESOURCES");
}

using MockMapping = MockBuffer;

TEST_F(MockMapping, UnmapsAtTheEndOfItsScopeAndWaitsForThat) {
  auto* const unmapped = NewHandle<cl_event>();
  EXPECT_CALL(api, clEnqueueUnmapMemObject(queue.get(), buffer.get(), host.data(), 0, nullptr, _))
      .WillOnce(ReturnEvent(unmapped));
  ExpectWait(unmapped);
  Pin(
      EXPECT_CALL(api, clEnqueueMapBuffer(queue.get(), buffer.get(), CL_TRUE, CL_MAP_READ, 8, 12, _,
                                          _, _, _))
          .With(WaitsFor(gate.get())),
      ReturnMapping(host.data(), raw_done),
      [&] {
        const Mapping<const int> values = queue.Map<MapAccess::kRead>(buffer.Slice(2, 3), sync);
        EXPECT_EQ(std::vector(values.begin(), values.end()), host);
      },
      "clEnqueueMapBuffer", "12 bytes at offset 8");
}

TEST_F(MockMapping, ANonBlockingMapIsWaitedForAtTheFirstAccessOnly) {
  const InSequence in_order;
  EXPECT_CALL(api,
              clEnqueueMapBuffer(_, _, CL_FALSE, CL_MAP_WRITE_INVALIDATE_REGION, _, _, _, _, _, _))
      .WillOnce(ReturnMapping(host.data(), raw_done));
  ExpectWait(raw_done);
  EXPECT_CALL(api, clEnqueueUnmapMemObject).With(WaitsForNothing());
  Mapping<int> values = queue.MapAsync<MapAccess::kOverwrite>(buffer.Slice(0, 3));
  EXPECT_EQ(values[0] + values[2], 4);
  values.Unmap();
  EXPECT_THAT(ErrorOf([&] { values.data(); }), HasSubstr("no longer mapped"));
}

TEST_F(MockMapping, AnUnmapFollowsAnUntouchedMapAndOnlyTheExplicitOneThrows) {
  EXPECT_CALL(api, clEnqueueMapBuffer).WillOnce(ReturnMapping(host.data(), raw_done));
  EXPECT_CALL(api, clEnqueueUnmapMemObject)
      .With(WaitsFor(raw_done, gate.get()))
      .WillOnce(FailWith(CL_OUT_OF_RESOURCES));
  EXPECT_CALL(api, clEnqueueUnmapMemObject)
      .With(WaitsFor(raw_done))
      .WillOnce(FailWith(CL_OUT_OF_RESOURCES));
  Mapping<int> values = queue.MapAsync(buffer);
  EXPECT_EQ(CodeOf([&] { values.Unmap(sync); }), "CL_OUT_OF_RESOURCES");
}

TEST_F(MockMapping, AssignedOverUnmapsWhatItHeldAndNothingTwice) {
  AllowWaits();
  std::array<int, 3> other = {7, 8, 9};
  EXPECT_CALL(api, clEnqueueMapBuffer)
      .WillOnce(ReturnMapping(host.data()))
      .WillOnce(ReturnMapping(other.data()));
  EXPECT_CALL(api, clEnqueueUnmapMemObject(_, _, host.data(), _, _, _)).WillOnce(ReturnNewEvent());
  Mapping<int> values = queue.Map(buffer.Slice(0, 3));
  values = queue.Map(buffer.Slice(3, 3));
  EXPECT_EQ(values[0], 7);

  EXPECT_CALL(api, clEnqueueUnmapMemObject(_, _, other.data(), _, _, _));
  values.Unmap();
  EXPECT_THAT(ErrorOf([&] { values.Unmap(); }), HasSubstr("no longer mapped"));
}

class MockSvm : public MockTest {
 public:
  MockSvm() {
    Answer<cl_device_svm_capabilities>(CL_DEVICE_SVM_CAPABILITIES,
                                       CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
  }

  SvmBuffer<int> Allocate(int frees = 1) {
    EXPECT_CALL(api, clSVMAlloc(context.get(), CL_MEM_READ_WRITE, 16, 0))
        .WillOnce(Return(memory.data()));
    EXPECT_CALL(api, clSVMFree(context.get(), memory.data())).Times(frees);
    return {context, memory.size()};
  }

  std::array<int, 4> memory{};
  std::array<int, 4> host{};
};

TEST_F(MockSvm, SaysWhyItCannotAllocate) {
  const auto allocate = [&] { const SvmBuffer<int> svm(context, 4); };
  EXPECT_CALL(api, clSVMAlloc).WillOnce(Return(nullptr));
  EXPECT_THAT(ErrorOf(allocate), HasSubstr("the driver returned null for 16 bytes"));
  Answer(CL_DEVICE_VERSION, "OpenCL 1.2 old");
  EXPECT_THAT(ErrorOf(allocate), HasSubstr("no device of the context has shared virtual memory"));
}

TEST_F(MockSvm, ReadsWritesCopiesFillsAndMigrates) {
  AllowWaits();
  const SvmBuffer<int> svm = Allocate();
  const auto pin_copy = [&](cl_bool blocking, void* to, const void* from, size_t size,
                            const std::function<void()>& command) {
    Pin(EXPECT_CALL(api, clEnqueueSVMMemcpy(queue.get(), blocking, to, from, size, _, _, _))
            .With(WaitsFor(gate.get())),
        command, "clEnqueueSVMMemcpy", std::to_string(size) + " bytes of SVM");
  };
  pin_copy(CL_TRUE, host.data(), memory.data(), 16, [&] { queue.Read(svm, host, sync); });
  pin_copy(CL_FALSE, memory.data(), host.data(), 16,
           [&] { queue.WriteAsync(svm, host, sync).Wait(); });
  pin_copy(CL_FALSE, &memory[2], memory.data(), 8,
           [&] { queue.Copy(svm.Slice(0, 2), svm.Slice(2, 2), sync); });
  Pin(
      EXPECT_CALL(api, clEnqueueSVMMemFill(queue.get(), &memory[1], _, _, 8, _, _, _))
          .With(AllOf(HasPattern(7), WaitsFor(gate.get()))),
      [&] { queue.Fill(svm.Slice(1, 2), 7, sync); }, "clEnqueueSVMMemFill", "8 bytes of SVM");
  Pin(
      EXPECT_CALL(api, clEnqueueSVMMigrateMem(queue.get(), 1, testing::Pointee(memory.data()),
                                              testing::Pointee(16), 0, _, _, _))
          .With(WaitsFor(gate.get())),
      [&] { queue.MigrateSvm(svm, 0, sync); }, "clEnqueueSVMMigrateMem", "16 bytes of SVM");
}

TEST_F(MockSvm, MapsAndUnmaps) {
  AllowWaits();
  const SvmBuffer<int> svm = Allocate();
  EXPECT_CALL(api, clEnqueueSVMUnmap(queue.get(), memory.data(), _, _, _))
      .WillOnce(ReturnNewEvent());
  Pin(
      EXPECT_CALL(api, clEnqueueSVMMap(queue.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                       memory.data(), 16, _, _, _))
          .With(WaitsFor(gate.get())),
      [&] { queue.Map(svm, sync)[3] = 9; }, "clEnqueueSVMMap", "16 bytes of SVM");
  EXPECT_EQ(memory[3], 9);
}

TEST_F(MockSvm, IsFreedByACommandOnlyIfTheCommandIsAccepted) {
  SvmBuffer<int> svm = Allocate(/*frees=*/0);
  EXPECT_CALL(api, clEnqueueSVMFree(queue.get(), 1, testing::Pointee(memory.data()), nullptr,
                                    nullptr, _, _, _))
      .With(WaitsFor(gate.get()))
      .WillOnce(FailWith(CL_OUT_OF_RESOURCES))
      .WillOnce(ReturnEvent(raw_done));
  const auto free_it = [&] { queue.Free(std::move(svm), sync); };
  EXPECT_EQ(CodeOf(free_it), "CL_OUT_OF_RESOURCES");
  EXPECT_EQ(svm.size(), 4U);
  free_it();
  EXPECT_EQ(svm.size(), 0U);
}

TEST_F(MockSvm, IsAKernelArgument) {
  const SvmBuffer<int> svm = Allocate();
  auto kernel = New<Kernel>();
  EXPECT_CALL(api, clSetKernelArgSVMPointer(kernel.get(), 2, &memory[1]))
      .WillOnce(Return(CL_SUCCESS))
      .WillOnce(FailWith(CL_INVALID_ARG_INDEX));
  const std::array<void*, 1> pointers = {svm.get()};
  EXPECT_CALL(api, clSetKernelExecInfo(kernel.get(), CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof(void*),
                                       pointers.data()))
      .WillOnce(FailWith(CL_INVALID_OPERATION));
  kernel.SetArg(2, svm.Slice(1, 1));
  EXPECT_THAT(ErrorOf([&] { kernel.SetArg(2, svm.Slice(1, 1)); }),
              HasSubstr("argument 2 of the kernel"));
  EXPECT_THAT(ErrorOf([&] { kernel.SetIndirectSvm(pointers); }),
              HasSubstr("1 SVM pointer for the kernel"));
}

}  // namespace
}  // namespace clrig::test
