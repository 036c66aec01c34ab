// Where the host and the device meet in memory: maps, migration and SVM.

#include <algorithm>

#include "clrig/tests/contract/host.h"

namespace clrig::contract {
namespace {

class Maps : public ContractTest {
 protected:
  uint8_t* Map(cl_mem buffer, cl_map_flags flags, size_t offset, size_t size,
               cl_bool blocking = CL_TRUE) {
    return static_cast<uint8_t*>(
        cl->clEnqueueMapBuffer(queue, buffer, blocking, flags, offset, size, NO_EVENTS, &error));
  }
  cl_int Unmap(cl_mem buffer, void* pointer) {
    const cl_int code = cl->clEnqueueUnmapMemObject(queue, buffer, pointer, NO_EVENTS);
    Ok(cl->clFinish(queue));
    return code;
  }
};
CLRIG_INSTANTIATE_ON_BACKENDS(Maps);

TEST_P(Maps, ShowTheLatestBytesAndReturnWhatIsWritten) {
  for (const cl_mem_flags flags : {0, CL_MEM_ALLOC_HOST_PTR}) {
    for (const cl_map_flags access : {CL_MAP_WRITE, CL_MAP_READ | CL_MAP_WRITE}) {
      cl_mem buffer = BufferOf(Ramp(6), flags);
      Ok(cl->clEnqueueFillBuffer(queue, buffer, "\11", 1, 3, 1, NO_EVENTS));
      uint8_t* const bytes = Must(Map(buffer, access, 2, 3, CL_FALSE));
      Ok(cl->clFinish(queue));
      EXPECT_EQ(Bytes(bytes, bytes + 3), (Bytes{3, 9, 5}));
      bytes[2] = 50;
      Ok(Unmap(buffer, bytes));
      EXPECT_EQ(Read(buffer), (Bytes{1, 2, 3, 9, 50, 6}));
    }
  }
}

TEST_P(Maps, InvalidateOnlyTheirRegion) {
  cl_mem buffer = BufferOf(Ramp(4));
  uint8_t* const bytes = Must(Map(buffer, CL_MAP_WRITE_INVALIDATE_REGION, 1, 2));
  std::fill_n(bytes, 2, 7);
  Ok(Unmap(buffer, bytes));
  EXPECT_EQ(Read(buffer), (Bytes{1, 7, 7, 4}));
}

TEST_P(Maps, UseTheHostsPointerInBuffersAndSubBuffers) {
  const size_t origin = SubBufferAlignment();
  Bytes host(origin + 4);
  cl_mem buffer =
      Own(cl->clCreateBuffer(context, CL_MEM_USE_HOST_PTR, host.size(), host.data(), &error));
  cl_mem part = SubBuffer(buffer, origin, 4);
  Ok(cl->clEnqueueFillBuffer(queue, buffer, "\3", 1, 0, host.size(), NO_EVENTS));
  ASSERT_EQ(Must(Map(buffer, CL_MAP_READ, 5, 1)), &host[5]);
  EXPECT_EQ(host[5], 3);
  Ok(Unmap(buffer, &host[5]));

  ASSERT_EQ(Must(Map(part, CL_MAP_WRITE, 1, 2)), &host[origin + 1]);
  ++host[origin + 2];
  Ok(Unmap(part, &host[origin + 1]));
  EXPECT_EQ(Read(part), (Bytes{3, 3, 4, 3}));
}

TEST_P(Maps, AreCountedAndMayOverlapOnlyForReading) {
  cl_mem buffer = BufferOf(Ramp(8));
  uint8_t* const first = Must(Map(buffer, CL_MAP_READ, 0, 6));
  uint8_t* const again = Must(Map(buffer, CL_MAP_READ, 0, 6));
  ExpectInfo<cl_uint>(buffer, CL_MEM_MAP_COUNT, 2);
  Ok(Unmap(buffer, first));
  EXPECT_EQ(again[5], 6);
  Ok(Unmap(buffer, again));
  ExpectInfo<cl_uint>(buffer, CL_MEM_MAP_COUNT, 0);

  uint8_t* const low = Must(Map(buffer, CL_MAP_WRITE, 0, 4));
  uint8_t* const high = Must(Map(buffer, CL_MAP_WRITE, 4, 4));
  if (UnlessPocl("maps overlapping regions for writing")) {
    Expect(CL_INVALID_OPERATION, Map(buffer, CL_MAP_WRITE, 3, 1));
    Expect(CL_INVALID_OPERATION,
           Map(SubBuffer(buffer, 0, 2), CL_MAP_WRITE_INVALIDATE_REGION, 0, 1));
  }
  low[0] = high[0] = 0;
  Ok(Unmap(buffer, low));
  Ok(Unmap(buffer, high));
  EXPECT_EQ(Read(buffer), (Bytes{0, 2, 3, 4, 0, 6, 7, 8}));
}

TEST_P(Maps, RefuseBadArguments) {
  cl_mem buffer = NewBuffer(8);
  Expect(CL_INVALID_VALUE, Map(buffer, CL_MAP_READ, 0, 0));
  if (UnlessPocl("takes any map flags")) {
    for (const cl_map_flags flags : {1 << 9, CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION,
                                     CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION})
      Expect(CL_INVALID_VALUE, Map(buffer, flags, 0, 8));
  }
  for (const cl_mem_flags flags : {CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_NO_ACCESS})
    Expect(CL_INVALID_OPERATION, Map(NewBuffer(8, flags), CL_MAP_READ, 0, 8));
  for (const cl_mem_flags flags : {CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_NO_ACCESS}) {
    Expect(CL_INVALID_OPERATION, Map(NewBuffer(8, flags), CL_MAP_WRITE, 0, 8));
    Expect(CL_INVALID_OPERATION, Map(NewBuffer(8, flags), CL_MAP_WRITE_INVALIDATE_REGION, 0, 8));
  }
  uint8_t* const bytes = Must(Map(buffer, CL_MAP_READ, 0, 8));
  Expect(CL_INVALID_VALUE, Unmap(buffer, bytes + 1));
  Expect(CL_INVALID_VALUE, Unmap(buffer, nullptr));
  Expect(CL_INVALID_VALUE, Unmap(NewBuffer(8), bytes));
  Ok(Unmap(buffer, bytes));
  Expect(CL_INVALID_VALUE, Unmap(buffer, bytes));
}

class Migration : public ContractTest {
 protected:
  using Migrate = cl_int (Api::*)(cl_command_queue, cl_uint, const cl_mem*, cl_bitfield, cl_uint,
                                  const cl_event*, cl_event*);

