// Compiled kernels that go wrong.

#include "clrig/tests/fakes/sim/host.h"

namespace clrig::test {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr const char* kFailingSource = R"(
kernel void put(global const int* in, global int* out, long at) { out[at] = *in; }
kernel void get(global const int* in, global int* out, long at) { *out = in[at]; }
kernel void saxpy(global const float* x, global float* y) {
  y[get_global_id(0)] += 2 * x[get_global_id(0)];
}
kernel void copy(global const int* in, global int* out) {
  out[get_global_id(0)] = in[get_global_id(0)];
}
kernel void stash(volatile local int* scratch) { scratch[get_local_id(0)] = 1; }
kernel void keep(global int* x) {
  int own[1000000];
  own[x[0]] = 1;
  barrier(CLK_GLOBAL_MEM_FENCE);
  x[0] = own[x[0]];
}
kernel void spin(volatile global int* x) { while (*x) {} }
kernel void hoard(global int* x) {
  volatile int own[100000000];
  own[x[0]] = 1;
  x[0] = own[x[0]];
}
)";

struct Failing : Host {
  using Host::Host;

  // Why the launch fails; empty if it does not.
  template <class... Arguments>
  std::string Run(const std::string& name, const NDRange& range, const Arguments&... arguments) {
    Event event;
    queue.Launch(Kernel(program, name).SetArgs(arguments...), range, {.event = &event});
    simulator.clFinish(queue.get());
    const std::vector<std::string> failures = simulator.TakeFailures();
    EXPECT_EQ(event.Info<CL_EVENT_COMMAND_EXECUTION_STATUS>(),
              failures.empty() ? CL_COMPLETE : CL_OUT_OF_RESOURCES);
    return failures.empty() ? "" : failures.front();
  }

  void ExpectLaterKernelsRun() {
    const Buffer<int> out(context, 1);
    EXPECT_EQ(Run("put", 1, one, out, cl_long{0}), "");
    EXPECT_THAT(queue.Read(out), ElementsAre(1));
  }

  Program program = Build(kFailingSource);
  Buffer<int> one{context, std::vector{1}};
};

std::string Overrun(int64_t element, size_t size) {
  return R"(kernel "put" failed: it wrote at byte )" + std::to_string(element * 4) +
         R"( of argument 1 ("out"), which has )" + std::to_string(size * 4) + " bytes";
}

TEST(KernelFailure, WriteOutsideABufferNamesTheArgumentAndTheOffset) {
  Failing host;
  for (const int64_t size : {10, 1024, 100'001}) {
    const Buffer<int> out(host.context, size);
    for (const int64_t at : {size, int64_t{-1}, size + 5000, int64_t{INT32_MAX}})
      EXPECT_EQ(host.Run("put", 1, host.one, out, at), Overrun(at, size));
    EXPECT_EQ(host.Run("put", 1, host.one, out, size - 1), "");
  }
}

TEST(KernelFailure, WriteOutsideASubBufferSparesItsParent) {
  Failing host;
  const Buffer whole(host.context, std::vector<int>(100'000, 0));
  for (const int64_t size : {10, 50'001}) {
    for (const int64_t at : {size, int64_t{-1}})
      EXPECT_EQ(host.Run("put", 1, host.one, whole.SubBuffer(128, size), at), Overrun(at, size));
  }
  EXPECT_EQ(host.queue.Read(whole), std::vector<int>(100'000, 0));
}

TEST(KernelFailure, WriteToANeighbourThatIsAnArgumentTooIsNone) {
  Failing host;
  const Buffer whole(host.context, std::vector<int>(100'000, 3));
  EXPECT_EQ(host.Run("copy", 20'096, whole.SubBuffer(0, 20'096), whole.SubBuffer(20'096, 20'096)),
            "");
  EXPECT_EQ(host.queue.Read(whole), std::vector<int>(100'000, 3));
}

TEST(KernelFailure, WriteOutsideSvmOrLocalMemoryIsNamedToo) {
  Failing host;
  const SvmBuffer<int> svm(host.context, 10);
  for (const int64_t at : {10, -1, 5000})
    EXPECT_EQ(host.Run("put", 1, host.one, svm, at), Overrun(at, 10));
  EXPECT_THAT(host.Run("stash", NDRange(256).WithLocal({256}), Local<char>(256)),
              HasSubstr(R"(wrote at byte 256 of argument 0 ("scratch"))"));
  host.ExpectLaterKernelsRun();
}

TEST(KernelFailure, RangeThatIsRoundedUpIsCaughtWhateverItStores) {
  Failing host;
  const Buffer<float> x(host.context, 100);
  const Buffer<float> y(host.context, 100);
  for (const char* name : {"saxpy", "copy"}) {
    for (const size_t items : {101, 4096})
      EXPECT_THAT(host.Run(name, items, x, y), HasSubstr("wrote at byte 400 of argument 1"));
  }
}

TEST(KernelFailure, ReadFailsOnlyFarFromTheBuffer) {
  Failing host;
  const Buffer<int> out(host.context, 1);
  EXPECT_EQ(host.Run("get", 1, host.one, out, cl_long{1000}), "");
  EXPECT_THAT(host.Run("get", 1, host.one, out, cl_long{1'000'000}),
              HasSubstr(R"(at byte 4000000 of argument 0 ("in"))"));
}

TEST(KernelFailure, CrashLeavesMemoryAndLaterKernelsIntact) {
  for (const auto& [all_cores, is_checked] :
       {std::pair{false, true}, {true, true}, {false, false}, {true, false}}) {
    Failing host({.all_cores = all_cores, .check_kernels = is_checked});
    const Buffer large(host.context, std::vector<int>(100'000, 0));
    EXPECT_EQ(host.Run("put", 1, host.one, large, cl_long{5}), "");
    EXPECT_THAT(host.Run("put", 1, host.one, nullptr, cl_long{4}),
                HasSubstr(R"(at address 0x10, which is in none of its arguments; )"
                          R"(argument 1 ("out") is null)"));
    EXPECT_THAT(host.Run("put", 1, host.one, large, cl_long{1} << 60),
                HasSubstr(is_checked ? "at byte 4611686018427387904" : "wild pointer"));
    EXPECT_EQ(host.Run("put", 1, host.one, large, cl_long{1'000'000}), Overrun(1'000'000, 100'000));
    EXPECT_EQ(host.Run("put", 1, host.one, large, cl_long{6}), "");
    EXPECT_THAT(host.queue.Read(large.Slice(5, 2)), Each(1));
  }
}

TEST(KernelFailure, TimeLimitStopsAKernelButNotItsCompiler) {
  for (const bool all_cores : {false, true}) {
    Failing host({.kernel_time_limit = std::chrono::milliseconds(200), .all_cores = all_cores});
    EXPECT_EQ(host.Run("spin", 1, host.one),
              R"(kernel "spin" failed: it ran past the time limit of 200 ms)");
    host.ExpectLaterKernelsRun();
  }
}

TEST(KernelFailure, LimitOfTheEngineIsCalledClrigs) {
  Failing host;
  EXPECT_THAT(host.Run("keep", NDRange(256).WithLocal({256}), host.one),
              StartsWith(R"(kernel "keep" failed: clrig cannot run it: a work-group's private)"));
  EXPECT_THAT(host.Run("hoard", 1, host.one), HasSubstr("overflowed clrig's stack"));
  host.ExpectLaterKernelsRun();
}

}  // namespace
}  // namespace clrig::test
