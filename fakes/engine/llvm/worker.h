// The engine's helper process, as the simulator uses it. It starts when it is first needed, and
// again after a kernel has ended it or the host has closed its descriptors.

#ifndef CLRIG_FAKES_ENGINE_LLVM_WORKER_H_
#define CLRIG_FAKES_ENGINE_LLVM_WORKER_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/coverage/record.h"
#include "clrig/fakes/engine/engine.h"
#include "clrig/fakes/engine/engine_choice.h"
#include "fakes/engine/internal/shared_memory.h"
#include "fakes/engine/llvm/helper_process.h"
#include "fakes/engine/llvm/launch_memory.h"
#include "fakes/engine/llvm/source_lines.h"

namespace clrig::internal::engine {

// Thread-safe; it serves one request at a time. It must outlive its programs, and all storage that
// a kernel has used.
class Worker {
 public:
  // A program that the helper can be given again at any time.
  class Program {
   public:
    Program(Worker& worker, ProgramImage image);
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;
    ~Program();

    const ProgramImage& image() const { return image_; }

   private:
    friend class Worker;

    Worker& worker_;
    const uint64_t id_;
    ProgramImage image_;
    mutable SourceLines lines_{image_.recipe.units};  // under the worker's mutex
    mutable coverage::Record::Counters counters_;     // likewise
  };

  explicit Worker(const EngineOptions& options) : options_(options) {}

  // Null if the program has errors. Throws EngineUnavailable.
  std::shared_ptr<const Program> Build(ProgramImage image, std::string& log);

  // Builds it only when a kernel first runs, unless coverage must list its code.
  std::shared_ptr<const Program> Restore(ProgramImage image);

  // The range must have a local size.
  RunResult Run(const Program& program, const Launch& launch);

 private:
  class Flight;

  // Runs `action` with a live helper; again with a new one, if the old turns out to have been dead
  // or its memory file closed.
  template <class Action>
  auto WithHelper(const Action& action) CLRIG_REQUIRES(mutex_);

  template <class Body>
  std::string_view Ask(helper::Verb verb, const Body& body) CLRIG_REQUIRES(mutex_);

  helper::BuildReply AskToBuild(const Program& program) CLRIG_REQUIRES(mutex_);
  void Load(const Program& program) CLRIG_REQUIRES(mutex_);

  void Describe(const Program& program, const Launch& launch) CLRIG_REQUIRES(mutex_);
  RunResult Fly(const Program& program, const Launch& launch, LaunchMemory& memory,
                LaunchCauses& causes) CLRIG_REQUIRES(mutex_);
  KernelFault Explain(const HelperDied& death, const Launch& launch,
                      const LaunchMemory& memory) const;
  void Release(uint64_t program);

  const EngineOptions options_;
  std::atomic<uint64_t> next_id_ = 0;
  SharedMemory shared_;

  // A mutex of its own, since a program may be released while a kernel runs.
  Mutex released_mutex_;
  std::vector<uint64_t> released_programs_ CLRIG_GUARDED_BY(released_mutex_);
  std::vector<helper::Released::Launch> released_launches_ CLRIG_GUARDED_BY(released_mutex_);

  Mutex mutex_;
  std::optional<HelperProcess> helper_ CLRIG_GUARDED_BY(mutex_);
  std::set<uint64_t> loaded_ CLRIG_GUARDED_BY(mutex_);  // the programs that this helper has
  LaunchMemory memory_ CLRIG_GUARDED_BY(mutex_){shared_};
  helper::LaunchRequest launch_
      CLRIG_GUARDED_BY(mutex_);  // this and the next are kept for their capacity
  std::string request_ CLRIG_GUARDED_BY(mutex_);
};

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_LLVM_WORKER_H_
