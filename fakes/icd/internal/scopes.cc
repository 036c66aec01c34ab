#include "fakes/icd/internal/scopes.h"

#include <atomic>
#include <vector>

#include "clrig/fakes/base/mutex.h"
#include "fakes/icd/internal/c_boundary.h"

namespace clrig::internal::icd {
namespace {

struct Scope {
  const void* identity;
  Api* api;
};

struct Scopes {
  Mutex mutex;
  std::vector<Scope> oldest_first CLRIG_GUARDED_BY(mutex);
};

// Never destroyed, since a scope may be a global.
Scopes& LiveScopes() {
  static auto& scopes = *new Scopes;
  return scopes;
}

constinit std::atomic<Api*> newest_table = nullptr;
constinit std::atomic<bool> a_scope_has_ended = false;
constinit std::atomic<bool> exiting = false;

// The main thread's own objects are destroyed before every global. An atexit handler would come
// after the globals that were made later than it.
struct ExitWatch {
  ~ExitWatch() { exiting = true; }
};

// A call, since clang drops an unused pointer to a thread's object, and the object with it.
bool WatchThisThread() noexcept {
  thread_local const ExitWatch watch;
  return true;
}
[[maybe_unused]] const bool is_main_thread_watched = WatchThisThread();

// These have no outputs, and nothing is left for them to do once their objects' table is gone.
bool OnlyTidiesUp(Function function) {
  return RoleOf(function) == CallRole::kRelease || function == Function::clSVMFree ||
         function == Function::clFlush || function == Function::clFinish;
}

}  // namespace

void BeginScope(const void* scope, Api& api) {
  Scopes& scopes = LiveScopes();
  const Lock lock(scopes.mutex);
  scopes.oldest_first.push_back({.identity = scope, .api = &api});
  newest_table = &api;
}

void EndScope(const void* scope) {
  Scopes& scopes = LiveScopes();
  const Lock lock(scopes.mutex);
  std::erase_if(scopes.oldest_first, [scope](const Scope& live) { return live.identity == scope; });
  a_scope_has_ended = true;
  newest_table = scopes.oldest_first.empty() ? nullptr : scopes.oldest_first.back().api;
}

Api* TableInScope() { return newest_table; }

cl_int AnswerWithNoTable(Function function) {
  // No test can keep a scope around the destructors of a host's globals, or of opencl.hpp's.
  if (exiting && a_scope_has_ended && OnlyTidiesUp(function)) return CL_SUCCESS;
  // Boost.Compute asks whether a device needs a release, and takes an error for a no.
  if (exiting && a_scope_has_ended && function == Function::clGetDeviceInfo)
    return CL_INVALID_OPERATION;
  return ReportFailure(
      NameOf(function), CL_INVALID_OPERATION,
      a_scope_has_ended
          ? "no table is in scope. Each test needs a clrig::ScopedApi, from before its first call "
            "until the code under test has joined its threads and released its objects."
          : "no table is in scope. This program links clrig's link seam in place of OpenCL: create "
            "a clrig::ScopedApi before the call, as in `clrig::ScopedApi scope(api);`, or link "
            "-lOpenCL to reach a real driver.");
}

}  // namespace clrig::internal::icd
