// A host that catches nothing. With an argument, it also throws out of a noexcept function.

#include "clrig/runtime/platform.h"
#include "clrig/runtime/queue.h"
#include "clrig/runtime/system_api.h"

namespace {

// NOLINTNEXTLINE(bugprone-exception-escape)
[[gnu::noinline]] void FinishOrDie(const clrig::Queue& queue) noexcept { queue.Finish(); }

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape)
int main(int argc, char** /*argv*/) {
  clrig::SystemApi api;
  const clrig::Context context(clrig::FindDevices(api));
  const clrig::Queue queue(context, context.Devices().front());
  if (argc > 1) FinishOrDie(queue);
}
