// The simulator's end of one helper process. See helper/protocol.h.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_PROCESS_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_PROCESS_H_

#include <chrono>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

#include "clrig/fakes/base/file.h"
#include "clrig/fakes/base/fork_aware.h"
#include "clrig/fakes/engine/llvm/helper/worker_connection.h"

namespace clrig::internal::engine {

// This machine lacks what the helper needs.
class EngineUnavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The process has ended in the middle of a request.
class HelperDied : public std::runtime_error {
 public:
  HelperDied(const std::string& message, const helper::Fault& crash_report, bool had_begun)
      : std::runtime_error(message), fault(crash_report), began(had_begun) {}

  helper::Fault fault;
  bool began;  // false if it was already dead
};

// The process ends with this object, or with the host. Not thread-safe.
class HelperProcess {
 public:
  // Throws EngineUnavailable.
  HelperProcess(const File& memory, bool all_cores, std::chrono::milliseconds time_limit);

  // False once it has died or the host has closed the way to it, and in a forked child.
  bool alive() const { return static_cast<bool>(ends_.reply_bell); }

  // Returns the reply past its error, valid until the next call. Throws HelperDied, or
  // std::runtime_error with that error.
  std::string_view Ask(std::string_view request);

 private:
  struct Ends {
    File socket;
    File request_bell;
    File request_bell_reader;  // so that ringing for a dead helper raises no SIGPIPE in the host
    File reply_bell;
  };

  void Start(const File& memory, bool all_cores, std::chrono::milliseconds time_limit);
  helper::WorkerConnection connection();
  [[noreturn]] void Mourn(bool began);

  Ends ends_;
  File errors_;  // its standard error
  std::shared_ptr<helper::Control> control_;
  std::string reply_;
  AfterFork after_fork_{[this] { ends_ = Ends(); }};
};

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_PROCESS_H_
