#include "clrig/tools/golden/internal/queue_runner.h"

#include <cstddef>
#include <utility>
#include <vector>

#include "clrig/runtime/internal/check.h"
#include "clrig/runtime/queue.h"
#include "clrig/tools/golden/internal/launches.h"
#include "clrig/tools/golden/internal/programs.h"

namespace clrig::internal::golden {
namespace {

class QueueRunner {
 public:
  // The case's arrays and `results` are the host memory of the transfers.
  QueueRunner(const Case& golden, const Device& device, Results& results)
      : golden_(golden),
        results_(results),
        context_(device),
        launches_(PrepareLaunches(golden, context_, device, BuildSource(context_, *golden.source))),
        events_(golden.steps.size()) {
    for (const QueueSpec& spec : golden.queues) {
      const cl_command_queue_properties properties =
          spec.out_of_order ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0;
      RunLine(spec.line, [&] { queues_.emplace_back(context_, device, properties); });
    }
    for (const BufferSpec& spec : golden.buffers) {
      RunLine(spec.line, [&] { buffers_.push_back(CreateBuffer(spec)); });
    }
  }

  // After a failure, commands may still be using the host memory.
  ~QueueRunner() {
    if (ended_) return;
    for (const Queue& queue : queues_) Quietly([&] { queue.Flush(); });
    for (const Queue& queue : queues_) Quietly([&] { queue.Finish(); });
  }

  void Run() {
    for (const size_t step : golden_.enqueue_order) {
      RunLine(golden_.steps[step].line, [&] { Enqueue(step); });
    }
    for (size_t i = 0; i < queues_.size(); ++i) {
      RunLine(golden_.queues[i].line, [&] { queues_[i].Flush(); });
    }
    // Unlike clFinish, a wait tells whether the command failed.
    for (const size_t step : golden_.enqueue_order) {
      RunLine(golden_.steps[step].line, [&] { events_[step].Wait(); });
    }
    for (const Expectation& expected : golden_.expectations) {
      if (!golden_.buffers[expected.buffer].copy_back) continue;
      RunLine(expected.line, [&] {
        queues_.front().Read(buffers_[expected.buffer], ResultMemory(expected.buffer));
      });
    }
    ended_ = true;
  }

 private:
  // Never over host memory, which would hide a missing transfer on a device that shares it.
  Buffer<std::byte> CreateBuffer(const BufferSpec& spec) const {
    if (spec.upload) return {context_, spec.data.bytes()};
    return {context_, spec.data.bytes().size()};
  }

  std::span<std::byte> ResultMemory(size_t buffer) {
    std::optional<Array>& result = results_[buffer];
    if (!result) result = golden_.buffers[buffer].data.Clone();
    return result->bytes();
  }

  void Enqueue(size_t index) {
    const Step& step = golden_.steps[index];
    Sync sync{.event = &events_[index]};
    for (const size_t earlier : step.after) {
      // A command may wait for another queue's event only once that queue has been flushed.
      const size_t other = golden_.steps[earlier].queue;
      if (other != step.queue) queues_[other].Flush();
      sync.after.Add(events_[earlier]);
    }

    const Queue& queue = queues_[step.queue];
    if (const auto* write = std::get_if<WriteStep>(&step.action)) {
      const Array& data = write->data ? *write->data : golden_.buffers[write->buffer].data;
      transfers_.push_back(queue.WriteAsync(buffers_[write->buffer], data.bytes(), sync));
    } else if (const auto* read = std::get_if<ReadStep>(&step.action)) {
      transfers_.push_back(
          queue.ReadAsync(buffers_[read->buffer], ResultMemory(read->buffer), sync));
    } else {
      SetArguments(launches_[index]);
      queue.Launch(launches_[index].kernel, std::get<KernelStep>(step.action).range, sync);
    }
  }

  void SetArguments(Launch& launch) const {
    for (cl_uint i = 0; i < launch.arguments.size(); ++i) {
      const BoundArgument& argument = launch.arguments[i];
      if (const auto* buffer = std::get_if<BufferArgument>(&argument)) {
        launch.kernel.SetArg(i, buffers_[buffer->buffer]);
      } else if (const auto* local = std::get_if<LocalBytes>(&argument)) {
        launch.kernel.SetArg(i, LocalMemory{local->size});
      } else {
        launch.kernel.SetArgBytes(i, std::get<ValueBytes>(argument));
      }
    }
  }

  const Case& golden_;
  Results& results_;
  Context context_;
  std::vector<Launch> launches_;
  std::vector<Queue> queues_;
  std::vector<Buffer<std::byte>> buffers_;
  std::vector<Event> events_;  // One for each step.
  std::vector<Transfer> transfers_;
  bool ended_ = false;
};

}  // namespace

Results RunOnQueues(const Case& golden, Api& api, const DeviceConfig& config) {
  Results results(golden.buffers.size());
  QueueRunner(golden, FindDevices(api, config).front(), results).Run();
  return results;
}

}  // namespace clrig::internal::golden
