// What the checker knows of the less common calls: the bytes that each touches, the order that it
// gives, and the objects that it makes.

#include <future>

#include <gmock/gmock.h>

#include "clrig/tests/fakes/check/host.h"

namespace clrig::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Size3 = std::array<size_t, 3>;

constexpr cl_image_format kFormat = {CL_RGBA, CL_UNSIGNED_INT8};
constexpr Size3 kZero = {0, 0, 0};

// Four by four pixels of four bytes.
cl_mem Image(Host& host) {
  std::array<char, 64> pixels{};
  return host.Keep(host.cl.clCreateImage2D(host.context, CL_MEM_COPY_HOST_PTR, &kFormat, 4, 4, 0,
                                           pixels.data(), nullptr),
                   &Api::clReleaseMemObject);
}

void FillPixel(Host& host, cl_command_queue queue, cl_mem image, size_t pixel) {
  const std::array<cl_uint, 4> colour = {1, 2, 3, 4};
  host.Enqueue(queue, {}, &Api::clEnqueueFillImage, image, colour.data(),
               Size3{pixel % 4, pixel / 4, 0}.data(), Size3{1, 1, 1}.data());
}

enum class Target { kBuffer, kImage };

// For each byte of a buffer of 16, or each pixel of an image: whether a fill of it on another queue
// finds that `command` reads it (r), writes it (w) or leaves it alone (.).
std::string Footprint(Target target, const std::function<void(Host&, cl_mem)>& command) {
  std::string marks;
  for (size_t place = 0; place < 16; ++place) {
    Host host;
    cl_mem memory = target == Target::kImage ? Image(host) : host.Zeros(16);
    command(host, memory);
    if (target == Target::kImage) {
      FillPixel(host, host.Queue(), memory, place);
    } else {
      host.Fill(host.Queue(), memory, place, 1);
    }
    for (const std::string& finding : host.End()) {
      const bool reads = finding == "error[read-write-race]";
      marks += finding == "error[write-write-race]" ? "w" : (reads ? "r" : finding);
    }
    if (host.findings.empty()) marks += '.';
  }
  return marks;
}

TEST(Footprint, OfAWriteOfARectangle) {
  const std::array<char, 64> source = {};
  const auto write = [&source](Host& host, cl_mem buffer) {
    host.Enqueue(host.queue, {}, &Api::clEnqueueWriteBufferRect, buffer, CL_FALSE,
                 Size3{1, 2, 0}.data(), kZero.data(), Size3{2, 2, 1}.data(), 4, 0, 8, 0,
                 source.data());
  };
  EXPECT_EQ(Footprint(Target::kBuffer, write), ".........ww..ww.");
}

TEST(Footprint, OfACopyOfARectangle) {
  const auto copy = [](Host& host, cl_mem from, cl_mem to) {
    host.Enqueue(host.queue, {}, &Api::clEnqueueCopyBufferRect, from, to, Size3{1, 0, 0}.data(),
                 Size3{0, 1, 0}.data(), Size3{2, 2, 1}.data(), 8, 0, 3, 0);
  };
  EXPECT_EQ(Footprint(Target::kBuffer,
                      [&](Host& host, cl_mem from) { copy(host, from, host.Zeros(16)); }),
            ".rr......rr.....");
  EXPECT_EQ(
      Footprint(Target::kBuffer, [&](Host& host, cl_mem to) { copy(host, host.Zeros(16), to); }),
      "...ww.ww........");
}

TEST(Footprint, OfACopyBetweenImages) {
  const auto copy = [](Host& host, cl_mem from, cl_mem to) {
    host.Enqueue(host.queue, {}, &Api::clEnqueueCopyImage, from, to, Size3{1, 0, 0}.data(),
                 Size3{2, 2, 0}.data(), Size3{2, 2, 1}.data());
  };
  EXPECT_EQ(
      Footprint(Target::kImage, [&](Host& host, cl_mem from) { copy(host, from, Image(host)); }),
      ".rr..rr.........");
  EXPECT_EQ(Footprint(Target::kImage, [&](Host& host, cl_mem to) { copy(host, Image(host), to); }),
            "..........ww..ww");
}

TEST(Footprint, OfACopyFromAnImageToABuffer) {
  const auto copy = [](Host& host, cl_mem image, cl_mem buffer) {
    host.Enqueue(host.queue, {}, &Api::clEnqueueCopyImageToBuffer, image, buffer,
                 Size3{1, 1, 0}.data(), Size3{1, 2, 1}.data(), 4);
  };
  EXPECT_EQ(
      Footprint(Target::kImage, [&](Host& host, cl_mem from) { copy(host, from, host.Zeros(16)); }),
      ".....r...r......");
  EXPECT_EQ(Footprint(Target::kBuffer, [&](Host& host, cl_mem to) { copy(host, Image(host), to); }),
            "....wwwwwwww....");
}