  void ExpectToWork(Migrate migrate, cl_bitfield to_host) {
    Bytes host = Ramp(4);
    const cl_mem both[] = {BufferOf({5, 6}), Own(cl->clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 4,
                                                                    host.data(), &error))};
    Ok((cl->*migrate)(queue, 2, both, 0, NO_EVENTS));
    Ok(cl->clEnqueueCopyBuffer(queue, both[0], both[1], 0, 1, 2, NO_EVENTS));
    Ok((cl->*migrate)(queue, 2, both, to_host, NO_EVENTS));
    Ok(cl->clFinish(queue));
    // The specification is vague on this; FPGA runtimes and GPUs do it.
    EXPECT_EQ(host, (Bytes{1, 5, 6, 4}));
    EXPECT_EQ(Read(both[0]), (Bytes{5, 6}));

    Expect(CL_INVALID_VALUE, (cl->*migrate)(queue, 0, both, 0, NO_EVENTS));
    Expect(CL_INVALID_VALUE, (cl->*migrate)(queue, 1, nullptr, 0, NO_EVENTS));
    Expect(CL_INVALID_VALUE, (cl->*migrate)(queue, 1, both, kUnknown, NO_EVENTS));
  }
};
CLRIG_INSTANTIATE_ON_BACKENDS(Migration);

TEST_P(Migration, KeepsTheContents) {
  ExpectToWork(&Api::clEnqueueMigrateMemObjects, CL_MIGRATE_MEM_OBJECT_HOST);
}

TEST_P(Migration, KeepsTheContentsThroughTheExtension) {
  NEEDS(HasExtension("cl_ext_migrate_memobject"));
  ExpectToWork(&Api::clEnqueueMigrateMemObjectEXT, CL_MIGRATE_MEM_OBJECT_HOST_EXT);
}

TEST_P(Migration, DiscardsNoMoreThanItsSubBuffer) {
  const size_t half = SubBufferAlignment();
  cl_mem buffer = BufferOf(Bytes(2 * half, 1));
  cl_mem part = SubBuffer(buffer, half, half);
  Ok(cl->clEnqueueMigrateMemObjects(queue, 1, &part, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED,
                                    NO_EVENTS));
  Ok(cl->clEnqueueFillBuffer(queue, part, "\1", 1, 0, half, NO_EVENTS));
  EXPECT_EQ(Read(buffer), Bytes(2 * half, 1));
}

class Svm : public ContractTest {
 protected:
  void SetUp() override {
    ContractTest::SetUp();
    if (IsSkipped() || HasFatalFailure()) return;
    NEEDS(HasSvm());
    values_ = Allocate();
    ASSERT_NE(values_, nullptr);
    const Ints first = {1, 2, 3, 4};
    Ok(cl->clEnqueueSVMMemcpy(queue, CL_TRUE, values_, first.data(), kSize, NO_EVENTS));
  }
  void TearDown() override {
    if (values_ != nullptr) cl->clSVMFree(context, values_);
    ContractTest::TearDown();
  }

