#include "fakes/icd/internal/wrappers.h"

#include <set>
#include <string>
#include <type_traits>

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/model/call_arguments.h"
#include "clrig/fakes/report/call_scope.h"
#include "clrig/runtime/forwarding_api.h"
#include "fakes/icd/internal/callers.h"

namespace clrig::internal::icd {
namespace {

// Its scope lets the simulator name a call even without the checker.
class CallCounter final : public Api {
 public:
  CallCounter(Api& target, const RunDirectory& run_directory, HandlePages::Issued inherited)
      : target_(target), run_directory_(run_directory), inherited_(inherited) {}

#define CLRIG_DEFINE(Result, name, parameters, arguments)     \
  Result name parameters override {                           \
    const report::CallScope scope(#name, this);               \
    TakeScriptFramesNow();                                    \
    counts_.calls.fetch_add(1, std::memory_order_relaxed);    \
    if (inherited_.begin != inherited_.end &&                 \
        Excuses(CallArguments::Of(Function::name) arguments)) \
      return std::type_identity_t<Result>();                  \
    return target_.name arguments;                            \
  }
  CLRIG_ENTRY_POINTS(CLRIG_DEFINE)
#undef CLRIG_DEFINE

 private:
  bool Excuses(const CallArguments& call) {
    if (!inherited_.Contains(call.Subject())) return false;
    if (call.info().role == CallRole::kRelease || call.function() == Function::clSVMFree)
      return true;
    if (!warned_.exchange(true)) {
      run_directory_.Send(
          {Notice::Kind::kUnchecked, std::string(call.info().name) +
                                         " fails in a forked child, because its object was "
                                         "made before the fork, so its work went unchecked; "
                                         "create the context in the child"});
    }
    return false;
  }

  Api& target_;
  const RunDirectory& run_directory_;
  Counts& counts_ = run_directory_.counts();
  const HandlePages::Issued inherited_;
  std::atomic<bool> warned_ = false;
};

class LaunchCounter final : public ForwardingApi {
 public:
  LaunchCounter(Api& target, const RunDirectory& run_directory, bool names_devices)
      : ForwardingApi(target), run_directory_(run_directory), names_devices_(names_devices) {}

  cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                const size_t* offset, const size_t* global, const size_t* local,
                                cl_uint wait_count, const cl_event* wait_list,
                                cl_event* event) override {
    return Count(target().clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                                 wait_count, wait_list, event));
  }

  cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
                       const cl_event* wait_list, cl_event* event) override {
    return Count(target().clEnqueueTask(queue, kernel, wait_count, wait_list, event));
  }

  cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                        cl_command_queue_properties properties,
                                        cl_int* errcode_ret) override {
    return Name(device, target().clCreateCommandQueue(context, device, properties, errcode_ret));
  }

  cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                      const cl_queue_properties* properties,
                                                      cl_int* errcode_ret) override {
    return Name(device, target().clCreateCommandQueueWithProperties(context, device, properties,
                                                                    errcode_ret));
  }

 private:
  cl_int Count(cl_int code) {
    if (code == CL_SUCCESS) counts_.launches.fetch_add(1, std::memory_order_relaxed);
    return code;
  }

  cl_command_queue Name(cl_device_id device, cl_command_queue queue) {
    char name[1024] = "";
    if (names_devices_ && queue != nullptr &&
        target().clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof(name), name, nullptr) ==
            CL_SUCCESS) {
      const Lock lock(mutex_);
      if (sent_.insert(name).second) run_directory_.Send({Notice::Kind::kDevice, name});
    }
    return queue;
  }

  const RunDirectory& run_directory_;
  Counts& counts_ = run_directory_.counts();
  const bool names_devices_;
  Mutex mutex_;
  std::set<std::string> sent_ CLRIG_GUARDED_BY(mutex_);
};

}  // namespace

std::unique_ptr<Api> CountCalls(Api& target, const RunDirectory& run_directory,
                                HandlePages::Issued inherited) {
  return std::make_unique<CallCounter>(target, run_directory, inherited);
}

std::unique_ptr<Api> CountLaunches(Api& target, const RunDirectory& run_directory,
                                   bool names_devices) {
  return std::make_unique<LaunchCounter>(target, run_directory, names_devices);
}

}  // namespace clrig::internal::icd
