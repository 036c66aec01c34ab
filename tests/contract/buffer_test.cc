// Buffers and sub-buffers, and the commands that move their bytes.

#include <algorithm>
#include <limits>

#include "clrig/tests/contract/host.h"

namespace clrig::contract {
namespace {

constexpr size_t kHuge = std::numeric_limits<size_t>::max();

class Buffers : public ContractTest {
 protected:
  cl_mem Create(cl_mem_flags flags, size_t size, void* host = nullptr) {
    return cl->clCreateBuffer(context, flags, size, host, &error);
  }
  cl_mem CreateSub(cl_mem parent, cl_mem_flags flags, cl_buffer_region region = {0, 4}) {
    return cl->clCreateSubBuffer(parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &region, &error);
  }
  cl_int Copy(cl_mem from, cl_mem to, size_t from_offset, size_t to_offset, size_t size) {
    return cl->clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, size, NO_EVENTS);
  }
};
CLRIG_INSTANTIATE_ON_BACKENDS(Buffers);

TEST_P(Buffers, ReportHowTheyWereMade) {
  cl_mem buffer = NewBuffer(24, CL_MEM_READ_ONLY | CL_MEM_ALLOC_HOST_PTR);
  ExpectInfo<cl_mem_object_type>(buffer, CL_MEM_TYPE, CL_MEM_OBJECT_BUFFER);
  ExpectInfo<cl_mem_flags>(buffer, CL_MEM_FLAGS, CL_MEM_READ_ONLY | CL_MEM_ALLOC_HOST_PTR);
  if (UnlessPocl("reports the default flag although none was given"))
    ExpectInfo<cl_mem_flags>(NewBuffer(1), CL_MEM_FLAGS, 0);
  ExpectInfo<size_t>(buffer, CL_MEM_SIZE, 24);
  ExpectInfo<void*>(buffer, CL_MEM_HOST_PTR, nullptr);
  ExpectInfo<cl_uint>(buffer, CL_MEM_MAP_COUNT, 0);
  ExpectInfo(buffer, CL_MEM_CONTEXT, context);
  ExpectInfo<cl_mem>(buffer, CL_MEM_ASSOCIATED_MEMOBJECT, nullptr);
  ExpectInfo<size_t>(buffer, CL_MEM_OFFSET, 0);
  ExpectInfo<cl_bool>(buffer, CL_MEM_USES_SVM_POINTER, CL_FALSE);
  ExpectList<cl_mem_properties>(buffer, CL_MEM_PROPERTIES, {});
  const cl_mem_properties none = 0;
  ExpectList(Own(cl->clCreateBufferWithProperties(context, &none, 0, 4, nullptr, &error)),
             CL_MEM_PROPERTIES, {none});
  Ok(cl->clRetainMemObject(buffer));
  ExpectInfo<cl_uint>(buffer, CL_MEM_REFERENCE_COUNT, 2);
  Ok(cl->clReleaseMemObject(buffer));
  ExpectInfo<cl_uint>(buffer, CL_MEM_REFERENCE_COUNT, 1);
  Expect(CL_INVALID_VALUE, cl->clGetMemObjectInfo(buffer, kUnknown, 0, nullptr, nullptr));
  Expect(OrPocl(CL_INVALID_MEM_OBJECT, CL_SUCCESS), Ask(buffer, CL_IMAGE_WIDTH));
}

TEST_P(Buffers, StartWithTheHostsBytes) {
  Bytes used = Ramp(8);
  cl_mem over_host = Own(Create(CL_MEM_USE_HOST_PTR, 8, used.data()));
  ExpectInfo<void*>(over_host, CL_MEM_HOST_PTR, used.data());
  EXPECT_EQ(Read(over_host), Ramp(8));
  for (const cl_mem_flags flags : {0, CL_MEM_ALLOC_HOST_PTR}) {
    Bytes copied = Ramp(8);
    cl_mem copy = Own(Create(flags | CL_MEM_COPY_HOST_PTR, 8, copied.data()));
    std::ranges::fill(copied, 0);
    ExpectInfo<void*>(copy, CL_MEM_HOST_PTR, nullptr);
    EXPECT_EQ(Read(copy), Ramp(8));
  }
}

TEST_P(Buffers, RefuseBadArguments) {
  Bytes host(4);
  for (const cl_mem_flags flags :
       {CL_MEM_READ_WRITE | CL_MEM_READ_ONLY, CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY,
        CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY,
        CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS,
        CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS, CL_MEM_KERNEL_READ_AND_WRITE,
        CL_MEM_SVM_FINE_GRAIN_BUFFER, 1 << 20})
    Expect(CL_INVALID_VALUE, Create(flags, 4));
  Expect(CL_INVALID_VALUE, Create(CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR, 4, host.data()));
  Expect(CL_INVALID_VALUE, Create(CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, 4, host.data()));
  Expect(CL_INVALID_BUFFER_SIZE, Create(0, 0));
  Expect(CL_INVALID_BUFFER_SIZE,
         Create(0, Info<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE) + 1));
  Expect(CL_INVALID_HOST_PTR, Create(CL_MEM_USE_HOST_PTR, 4));
  Expect(CL_INVALID_HOST_PTR, Create(CL_MEM_COPY_HOST_PTR, 4));
  Expect(CL_INVALID_HOST_PTR, Create(0, 4, host.data()));
  Expect(CL_INVALID_HOST_PTR, Create(CL_MEM_ALLOC_HOST_PTR, 4, host.data()));
  const cl_mem_properties unknown[] = {kUnknown, 1, 0};
  Expect(CL_INVALID_PROPERTY,
         cl->clCreateBufferWithProperties(context, unknown, 0, 4, nullptr, &error));
}

