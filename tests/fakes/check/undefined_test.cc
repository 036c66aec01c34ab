// The rows of docs/undefined.md, each beside its correct twin. Those that examples/rules,
// testdata/hostbugs or checker_test already show are not repeated.

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "clrig/runtime/forwarding_api.h"
#include "clrig/tests/fakes/check/host.h"

namespace clrig::test {
namespace {

using ::testing::Contains;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

constexpr size_t kPart = 4096;  // a sub-buffer's alignment on any device
constexpr cl_map_flags kReadWrite = CL_MAP_READ | CL_MAP_WRITE;

void Store(char* at) { *static_cast<volatile char*>(at) = 1; }
void Load(const char* at) { std::ignore = *static_cast<const volatile char*>(at) + 0; }

struct Program : Host {
  explicit Program(Driver driver = Driver::kSimulated) : Host({}, driver) {}

  // One row of `pixels` ints, over the buffer if there is one.
  cl_mem Image(cl_mem buffer = nullptr, cl_mem_flags flags = 0, size_t pixels = 16) {
    const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    cl_image_desc desc{};
    desc.image_type = buffer != nullptr ? CL_MEM_OBJECT_IMAGE1D_BUFFER : CL_MEM_OBJECT_IMAGE2D;
    desc.image_width = pixels;
    desc.image_height = 1;
    desc.buffer = buffer;
    return Keep(cl.clCreateImage(context, flags, &format, &desc, nullptr, nullptr),
                &Api::clReleaseMemObject);
  }

  cl_mem Own(size_t size, void* memory = nullptr) {
    return cl.clCreateBuffer(context, memory == nullptr ? 0 : CL_MEM_USE_HOST_PTR, size, memory,
                             nullptr);
  }

  char* Svm(size_t size) { return static_cast<char*>(cl.clSVMAlloc(context, 0, size, 0)); }
  void Free(void* pointer) {
    cl.clFinish(queue);
    cl.clSVMFree(context, pointer);
  }
  cl_int MapSvm(void* pointer, size_t size) {
    return cl.clEnqueueSVMMap(queue, CL_TRUE, kReadWrite, pointer, size, 0, nullptr, nullptr);
  }
  cl_int UnmapSvm(void* pointer) {
    return cl.clEnqueueSVMUnmap(queue, pointer, 0, nullptr, nullptr);
  }
};

class Undefined : public ::testing::TestWithParam<Driver> {
 protected:
  bool IsSimulated() const { return GetParam() == Driver::kSimulated; }

  // For what takes a kernel's evidence to be an error.
  std::string IfProven(const std::string& rule) const {
    return (IsSimulated() ? "error[" : "warning[") + rule + "]";
  }

