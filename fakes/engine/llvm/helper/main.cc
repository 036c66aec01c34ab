// The helper process, which compiles and runs the simulator's kernels. See protocol.h.

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <map>
#include <optional>
#include <set>
#include <thread>

#include "clrig/fakes/base/codec.h"
#include "clrig/fakes/engine/llvm/helper/worker_connection.h"
#include "fakes/engine/llvm/helper/card/card.h"
#include "fakes/engine/llvm/helper/card/kernel_output.h"
#include "fakes/engine/llvm/helper/compile/program.h"
#include "fakes/engine/llvm/helper/faults.h"
#include "fakes/engine/llvm/helper/run/launcher.h"

namespace clrig::internal::helper {
namespace {

struct Settings {
  bool all_cores = false;
  std::chrono::milliseconds time_limit{};
};

class Server {
 public:
  explicit Server(const Settings& settings) : launcher_(settings.all_cores, settings.time_limit) {}

  std::string Answer(std::string_view request) {
    try {
      const auto verb = Decoded<Verb>(request);
      const auto released = Decoded<Released>(request);
      Release(released);
      const std::string no_error;
      if (verb == Verb::kBuild) return Encoded(no_error, Build(Decoded<BuildRequest>(request)));
      Decode(request, launch_);
      Program& program = programs_.at(launch_.program);
      return Encoded(no_error, program.card.Has(launch_.kernel)
                                   ? program.card.Run(launcher_, launch_)
                                   : launcher_.Run(program.executable, launch_));
    } catch (const std::exception& error) {
      return Encoded(std::string(error.what()));
    }
  }

 private:
  struct Program {
    Program(BuiltProgram& built, const BuildRequest& request, const Cache& cache)
        : executable(std::move(built.bitcode), built.reply.variables, cache),
          card(executable, std::move(built.hls_kernels), request.design) {}

    Executable executable;
    Card card;
  };

  void Release(const Released& released) {
    for (const auto& [id, kernel, unit] : released.launches) {
      if (const auto found = programs_.find(id); found != programs_.end())
        found->second.card.UnitOf(kernel, unit).GiveUp();
    }
    for (const uint64_t id : released.programs) {
      programs_.erase(id);
      with_cards_.erase(id);
    }
    for (const Extent& extent : released.memory) {
      launcher_.Forget(extent);
      for (const uint64_t id : with_cards_) programs_.at(id).card.Forget(extent);
    }
  }

  BuildReply Build(const BuildRequest& request) {
    BuiltProgram built = BuildProgram(request, cache_);
    if (built.bitcode.empty()) return std::move(built.reply);
    const bool has_hls = !built.hls_kernels.empty();
    programs_.try_emplace(request.program, built, request, cache_);
    if (has_hls) with_cards_.insert(request.program);
    return std::move(built.reply);
  }

  const Cache cache_;
  Launcher launcher_;
  std::map<uint64_t, Program> programs_;
  std::set<uint64_t> with_cards_;  // the programs that have HLS kernels
  LaunchRequest launch_;           // kept for its capacity
};

[[noreturn]] void Serve(const Settings& settings, Control& control, WorkerConnection& connection) {
  std::optional<Server> server;
  try {
    server.emplace(settings);
    CatchFaults(control.fault);
    AddSpareStack();
    CatchKernelOutput();
  } catch (const std::exception& error) {
    connection.Send(error.what());
    Die();
  }
  std::string message;
  while (connection.Send(message) && connection.Receive(message)) message = server->Answer(message);
  Die();
}

// Sheds what the host's process has passed on.
void StandAlone() {
  // A session of its own keeps the terminal's signals away, and lets Die end clang too.
  setsid();
  prctl(PR_SET_NAME, "clrig-engine");
  closefrom(kReplyBellFile + 1);
  for (const int file : {kSocketFile, kControlFile, kMemoryFile, kRequestBellFile, kReplyBellFile})
    fcntl(file, F_SETFD, FD_CLOEXEC);
  // Ignoring a signal first discards it, if one came for the host's process group.
  for (int signal = 1; signal < NSIG; ++signal) {
    std::ignore = std::signal(signal, SIG_IGN);
    std::ignore = std::signal(signal, SIG_DFL);
  }
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
}

// A work-item's private variables lie on the stack of the thread that runs it.
void EnlargeStacks() {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackSize);
  pthread_attr_setguardsize(&attributes, kStackSize);
  pthread_setattr_default_np(&attributes);
}

[[noreturn]] void Main(const Settings& settings) {
  StandAlone();
  void* const shared =
      mmap(nullptr, sizeof(Control), PROT_READ | PROT_WRITE, MAP_SHARED, kControlFile, 0);
  if (shared == MAP_FAILED) Die();
  Control& control = *static_cast<Control*>(shared);
  WorkerConnection connection(control.requests, control.replies, [](WorkerConnection::End end) {
    if (end == WorkerConnection::End::kSocket) return kSocketFile;
    return end == WorkerConnection::End::kInBell ? kRequestBellFile : kReplyBellFile;
  });
  try {
    EnlargeStacks();
    std::thread([&] { Serve(settings, control, connection); }).detach();
  } catch (const std::exception& error) {
    connection.Send(error.what());
    Die();
  }
  // However the host ends, its end of the bell closes. While it waits there for a reply, that end
  // stays open even if another of its threads closes the descriptor.
  pollfd host{.fd = kReplyBellFile, .events = 0, .revents = 0};
  while (poll(&host, 1, -1) <= 0) {
  }
  Die();
}

}  // namespace
}  // namespace clrig::internal::helper

int main(int argc, char** argv) {
  if (argc != 3) return EXIT_FAILURE;
  clrig::internal::helper::Main(
      {.all_cores = argv[1][0] == '1',
       .time_limit = std::chrono::milliseconds(std::strtoll(argv[2], nullptr, 10))});
}