TEST_P(Buffers, AreReadAndWrittenInParts) {
  cl_mem buffer = BufferOf(Ramp(6));
  const Bytes source = {20, 21};
  Bytes part(3);
  Ok(cl->clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 4, 2, source.data(), NO_EVENTS));
  Ok(cl->clEnqueueReadBuffer(queue, buffer, CL_FALSE, 2, 3, part.data(), NO_EVENTS));
  Ok(cl->clFinish(queue));
  EXPECT_EQ(part, (Bytes{3, 4, 20}));
  Ok(cl->clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 3, part.data(), NO_EVENTS));
  std::ranges::fill(part, 0);
  EXPECT_EQ(Read(buffer), (Bytes{3, 4, 20, 4, 20, 21}));
}

TEST_P(Buffers, AllowCommandsOfNoBytes) {
  cl_mem buffer = BufferOf({1});
  uint8_t byte = 9;
  Ok(cl->clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 0, &byte, NO_EVENTS));
  Ok(cl->clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 0, &byte, NO_EVENTS));
  Ok(cl->clEnqueueFillBuffer(queue, buffer, &byte, 1, 0, 0, NO_EVENTS));
  Expect(OrPocl(CL_SUCCESS, CL_INVALID_VALUE), Copy(BufferOf({2}), buffer, 0, 0, 0));
  EXPECT_EQ(Read(buffer), Bytes{1});
  EXPECT_EQ(byte, 9);
}

TEST_P(Buffers, RefuseBytesOutsideThem) {
  cl_mem buffer = NewBuffer(8);
  cl_mem large = NewBuffer(64);
  Bytes host(64);
  for (const auto& [offset, size] : {cl_buffer_region{0, 9}, {8, 1}, {kHuge, 2}, {2, kHuge}}) {
    SCOPED_TRACE(offset);
    Expect(CL_INVALID_VALUE,
           cl->clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, size, host.data(), NO_EVENTS));
    Expect(CL_INVALID_VALUE,
           cl->clEnqueueWriteBuffer(queue, buffer, CL_TRUE, offset, size, host.data(), NO_EVENTS));
    Expect(CL_INVALID_VALUE,
           cl->clEnqueueFillBuffer(queue, buffer, host.data(), 1, offset, size, NO_EVENTS));
    Expect(CL_INVALID_VALUE, Copy(buffer, large, offset, 0, size));
    Expect(CL_INVALID_VALUE, Copy(large, buffer, 0, offset, size));
    Expect(CL_INVALID_VALUE, cl->clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, offset,
                                                    size, NO_EVENTS, &error));
  }
  Expect(CL_INVALID_VALUE,
         cl->clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 1, nullptr, NO_EVENTS));
  Expect(CL_INVALID_VALUE,
         cl->clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 1, nullptr, NO_EVENTS));
}

