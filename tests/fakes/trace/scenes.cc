// Usage: scenes small|large|long FILE...
// Draws a run for the tests of the files.

#include <chrono>
#include <stdexcept>
#include <string>
#include <vector>

#include "clrig/fakes/report/call_scope.h"
#include "clrig/fakes/report/places.h"
#include "clrig/fakes/sim/simulator.h"
#include "clrig/fakes/trace/tracer.h"
#include "clrig/tests/fakes/trace/host.h"

namespace clrig::test {
namespace {

using internal::report::CallScope;

constexpr const char* kHostileName =
    "</script><img src=x onerror=alert(1)>\"'&amp;\\<!--@SCRIPT@\xff\xc3\xa9";

// Makes the call, and returns it as a checker would name it.
template <class Function>
Finding::Call Noted(const char* function, const char* role, const char* queue, Function call) {
  const CallScope scope(function, nullptr);
  call();
  return CallScope::Current().As(role, queue);
}

Finding Race(Host& host, cl_command_queue one, cl_command_queue other, const char* name) {
  cl_kernel kernel = host.Kernel(name);
  Finding race{
      .rule = "read-write-race",
      .message = std::string("kernel ") + name + " may start too early",
      .objects = {{"buffer 1", Finding::Bytes{0, 1024}}},
      .calls = {Noted("clEnqueueWriteBuffer", "written by", "queue 1", [&] { host.Write(one); }),
                Noted("clEnqueueNDRangeKernel", "read by", "queue 2",
                      [&] { host.Launch(other, kernel); })},
      .fix = "wait for <b>the write</b>",
      .sites = {{name, "k.cl", 7, "x[i] = <img src=y>;", "read by", {3}}}};
  internal::report::Resolve(race);
  return race;
}

Finding Small(Api& api) {
  Host host(api);
  cl_command_queue first = host.Queue();
  cl_command_queue second = host.Queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  Finding race = Race(host, first, second, kHostileName);
  cl_event slow = host.Launch(second, host.Kernel("slow"));
  host.Launch(first, host.Kernel("quick"), {slow});
  api.clFinish(first);
  api.clFinish(second);

  cl_event never = host.UserEvent();
  cl_event gate = host.UserEvent();
  host.Launch(first, host.Kernel("gated"), {never});
  host.Write(second, {gate});
  api.clSetUserEventStatus(gate, CL_OUT_OF_RESOURCES);
  return race;
}

Finding Large(Api& api) {
  Host host(api);
  cl_command_queue first = host.Queue();
  cl_command_queue second = host.Queue();
  cl_kernel quick = host.Kernel("quick");
  Finding race;
  for (int i = 0; i < 15'000; ++i) {
    if (i == 9000) race = Race(host, first, second, "slow");
    host.Launch(second, quick, {host.Write(first)});
    if (i % 4 == 0) api.clFinish(second);
  }
  api.clFinish(second);
  return race;
}

}  // namespace
}  // namespace clrig::test

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  clrig::Simulator simulator({.pause = std::chrono::hours(1)});
  for (const char* name : {"quick", "gated", clrig::test::kHostileName})
    simulator.DefineKernel(name, [] {});
  simulator.DefineKernel("slow", [] {}, {.duration = std::chrono::seconds(2)});
  clrig::Tracer tracer(simulator);
  for (int i = 0; words.at(0) == "long" && i < 200'000; ++i) tracer.clUnloadCompiler();
  const clrig::Finding race =
      words.at(0) == "large" ? clrig::test::Large(tracer) : clrig::test::Small(tracer);
  for (size_t i = 1; i < words.size(); ++i) tracer.WriteTimeline(words[i], {race});
}