  cl_int* Allocate() {
    return static_cast<cl_int*>(cl->clSVMAlloc(context, CL_MEM_READ_WRITE, kSize, 0));
  }

  Ints Values() {
    Ints values(4);
    Ok(cl->clEnqueueSVMMemcpy(queue, CL_TRUE, values.data(), values_, kSize, NO_EVENTS));
    return values;
  }

  static constexpr size_t kSize = 4 * sizeof(cl_int);
  cl_int* values_ = nullptr;
};
CLRIG_INSTANTIATE_ON_BACKENDS(Svm);

TEST_P(Svm, IsAlignedOrRefused) {
  for (const cl_uint alignment : {0, 1, 16, 128}) {
    void* const pointer = cl->clSVMAlloc(context, 0, 3, alignment);
    EXPECT_NE(pointer, nullptr);
    EXPECT_EQ(reinterpret_cast<uintptr_t>(pointer) % (alignment == 0 ? 128 : alignment), 0U);
    cl->clSVMFree(context, pointer);
  }
  cl->clSVMFree(context, nullptr);
  EXPECT_EQ(cl->clSVMAlloc(context, 0, 0, 0), nullptr);
  EXPECT_EQ(cl->clSVMAlloc(context, 0, Info<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE) + 1, 0),
            nullptr);
  EXPECT_EQ(cl->clSVMAlloc(context, 0, 4, 3), nullptr);
  for (const cl_svm_mem_flags flags : {CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, CL_MEM_SVM_ATOMICS})
    EXPECT_EQ(cl->clSVMAlloc(context, flags, 4, 0), nullptr) << flags;
  if (UnlessPocl("takes the flags of buffers")) {
    EXPECT_EQ(cl->clSVMAlloc(context, CL_MEM_USE_HOST_PTR, 4, 0), nullptr);
  }

  void* const fine = cl->clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 4, 0);
  EXPECT_EQ(fine != nullptr, (Info<cl_bitfield>(device, CL_DEVICE_SVM_CAPABILITIES) &
                              CL_DEVICE_SVM_FINE_GRAIN_BUFFER) != 0);
  cl->clSVMFree(context, fine);
}

TEST_P(Svm, IsFilledCopiedAndMapped) {
  cl_int pattern = 7;
  Ok(cl->clEnqueueSVMMemFill(queue, values_ + 1, &pattern, 4, 8, NO_EVENTS));
  pattern = 0;
  Ok(cl->clEnqueueSVMMemcpy(queue, CL_FALSE, values_ + 2, values_, 4, NO_EVENTS));
  Ok(cl->clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, values_, kSize, NO_EVENTS));
  EXPECT_EQ(Ints(values_, values_ + 4), (Ints{1, 7, 1, 4}));
  values_[3] = 9;
  Ok(cl->clEnqueueSVMUnmap(queue, values_, NO_EVENTS));
  EXPECT_EQ(Values(), (Ints{1, 7, 1, 9}));
}