TEST_P(Buffers, KeepTheHostToItsAccessFlags) {
  uint8_t byte = 5;
  for (const cl_mem_flags flags :
       {CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_NO_ACCESS}) {
    const cl_int reading = flags == CL_MEM_HOST_READ_ONLY ? CL_SUCCESS : CL_INVALID_OPERATION;
    const cl_int writing = flags == CL_MEM_HOST_WRITE_ONLY ? CL_SUCCESS : CL_INVALID_OPERATION;
    cl_mem buffer = BufferOf({5}, flags | CL_MEM_READ_ONLY);
    Expect(reading, cl->clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 1, &byte, NO_EVENTS));
    Expect(writing, cl->clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 1, &byte, NO_EVENTS));
    Expect(reading, cl->clEnqueueReadBufferRect(queue, buffer, CL_TRUE, Xyz{}, Xyz{}, Xyz{1, 1, 1},
                                                0, 0, 0, 0, &byte, NO_EVENTS));
    Expect(writing, cl->clEnqueueWriteBufferRect(queue, buffer, CL_TRUE, Xyz{}, Xyz{}, Xyz{1, 1, 1},
                                                 0, 0, 0, 0, &byte, NO_EVENTS));

    // Fills and copies ignore the flags.
    cl_mem readable = NewBuffer(1);
    Ok(cl->clEnqueueFillBuffer(queue, buffer, "\7", 1, 0, 1, NO_EVENTS));
    Ok(Copy(buffer, readable, 0, 0, 1));
    EXPECT_EQ(Read(readable), Bytes{7});
  }
}

TEST_P(Buffers, AreFilledWithPatternsOfEverySize) {
  for (size_t size = 1; size <= 128; size *= 2) {
    cl_mem buffer = BufferOf(Bytes(5 * size));
    Bytes pattern = Ramp(size);
    Ok(cl->clEnqueueFillBuffer(queue, buffer, pattern.data(), size, size, 3 * size, NO_EVENTS));
    Bytes expected(5 * size);
    for (size_t i = size; i < 4 * size; ++i) expected[i] = pattern[i % size];
    std::ranges::fill(pattern, 0);
    EXPECT_EQ(Read(buffer), expected) << size;
  }
  cl_mem buffer = NewBuffer(768);
  const Bytes pattern(256);
  Expect(CL_INVALID_VALUE, cl->clEnqueueFillBuffer(queue, buffer, nullptr, 4, 0, 4, NO_EVENTS));
  for (const size_t size : {0, 3, 256})
    Expect(CL_INVALID_VALUE,
           cl->clEnqueueFillBuffer(queue, buffer, pattern.data(), size, 0, 768, NO_EVENTS));
  Expect(CL_INVALID_VALUE,
         cl->clEnqueueFillBuffer(queue, buffer, pattern.data(), 4, 2, 4, NO_EVENTS));
  Expect(CL_INVALID_VALUE,
         cl->clEnqueueFillBuffer(queue, buffer, pattern.data(), 4, 0, 6, NO_EVENTS));
}

TEST_P(Buffers, AreCopiedUnlessTheBytesOverlap) {
  cl_mem buffer = BufferOf(Ramp(6));
  Ok(Copy(BufferOf({10, 11, 12}), buffer, 1, 0, 2));
  Ok(Copy(buffer, buffer, 0, 3, 3));
  EXPECT_EQ(Read(buffer), (Bytes{11, 12, 3, 11, 12, 3}));
  Expect(CL_MEM_COPY_OVERLAP, Copy(buffer, buffer, 0, 2, 3));
  Expect(CL_MEM_COPY_OVERLAP, Copy(buffer, buffer, 2, 0, 3));

  const size_t step = SubBufferAlignment();
  cl_mem parent = BufferOf(Ramp(2 * step));
  cl_mem whole = SubBuffer(parent, 0, 2 * step);
  cl_mem half = SubBuffer(parent, step, step);
  Expect(CL_MEM_COPY_OVERLAP, Copy(whole, half, step + 1, 0, 2));
  Ok(Copy(whole, half, 4, 0, 2));
  EXPECT_EQ(Read(parent)[step + 1], 6);
}

