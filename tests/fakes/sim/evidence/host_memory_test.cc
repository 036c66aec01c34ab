// The host's own loads and stores in memory that is not its to use.

#include <dlfcn.h>
#include <sys/mman.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <thread>

#include "clrig/tests/fakes/sim/evidence/observed.h"
#include "fakes/sim/watch/pending_read.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
extern "C" [[gnu::weak]] void* __asan_region_is_poisoned(void* start, size_t size);

namespace clrig::test {

// Outside the unnamed namespace, so that dladdr knows it.
[[gnu::noinline]] int LoadInt(const int* from) { return *static_cast<const volatile int*>(from); }

namespace {

using ::testing::ElementsAre;
using ::testing::ExitedWithCode;
using ::testing::HasSubstr;

constexpr int kPoison = static_cast<int>(0xFFFA5A5A);

std::string FunctionAt(const Finding::Call& call) {
  Dl_info info{};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a frame holds an address
  dladdr(reinterpret_cast<void*>(call.stack.at(0).address), &info);
  return info.dli_sname == nullptr ? "" : info.dli_sname;
}

struct Mapper : Observed {
  using Observed::Observed;

  int* Map(const Memory& memory, cl_map_flags flags, cl_bool blocking = CL_TRUE,
           size_t offset = 0) {
    return static_cast<int*>(InScope("clEnqueueMapBuffer", [&] {
      return simulator.clEnqueueMapBuffer(queue.get(), memory.get(), blocking, flags, offset, 8, 0,
                                          nullptr, nullptr, nullptr);
    }));
  }
  void Unmap(const Memory& memory, int* pointer) {
    EXPECT_EQ(InScope("clEnqueueUnmapMemObject",
                      [&] {
                        return simulator.clEnqueueUnmapMemObject(queue.get(), memory.get(), pointer,
                                                                 0, nullptr, nullptr);
                      }),
              CL_SUCCESS);
  }
  void MapSvm(void* pointer, cl_bool blocking = CL_TRUE) {
    simulator.clEnqueueSVMMap(queue.get(), blocking, CL_MAP_READ | CL_MAP_WRITE, pointer, 4, 0,
                              nullptr, nullptr);
  }
  void UnmapSvm(void* pointer) {
    simulator.clEnqueueSVMUnmap(queue.get(), pointer, 0, nullptr, nullptr);
  }

  // Both are non-blocking, and move `count` values.
  void ReadInto(int* to, const Memory& from, size_t count = 2) {
    InScope("clEnqueueReadBuffer", [&] {
      return simulator.clEnqueueReadBuffer(queue.get(), from.get(), CL_FALSE, 0, 4 * count, to, 0,
                                           nullptr, nullptr);
    });
  }
  void WriteFrom(const int* from, const Memory& to, size_t count = 2) {
    InScope("clEnqueueWriteBuffer", [&] {
      return simulator.clEnqueueWriteBuffer(queue.get(), to.get(), CL_FALSE, 0, 4 * count, from, 0,
                                            nullptr, nullptr);
    });
  }

  // Holds back what is enqueued next.
  cl_event Gate() {
    cl_event gate = simulator.clCreateUserEvent(context.get(), nullptr);
    simulator.clEnqueueMarkerWithWaitList(queue.get(), 1, &gate, nullptr);
    return gate;
  }

