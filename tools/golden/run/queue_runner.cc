#include "clrig/tools/golden/run/queue_runner.h"

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "clrig/fakes/report/name_scope.h"
#include "clrig/runtime/internal/check.h"
#include "clrig/runtime/queue.h"
#include "clrig/tools/golden/data/compare.h"
#include "clrig/tools/golden/run/launches.h"
#include "clrig/tools/golden/run/programs.h"

namespace clrig::internal::golden {
namespace {

class QueueRunner {
 public:
  // The case's arrays and `results` are the host memory of the transfers.
  QueueRunner(const Case& golden, Workbench& bench, Results& results)
      : golden_(golden),
        results_(results),
        context_(bench.context()),
        launches_(PrepareLaunches(golden, bench, BuildSource(bench, *golden.source))),
        events_(golden.steps.size()) {
    for (const QueueSpec& spec : golden.queues) {
      const cl_command_queue_properties properties =
          spec.out_of_order ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0;
      RunLine(spec.line, [&] { queues_.emplace_back(context_, bench.device(), properties); });
    }
    for (const BufferSpec& spec : golden.buffers) {
      const report::NameScope name(spec.name);
      RunLine(spec.line, [&] { buffers_.push_back(Create(spec)); });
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
    DropEarlyReads();
    for (const Expectation& expected : golden_.expectations) {
      if (golden_.buffers[expected.buffer].copy_back)
        RunLine(expected.line, [&] { CopyBack(expected); });
    }
    ended_ = true;
  }

 private:
  // It has one of the two.
  struct DeviceMemory {
    Buffer<std::byte> buffer{};
    Image image{};
  };

  // Never over host memory, which would hide a missing transfer on a device that shares it.
  DeviceMemory Create(const BufferSpec& spec) const {
    const std::span<const std::byte> bytes = spec.data.bytes();
    if (!spec.image)
      return {.buffer = spec.upload ? Buffer<std::byte>(context_, bytes)
                                    : Buffer<std::byte>(context_, bytes.size())};
    const auto& [width, height, depth] = spec.image->sizes;
    const ImageShape shape{spec.image->type, {width, height, depth}};
    return {.image = spec.upload ? Image(context_, spec.image->format, shape, bytes)
                                 : Image(context_, spec.image->format, shape)};
  }

  // What is read only before the first kernel that writes it holds no kernel's result.
  void DropEarlyReads() {
    std::vector<bool> is_written(results_.size());
    std::vector<bool> is_read_since(results_.size());
    for (const size_t step : golden_.enqueue_order) {
      for (const size_t buffer : launches_[step].outputs) is_written[buffer] = true;
      if (const auto* read = std::get_if<ReadStep>(&golden_.steps[step].action))
        is_read_since[read->buffer] = is_written[read->buffer];
    }
    for (size_t i = 0; i < results_.size(); ++i) {
      if (is_written[i] && !is_read_since[i]) results_[i] = {};
    }
  }

  std::span<std::byte> ResultMemory(size_t buffer) {
    std::optional<Array>& result = results_[buffer].values;
    if (!result) result = golden_.buffers[buffer].data.Clone();
    return result->bytes();
  }

  // The case keeps its arrays for the next schedule, so a large result gets no memory of its own
  // unless it is wrong.
  bool MatchesInPieces(const Buffer<std::byte>& buffer, const Expectation& expected) const {
    constexpr size_t kPieces = 16;
    const ElementType type = expected.data.type();
    const size_t count = expected.data.count();
    const size_t step = count / kPieces + 1;
    Array actual(type, step);
    Array wanted(type, step);
    for (size_t first = 0; first < count; first += step) {
      // The last piece overlaps the one before it.
      const size_t offset = std::min(first, count - step) * type.size();
      const size_t size = actual.bytes().size();
      queues_.front().Read(buffer.Slice(offset, size), actual.bytes());
      std::ranges::copy(expected.data.bytes().subspan(offset, size), wanted.bytes().begin());
      if (Compare(wanted, actual, expected.tolerances)) return false;
    }
    return true;
  }

  void CopyBack(const Expectation& expected) {
    constexpr size_t kLarge = 16 * kMebibyte;
    const auto& [buffer, image] = buffers_[expected.buffer];
    if (image)
      return queues_.front().ReadImage(image, image.whole(), ResultMemory(expected.buffer));
    if (expected.data.bytes().size() > kLarge && MatchesInPieces(buffer, expected)) {
      results_[expected.buffer].matched = true;
    } else {
      queues_.front().Read(buffer, ResultMemory(expected.buffer));
    }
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
      const auto& [buffer, image] = buffers_[write->buffer];
      transfers_.push_back(image
                               ? queue.WriteImageAsync(image, image.whole(), data.bytes(), {}, sync)
                               : queue.WriteAsync(buffer, data.bytes(), sync));
    } else if (const auto* read = std::get_if<ReadStep>(&step.action)) {
      const auto& [buffer, image] = buffers_[read->buffer];
      const std::span<std::byte> to = ResultMemory(read->buffer);
      transfers_.push_back(image ? queue.ReadImageAsync(image, image.whole(), to, {}, sync)
                                 : queue.ReadAsync(buffer, to, sync));
    } else {
      SetArguments(launches_[index]);
      queue.Launch(launches_[index].kernel, std::get<KernelStep>(step.action).range, sync);
    }
  }

  void SetArguments(Launch& launch) {
    for (cl_uint i = 0; i < launch.arguments.size(); ++i) {
      const BoundArgument& argument = launch.arguments[i];
      if (const auto* buffer = std::get_if<BufferArgument>(&argument)) {
        const DeviceMemory& memory = buffers_[buffer->buffer];
        launch.kernel.SetArg(i, memory.image ? memory.image.get() : memory.buffer.get());
      } else if (const auto* sampler = std::get_if<SamplerArgument>(&argument)) {
        launch.kernel.SetArg(i, samplers_.emplace_back(context_, SamplerOptions{sampler->normalized,
                                                                                sampler->addressing,
                                                                                sampler->filter}));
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
  std::vector<DeviceMemory> buffers_;
  std::vector<Sampler> samplers_;
  std::vector<Event> events_;  // One for each step.
  std::vector<Transfer> transfers_;
  bool ended_ = false;
};

}  // namespace

Results RunOnQueues(const Case& golden, Workbench& bench) {
  Results results(golden.buffers.size());
  QueueRunner(golden, bench, results).Run();
  return results;
}

}  // namespace clrig::internal::golden