TEST_P(Buffers, ShareBytesAndFlagsWithSubBuffers) {
  const size_t origin = SubBufferAlignment();
  Bytes host(origin + 8);
  cl_mem parent = Own(Create(CL_MEM_USE_HOST_PTR | CL_MEM_READ_ONLY, host.size(), host.data()));
  cl_mem part = SubBuffer(parent, origin, 4);
  ExpectInfo<cl_mem_flags>(part, CL_MEM_FLAGS, CL_MEM_USE_HOST_PTR | CL_MEM_READ_ONLY);
  ExpectInfo<cl_mem_object_type>(part, CL_MEM_TYPE, CL_MEM_OBJECT_BUFFER);
  ExpectInfo<void*>(part, CL_MEM_HOST_PTR, &host[origin]);
  ExpectInfo(part, CL_MEM_ASSOCIATED_MEMOBJECT, parent);
  ExpectInfo(part, CL_MEM_CONTEXT, context);
  ExpectInfo(part, CL_MEM_OFFSET, origin);

  Ok(cl->clEnqueueFillBuffer(queue, parent, "\1", 1, origin, 8, NO_EVENTS));
  Ok(cl->clEnqueueWriteBuffer(queue, part, CL_TRUE, 2, 1, "\2", NO_EVENTS));
  EXPECT_EQ(Read(part), (Bytes{1, 1, 2, 1}));
  EXPECT_EQ(Read(parent)[origin + 2], 2);
  Expect(CL_INVALID_VALUE, cl->clEnqueueWriteBuffer(queue, part, CL_TRUE, 4, 1, "\2", NO_EVENTS));
}

TEST_P(Buffers, LetSubBuffersNarrowAccessButNotWidenIt) {
  const std::vector<std::pair<cl_mem_flags, cl_mem_flags>> narrower = {
      {CL_MEM_READ_WRITE, CL_MEM_READ_ONLY},
      {CL_MEM_READ_WRITE, CL_MEM_WRITE_ONLY},
      {CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_NO_ACCESS},
      {CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_NO_ACCESS}};
  for (const auto& [wide, narrow] : narrower) {
    cl_mem part = Own(CreateSub(NewBuffer(4, wide), narrow));
    EXPECT_EQ(Info<cl_mem_flags>(part, CL_MEM_FLAGS) & (wide | narrow), narrow);
    Expect(CL_INVALID_VALUE, CreateSub(NewBuffer(4, narrow), wide));
  }
  Expect(CL_INVALID_VALUE, CreateSub(NewBuffer(4, CL_MEM_READ_ONLY), CL_MEM_WRITE_ONLY));
  Expect(CL_INVALID_VALUE, CreateSub(NewBuffer(4, CL_MEM_WRITE_ONLY), CL_MEM_READ_ONLY));
  Expect(CL_INVALID_VALUE, CreateSub(NewBuffer(4, CL_MEM_HOST_READ_ONLY), CL_MEM_HOST_WRITE_ONLY));
  Expect(CL_INVALID_VALUE, CreateSub(NewBuffer(4, CL_MEM_HOST_WRITE_ONLY), CL_MEM_HOST_READ_ONLY));
  cl_mem inherits = SubBuffer(NewBuffer(4, CL_MEM_HOST_READ_ONLY), 0, 4);
  Expect(CL_INVALID_OPERATION,
         cl->clEnqueueWriteBuffer(queue, inherits, CL_TRUE, 0, 1, "", NO_EVENTS));
}

TEST_P(Buffers, RefuseBadSubBuffers) {
  const size_t step = SubBufferAlignment();
  cl_mem parent = NewBuffer(2 * step);
  for (const cl_mem_flags flags :
       {CL_MEM_USE_HOST_PTR, CL_MEM_ALLOC_HOST_PTR, CL_MEM_COPY_HOST_PTR})
    Expect(CL_INVALID_VALUE, CreateSub(parent, flags));
  Expect(CL_INVALID_MEM_OBJECT, CreateSub(SubBuffer(parent, 0, step), 0));
  Expect(CL_INVALID_VALUE, CreateSub(parent, 0, {step, step + 1}));
  Expect(OrPocl(CL_INVALID_VALUE, CL_SUCCESS), CreateSub(parent, 0, {step, kHuge}));
  Expect(CL_INVALID_BUFFER_SIZE, CreateSub(parent, 0, {0, 0}));
  Expect(CL_MISALIGNED_SUB_BUFFER_OFFSET, CreateSub(parent, 0, {step / 2, 4}));
  const cl_buffer_region region = {0, 4};
  Expect(CL_INVALID_VALUE, cl->clCreateSubBuffer(parent, 0, kUnknown, &region, &error));
  Expect(CL_INVALID_VALUE,
         cl->clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, nullptr, &error));
}