  Buffer<int> buffer{context, std::vector{1, 2, 3, 4}};
};

TEST(MappedRegion, UseAfterUnmapNamesTheLoadAndReadsPoison) {
  Mapper host;
  int* const view = host.Map(host.buffer, CL_MAP_READ, CL_TRUE, 8);
  EXPECT_EQ(LoadInt(view), 3);
  host.Unmap(host.buffer, view);
  host.queue.Finish();
  host.buffer = {};
  EXPECT_EQ(LoadInt(view), kPoison);
  const Finding finding = host.Findings().at(0);
  EXPECT_EQ(finding.rule, "use-after-unmap");
  EXPECT_EQ(finding.objects.at(0).bytes, (Finding::Bytes{8, 16}));
  EXPECT_EQ(finding.calls.at(0).function, "");
  EXPECT_THAT(FunctionAt(finding.calls.at(0)), HasSubstr("LoadInt"));
  EXPECT_EQ(finding.calls.at(1).function, "clEnqueueMapBuffer");
  EXPECT_EQ(finding.calls.at(2).function, "clEnqueueUnmapMemObject");
}

TEST(MappedRegion, IsValidFromItsMapsEndUntilItsUnmapIsEnqueued) {
  Mapper host;
  int* const view = host.Map(host.buffer, CL_MAP_WRITE, CL_FALSE);
  EXPECT_EQ(LoadInt(view), kPoison);
  EXPECT_EQ(host.Rules(), "map-not-waited");
  host.queue.Finish();
  view[0] = 5;
  host.Unmap(host.buffer, view);
  EXPECT_EQ(host.Rules(), "");
  std::thread([view] { view[1] = 6; }).join();
  EXPECT_EQ(host.Rules(), "use-after-unmap");

  host.WriteFrom(view, host.buffer);
  host.queue.Finish();
  EXPECT_EQ(host.Findings().at(0).calls.at(0).function, "clEnqueueWriteBuffer");
}

TEST(Svm, IsTheHostsOnlyWhileItIsMapped) {
  Mapper host;
  auto* const svm = static_cast<int*>(host.Svm(16));
  svm[2] = 1;
  const Finding fresh = host.Findings().at(0);
  EXPECT_EQ(fresh.rule, "svm-not-mapped");
  EXPECT_EQ(fresh.objects.at(0).bytes->begin, 8);
  host.MapSvm(svm, CL_FALSE);
  LoadInt(svm);
  EXPECT_EQ(host.Rules(), "map-not-waited");
  host.queue.Finish();
  host.UnmapSvm(svm);
  EXPECT_EQ(LoadInt(svm + 2), 1);
  EXPECT_EQ(host.Rules(), "svm-not-mapped");
}

void UseMapsLegally(Mapper& host) {
  // Pinned memory: transfers use the pointer while the host may not.
  const Buffer<int> pinned(host.context, 2, CL_MEM_ALLOC_HOST_PTR);
  const Buffer<int> copy(host.context, 2);
  int* view = host.Map(pinned, CL_MAP_READ | CL_MAP_WRITE, CL_FALSE);
  host.ReadInto(view, host.buffer);
  host.WriteFrom(view, copy);
  host.Unmap(pinned, view);
  EXPECT_THAT(host.queue.Read(pinned), ElementsAre(1, 2));
  EXPECT_THAT(host.queue.Read(copy), ElementsAre(1, 2));

  view = host.Map(host.buffer, CL_MAP_READ);
  EXPECT_EQ(host.Map(host.buffer, CL_MAP_READ, CL_FALSE), view);
  host.Unmap(host.buffer, view);
  EXPECT_EQ(LoadInt(view), 1);
  host.queue.Finish();
  EXPECT_EQ(LoadInt(view), 1);
  host.Unmap(host.buffer, view);

  view = host.Map(pinned, CL_MAP_WRITE);
  cl_event gate = host.Gate();
  host.Unmap(pinned, view);
  view[0] = 9;
  host.simulator.clSetUserEventStatus(gate, CL_COMPLETE);
  EXPECT_THAT(host.queue.Read(pinned), ElementsAre(9, 2));
}

void UseSvmLegally(Mapper& host) {
  auto* const svm = static_cast<int*>(host.Svm(8));
  const int zero = 0;
  host.simulator.clEnqueueSVMMemFill(host.queue.get(), svm, &zero, 4, 8, 0, nullptr, nullptr);
  host.ReadInto(svm, host.buffer, 1);
  const Kernel bump = host.Define("bump", [](std::span<int> x) { ++x[0]; });
  host.simulator.clSetKernelArgSVMPointer(bump.get(), 0, svm);
  host.queue.Launch(bump, 1);
  int* native = svm;
  EXPECT_EQ(host.simulator.clEnqueueNativeKernel(
                host.queue.get(), [](void* at) { ++**static_cast<int**>(at); }, &native,
                sizeof(native), 0, nullptr, nullptr, 0, nullptr, nullptr),
            CL_SUCCESS);
  host.MapSvm(svm);
  host.MapSvm(svm + 1);
  host.UnmapSvm(svm);
  EXPECT_EQ(LoadInt(svm), 3);
  host.UnmapSvm(svm + 1);

  const auto create = [&](cl_mem_flags flags) {
    return Buffer<int>(host.simulator,
                       host.simulator.clCreateBuffer(host.context.get(), flags, 8, svm, nullptr),
                       Ownership::kAdopt);
  };
  EXPECT_THAT(host.queue.Read(create(CL_MEM_COPY_HOST_PTR)), ElementsAre(3, 0));
  const Buffer<int> over = create(CL_MEM_USE_HOST_PTR);
  host.Map(over, CL_MAP_WRITE)[1] = 4;
  host.Unmap(over, svm);
  EXPECT_THAT(host.queue.Read(over), ElementsAre(3, 4));
}

TEST(GuardDeathTest, LegalProgramNeverFaults) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto run = [] {
    for (const Schedule& schedule : {Schedule::Late(), Schedule::Eager()}) {
      Mapper host({.devices = {Profile().With<CL_DEVICE_EXECUTION_CAPABILITIES>(
                       CL_EXEC_KERNEL | CL_EXEC_NATIVE_KERNEL)},
                   .schedule = schedule});
      host.Svm(1);
      // A fault now ends the process.
      sigset_t faults{};
      sigemptyset(&faults);
      sigaddset(&faults, SIGSEGV);
      pthread_sigmask(SIG_BLOCK, &faults, nullptr);
      UseMapsLegally(host);
      UseSvmLegally(host);
      EXPECT_EQ(host.Rules(), "");
    }
    std::_Exit(HasFailure() ? 1 : 0);
  };
  EXPECT_EXIT(run(), ExitedWithCode(0), "");
}

TEST(GuardDeathTest, OtherFaultsReachTheEarlierHandler) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto crash = [](void (*handler)(int)) {
    std::ignore = std::signal(SIGSEGV, handler);
    Mapper host;
    LoadInt(static_cast<int*>(host.Svm(4)));
    if (host.Rules() != "svm-not-mapped") return;
    std::fputs("survived the first", stderr);
    LoadInt(static_cast<int*>(mmap(nullptr, 4, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)));
  };
  EXPECT_EXIT(crash([](int) { std::_Exit(7); }), ExitedWithCode(7), "survived the first");
  EXPECT_EXIT(crash(SIG_DFL), ::testing::KilledBySignal(SIGSEGV), "survived the first");
}

