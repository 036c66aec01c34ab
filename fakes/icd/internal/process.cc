#include "fakes/icd/internal/process.h"

#include <dlfcn.h>
#include <pthread.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

#include "clrig/fakes/base/printable.h"
#include "clrig/fakes/coverage/record.h"
#include "fakes/icd/internal/callers.h"
#include "fakes/icd/internal/dispatch.h"

namespace clrig::internal::icd {
namespace {

// Keeps the library that holds `address` from being unloaded.
void Pin(const void* address) {
  Dl_info info{};
  if (dladdr(address, &info) != 0) dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

// pthread_once, unlike a local static, starts again in a child that was forked in the middle.
constinit pthread_once_t joined = PTHREAD_ONCE_INIT;
constinit Process* process = nullptr;

// A run shows the library to loaders through a link in its folder, so a program that has dropped
// the variable can still join. Empty outside a run.
std::string FindRunDirectory() {
  if (const char* const folder = std::getenv(kRunDirectoryVariable)) return folder;
  Dl_info library{};
  if (dladdr(&joined, &library) == 0) return "";
  std::string folder = library.dli_fname;
  folder.erase(std::min(folder.rfind('/'), folder.size()));
  return RunDirectory::IsIn(folder) ? folder : "";
}

}  // namespace

Process* Process::Get() {
  pthread_once(&joined, [] {
    const std::string folder = FindRunDirectory();
    try {
      if (folder.empty())
        throw std::runtime_error(std::string(kRunDirectoryVariable) + " is not set");
      process = new Process(RunDirectory::Join(folder));
      pthread_atfork(nullptr, nullptr, [] { process->AfterForkInChild(); });
      // The library is linked so that atexit does nothing.
      const auto at_exit = [](int /*status*/, void* /*argument*/) {
        if (RunStack* const stack = process->stack_) stack->AtExit();
      };
      on_exit(at_exit, nullptr);
    } catch (const std::exception& error) {
      RunDirectory::NoteFailureToJoin(folder);
      Say(std::string("this process cannot reach `clrig run`: ") + error.what());
    }
  });
  return process;
}

Process::Process(RunDirectory run_directory)
    : run_directory_(std::move(run_directory)), settings_(run_directory_.ReadSettings()) {
  StartFindingCallers(run_directory_, settings_.script_lines);
  if (settings_.coverage) coverage::Record::Activate(run_directory_.coverage_record());
  if (simulates()) sim::TakeHandlesFrom(handles_.emplace(&DriverDispatch()));
}

RunStack& Process::BuildStack() {
  const Lock lock(mutex_);
  if (stack_ == nullptr) stack_ = new RunStack(settings_, run_directory_, loader_, inherited_);
  return *stack_;
}

void Process::AfterForkInChild() {
  // Still reachable, for the sake of leak checkers.
  abandoned_.push_back(stack_.exchange(nullptr));
  if (handles_) inherited_ = handles_->issued();
  // Its holder is gone. Taking it before the fork could deadlock with the simulator's handlers.
  std::construct_at(&mutex_);
}

void Process::Attach(const cl_icd_dispatch& loader, size_t count, const void* caller) {
  // The stack keeps calling a loader that the program has closed. The table does not tell which
  // library that is, since its entries may be those of a layer further down.
  Pin(caller);
  const Lock lock(mutex_);
  if (attached_) return;
  std::memcpy(&next_, &loader, std::min(sizeof(next_), count * sizeof(void*)));
  attached_ = true;
}

}  // namespace clrig::internal::icd
