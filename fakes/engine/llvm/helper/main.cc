// The helper process, in which POCL compiles and runs the simulator's kernels. See protocol.h.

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
#include <thread>

#include "clrig/fakes/base/codec.h"
#include "clrig/fakes/engine/llvm/helper/worker_connection.h"
#include "clrig/fakes/pocl/cache_folder.h"
#include "clrig/fakes/pocl/renames.h"
#include "fakes/engine/llvm/helper/compiler.h"
#include "fakes/engine/llvm/helper/faults.h"
#include "fakes/engine/llvm/helper/launcher.h"
#include "fakes/engine/llvm/helper/value_sizes.h"

namespace clrig::internal::helper {
namespace {

struct Settings {
  bool all_cores = false;
  std::chrono::milliseconds time_limit{};
  std::string cache_folder{};
};

class Server {
 public:
  Server(const Settings& settings, Fault& fault)
      : settings_(settings),
        fault_(fault),
        compiler_(pocl_),
        launcher_(pocl_, settings.all_cores, settings.time_limit) {
    CatchFaults(fault_);
  }

  std::string Answer(std::string_view request) {
    try {
      const auto verb = Decoded<Verb>(request);
      const auto released = Decoded<Released>(request);
      for (const uint64_t id : released.programs) programs_.erase(id);
      for (const Extent& extent : released.memory) launcher_.Forget(extent);
      const std::string no_error;
      if (verb == Verb::kLaunch) return Encoded(no_error, Launch(request));
      if (verb == Verb::kBuild) return Encoded(no_error, Build(Decoded<BuildRequest>(request)));
      return Encoded(no_error,
                     compiler_.Export(programs_.at(Decoded<uint64_t>(request)).raw.get()));
    } catch (const std::exception& error) {
      return Encoded(std::string(error.what()));
    }
  }

 private:
  struct Program {
    Owned<cl_program> raw;
    std::map<std::string, Owned<cl_kernel>> kernels{};
  };

  BuildReply Build(const BuildRequest& request) {
    BuildReply reply;
    Owned<cl_program> program = compiler_.Build(request.recipe, reply.log);
    reply.succeeded = program != nullptr;
    if (!program) RequireRoomInCache(settings_.cache_folder);
    if (program && request.recipe.type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE) {
      if (request.describe) {
        reply.kernels = compiler_.Describe(program.get());
        MeasureValues(compiler_, request.recipe.units, settings_.cache_folder, reply.kernels);
      }
      programs_.insert_or_assign(request.program, Program{std::move(program)});
    }
    CatchFaults(fault_);
    // What the compiler has printed would only mislead after a later crash.
    if (ftruncate(STDERR_FILENO, 0) == 0) lseek(STDERR_FILENO, 0, SEEK_SET);
    return reply;
  }

  Owned<cl_kernel> MakeKernel(const Program& program, const std::string& name) const {
    cl_int code = CL_SUCCESS;
    cl_kernel kernel = pocl_.cl->clCreateKernel(program.raw.get(), name.c_str(), &code);
    if (code == CL_INVALID_KERNEL_NAME) {
      const std::string renamed = std::string(kPoclPrefix) + name;
      kernel = pocl_.cl->clCreateKernel(program.raw.get(), renamed.c_str(), &code);
    }
    Check(code, "the kernel");
    return {kernel, pocl_.cl->clReleaseKernel};
  }

  std::string Launch(std::string_view request) {
    Decode(request, launch_);
    Program& program = programs_.at(launch_.program);
    auto kernel = program.kernels.find(launch_.kernel);
    if (kernel == program.kernels.end()) {
      // POCL makes machine code at the first launch.
      RequireRoomInCache(settings_.cache_folder);
      kernel = program.kernels.emplace(launch_.kernel, MakeKernel(program, launch_.kernel)).first;
    }
    return launcher_.Run(kernel->second.get(), launch_);
  }

  const Settings& settings_;
  Fault& fault_;
  const Pocl pocl_;
  const Compiler compiler_;
  Launcher launcher_;
  std::map<uint64_t, Program> programs_;
  LaunchRequest launch_;  // kept for its capacity
};

[[noreturn]] void Serve(const Settings& settings, Control& control, WorkerConnection& connection) {
  std::optional<Server> server;
  try {
    server.emplace(settings, control.fault);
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
  // A session of its own keeps the terminal's signals away, and lets Die end the linker too.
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

// A work-group's private variables all lie on the stack of the thread that runs it.
void EnlargeStacks() {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackSize);
  pthread_attr_setguardsize(&attributes, kStackSize);
  pthread_setattr_default_np(&attributes);
}

[[noreturn]] void Main(Settings settings) {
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
    settings.cache_folder = PrepareEnvironment(settings.all_cores);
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
