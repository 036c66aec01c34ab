// A host that catches nothing. Its argument says what else it does.

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <string>
#include <thread>

#include "clrig/runtime/platform.h"
#include "clrig/runtime/queue.h"
#include "clrig/runtime/system_api.h"

namespace {

// NOLINTNEXTLINE(bugprone-exception-escape)
[[gnu::noinline]] void FinishOrDie(const clrig::Queue& queue) noexcept { queue.Finish(); }

#ifdef __clang__
void FinishOrDieAsWithClang(const clrig::Queue& queue) { FinishOrDie(queue); }
#else
[[gnu::noinline]] void CallTerminate() asm("__clang_call_terminate");
void CallTerminate() { std::terminate(); }

void FinishOrDieAsWithClang(const clrig::Queue& queue) try { queue.Finish(); } catch (...) {
  CallTerminate();
}
#endif

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape)
int main(int argc, char** argv) {
  const std::string mode = argc > 1 ? argv[1] : "";
  if (mode == "quiet" && std::freopen("/dev/null", "w", stderr) == nullptr) return 2;
  static clrig::SystemApi api;
  static const clrig::Context context(clrig::FindDevices(api));
  const clrig::Queue queue(context, context.Devices().front());
  if (mode == "noexcept") FinishOrDie(queue);
  if (mode == "clang") FinishOrDieAsWithClang(queue);
  if (mode == "thread") std::thread([&queue] { queue.Finish(); }).join();
  // This releases the context, but not the queue.
  if (mode == "exit" && api.clFlush(queue.get()) != CL_SUCCESS) std::exit(1);
}