TEST(Footprint, OfACopyFromABufferToAnImage) {
  const auto copy = [](Host& host, cl_mem buffer, cl_mem image) {
    host.Enqueue(host.queue, {}, &Api::clEnqueueCopyBufferToImage, buffer, image, 8,
                 Size3{2, 3, 0}.data(), Size3{2, 1, 1}.data());
  };
  EXPECT_EQ(
      Footprint(Target::kBuffer, [&](Host& host, cl_mem from) { copy(host, from, Image(host)); }),
      "........rrrrrrrr");
  EXPECT_EQ(
      Footprint(Target::kImage, [&](Host& host, cl_mem to) { copy(host, host.Zeros(16), to); }),
      "..............ww");
}

// The specification speaks of the whole object, whichever region is mapped.
TEST(MappedImage, MayBeFilledOnlyAfterItsUnmap) {
  for (const bool unmaps_first : {false, true}) {
    Host host;
    cl_mem image = Image(host);
    size_t pitch = 0;
    void* const pixels = host.cl.clEnqueueMapImage(host.queue, image, CL_TRUE, CL_MAP_WRITE,
                                                   Size3{1, 1, 0}.data(), Size3{2, 2, 1}.data(),
                                                   &pitch, nullptr, 0, nullptr, nullptr, nullptr);
    if (!unmaps_first) FillPixel(host, host.queue, image, 0);
    host.Unmap(host.queue, image, pixels);
    FillPixel(host, host.queue, image, 0);
    ASSERT_EQ(host.End().size(), unmaps_first ? 0 : 1);
    for (const Finding& finding : host.findings)
      EXPECT_THAT(finding.message, HasSubstr("image 1 while it is mapped"));
  }
}

TEST(Unmap, ThatIsRefusedLeavesTheRegionMapped) {
  Host host;
  cl_mem buffer = host.Zeros(4);
  void* const bytes = host.Map(buffer, CL_MAP_WRITE, 0, 4).data();
  EXPECT_EQ(host.cl.clEnqueueUnmapMemObject(host.queue, buffer, bytes, 1, nullptr, nullptr),
            CL_INVALID_EVENT_WAIT_LIST);
  host.Fill(host.queue, buffer, 0, 4);
  host.Unmap(host.queue, buffer, bytes);
  ASSERT_THAT(host.End(), ElementsAre("warning[refused-call]", "error[used-while-mapped]"));
  EXPECT_THAT(host.findings[1].message, HasSubstr("buffer 1 while it is mapped"));
}

TEST(NativeKernel, MayRaceWithAWriteToItsBuffer) {
  for (const bool waits : {false, true}) {
    Host host;
    cl_mem buffer = host.Zeros(4);
    cl_event filled = host.Fill(host.Queue(), buffer, 0, 4);
    void* argument = buffer;
    const void* place = static_cast<void*>(&argument);
    const auto increment = [](void* arguments) { ++**static_cast<char**>(arguments); };
    host.Enqueue(host.queue, Host::Events(waits ? 1 : 0, filled), &Api::clEnqueueNativeKernel,
                 +increment, static_cast<void*>(&argument), sizeof(argument), 1, &buffer, &place);
    ASSERT_EQ(host.End().size(), waits ? 0 : 1);
    for (const Finding& finding : host.findings) EXPECT_EQ(finding.kind, "ordering");
  }
}

// Two fills of one byte on an out-of-order queue, with `between` between them.
std::vector<std::string> FillTwice(
    const std::function<void(Host&, cl_command_queue, cl_event)>& between) {
  Host host;
  cl_command_queue queue = host.Queue(kOutOfOrder);
  cl_mem buffer = host.Buffer(1);
  between(host, queue, host.Fill(queue, buffer, 0, 1));
  host.Fill(queue, buffer, 0, 1);
  return host.End();
}

TEST(Order, ComesFromTheCallsOfOpenCl10) {
  EXPECT_THAT(FillTwice([](auto&&...) {}), ElementsAre("error[write-write-race]"));
  EXPECT_THAT(FillTwice([](Host& host, cl_command_queue queue, cl_event /*first*/) {
                Ok(host.cl.clEnqueueBarrier(queue));
              }),
              IsEmpty());
  EXPECT_THAT(FillTwice([](Host& host, cl_command_queue queue, cl_event first) {
                Ok(host.cl.clEnqueueWaitForEvents(queue, 1, &first));
              }),
              IsEmpty());
  EXPECT_THAT(FillTwice([](Host& host, cl_command_queue queue, cl_event /*first*/) {
                Ok(host.cl.clSetCommandQueueProperty(queue, kOutOfOrder, CL_FALSE, nullptr));
              }),
              IsEmpty());
}