TEST(GuardDeathTest, ALaterHandlerGetsOnlyOtherFaultsAndCanPassThemOn) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto crash = [] {
    std::ignore = std::signal(SIGSEGV, [](int) { std::_Exit(7); });
    Mapper host;
    int* const view = host.Map(host.buffer, CL_MAP_READ);
    static struct sigaction earlier{};
    struct sigaction later{};
    later.sa_flags = SA_SIGINFO;
    later.sa_sigaction = [](int signal, siginfo_t* info, void* context) {
      std::fputs("later;", stderr);
      earlier.sa_sigaction(signal, info, context);
    };
    sigaction(SIGSEGV, &later, &earlier);
    host.Unmap(host.buffer, view);
    LoadInt(view);
    std::fputs((host.Rules() + ";").c_str(), stderr);
    LoadInt(static_cast<int*>(mmap(nullptr, 4, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)));
  };
  EXPECT_EXIT(crash(), ExitedWithCode(7), "^use-after-unmap;later;$");
}

TEST(MappedRegion, TakesABoundedNumberOfMappings) {
  const auto count_mappings = [] {
    std::ifstream maps("/proc/self/maps");
    return std::count(std::istreambuf_iterator<char>(maps), {}, '\n');
  };
  Mapper host;
  const auto before = count_mappings();
  std::vector<int*> kept;
  for (int i = 0; i < 1500; ++i) {
    // One that stays open lies between each two that are closed, so their mappings cannot merge.
    const Buffer<int> own(host.context, 2);
    host.Unmap(own, host.Map(own, CL_MAP_WRITE));
    kept.push_back(host.Map(host.buffer.SubBuffer(0, 2), CL_MAP_READ));
  }
  EXPECT_LT(count_mappings() - before, 1000);
}

