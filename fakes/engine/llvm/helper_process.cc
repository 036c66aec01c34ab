#include "fakes/engine/llvm/helper_process.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <tuple>
#include <utility>

#include "clrig/fakes/base/codec.h"
#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/base/spawn.h"
#include "clrig/fakes/engine/llvm/helper/executable.h"

namespace clrig::internal::engine {
namespace {

std::string LastLines(const File& file) {
  constexpr off_t kLength = 1000;
  std::string text(kLength, '\0');
  const off_t from = std::max<off_t>(0, lseek(file.get(), 0, SEEK_END) - kLength);
  text.resize(
      static_cast<size_t>(std::max<ssize_t>(0, pread(file.get(), text.data(), kLength, from))));
  text.erase(text.find_last_not_of('\n') + 1);
  return text;
}

// The end to read, and the end to write.
std::pair<File, File> OpenPipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) ThrowErrno("cannot open a pipe");
  return {File(ends[0]), File(ends[1])};
}

File WriteProgram() {
  // Linux 6.3's MFD_EXEC, without which it may refuse to run the file. Older ones refuse the flag.
  constexpr unsigned kExecutable = 0x10;
  const int descriptor = memfd_create("clrig-engine", MFD_CLOEXEC | kExecutable);
  File program = descriptor >= 0 ? File(descriptor) : File::InMemory("clrig-engine");
  program.WriteAt(0, helper::Executable());
  return program;
}

}  // namespace

HelperProcess::HelperProcess(const File& memory, bool all_cores,
                             std::chrono::milliseconds time_limit) {
  try {
    Start(memory, all_cores, time_limit);
    if (!connection().Receive(reply_)) Mourn(/*began=*/false);
  } catch (const std::runtime_error& error) {
    throw EngineUnavailable(error.what());
  }
  if (!reply_.empty()) throw EngineUnavailable(reply_);
}

void HelperProcess::Start(const File& memory, bool all_cores,
                          std::chrono::milliseconds time_limit) {
  // A child that held either end of the socket or of a bell would hide a death from the other.
  const Lock lock(AfterFork::mutex());
  const File control = File::InMemory("clrig-control");
  control.Resize(sizeof(helper::Control));
  void* const mapped =
      mmap(nullptr, sizeof(helper::Control), PROT_READ | PROT_WRITE, MAP_SHARED, control.get(), 0);
  if (mapped == MAP_FAILED) ThrowErrno("cannot map shared memory");
  control_.reset(static_cast<helper::Control*>(mapped),
                 [](void* pages) { munmap(pages, sizeof(helper::Control)); });

  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    ThrowErrno("cannot open a socket");
  ends_.socket = File(ends[0]);
  const File far_end(ends[1]);
  File far_reply_bell;
  std::tie(ends_.request_bell_reader, ends_.request_bell) = OpenPipe();
  std::tie(ends_.reply_bell, far_reply_bell) = OpenPipe();
  const File input = File::InMemory("clrig-input");
  const File output = File::InMemory("clrig-output");
  errors_ = File::InMemory("clrig-errors");
  SpawnDetached(WriteProgram(),
                {"clrig-engine", all_cores ? "1" : "0", std::to_string(time_limit.count())},
                std::array{input.get(), output.get(), errors_.get(), far_end.get(), control.get(),
                           memory.get(), ends_.request_bell_reader.get(), far_reply_bell.get()});
}

helper::WorkerConnection HelperProcess::connection() {
  using End = helper::WorkerConnection::End;
  return {control_->replies, control_->requests, [this](End end) {
            if (end == End::kSocket) return ends_.socket.get();
            return (end == End::kInBell ? ends_.reply_bell : ends_.request_bell).get();
          }};
}

std::string_view HelperProcess::Ask(std::string_view request) {
  if (request.size() > control_->requests.bytes.size() && !ends_.socket) Mourn(/*began=*/false);
  if (!connection().Send(request) || !connection().Receive(reply_)) Mourn(!connection().IsUnread());
  std::string_view reply = reply_;
  const auto error = Decoded<std::string>(reply);
  if (!error.empty()) throw std::runtime_error(error);
  return reply;
}

void HelperProcess::Mourn(bool began) {
  const bool is_cut_off = !ends_.socket || !ends_.reply_bell;
  {
    const Lock lock(AfterFork::mutex());
    ends_ = Ends();
  }
  const helper::Fault fault = control_->fault;
  std::string message = is_cut_off ? kDescriptorsClosed : "the helper process ended";
  if (const char* const name = sigabbrev_np(fault.signal); fault.signal != 0 && name != nullptr)
    message.append(" with SIG").append(name);
  if (const std::string printed = LastLines(errors_); !printed.empty()) message += ": " + printed;
  throw HelperDied(message, fault, began);
}

}  // namespace clrig::internal::engine