TEST_P(Svm, RefusesBadCommands) {
  const Bytes pattern(256);
  Expect(CL_INVALID_VALUE, cl->clEnqueueSVMMemcpy(queue, CL_TRUE, nullptr, values_, 4, NO_EVENTS));
  Expect(CL_INVALID_VALUE, cl->clEnqueueSVMMemcpy(queue, CL_TRUE, values_, nullptr, 4, NO_EVENTS));
  Expect(CL_MEM_COPY_OVERLAP,
         cl->clEnqueueSVMMemcpy(queue, CL_TRUE, values_ + 1, values_, 8, NO_EVENTS));
  Expect(CL_INVALID_VALUE,
         cl->clEnqueueSVMMemFill(queue, nullptr, pattern.data(), 4, 4, NO_EVENTS));
  if (UnlessPocl("reads a null pattern"))
    Expect(CL_INVALID_VALUE, cl->clEnqueueSVMMemFill(queue, values_, nullptr, 4, 4, NO_EVENTS));
  Expect(CL_INVALID_VALUE,
         cl->clEnqueueSVMMemFill(queue, values_ + 1, pattern.data(), 8, 8, NO_EVENTS));
  Expect(CL_INVALID_VALUE,
         cl->clEnqueueSVMMemFill(queue, values_, pattern.data(), 4, 6, NO_EVENTS));
  for (const size_t size : {0, 3, 256})
    Expect(CL_INVALID_VALUE,
           cl->clEnqueueSVMMemFill(queue, values_, pattern.data(), size, 12, NO_EVENTS));
  Expect(CL_INVALID_VALUE, cl->clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, nullptr, 4, NO_EVENTS));
  Expect(CL_INVALID_VALUE, cl->clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, values_, 0, NO_EVENTS));
  Expect(OrPocl(CL_INVALID_VALUE, CL_SUCCESS),
         cl->clEnqueueSVMMap(queue, CL_TRUE, kUnknown, values_, 4, NO_EVENTS));
  Expect(CL_INVALID_VALUE, cl->clEnqueueSVMUnmap(queue, nullptr, NO_EVENTS));
}

TEST_P(Svm, Migrates) {
  const void* inside = values_ + 1;
  const void* outside = &inside;
  Ok(cl->clEnqueueSVMMigrateMem(queue, 1, &inside, nullptr, 0, NO_EVENTS));
  Ok(cl->clEnqueueSVMMigrateMem(queue, 1, &inside, Xyz{0}, 0, NO_EVENTS));
  Ok(cl->clEnqueueSVMMigrateMem(queue, 1, &inside, Xyz{12}, CL_MIGRATE_MEM_OBJECT_HOST, NO_EVENTS));
  EXPECT_EQ(Values(), (Ints{1, 2, 3, 4}));
  Expect(CL_INVALID_VALUE, cl->clEnqueueSVMMigrateMem(queue, 0, &inside, nullptr, 0, NO_EVENTS));
  Expect(CL_INVALID_VALUE, cl->clEnqueueSVMMigrateMem(queue, 1, nullptr, nullptr, 0, NO_EVENTS));
  Expect(CL_INVALID_VALUE,
         cl->clEnqueueSVMMigrateMem(queue, 1, &inside, nullptr, kUnknown, NO_EVENTS));
  Expect(OrPocl(CL_INVALID_VALUE, CL_SUCCESS),
         cl->clEnqueueSVMMigrateMem(queue, 1, &inside, Xyz{13}, 0, NO_EVENTS));
  Expect(OrPocl(CL_INVALID_VALUE, CL_SUCCESS),
         cl->clEnqueueSVMMigrateMem(queue, 1, &outside, Xyz{4}, 0, NO_EVENTS));
  Ok(cl->clFinish(queue));
}

TEST_P(Svm, IsFreedInTheQueuesOrder) {
  void* pointer = Allocate();
  Expect(CL_INVALID_VALUE, cl->clEnqueueSVMFree(queue, 0, &pointer, nullptr, nullptr, NO_EVENTS));
  Expect(CL_INVALID_VALUE, cl->clEnqueueSVMFree(queue, 1, nullptr, nullptr, nullptr, NO_EVENTS));
  Ok(cl->clEnqueueSVMMemFill(queue, pointer, "\0", 1, kSize, NO_EVENTS));
  Ok(cl->clEnqueueSVMMemcpy(queue, CL_FALSE, values_, pointer, 8, NO_EVENTS));
  Ok(cl->clEnqueueSVMFree(queue, 1, &pointer, nullptr, nullptr, NO_EVENTS));
  EXPECT_EQ(Values(), (Ints{0, 0, 3, 4}));

  // A callback takes over the freeing, so the bytes stay.
  using Call = std::pair<cl_command_queue, std::vector<void*>>;
  const auto note = [](cl_command_queue on, cl_uint count, void** pointers, void* call) {
    *static_cast<Call*>(call) = {on, std::vector(pointers, pointers + count)};
  };
  Call call;
  pointer = values_;
  Ok(cl->clEnqueueSVMFree(queue, 1, &pointer, note, &call, NO_EVENTS));
  pointer = nullptr;
  EXPECT_EQ(Values(), (Ints{0, 0, 3, 4}));
  EXPECT_TRUE(call == Call(queue, {values_}));
}

