// Production code: runs a kernel with clrig::runtime alone, on POCL or the platform named.

#include <vector>

#include "clrig/runtime/platform.h"
#include "clrig/runtime/queue.h"
#include "clrig/runtime/system_api.h"

int main(int argc, char** argv) {
  clrig::SystemApi api;
  const clrig::Device device =
      clrig::FindDevices(api, {.platform = argc > 1 ? argv[1] : "portable"}).front();
  const clrig::Context context(device);
  auto program = clrig::Program::FromSource(
      context, "kernel void twice(global int* x) { x[get_global_id(0)] *= 2; }");
  program.Build();

  const clrig::Buffer x(context, std::vector{1, 2, 3});
  clrig::Kernel twice(program, "twice");
  clrig::Queue queue(context, device);
  queue.Launch(twice.SetArgs(x), x.size());
  return queue.Read(x) == std::vector{2, 4, 6} ? 0 : 1;
}