template <cl_int kEntry>
void CL_CALLBACK Note(cl_mem /*memory*/, void* log) {
  static_cast<Log*>(log)->Add(kEntry);
}

TEST_P(Buffers, CallDestructorsInReverseOnceNothingNeedsThem) {
  Log log;
  cl_mem parent = BufferOf({1, 2});
  cl_mem part = SubBuffer(parent, 0, 2);
  Ok(cl->clSetMemObjectDestructorCallback(parent, Note<1>, &log));
  Ok(cl->clSetMemObjectDestructorCallback(parent, Note<2>, &log));
  Ok(cl->clSetMemObjectDestructorCallback(part, Note<3>, &log));
  Expect(CL_INVALID_VALUE, cl->clSetMemObjectDestructorCallback(part, nullptr, nullptr));
  Release(parent);
  EXPECT_EQ(log.Now(), Ints{});

  cl_mem copy = NewBuffer(2);
  Ok(Copy(part, copy, 0, 0, 2));
  Release(part);
  EXPECT_EQ(Read(copy), (Bytes{1, 2}));
  EXPECT_EQ(log.Await(3), (Ints{3, 2, 1}));
}

// One side of a rectangular transfer.
struct Side {
  size_t Offset(size_t x, size_t y, size_t z, Xyz region) const {
    const size_t row = row_pitch == 0 ? region.x : row_pitch;
    const size_t slice = slice_pitch == 0 ? region.y * row : slice_pitch;
    return (origin.z + z) * slice + (origin.y + y) * row + origin.x + x;
  }
  Xyz origin;
  size_t row_pitch = 0;
  size_t slice_pitch = 0;
};

class Rectangles : public ContractTest {
 protected:
  static constexpr size_t kSize = 200;

  cl_int ReadRect(cl_mem from, Side a, void* to, Side b, const size_t* region) {
    return cl->clEnqueueReadBufferRect(queue, from, CL_TRUE, a.origin, b.origin, region,
                                       a.row_pitch, a.slice_pitch, b.row_pitch, b.slice_pitch, to,
                                       NO_EVENTS);
  }
  cl_int WriteRect(const void* from, Side a, cl_mem to, Side b, const size_t* region) {
    return cl->clEnqueueWriteBufferRect(queue, to, CL_TRUE, b.origin, a.origin, region, b.row_pitch,
                                        b.slice_pitch, a.row_pitch, a.slice_pitch, from, NO_EVENTS);
  }
  cl_int CopyRect(cl_mem from, Side a, cl_mem to, Side b, const size_t* region) {
    return cl->clEnqueueCopyBufferRect(queue, from, to, a.origin, b.origin, region, a.row_pitch,
                                       a.slice_pitch, b.row_pitch, b.slice_pitch, NO_EVENTS);
  }
};
CLRIG_INSTANTIATE_ON_BACKENDS(Rectangles);

TEST_P(Rectangles, MoveExactlyTheirBytes) {
  constexpr Xyz kRegion = {3, 2, 2};
  const std::vector<Side> sides = {{}, {{1, 1, 1}}, {{2, 1, 0}, 7}, {{1, 2, 1}, 5, 25}, {{}, 0, 9}};
  const Bytes source = Ramp(kSize);
  for (const Side& from : sides) {
    for (const Side& to : sides) {
      Bytes expected(kSize);
      for (size_t i = 0; i < 12; ++i)
        expected[to.Offset(i % 3, i / 3 % 2, i / 6, kRegion)] =
            source[from.Offset(i % 3, i / 3 % 2, i / 6, kRegion)];
      Bytes read(kSize);
      cl_mem written = BufferOf(read);
      cl_mem copied = BufferOf(read);
      Ok(ReadRect(BufferOf(source), from, read.data(), to, kRegion));
      Ok(WriteRect(source.data(), from, written, to, kRegion));
      Ok(CopyRect(BufferOf(source), from, copied, to, kRegion));
      EXPECT_EQ(read, expected);
      EXPECT_EQ(Read(written), expected);
      EXPECT_EQ(Read(copied), expected);
    }
  }
}