TEST(MappedRegion, IsGuardedAlsoAtAPlaceThatMapsOften) {
  Mapper host;
  constexpr int kRounds = 2500;
  for (int i = 0; i < kRounds; ++i) {
    std::array<int*, 2> views{};
    for (int*& view : views) view = host.Map(host.buffer, CL_MAP_READ);
    host.Unmap(host.buffer, views[0]);
    host.queue.Finish();
    ASSERT_EQ(LoadInt(views[0]), 1);
    host.Unmap(host.buffer, views[1]);
    LoadInt(views[1]);
  }
  EXPECT_EQ(host.Findings().size(), kRounds);
}

class PendingReadDeathTest : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!internal::sim::PendingRead::IsPossible()) GTEST_SKIP() << "needs AddressSanitizer";
  }

  bool IsPoisoned() {
    return __asan_region_is_poisoned(values_.data(), 4 * values_.size()) != nullptr;
  }

  Mapper host_;
  Buffer<int> source_{host_.context, std::vector(8, 7)};
  std::vector<int> values_ = std::vector(8, 0);
};

TEST_F(PendingReadDeathTest, EarlyUseNamesTheRead) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  host_.observer->prints = true;
  host_.ReadInto(values_.data(), source_, 8);
  EXPECT_DEATH(LoadInt(&values_[3]),
               "use-after-poison.*pending clEnqueueReadBuffer.*ReadInto.*read-not-waited");
  host_.queue.Finish();
  EXPECT_EQ(LoadInt(&values_[3]), 7);
}

TEST_F(PendingReadDeathTest, SparesNeighboursAndOtherTransfers) {
  host_.WriteFrom(&values_[1], host_.buffer, 4);
  host_.ReadInto(&values_[1], source_, 6);
  EXPECT_TRUE(IsPoisoned());
  values_[0] = values_[7] = 1;
  host_.ReadInto(&values_[2], host_.buffer, 2);
  host_.WriteFrom(values_.data(), source_, 8);
  EXPECT_THAT(host_.queue.Read(source_), ElementsAre(1, 7, 0, 0, 7, 7, 7, 1));
  EXPECT_FALSE(IsPoisoned());
}

TEST_F(PendingReadDeathTest, LeavesNoPoisonWhereItCouldOutstay) {
  std::array<int, 8> on_stack{};
  host_.ReadInto(on_stack.data(), source_, 8);
  EXPECT_EQ(LoadInt(on_stack.data()), 0);
  host_.queue.Finish();

  cl_event gate = host_.Gate();
  host_.ReadInto(values_.data(), source_, 8);
  EXPECT_FALSE(IsPoisoned());
  host_.simulator.clSetUserEventStatus(gate, CL_COMPLETE);
  host_.queue.Finish();

  // A kernel that fails cancels the read.
  host_.queue.Launch(
      Kernel(host_.Build("kernel void k(global int* x) { x[99] = 0; }"), "k").SetArgs(host_.buffer),
      1);
  host_.ReadInto(values_.data(), source_, 8);
  EXPECT_TRUE(IsPoisoned());
  host_.simulator.clFinish(host_.queue.get());
  EXPECT_FALSE(IsPoisoned());
}

}  // namespace
}  // namespace clrig::test
