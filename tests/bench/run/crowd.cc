// An ordinary OpenCL program with many threads or many live events, for crowd.py to measure.
//
// Usage: crowd TASK COUNT. It prints its platform's name.

#include <exception>
#include <iostream>
#include <latch>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "clrig/runtime/platform.h"
#include "clrig/runtime/queue.h"
#include "clrig/runtime/system_api.h"

namespace clrig {
namespace {

constexpr size_t kValues = 64;

class Crowd {
 public:
  explicit Crowd(const Device& device)
      : device_(device),
        context_(device),
        program_(Program::FromSource(
            context_, "kernel void increment(global uint* v) { ++v[get_global_id(0)]; }")) {
    program_.Build();
  }

  // All at once, each with its own queue, kernel and buffer.
  void Threads(size_t count) const {
    constexpr cl_uint kRoundTrips = 50;
    std::latch start(static_cast<ptrdiff_t>(count));
    std::vector<std::jthread> threads(count);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        Worker worker(*this);
        start.arrive_and_wait();
        for (cl_uint i = 1; i <= kRoundTrips; ++i) {
          worker.queue.Launch(worker.kernel, kValues);
          worker.Expect(i);
        }
      });
    }
  }

  void Events(size_t count, bool of_launches) const {
    Worker worker(*this);
    std::vector<Event> events(count);
    for (cl_uint i = 0; i < count; ++i) {
      if (of_launches) {
        worker.queue.Launch(worker.kernel, kValues, {.event = &events[i]});
      } else {
        worker.queue.Fill(worker.buffer, i + 1, {.event = &events[i]});
      }
    }
    worker.Expect(static_cast<cl_uint>(count));
  }

 private:
  struct Worker {
    explicit Worker(const Crowd& crowd)
        : queue(crowd.context_, crowd.device_),
          buffer(crowd.context_, kValues),
          kernel(crowd.program_, "increment") {
      queue.Fill(buffer, 0);
      kernel.SetArgs(buffer);
    }

    void Expect(cl_uint value) const {
      if (queue.Read(buffer).back() != value) throw std::runtime_error("a wrong result");
    }

    Queue queue;
    Buffer<cl_uint> buffer;
    Kernel kernel;
  };

  Device device_;
  Context context_;
  Program program_;
};

void RunTask(Api& api, const std::string& task, size_t count) {
  const Device device = FindDevices(api).front();
  std::cout << device.GetPlatform().Info<CL_PLATFORM_NAME>() << '\n';
  const Crowd crowd(device);
  if (task == "threads") {
    crowd.Threads(count);
  } else if (task == "fills" || task == "launches") {
    crowd.Events(count, task == "launches");
  } else {
    throw std::runtime_error("no task is called " + task);
  }
}

}  // namespace
}  // namespace clrig

int main(int argc, char** argv) {
  try {
    if (argc != 3) throw std::runtime_error("usage: crowd threads|fills|launches COUNT");
    clrig::SystemApi api;
    clrig::RunTask(api, argv[1], std::stoul(argv[2]));
  } catch (const std::exception& error) {
    std::cerr << "crowd: " << error.what() << '\n';
    return 1;
  }
}
