// hls::stream, inside a kernel and between kernels.

#include <numeric>

#include "tests/fakes/engine/llvm/hls/project.h"

namespace clrig::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr const char* kStreamKernels = R"(#include <hls_stream.h>
  extern "C" {
  void source(int* x, int n, hls::stream<int>& out) { for (int i = 0; i < n; ++i) out << x[i]; }
  void sink(int* x, int n, hls::stream<int>& in) { for (int i = 0; i < n; ++i) x[i] = in.read(); }
  void sum(hls::stream<int>& in, hls::stream<int>& out) {
  #pragma HLS INTERFACE ap_ctrl_none port=return
    static unsigned total = 0;
    int next;
    if (in.read_nb(next)) out.write(total += next);
  }
  })";

ProjectFiles Pipeline() {
  return {{"k.cpp", kStreamKernels},
          {"k.cfg", "[connectivity]\nsc=source_1.out:sum_1.in\nsc=sum_1.out:sink_1.in\n"}};
}

void Enqueue(HlsHost& host, const Queue& queue, const char* name, const Buffer<int>& x, int count) {
  Kernel kernel(host.program, name);
  kernel.SetArg(0, x);
  kernel.SetArg(1, count);
  queue.Launch(kernel);
}

TEST(HlsStreams, InsideAKernelKeepOrderAndWhatIsUndefined) {
  HlsHost host(ProjectFiles{{"k.cpp", R"(#include "hls_stream.h"
    struct Beat { int data; int last; };
    extern "C" void k(int* x, int written, int is_set) {
      hls::stream<Beat, 4> beats("beats");
      for (int i = 0; i < written; ++i) { Beat b; b.data = x[i]; if (is_set) b.last = 0; beats << b; }
      for (int i = 0; i < 3; ++i) { Beat b = beats.read();
        if (!b.last) x[2 - i] = b.data; }
    })"}});
  const Buffer x(host.context, std::vector{1, 2, 3});
  host.Call("k", x, 3, 1);
  EXPECT_THAT(host.queue.Read(x), ElementsAre(3, 2, 1));
  EXPECT_THAT(host.Said(), IsEmpty());
  host.Call("k", x, 3, 0);
  EXPECT_THAT(host.Said(), Says("uninitialized-memory k.cpp:7", "variable \"b\""));
  host.Call("k", Buffer(host.context, std::vector<int>(5)), 5, 1);
  EXPECT_THAT(host.Said(), Says("stream-deadlock k.cpp:5", "leaves 2 elements"));
  host.Call("k", x, 2, 1);
  EXPECT_THAT(host.Said(), Says("stream-deadlock k.cpp:6", "a stream of its own that is empty"));
}

TEST(HlsStreams, PassThroughAFreeRunningKernelInEitherOrder) {
  for (const bool checks : {true, false}) {
    HlsHost host(Pipeline(), {.check_kernels = checks});
    const Queue other(host.context, host.device);
    int total = 0;
    for (const int count : {3, 100, 50000}) {
      const Buffer ones(host.context, std::vector<int>(count, 1));
      const Buffer<int> sums(host.context, count);
      if (count == 100) Enqueue(host, host.queue, "sink", sums, count);
      Enqueue(host, other, "source", ones, count);
      if (count != 100) Enqueue(host, host.queue, "sink", sums, count);
      other.Flush();
      std::vector<int> expected(count);
      std::iota(expected.begin(), expected.end(), total + 1);
      EXPECT_EQ(host.queue.Read(sums), expected) << count;
      other.Finish();
      total += count;
    }
    EXPECT_THAT(host.Said(), IsEmpty());
  }
}

TEST(HlsStreams, CarryWhatIsUndefinedToAFreeRunningKernel) {
  HlsHost host(ProjectFiles{{"k.cpp", R"(#include <hls_stream.h>
    struct Beat { int data; int last; };
    extern "C" void source(int* x, int n, hls::stream<Beat>& out) { Beat b; b.data = x[n]; out << b; }
    extern "C" void drain(hls::stream<Beat>& in) {
    #pragma HLS interface mode=ap_ctrl_none port=return
      while (!in.read().last) {}
    })"},
                            {"k.cfg", "[connectivity]\nsc=source_1.out:drain_1.in\n"}});
  Enqueue(host, host.queue, "source", Buffer(host.context, std::vector{1}), 0);
  host.queue.Finish();
  EXPECT_THAT(
      host.Said(),
      Says(
          "uninitialized-memory k.cpp:6",
          "\"drain\", which branched on an undefined value, from bytes of private variable \"b\""));
}

TEST(HlsStreams, AreNotKeptWaitingByKernelsThatNeverRest) {
  ProjectFiles files = Pipeline();
  files["clock.cpp"] = R"(#include <hls_stream.h>
    extern "C" void tick(hls::stream<int>& out) {
    #pragma HLS interface ap_ctrl_none port=return
      for (int i = 0;; ++i) out << i; }
    extern "C" void watch(hls::stream<int>& in) {
    #pragma HLS interface ap_ctrl_none port=return
      for (;;) in.read(); })";
  files["k.cfg"] += "sc=tick_1.out:watch_1.in\n";
  HlsHost host(files);
  const Queue other(host.context, host.device);
  const Buffer<int> sums(host.context, 2);
  Enqueue(host, host.queue, "sink", sums, 2);
  Enqueue(host, other, "source", Buffer(host.context, std::vector{3, 4}), 2);
  other.Flush();
  EXPECT_THAT(host.queue.Read(sums), ElementsAre(3, 7));
}

TEST(HlsStreams, ShowWhatWentWrongBeforeADeadlock) {
  HlsHost host(Pipeline());
  Enqueue(host, host.queue, "source", Buffer(host.context, std::vector<int>(50)), 200);
  host.simulator.clFinish(host.queue.get());
  EXPECT_EQ(host.Rules(), "stream-deadlock kernel-out-of-bounds");
}

TEST(HlsStreams, ThatNothingFreesAreADeadlock) {
  HlsHost host(Pipeline());
  const Buffer x(host.context, std::vector<int>(1000));
  Enqueue(host, host.queue, "sink", x, 1);
  host.simulator.clFinish(host.queue.get());
  EXPECT_THAT(host.Said(), Says("stream-deadlock k.cpp:4", "which sum_1.out does not write"));
  Enqueue(host, host.queue, "source", x, 1000);
  host.simulator.clFinish(host.queue.get());
  EXPECT_THAT(host.Said(), Says("stream-deadlock k.cpp:3", "waits to write the stream \"out\""));
}

}  // namespace
}  // namespace clrig::test