TEST(Order, IsLostInAQueueThatIsOutOfOrderByEitherNewerOrOlderMeans) {
  for (const bool by_list : {false, true}) {
    Host host;
    cl_command_queue queue = host.queue;
    if (by_list) {
      const std::array<cl_queue_properties, 3> list = {CL_QUEUE_PROPERTIES, kOutOfOrder, 0};
      queue = host.Keep(host.cl.clCreateCommandQueueWithProperties(host.context, host.device,
                                                                   list.data(), nullptr),
                        &Api::clReleaseCommandQueue);
    } else {
      Ok(host.cl.clSetCommandQueueProperty(queue, kOutOfOrder, CL_TRUE, nullptr));
    }
    cl_mem buffer = host.Buffer(1);
    host.Fill(queue, buffer, 0, 1);
    host.Fill(queue, buffer, 0, 1);
    Ok(host.cl.clFinish(queue));
    EXPECT_THAT(host.End(), ElementsAre("error[write-write-race]"));
  }
}

TEST(ClonedKernel, HasItsSourcesArguments) {
  Host host;
  cl_mem buffer = host.Zeros(4);
  cl_kernel source = host.Kernel("bump", [](std::span<char> bytes) { ++bytes[0]; }, buffer);
  host.Launch(host.queue, host.Keep(host.cl.clCloneKernel(source, nullptr), &Api::clReleaseKernel));
  host.Fill(host.Queue(), buffer, 0, 4);
  EXPECT_THAT(host.End(), ElementsAre("error[write-write-race]"));
}

TEST(Leak, NamesEveryCallThatMakesAnObject) {
  Host host;
  Checker& cl = host.cl;
  const cl_image_desc row = [] {
    cl_image_desc desc{};
    desc.image_type = CL_MEM_OBJECT_IMAGE1D;
    desc.image_width = 4;
    return desc;
  }();
  const std::array<cl_device_partition_property, 3> most = {CL_DEVICE_PARTITION_EQUALLY, 5, 0};
  cl_device_id part = nullptr;
  cl.clCreateBufferWithProperties(host.context, nullptr, 0, 4, nullptr, nullptr);
  cl.clCreateImageWithProperties(host.context, nullptr, 0, &kFormat, &row, nullptr, nullptr);
  cl.clCreateImage3D(host.context, 0, &kFormat, 2, 2, 2, 0, 0, nullptr, nullptr);
  cl.clCreateSamplerWithProperties(host.context, nullptr, nullptr);
  Ok(cl.clCreateSubDevices(host.device, most.data(), 1, &part, nullptr));
  host.End();

  std::vector<std::string> calls;
  calls.reserve(host.findings.size());
  for (const Finding& leak : host.findings)
    calls.push_back(leak.rule + " " + leak.calls.at(0).function);
  EXPECT_THAT(calls, testing::UnorderedElementsAre(
                         "leak clCreateBufferWithProperties", "leak clCreateImageWithProperties",
                         "leak clCreateImage3D", "leak clCreateSamplerWithProperties",
                         "leak clCreateSubDevices"));
}

TEST(ContextDestructor, IsCalledThroughTheChecker) {
  Host host;
  std::promise<cl_context> ended;
  Ok(host.cl.clSetContextDestructorCallback(
      host.context,
      [](cl_context context, void* promise) {
        static_cast<std::promise<cl_context>*>(promise)->set_value(context);
      },
      &ended));
  EXPECT_THAT(host.End(), IsEmpty());
  EXPECT_EQ(ended.get_future().get(), host.context);
}

TEST(Argument, ThatIsANumberButGetsAHandleIsAWarning) {
  Host host;
  host.Kernel("count", [](cl_ulong /*count*/) {}, host.Buffer(4));
  ASSERT_THAT(host.End(), ElementsAre("warning[argument-kind]"));
  EXPECT_THAT(host.findings[0].message, HasSubstr("is a number, but gets the handle of buffer 1"));
}

TEST(Limit, OfAnImagesSizeNamesItsQuery) {
  Host host;
  host.cl.clCreateImage2D(host.context, 0, &kFormat, 1 << 20, 1, 0, nullptr, nullptr);
  ASSERT_THAT(host.End(), ElementsAre("error[allocation-size]"));
  EXPECT_THAT(host.findings[0].fix, HasSubstr("CL_DEVICE_IMAGE2D_MAX_WIDTH"));
}

TEST(Limit, OfAKernelsArgumentsNamesItsQuery) {
  using Large = std::array<char, 2048>;
  Host host;
  cl_kernel kernel = host.Kernel("large", [](Large /*value*/) {}, Large{});
  host.cl.clEnqueueTask(host.queue, kernel, 0, nullptr, nullptr);
  ASSERT_THAT(host.End(), ElementsAre("error[kernel-resources]"));
  EXPECT_THAT(host.findings[0].message, HasSubstr("CL_DEVICE_MAX_PARAMETER_SIZE"));
}

}  // namespace
}  // namespace clrig::test