  Program host_{GetParam()};
};

INSTANTIATE_TEST_SUITE_P(, Undefined, ::testing::Values(Driver::kSimulated, Driver::kReal));

TEST_P(Undefined, ABufferBesideItsSubBufferInOtherBytes) {
  cl_mem whole = host_.Zeros(2 * kPart);
  host_.Fill(host_.queue, whole, 0, kPart);
  host_.Fill(host_.Queue(), host_.Part(whole, kPart, kPart), 0, kPart);
  EXPECT_THAT(host_.End(), ElementsAre("error[concurrent-use]"));
}

TEST_P(Undefined, OverlappingSubBuffersInOtherBytes) {
  cl_mem whole = host_.Zeros(3 * kPart);
  std::array<char, 8> out{};
  host_.Read(host_.queue, host_.Part(whole, 0, 2 * kPart), 0, out.size(), out.data());
  host_.Fill(host_.Queue(), host_.Part(whole, kPart, 2 * kPart), kPart, kPart);
  EXPECT_THAT(host_.End(), ElementsAre("error[concurrent-use]"));
}

TEST_P(Undefined, ABufferBesideItsImageInOtherBytes) {
  cl_mem buffer = host_.Zeros(128);
  const std::array<size_t, 3> origin = {0, 0, 0};
  const std::array<size_t, 3> region = {1, 1, 1};
  int pixel = 0;
  host_.Enqueue(host_.queue, {}, &Api::clEnqueueReadImage, host_.Image(buffer), CL_FALSE,
                origin.data(), region.data(), 0, 0, &pixel);
  host_.Fill(host_.Queue(), buffer, 32, 4);
  EXPECT_THAT(host_.End(), ElementsAre("error[concurrent-use]"));
}

TEST_P(Undefined, RelativesMayBeReadTogetherOrWrittenApartOrInOrder) {
  cl_mem whole = host_.Zeros(2 * kPart);
  cl_mem left = host_.Part(whole, 0, kPart);
  cl_command_queue any = host_.Queue(kOutOfOrder);
  const Host::Events filled = {host_.Fill(any, left, 0, 8), host_.Fill(any, left, 8, 8),
                               host_.Fill(any, host_.Part(whole, kPart, kPart), 0, 8)};
  std::array<char, 2> out{};
  host_.Read(any, whole, 100, 1, out.data(), filled);
  host_.Read(any, left, 100, 1, &out[1], filled);
  EXPECT_THAT(host_.End(), IsEmpty());
}

TEST(Relatives, OfAKernelCountOnlyIfItWrites) {
  for (const bool writes : {false, true}) {
    Program host;
    cl_mem whole = host.Zeros(2 * kPart);
    const auto body = [writes](std::span<char> bytes) {
      if (writes) bytes[0] = 1;
    };
    host.Launch(host.queue, host.Kernel("k", body, whole));
    char out = 0;
    host.Read(host.Queue(), host.Part(whole, kPart, kPart), 0, 1, &out);
    EXPECT_EQ(host.End(), std::vector<std::string>(writes ? 1 : 0, "error[concurrent-use]"));
  }
}

TEST(Relatives, OfAKernelCountOnlyIfItTouchesThem) {
  for (const bool reads : {false, true}) {
    for (const bool rival_is_kernel : {false, true}) {
      Program host;
      cl_mem whole = host.Zeros(2 * kPart);
      cl_mem part = host.Part(whole, kPart, kPart);
      const auto body = [reads](std::span<char> out, std::span<const char> optional) {
        out[0] = reads ? optional[0] : char{1};
      };
      host.Launch(host.queue, host.Kernel("k", body, host.Zeros(1), whole));
      if (rival_is_kernel) {
        host.Launch(host.Queue(), host.Kernel("put", [](std::span<char> x) { x[0] = 1; }, part));
      } else {
        host.Fill(host.Queue(), part, 0, kPart);
      }
      EXPECT_EQ(host.End(), std::vector<std::string>(reads ? 1 : 0, "error[concurrent-use]"));
    }
  }
}

TEST(Relatives, AreNotBlamedForWhatAnotherArgumentWrites) {
  Program host;
  cl_mem whole = host.Zeros(2 * kPart);
  const auto body = [](std::span<char> /*unused*/, std::span<char> x) { x[0] = 1; };
  host.Launch(host.queue, host.Kernel("k", body, whole, host.Part(whole, 0, kPart)));
  host.Fill(host.Queue(), host.Part(whole, kPart, kPart), 0, kPart);
  EXPECT_THAT(host.End(), Each(StartsWith("warning")));
}

TEST_P(Undefined, ATransferInPlaceBesideAnotherReader) {
  std::array<char, 64> backing{};
  char out = 0;
  cl_mem buffer = host_.Buffer(backing.size(), CL_MEM_USE_HOST_PTR, backing.data());
  host_.Read(host_.queue, buffer, 0, 1, &out);
  host_.Read(host_.Queue(), buffer, 8, 8, &backing[8]);
  EXPECT_THAT(host_.End(), ElementsAre("warning[concurrent-use]"));
}

TEST_P(Undefined, ATransferInPlaceWhileMappedForReading) {
  std::array<char, 64> backing{};
  cl_mem buffer = host_.Buffer(backing.size(), CL_MEM_USE_HOST_PTR, backing.data());
  char* const mapped = host_.Map(buffer, CL_MAP_READ, 0, 8).data();
  host_.Read(host_.queue, buffer, 32, 8, &backing[32]);
  host_.Unmap(host_.queue, buffer, mapped);
  EXPECT_THAT(host_.End(), ElementsAre("error[used-while-mapped]"));
}

constexpr cl_mem_object_type kOverBuffer = CL_MEM_OBJECT_IMAGE1D_BUFFER;

TEST_P(Undefined, OneImageUnderTwoQualifiers) {
  cl_mem image = host_.Image();
  const auto body = [](ImageView<const int>, ImageView<const int>, ImageView<int>) {};
  cl_kernel kernel = host_.Kernel("k", body, image, image, host_.Image());
  host_.Launch(host_.queue, kernel);
  EXPECT_THAT(host_.cl.TakeFindings(), IsEmpty());
  Ok(host_.Set(kernel, 2, image));
  host_.Launch(host_.queue, kernel);
  EXPECT_THAT(host_.End(), ElementsAre("error[argument-aliased]"));
}

TEST_P(Undefined, TwoImagesOverOneBufferIfBothAreUsed) {
  for (const bool reads : {false, true}) {
    Program host(GetParam());
    cl_mem buffer = host.Zeros(64);
    const auto body = [reads](ImageView<const int, kOverBuffer> in,
                              ImageView<int, kOverBuffer> out) { out(0) = reads ? in(1) + 1 : 1; };
    host.Launch(host.queue, host.Kernel("k", body, host.Image(buffer), host.Image(buffer)));
    EXPECT_THAT(host.End(),
                ElementsAre(reads ? IfProven("argument-aliased") : "warning[argument-aliased]"));
  }
}

TEST(Aliases, OfAnImageAndItsBufferCountOnlyIfOneIsWritten) {
  for (const bool writes : {false, true}) {
    Program host;
    cl_mem buffer = host.Zeros(64);
    const auto body = [writes](ImageView<const int, kOverBuffer>, ImageView<int, kOverBuffer>,
                               std::span<int> x) {
      if (writes) ++x[0];
    };
    host.Launch(host.queue,
                host.Kernel("k", body, host.Image(buffer), host.Image(host.Zeros(64)), buffer));
    EXPECT_EQ(host.End(), std::vector<std::string>(writes ? 1 : 0, "warning[argument-aliased]"));
  }
}

TEST_P(Undefined, ABufferAndItsSubBufferInOneLaunch) {
  cl_mem whole = host_.Zeros(2 * kPart);
  const auto body = [](std::span<const int>, std::span<int> x) { x[0] = 1; };
  cl_kernel kernel = host_.Kernel("k", body, whole, whole);
  host_.Wait(host_.Launch(host_.queue, kernel));
  EXPECT_THAT(host_.cl.TakeFindings(), IsEmpty());
  Ok(host_.Set(kernel, 1, host_.Part(whole, kPart, kPart)));
  host_.Launch(host_.queue, kernel);
  EXPECT_THAT(host_.End(), ElementsAre("warning[argument-aliased]"));
}

TEST(Aliases, OfARestrictParameter) {
  using Findings = std::vector<std::string>;
  for (const auto& [code, findings] :
       {std::pair("b[0] = 1; b[1] = a[0];", Findings{"error[argument-aliased]"}),
        {"b[0] = a[0] + 1;", Findings{"warning[argument-aliased]"}},
        {"b[1] = a[0] + 1;", Findings{}}}) {
    Program host;
    cl_mem buffer = host.Zeros(8);
    const std::string head = "kernel void k(global const int* restrict a, global int* restrict b)";
    host.Launch(host.queue, host.Compile(head + '{' + code + '}', "k", buffer, buffer));
    EXPECT_EQ(host.End(), findings) << code;
  }
}

TEST(Aliases, OfARestrictPointerIntoSvm) {
  for (const size_t offset : {0U, 8U}) {
    Program host;
    char* const svm = host.Svm(16);
    host.Enqueue(host.queue, {}, &Api::clEnqueueSVMMemFill, svm, "x", 1, 16);
    cl_kernel kernel = host.Compile(
        "kernel void k(global const int* restrict a, global int* restrict b) { b[0] = a[0] + 1; }",
        "k");
    Ok(host.cl.clSetKernelArgSVMPointer(kernel, 0, svm));
    Ok(host.cl.clSetKernelArgSVMPointer(kernel, 1, svm + offset));
    host.Launch(host.queue, kernel);
    host.Free(svm);
    EXPECT_EQ(host.End(),
              std::vector<std::string>(offset == 0 ? 1 : 0, "warning[argument-aliased]"));
  }
}

TEST_P(Undefined, AWriteOnlyImageForAReadOnlyParameter) {
  cl_kernel kernel = host_.Kernel("k", [](ImageView<const int>) {});
  EXPECT_NE(host_.Set(kernel, 0, host_.Image(nullptr, CL_MEM_WRITE_ONLY)), CL_SUCCESS);
  EXPECT_THAT(host_.End(), ElementsAre("error[argument-kind]"));
}

TEST_P(Undefined, PixelsAtAnOddAddress) {
  cl_mem image = host_.Image();
  const std::array<size_t, 3> origin = {0, 0, 0};
  const std::array<size_t, 3> region = {1, 1, 1};
  alignas(int) std::array<char, 8> bytes{};
  for (const size_t offset : {4U, 1U}) {
    EXPECT_THAT(host_.cl.TakeFindings(), IsEmpty());
    host_.Enqueue(host_.queue, {}, &Api::clEnqueueWriteImage, image, CL_TRUE, origin.data(),
                  region.data(), 0, 0, &bytes.at(offset));
  }
  EXPECT_THAT(host_.End(), ElementsAre("warning[misaligned-pointer]"));
}

using SvmCall = std::function<void(Program&, char* pointer, size_t size)>;

// The transfers come first, and then the others with a size.
constexpr size_t kSvmTransfers = 5;
constexpr size_t kSizedSvmCalls = 7;

std::vector<SvmCall> SvmCalls() {
  static std::array<char, 128> other{};
  const auto kernel = [](Program& host) { return host.Kernel("k", [](std::span<char>) {}); };
  return {
      [](Program& host, char* pointer, size_t size) {
        host.Wait(host.Read(host.queue, host.Zeros(size), 0, size, pointer));
      },
      [](Program& host, char* pointer, size_t size) {
        host.Wait(host.Write(host.queue, host.Zeros(size), 0, size, pointer));
      },
      [](Program& host, char* pointer, size_t size) {
        host.cl.clEnqueueSVMMemcpy(host.queue, CL_TRUE, other.data(), pointer, size, 0, nullptr,
                                   nullptr);
      },
      [](Program& host, char* pointer, size_t size) {
        host.cl.clEnqueueSVMMemcpy(host.queue, CL_TRUE, pointer, other.data(), size, 0, nullptr,
                                   nullptr);
      },
      [](Program& host, char* pointer, size_t size) {
        host.cl.clEnqueueSVMMemFill(host.queue, pointer, "x", 1, size, 0, nullptr, nullptr);
      },
      [](Program& host, char* pointer, size_t size) {
        if (host.MapSvm(pointer, size) == CL_SUCCESS) host.UnmapSvm(pointer);
      },
      [](Program& host, const char* pointer, size_t size) {
        const void* list = pointer;
        host.cl.clEnqueueSVMMigrateMem(host.queue, 1, &list, &size, 0, 0, nullptr, nullptr);
      },
      [kernel](Program& host, char* pointer, size_t /*size*/) {
        host.cl.clSetKernelArgSVMPointer(kernel(host), 0, pointer);
      },
      [kernel](Program& host, char* pointer, size_t /*size*/) {
        host.cl.clSetKernelExecInfo(kernel(host), CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof(pointer),
                                    static_cast<const void*>(&pointer));
      },
  };
}

TEST_P(Undefined, EachCallTakesSvmUpToItsEnd) {
  char* const svm = host_.Svm(64);
  for (const SvmCall& call : SvmCalls()) call(host_, svm + 8, 56);
  host_.Free(svm);
  EXPECT_THAT(host_.End(), IsEmpty());
}

TEST_P(Undefined, EachCallNamesARangeThatOverrunsSvm) {
  for (size_t i = 0; i < kSizedSvmCalls; ++i) {
    Program host(GetParam());
    char* const svm = host.Svm(64);
    SvmCalls()[i](host, svm + 8, 57);
    host.Free(svm);
    EXPECT_THAT(host.End(), Contains("error[invalid-svm-pointer]")) << i;
  }
}

TEST_P(Undefined, EachCallNamesFreedSvm) {
  // A real driver would crash in the transfers.
  for (size_t i = IsSimulated() ? 0 : kSvmTransfers; i < SvmCalls().size(); ++i) {
    Program host(GetParam());
    char* const svm = host.Svm(64);
    host.Free(svm);
    SvmCalls()[i](host, svm + 8, 8);
    EXPECT_THAT(host.End(), Contains(IfProven("use-after-release"))) << i;
  }
}

TEST_P(Undefined, EachCallButAPlainTransferNamesSvmOfAnotherContext) {
  for (size_t i = 0; i < SvmCalls().size(); ++i) {
    Program host(GetParam());
    cl_context other =
        host.Keep(host.cl.clCreateContext(nullptr, 1, &host.device, nullptr, nullptr, nullptr),
                  &Api::clReleaseContext);
    void* const svm = host.cl.clSVMAlloc(other, 0, 64, 0);
    SvmCalls()[i](host, static_cast<char*>(svm), 8);
    host.cl.clFinish(host.queue);
    host.cl.clSVMFree(other, svm);
    EXPECT_EQ(std::ranges::count(host.End(), "error[invalid-svm-pointer]") > 0, i >= 2) << i;
  }
}

TEST_P(Undefined, AFreeInsideSvmAndAnUnmapWithoutAMap) {
  char* const svm = host_.Svm(64);
  host_.Free(svm + 8);
  host_.UnmapSvm(svm);
  host_.Free(svm);
  EXPECT_THAT(host_.End(),
              ElementsAre("error[invalid-svm-pointer]", "warning[invalid-svm-pointer]"));
}

TEST_P(Undefined, ASecondFreeOfSvm) {
  char* const svm = host_.Svm(64);
  host_.Free(svm);
  host_.Free(svm);
  EXPECT_THAT(host_.End(), ElementsAre("error[double-release]"));
}

TEST_P(Undefined, SvmFreedBetweenItsArgumentAndTheLaunch) {
  char* const svm = host_.Svm(64);
  cl_kernel kernel = host_.Kernel("k", [](std::span<char>) {});
  Ok(host_.cl.clSetKernelArgSVMPointer(kernel, 0, svm + 8));
  host_.Free(svm);
  host_.cl.clEnqueueTask(host_.queue, kernel, 0, nullptr, nullptr);
  EXPECT_THAT(host_.End(), ElementsAre("error[argument-released]"));
}

TEST_P(Undefined, SvmFreedUnderABufferThatIsThenUsed) {
  char* const svm = host_.Svm(64);
  cl_mem buffer = host_.Buffer(64, CL_MEM_USE_HOST_PTR, svm);
  host_.Free(svm);
  EXPECT_EQ(host_.cl.TakeFindings().at(0).severity, Severity::kWarning);
  host_.Fill(host_.queue, buffer, 0, 8);
  // A driver that keeps the memory for the buffer hides it.
  EXPECT_EQ(host_.End(),
            std::vector<std::string>(IsSimulated() ? 1 : 0, "error[use-after-release]"));
}

TEST_P(Undefined, AnEnqueuedFreeBeforeTheReleaseOfABuffer) {
  for (const bool is_gated : {false, true}) {
    Program host(GetParam());
    void* svm = host.Svm(64);
    cl_mem buffer = host.Own(64, svm);
    cl_event gate = host.UserEvent();
    if (!is_gated) Ok(host.cl.clSetUserEventStatus(gate, CL_COMPLETE));
    host.Enqueue(host.queue, {gate}, &Api::clEnqueueSVMFree, 1, &svm, nullptr, nullptr);
    Ok(host.cl.clReleaseMemObject(buffer));
    if (is_gated) Ok(host.cl.clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_EQ(std::ranges::count(host.End(), "warning[use-after-release]"), is_gated ? 0 : 1);
  }
}

TEST_P(Undefined, SvmUsedAfterAFreeThatAUserEventHoldsBack) {
  for (const bool comes_first : {false, true}) {
    Program host(GetParam());
    void* svm = host.Svm(64);
    cl_event gate = host.UserEvent();
    host.Enqueue(host.queue, {gate}, &Api::clEnqueueSVMFree, 1, &svm, nullptr, nullptr);
    cl_event filled = host.Enqueue(comes_first ? host.Queue() : host.queue, {},
                                   &Api::clEnqueueSVMMemFill, svm, "x", 1, 8);
    if (comes_first) host.Wait(filled);
    Ok(host.cl.clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_EQ(host.End(),
              std::vector<std::string>(comes_first ? 0 : 1, IfProven("use-after-release")));
  }
}

TEST(Svm, OutlivesAnEnqueuedFreeOnlyIfThatFails) {
  for (const bool free_fails : {false, true}) {
    Program host;
    void* svm = host.Svm(64);
    cl_event failed =
        host.Launch(host.Queue(), host.Kernel("k", [] { throw std::runtime_error("on purpose"); }));
    cl_event freed = host.Enqueue(host.queue, Host::Events(free_fails ? 1 : 0, failed),
                                  &Api::clEnqueueSVMFree, 1, &svm, nullptr, nullptr);
    EXPECT_NE(host.cl.clWaitForEvents(1, &failed), CL_SUCCESS);
    EXPECT_EQ(host.cl.clWaitForEvents(1, &freed) != CL_SUCCESS, free_fails);
    EXPECT_EQ(host.cl.TakeFindings().at(0).rule, "kernel-failed");
    host.cl.clEnqueueSVMMemFill(host.queue, svm, "x", 1, 8, 0, nullptr, nullptr);
    if (free_fails) host.Free(svm);
    EXPECT_EQ(host.End(), std::vector<std::string>(free_fails ? 0 : 1, "error[use-after-release]"));
  }
}

// A driver whose allocator hands the addresses of freed SVM to the program.
TEST(Svm, ThatIsFreedWhileMappedLeavesNoMappingBehind) {
  struct Lender final : ForwardingApi {
    using ForwardingApi::ForwardingApi;
    void* clSVMAlloc(cl_context, cl_svm_mem_flags, size_t, cl_uint) override { return heap.data(); }
    void clSVMFree(cl_context, void*) override {}
    cl_int clEnqueueSVMFree(cl_command_queue, cl_uint, void**, raw::SvmFreeCallback, void*, cl_uint,
                            const cl_event*, cl_event*) override {
      return CL_SUCCESS;
    }
    std::array<char, 128> heap{};
  };
  for (const bool is_enqueued : {false, true}) {
    Program host(Driver::kReal);
    Lender lender(host.disguise);
    Checker cl(lender);
    cl_command_queue queue = cl.clCreateCommandQueue(host.context, host.device, 0, nullptr);
    cl_mem buffer = cl.clCreateBuffer(host.context, 0, 128, nullptr, nullptr);
    void* svm = cl.clSVMAlloc(host.context, 0, 64, 0);
    Ok(cl.clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, svm, 64, 0, nullptr, nullptr));
    if (is_enqueued) {
      Ok(cl.clEnqueueSVMFree(queue, 1, &svm, nullptr, nullptr, 0, nullptr, nullptr));
    } else {
      cl.clSVMFree(host.context, svm);
    }
    Ok(cl.clFinish(queue));
    Ok(cl.clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 128, svm, 0, nullptr, nullptr));
    EXPECT_THAT(cl.TakeFindings(), IsEmpty());
  }
}

TEST(Svm, AnUnmapOfTheHostsOwnMemory) {
  Program host;
  int own = 0;
  host.UnmapSvm(&own);
  EXPECT_THAT(host.End(), ElementsAre("warning[invalid-svm-pointer]"));
}

TEST_P(Undefined, TwoBuffersOverTheSameSvm) {
  for (const size_t first_size : {128U, 129U}) {
    Program host(GetParam());
    char* const svm = host.Svm(256);
    const std::array buffers = {host.Own(first_size, svm), host.Own(128, svm + 128)};
    for (cl_mem buffer : buffers) host.Fill(host.queue, buffer, 8, 8);
    for (cl_mem buffer : buffers) Ok(host.cl.clReleaseMemObject(buffer));
    host.Free(svm);
    EXPECT_EQ(host.End(), std::vector<std::string>(first_size - 128, "error[host-ptr-overlap]"));
  }
}

TEST_P(Undefined, AKernelRacesOnSvmThatItReachesThroughAPointer) {
  char* const svm = host_.Svm(64);
  cl_kernel kernel = host_.Kernel("k", [svm] { svm[0] = 1; });
  const std::array<void*, 3> list = {nullptr, host_.Svm(64), svm};
  Ok(host_.cl.clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof(list),
                                  static_cast<const void*>(list.data())));
  host_.Free(list[1]);
  cl_event launched = host_.Launch(host_.Queue(), kernel);
  host_.Enqueue(host_.queue, {}, &Api::clEnqueueSVMMemFill, svm, "x", 1, 8);
  host_.Wait(launched);
  host_.Free(svm);
  EXPECT_THAT(host_.End(),
              ElementsAre(IsSimulated() ? "error[write-write-race]" : "warning[read-write-race]"));
}

TEST_P(Undefined, AMigrationBesideAWrite) {
  char* const svm = host_.Svm(64);
  const void* list = svm;
  cl_mem buffer = host_.Zeros(8);
  cl_command_queue other = host_.Queue();
  host_.Enqueue(host_.queue, {}, &Api::clEnqueueSVMMemFill, svm, "x", 1, 8);
  host_.Fill(host_.queue, buffer, 0, 8);
  host_.Enqueue(other, {}, &Api::clEnqueueSVMMigrateMem, 1, &list, nullptr, 0);
  host_.Wait(host_.Enqueue(other, {}, &Api::clEnqueueMigrateMemObjects, 1, &buffer, 0));
  host_.Free(svm);
  EXPECT_THAT(host_.End(), ElementsAre("error[read-write-race]", "error[read-write-race]"));
}

TEST_P(Undefined, TheHostsSideOfANonBlockingSvmCopy) {
  char* const svm = host_.Svm(64);
  std::array<char, 8> bytes{};
  host_.Enqueue(host_.queue, {}, &Api::clEnqueueSVMMemcpy, CL_FALSE, svm, bytes.data(), 8);
  bytes[0] = 1;
  Ok(host_.cl.clFinish(host_.queue));
  EXPECT_EQ(host_.cl.TakeFindings().at(0).rule, "write-source-changed");
  host_.Enqueue(host_.queue, {}, &Api::clEnqueueSVMMemcpy, CL_FALSE, bytes.data(), svm, 8);
  EXPECT_THAT(host_.Stop(), Contains("warning[read-not-waited]"));
  host_.Free(svm);
}

TEST(HostAccess, ToFreedSvm) {
  Program host;
  char* const svm = host.Svm(64);
  Ok(host.MapSvm(svm, 64));
  host.Free(svm);
  Load(svm);
  EXPECT_THAT(host.End(), ElementsAre("error[use-after-release]"));
}

TEST(HostAccess, ToSvmOutsideWhatIsMapped) {
  constexpr ptrdiff_t kSize = 1 << 16;
  for (const ptrdiff_t offset :
       {ptrdiff_t{-1}, ptrdiff_t{7}, ptrdiff_t{16}, kSize - 1, 2 * kSize}) {
    Program host;
    char* const svm = host.Svm(kSize);
    Ok(host.MapSvm(svm + 8, 8));
    Store(svm + 8);
    Store(svm + offset);
    Ok(host.UnmapSvm(svm + 8));
    host.Free(svm);
    EXPECT_THAT(host.End(), ElementsAre("error[map-overrun]")) << offset;
  }
}

TEST(HostAccess, ToNeighbouringMapsOfSvmIsLegal) {
  Program host;
  char* const svm = host.Svm(64);
  Ok(host.MapSvm(svm, 8));
  Ok(host.MapSvm(svm + 8, 8));
  Store(svm + 8);
  Ok(host.UnmapSvm(svm + 8));
  Store(svm + 7);
  Ok(host.UnmapSvm(svm));
  host.Free(svm);
  EXPECT_THAT(host.End(), IsEmpty());
}

TEST(HostAccess, PastEitherEndOfAMappedRegion) {
  for (const size_t size : {100U, 128U, 4096U}) {
    const auto end = static_cast<ptrdiff_t>(size);
    for (const ptrdiff_t offset : {ptrdiff_t{-10000}, ptrdiff_t{-1}, end, end + 3, end + 100000}) {
      Program host;
      cl_mem buffer = host.Zeros(8192);
      char* const mapped = host.Map(buffer, CL_MAP_WRITE, 256, size).data();
      Store(mapped + offset);
      host.Unmap(host.queue, buffer, mapped);
      ASSERT_THAT(host.End(), ElementsAre("error[map-overrun]")) << size << " " << offset;
      EXPECT_THAT(host.findings[0].message, HasSubstr("byte " + std::to_string(offset) + " of"));
    }
  }
}

TEST(HostAccess, BesideAMapOfTheHostsOwnMemory) {
  for (const size_t offset : {7U, 8U, 15U, 16U}) {
    Program host;
    std::array<char, 64> backing{};
    cl_mem buffer = host.Buffer(backing.size(), CL_MEM_USE_HOST_PTR, backing.data());
    char* const mapped = host.Map(buffer, CL_MAP_WRITE, 8, 8).data();
    backing.at(offset) = 1;
    host.Unmap(host.queue, buffer, mapped);
    EXPECT_EQ(host.End(),
              std::vector<std::string>(offset / 8 == 1 ? 0 : 1, "warning[map-overrun]"));
  }
}

TEST(HostAccess, FarFromAMapOfTheHostsOwnMemoryUnlessAWriteSendsIt) {
  for (const bool is_sent : {false, true}) {
    Program host;
    std::vector<char> backing(1 << 20);
    cl_mem buffer = host.Buffer(backing.size(), CL_MEM_USE_HOST_PTR, backing.data());
    char* const mapped = host.Map(buffer, CL_MAP_WRITE, 0, 8).data();
    backing.back() = 1;
    host.Unmap(host.queue, buffer, mapped);
    if (is_sent) host.Write(host.queue, buffer, backing.size() - 1, 1, &backing.back());
    EXPECT_EQ(host.End(), std::vector<std::string>(is_sent ? 0 : 1, "warning[map-overrun]"));
  }
}

TEST(HostAccess, FarFromAMapPastTheBudgetIsNamedOnceACommandReadsIt) {
  Program host;
  std::vector<char> backing(32 << 20);
  cl_mem buffer = host.Buffer(backing.size(), CL_MEM_USE_HOST_PTR, backing.data());
  for (int i = 0; i <= 32; ++i) {
    char* const mapped = host.Map(buffer, CL_MAP_WRITE, 0, 8).data();
    if (i == 32) backing.back() = 1;
    host.Unmap(host.queue, buffer, mapped);
  }
  char last = 0;
  host.Read(host.queue, buffer, backing.size() - 1, 1, &last);
  EXPECT_THAT(host.End(), ElementsAre("error[host-ptr-not-mapped]"));
}

TEST(HostAccess, PastAMapOnAZeroCopyDevice) {
  for (const size_t offset : {99U, 100U, 8000U}) {
    Host host({}, Driver::kSimulated, Profile::BuiltIn("cpu"));
    cl_mem buffer = host.Zeros(8192);
    char* const mapped = host.Map(buffer, CL_MAP_WRITE, 0, 100).data();
    Store(mapped + offset);
    host.Unmap(host.queue, buffer, mapped);
    EXPECT_EQ(host.End(), std::vector<std::string>(offset < 100 ? 0 : 1, "error[map-overrun]"));
  }
}

TEST(HostAccess, ThroughAMapThatIsNeverUnmapped) {
  for (const auto& [flags, offset, expected] :
       {std::tuple<cl_map_flags, size_t, std::string>(CL_MAP_WRITE, 99, ""),
        {CL_MAP_WRITE, 100, "map-overrun"},
        {CL_MAP_READ, 99, "write-through-read-map"}}) {
    Program host;
    Store(host.Map(host.Zeros(256), flags, 0, 100).data() + offset);
    const std::vector<Finding> findings = host.cl.TakeFindings();
    EXPECT_EQ(findings.empty() ? "" : findings[0].rule, expected);
    EXPECT_THAT(host.cl.TakeFindings(), IsEmpty());
  }
}

TEST(HostAccess, ByASystemCall) {
  for (const bool is_mapped : {true, false}) {
    for (const bool is_svm : {false, true}) {
      errno = 0;
      Program host;
      cl_mem buffer = host.Zeros(64);
      char* const bytes = is_svm ? host.Svm(64) : host.Map(buffer, CL_MAP_WRITE, 0, 64).data();
      if (is_svm) Ok(host.MapSvm(bytes, 64));
      const auto unmap = [&] {
        is_svm ? Ok(host.UnmapSvm(bytes)) : void(host.Unmap(host.queue, buffer, bytes));
      };
      if (!is_mapped) unmap();
      const int file = open("/dev/zero", O_RDONLY | O_CLOEXEC);
      EXPECT_EQ(read(file, bytes, 64), is_mapped ? 64 : -1);
      close(file);
      if (is_mapped) unmap();
      if (is_svm) host.Free(bytes);
      EXPECT_EQ(host.End(), std::vector<std::string>(is_mapped ? 0 : 1, "warning[not-checked]"));
    }
  }
}

TEST(Transfers, WhollyBesideAMappedRegionOrSvm) {
  for (const ptrdiff_t offset : {-10000, -8, 0, 92, 100, 10000}) {
    for (const size_t call : {0U, 1U, 2U}) {
      for (const bool is_svm : {false, true}) {
        Program host;
        cl_mem pinned = host.Zeros(256);
        char* const bytes = is_svm ? host.Svm(100) : host.Map(pinned, kReadWrite, 0, 100).data();
        if (call < 2) {
          SvmCalls()[call](host, bytes + offset, 8);
        } else {
          host.Buffer(8, CL_MEM_COPY_HOST_PTR, bytes + offset);
        }
        is_svm ? host.Free(bytes) : void(host.Unmap(host.queue, pinned, bytes));
        const bool is_inside = offset == 0 || offset == 92;
        EXPECT_EQ(host.End(), std::vector<std::string>(is_inside ? 0 : 1, "error[map-overrun]"))
            << offset << " " << call << " " << is_svm;
      }
    }
  }
}

TEST(Transfers, ThatRunIntoSvm) {
  Program host;
  char* const svm = host.Svm(64);
  SvmCalls()[1](host, svm - 1, 8);
  host.Free(svm);
  EXPECT_THAT(host.End(), ElementsAre("error[invalid-svm-pointer]"));
}

TEST_P(Undefined, ATransferPastEitherEndOfAMappedRegion) {
  for (const ptrdiff_t offset : {-1, 0, 1}) {
    for (const bool reads : {false, true}) {
      // Nothing catches a real driver's stray access, so that one maps in place.
      Host host({}, GetParam(), Profile::Load(IsSimulated() ? "strict" : "cpu"));
      cl_mem pinned = host.Zeros(256);
      char* const mapped = host.Map(pinned, kReadWrite, 128, 100).data();
      host.Wait(reads ? host.Read(host.queue, host.Zeros(100), 0, 100, mapped + offset)
                      : host.Write(host.queue, host.Zeros(100), 0, 100, mapped + offset));
      host.Unmap(host.queue, pinned, mapped);
      EXPECT_EQ(host.End(), std::vector<std::string>(offset == 0 ? 0 : 1, "error[map-overrun]"));
    }
  }
}

TEST(HostAccess, ToARegionThatWasUnmappedThousandsOfMapsAgo) {
  Program host;
  cl_mem buffer = host.Zeros(8);
  const char* first = nullptr;
  for (int i = 0; i < 5000; ++i) {
    char* const mapped = host.Map(buffer, kReadWrite, 0, 8).data();
    Store(mapped);
    Ok(host.cl.clEnqueueUnmapMemObject(host.queue, buffer, mapped, 0, nullptr, nullptr));
    if (first == nullptr) first = mapped;
  }
  EXPECT_THAT(host.cl.TakeFindings(), IsEmpty());
  Load(first);
  EXPECT_THAT(host.End(), ElementsAre("error[use-after-unmap]"));
}

TEST(HostAccess, AfterAnUnmapThatFollowsManyPendingCommands) {
  Program host;
  cl_mem buffer = host.Zeros(8);
  cl_mem other = host.Zeros(8);
  char* const mapped = host.Map(buffer, kReadWrite, 0, 8).data();
  for (int i = 0; i < 1000; ++i) host.Fill(host.queue, other, 0, 8);
  host.Unmap(host.queue, buffer, mapped);
  Store(mapped);
  EXPECT_THAT(host.End(), ElementsAre("error[use-after-unmap]"));
}

TEST_P(Undefined, AWriteThroughTheFirstOfManyMappingsForReading) {
  std::vector<std::pair<cl_mem, char*>> maps;
  for (int i = 0; i < 100; ++i) {
    cl_mem buffer = host_.Zeros(8);
    maps.emplace_back(buffer, host_.Map(buffer, CL_MAP_READ, 0, 8).data());
  }
  Store(maps[0].second);
  for (const auto& [buffer, mapped] : maps) host_.Unmap(host_.queue, buffer, mapped);
  EXPECT_THAT(host_.End(), ElementsAre("error[write-through-read-map]"));
}

TEST(HostAccess, ToTheRegionOfAReleasedObject) {
  Program host;
  cl_mem buffer = host.Own(8);
  const char* const mapped = host.Map(buffer, kReadWrite, 0, 8).data();
  Ok(host.cl.clReleaseMemObject(buffer));
  Load(mapped);
  EXPECT_THAT(host.End(), ElementsAre("warning[released-while-mapped]", "error[use-after-unmap]"));
}

TEST_P(Undefined, AReleaseWhileACommandWaitsForAUserEvent) {
  cl_mem used = host_.Own(8);
  cl_mem unused = host_.Own(8);
  cl_mem later = host_.Own(8);
  cl_event gate = host_.UserEvent();
  host_.Fill(host_.queue, later, 0, 8, {gate});
  cl_event filled = host_.Fill(host_.queue, used, 0, 8);
  // What a wrapper does when it copies a handle.
  Ok(host_.cl.clRetainMemObject(used));
  Ok(host_.cl.clReleaseMemObject(used));
  Ok(host_.cl.clRetainEvent(filled));
  Ok(host_.cl.clReleaseEvent(filled));
  EXPECT_THAT(host_.cl.TakeFindings(), IsEmpty());
  Ok(host_.cl.clReleaseMemObject(used));
  Ok(host_.cl.clReleaseMemObject(unused));
  Ok(host_.cl.clSetUserEventStatus(gate, CL_COMPLETE));
  Ok(host_.cl.clReleaseMemObject(later));
  EXPECT_THAT(host_.End(), ElementsAre("error[release-before-user-event]",
                                       "warning[release-before-user-event]"));
}

TEST_P(Undefined, ADestructorCallbackThatUsesItsObject) {
  cl_mem buffer = host_.Own(8);
  const auto query = [](cl_mem dying, void* cl) {
    size_t size = 0;
    static_cast<Checker*>(cl)->clGetMemObjectInfo(dying, CL_MEM_SIZE, sizeof(size), &size, nullptr);
  };
  Ok(host_.cl.clSetMemObjectDestructorCallback(buffer, query, &host_.cl));
  Ok(host_.cl.clReleaseMemObject(buffer));
  EXPECT_THAT(host_.End(), ElementsAre("error[use-after-release]"));
}

TEST(Amendments, ReachEveryOneOfManyTransfers) {
  constexpr size_t kCount = 1000;
  Host host(Schedule::Parse("eager,late-reads").value_or(Schedule()));
  cl_mem buffer = host.Zeros(kCount);
  std::vector<char> results(kCount, 1);
  for (size_t i = 0; i < kCount; ++i) host.Read(host.queue, buffer, i, 1, &results[i]);
  EXPECT_EQ(results, std::vector<char>(kCount, 1));
  EXPECT_THAT(host.End(), IsEmpty());
  EXPECT_EQ(results, std::vector<char>(kCount, 0));
}

TEST(Svm, ThatIsReadOnlyIsWrittenByAKernel) {
  Program host;
  void* const svm = host.cl.clSVMAlloc(host.context, CL_MEM_READ_ONLY, 8, 0);
  cl_kernel kernel = host.Kernel("k", [](std::span<char> bytes) { bytes[0] = 1; });
  Ok(host.cl.clSetKernelArgSVMPointer(kernel, 0, svm));
  host.Launch(host.queue, kernel);
  host.Free(svm);
  EXPECT_THAT(host.End(), ElementsAre("error[read-only-written]"));
}

}  // namespace
}  // namespace clrig::test