TEST_P(Rectangles, NeedNoRoomAfterTheirLastByte) {
  Bytes read(4);
  Ok(ReadRect(BufferOf(Ramp(12)), {{}, 10}, read.data(), {}, Xyz{2, 2, 1}));
  EXPECT_EQ(read, (Bytes{1, 2, 11, 12}));
  Expect(CL_INVALID_VALUE, ReadRect(NewBuffer(11), {{}, 10}, read.data(), {}, Xyz{2, 2, 1}));
}

TEST_P(Rectangles, RefuseBadShapes) {
  constexpr Xyz kRegion = {4, 2, 2};
  cl_mem buffer = NewBuffer(kSize);
  cl_mem other = NewBuffer(kSize);
  Bytes host(kSize);
  const auto expect_refused = [&](Side in_buffer, Side elsewhere, const size_t* region) {
    Expect(CL_INVALID_VALUE, ReadRect(buffer, in_buffer, host.data(), elsewhere, region));
    Expect(CL_INVALID_VALUE, WriteRect(host.data(), elsewhere, buffer, in_buffer, region));
    Expect(CL_INVALID_VALUE, CopyRect(buffer, in_buffer, other, elsewhere, region));
    Expect(CL_INVALID_VALUE, CopyRect(other, elsewhere, buffer, in_buffer, region));
  };
  for (const Side& bad_pitch : {Side{{}, 3}, Side{{}, 4, 4}, Side{{}, 4, 10}}) {
    SCOPED_TRACE(bad_pitch.slice_pitch);
    expect_refused(bad_pitch, {}, kRegion);
    expect_refused({}, bad_pitch, kRegion);
  }
  for (const Xyz& empty : {Xyz{0, 1, 1}, Xyz{1, 0, 1}, Xyz{1, 1, 0}}) expect_refused({}, {}, empty);
  expect_refused({}, {}, nullptr);
  expect_refused({{0, 0, 24}}, {}, kRegion);
  if (UnlessPocl("lets offsets wrap")) expect_refused({{0, 0, kHuge / 8 + 1}}, {}, kRegion);
  Expect(CL_INVALID_VALUE, ReadRect(buffer, {}, nullptr, {}, kRegion));
  Expect(CL_INVALID_VALUE, WriteRect(nullptr, {}, buffer, {}, kRegion));
  Expect(CL_INVALID_VALUE,
         cl->clEnqueueReadBufferRect(queue, buffer, CL_TRUE, nullptr, Xyz{}, kRegion, 0, 0, 0, 0,
                                     host.data(), NO_EVENTS));
  Expect(CL_INVALID_VALUE, cl->clEnqueueCopyBufferRect(queue, buffer, other, Xyz{}, nullptr,
                                                       kRegion, 0, 0, 0, 0, NO_EVENTS));
}

TEST_P(Rectangles, MayInterleaveInOneBufferButNotOverlap) {
  cl_mem buffer = BufferOf(Ramp(12));
  Ok(CopyRect(buffer, {{}, 4}, buffer, {{2, 0, 0}, 4}, Xyz{2, 3, 1}));
  EXPECT_EQ(Read(buffer), (Bytes{1, 2, 1, 2, 5, 6, 5, 6, 9, 10, 9, 10}));
  Expect(CL_MEM_COPY_OVERLAP, CopyRect(buffer, {{}, 4}, buffer, {{1, 1, 0}, 4}, Xyz{2, 2, 1}));
  Expect(CL_MEM_COPY_OVERLAP, CopyRect(buffer, {{}, 4}, buffer, {{3, 0, 0}, 4}, Xyz{2, 2, 1}));
  Expect(CL_INVALID_VALUE, CopyRect(buffer, {{}, 2}, buffer, {{0, 2, 0}, 3}, Xyz{2, 2, 1}));
  Expect(CL_INVALID_VALUE, CopyRect(buffer, {{}, 2, 2}, buffer, {{4, 0, 0}, 2, 4}, Xyz{2, 1, 2}));
}

}  // namespace
}  // namespace clrig::contract