TEST_P(Svm, BacksBuffers) {
  cl_mem buffer = Own(cl->clCreateBuffer(context, CL_MEM_USE_HOST_PTR, kSize, values_, &error));
  cl_mem part = SubBuffer(buffer, 0, 4);
  ExpectInfo<cl_bool>(buffer, CL_MEM_USES_SVM_POINTER, CL_TRUE);
  if (UnlessPocl("forgets that the parent is SVM"))
    ExpectInfo<cl_bool>(part, CL_MEM_USES_SVM_POINTER, CL_TRUE);
  Ok(cl->clEnqueueFillBuffer(queue, part, "\0", 1, 0, 4, NO_EVENTS));
  EXPECT_EQ(Values(), (Ints{0, 2, 3, 4}));
  Release(part);
  Release(buffer);
  for (const cl_mem_flags flags : {CL_MEM_USE_HOST_PTR, CL_MEM_COPY_HOST_PTR})
    Expect(OrPocl(CL_INVALID_BUFFER_SIZE, CL_SUCCESS),
           cl->clCreateBuffer(context, flags, kSize + 1, values_, &error));
}

TEST_P(Svm, IsAKernelsArgumentFromAnyOffset) {
  cl_kernel kernel = Scale(nullptr, nullptr, 10);
  Ok(cl->clSetKernelArgSVMPointer(kernel, 0, values_));
  Ok(cl->clSetKernelArgSVMPointer(kernel, 1, values_ + 2));
  Ok(Launch(kernel, 2));
  EXPECT_EQ(Values(), (Ints{1, 2, 10, 20}));
  Expect(CL_INVALID_ARG_INDEX, cl->clSetKernelArgSVMPointer(kernel, 3, values_));
  Expect(CL_INVALID_ARG_VALUE, cl->clSetKernelArgSVMPointer(kernel, 2, values_));
  Expect(OrPocl(CL_INVALID_ARG_VALUE, CL_SUCCESS),
         cl->clSetKernelArgSVMPointer(kernel, 0, reinterpret_cast<char*>(values_) + 1));
  if (UnlessPocl("launches with a pointer to the host's own memory")) {
    Ok(cl->clSetKernelArgSVMPointer(kernel, 0, &error));
    Expect(CL_INVALID_OPERATION, Launch(kernel, 1));
  }
}

TEST_P(Svm, HoldsPointersThatKernelsFollow) {
  struct Link {
    cl_int* target;
  };
  rig().DefineKernel("follow", [](std::span<const Link> link) { *link[0].target += 5; });
  cl_kernel kernel =
      NewKernel(Build("typedef struct { global int* target; } Link;\n"
                      "kernel void follow(global const Link* link) { *link->target += 5; }",
                      "-cl-std=CL3.0"),
                "follow");
  void* const holder = Allocate();
  const Link link = {values_ + 1};
  Ok(cl->clEnqueueSVMMemcpy(queue, CL_TRUE, holder, &link, sizeof(link), NO_EVENTS));
  Ok(cl->clSetKernelArgSVMPointer(kernel, 0, holder));
  Ok(cl->clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof(values_), &values_));
  Ok(Launch(kernel, 1));
  EXPECT_EQ(Values(), (Ints{1, 7, 3, 4}));
  cl->clSVMFree(context, holder);

  constexpr cl_uint kSystem = CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM;
  const cl_bool yes = CL_TRUE;
  const cl_bool no = CL_FALSE;
  Ok(cl->clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, 0, nullptr));
  Ok(cl->clSetKernelExecInfo(kernel, kSystem, sizeof(no), &no));
  Expect(OrPocl(CL_INVALID_OPERATION, CL_SUCCESS),
         cl->clSetKernelExecInfo(kernel, kSystem, sizeof(yes), &yes));
  Expect(OrPocl(CL_INVALID_VALUE, CL_SUCCESS), cl->clSetKernelExecInfo(kernel, kSystem, 1, &no));
  Expect(OrPocl(CL_INVALID_VALUE, CL_SUCCESS),
         cl->clSetKernelExecInfo(kernel, kUnknown, sizeof(no), &no));
  Expect(OrPocl(CL_INVALID_VALUE, CL_SUCCESS),
         cl->clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, 3, &values_));
  if (UnlessPocl("reads a null list of pointers"))
    Expect(CL_INVALID_VALUE,
           cl->clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, 8, nullptr));
}

}  // namespace
}  // namespace clrig::contract
