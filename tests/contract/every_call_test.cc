// The rules that hold for every entry point. A tour makes one valid call of each, and a spy first
// tries that call with one argument spoiled.

#include <map>
#include <set>

#include "clrig/tests/contract/host.h"
#include "clrig/tests/contract/spy.h"
#include "clrig/tests/contract/tour.h"

namespace clrig::contract {
namespace {

struct HandleType {
  std::type_index single;
  std::type_index list;
  cl_int invalid;
};

template <class Raw>
HandleType TypeOf(cl_int invalid) {
  return {typeid(Raw), typeid(const Raw*), invalid};
}

const std::vector<HandleType>& HandleTypes() {
  static const std::vector types = {TypeOf<cl_platform_id>(CL_INVALID_PLATFORM),
                                    TypeOf<cl_device_id>(CL_INVALID_DEVICE),
                                    TypeOf<cl_context>(CL_INVALID_CONTEXT),
                                    TypeOf<cl_command_queue>(CL_INVALID_COMMAND_QUEUE),
                                    TypeOf<cl_mem>(CL_INVALID_MEM_OBJECT),
                                    TypeOf<cl_sampler>(CL_INVALID_SAMPLER),
                                    TypeOf<cl_program>(CL_INVALID_PROGRAM),
                                    TypeOf<cl_kernel>(CL_INVALID_KERNEL),
                                    TypeOf<cl_event>(CL_INVALID_EVENT)};
  return types;
}

// One new object of each type, in the order of HandleTypes.
std::vector<void*> OneOfEach(Host& host) {
  const cl_device_partition_property one_unit[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 0, 0};
  cl_device_id part = nullptr;
  host.Ok(host.cl->clCreateSubDevices(host.device, one_unit, 1, &part, nullptr));
  cl_program program = host.Build(Host::kScaleSource);
  return {host.platform,
          host.Adopt(part),
          host.NewContext(),
          host.NewQueue(),
          host.NewBuffer(16),
          host.Own(host.cl->clCreateSamplerWithProperties(host.context, nullptr, &host.error)),
          program,
          host.NewKernel(program, "scale"),
          host.NewUserEvent()};
}

class EveryCommand : public ContractTest {
 protected:
  void Tour(const std::function<void(const Call&)>& watch) {
    NEEDS(HasImages() && HasSvm() && HasNativeKernels());
    Spy spy(*cl, [&](const Call& call) {
      SCOPED_TRACE(call.function);
      watch(call);
      EXPECT_EQ(**static_cast<cl_event**>(call.Find("event")->address), nullptr)
          << "a call that fails makes no event";
    });
    TourCommands(*this, spy);
  }
};
CLRIG_INSTANTIATE_ON_BACKENDS(EveryCommand);

TEST_P(EveryCommand, RefusesABadWaitListOrNoQueue) {
  cl_event null = nullptr;
  Tour([&](const Call& call) {
    const Call::Argument& list = *call.Find("event_wait_list");
    if (call.Find("kernel") == nullptr || UnlessPocl("does not check a launch's wait list")) {
      Expect(CL_INVALID_EVENT_WAIT_LIST, call.With(list, nullptr));
      Expect(CL_INVALID_EVENT_WAIT_LIST, call.With(list, &null));
      Expect(CL_INVALID_EVENT_WAIT_LIST,
             call.With(*call.Find("num_events_in_wait_list"), cl_uint{0}));
    }
    Expect(CL_INVALID_COMMAND_QUEUE, call.With(*call.Find("command_queue"), nullptr));
  });
}

TEST_P(EveryCommand, RefusesTheObjectsOfAnotherContext) {
  NEEDS(HasImages());
  cl_context own = std::exchange(context, NewContext());
  cl_event event = NewUserEvent();
  Ok(cl->clSetUserEventStatus(event, CL_COMPLETE));
  cl_mem buffer = NewBuffer(16);
  cl_mem image = NewImage(Describe(CL_MEM_OBJECT_IMAGE2D, {2, 2}));
  cl_kernel kernel = Scale(buffer, buffer, 1);
  context = own;
  Tour([&](const Call& call) {
    for (const Call::Argument& argument : call.arguments) {
      SCOPED_TRACE(argument.name);
      if (argument.type == typeid(cl_mem))
        Expect(CL_INVALID_CONTEXT,
               call.With(argument, argument.name.ends_with("image") ? image : buffer));
      if (argument.name == "kernel") Expect(CL_INVALID_CONTEXT, call.With(argument, kernel));
      if (argument.name == "mem_objects") Expect(CL_INVALID_CONTEXT, call.With(argument, &buffer));
      if (argument.name == "event_wait_list" &&
          (call.Find("kernel") == nullptr || UnlessPocl("does not check a launch's wait list")))
        Expect(CL_INVALID_CONTEXT, call.With(argument, &event));
    }
  });
  Expect(OrPocl(CL_INVALID_CONTEXT, CL_SUCCESS),
         cl->clSetKernelArg(Scale(nullptr, nullptr, 1), 0, sizeof(buffer), &buffer));
}

TEST_P(EveryCommand, TellsBuffersFromImages) {
  NEEDS(HasImages());
  cl_mem buffer = NewBuffer(16);
  cl_mem image = NewImage(Describe(CL_MEM_OBJECT_IMAGE2D, {2, 2}));
  Tour([&](const Call& call) {
    for (const Call::Argument& argument : call.arguments) {
      SCOPED_TRACE(argument.name);
      if (argument.name.ends_with("buffer") && UnlessPocl("takes an image for a buffer"))
        Expect(CL_INVALID_MEM_OBJECT, call.With(argument, image));
      if (argument.name.ends_with("image"))
        Expect(CL_INVALID_MEM_OBJECT, call.With(argument, buffer));
      if (argument.name == "mem_list" && UnlessPocl("takes an image for a buffer"))
        Expect(CL_INVALID_MEM_OBJECT, call.With(argument, &image));
    }
  });
}

TEST_P(EveryCommand, ThatBlocksReportsAFailedEvent) {
  if (!UnlessPocl("blocks for ever behind an event that has already failed")) return;
  cl_event failed = NewUserEvent();
  Ok(cl->clSetUserEventStatus(failed, -1));
  Tour([&](const Call& call) {
    for (const Call::Argument& argument : call.arguments) {
      if (argument.name.starts_with("blocking"))
        Expect(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
               call.With(*call.Find("event_wait_list"), &failed));
    }
  });
}

// Only the simulator can be given a handle that is gone.
class EveryCall : public SimulatedTest {
 protected:
  void SetUp() override {
    Simulate({Profile()});
    stranger_.Open(other_simulator_);
    alive_ = OneOfEach(*this);
    foreign_ = OneOfEach(stranger_);
    released_ = OneOfEach(*this);
    for (size_t i = 1; i < released_.size(); ++i) Release(released_[i]);
    released_[0] = foreign_[0];
  }
  void TearDown() override {
    stranger_.Close();
    Close();
  }

  // Whatever is not a valid handle of that type, null aside.
  std::vector<void*> BadHandles(size_t type) {
    std::vector<void*> handles = alive_;
    handles[type] = released_[type];
    handles.insert(handles.end(), {foreign_[type], this, reinterpret_cast<void*>(8)});
    return handles;
  }

  void Spoil(const Call& call, const Call::Argument& argument, size_t type);

 private:
  Rig other_simulator_{{.devices = {Profile()}}, {.enabled = false}};
  Host stranger_;
  std::vector<void*> alive_;
  std::vector<void*> foreign_;
  std::vector<void*> released_;
};

void EveryCall::Spoil(const Call& call, const Call::Argument& argument, size_t type) {
  const std::string label = std::string(call.function) + " " + std::string(argument.name);
  SCOPED_TRACE(label);
  static const std::set<std::string> kMayBeNull = {
      "clGetPlatformInfo platform", "clGetDeviceIDs platform", "clGetKernelWorkGroupInfo device",
      "clGetKernelSubGroupInfo device", "clEnqueueNativeKernel mem_list"};
  static const std::map<std::string, cl_int> kOtherCodes = {
      {"clSVMAlloc context", Call::kNull},
      {"clSVMFree context", Call::kNull},
      {"clGetExtensionFunctionAddressForPlatform platform", Call::kNull},
      {"clSetDefaultDeviceCommandQueue command_queue", CL_INVALID_OPERATION}};
  cl_int expected =
      kOtherCodes.contains(label) ? kOtherCodes.at(label) : HandleTypes()[type].invalid;
  if (argument.name == "event_wait_list") expected = CL_INVALID_EVENT_WAIT_LIST;

  std::vector<void*> handles = BadHandles(type);
  if (!kMayBeNull.contains(label)) handles.push_back(nullptr);
  const bool is_list = argument.type == HandleTypes()[type].list;
  for (void*& handle : handles) Expect(expected, call.With(argument, is_list ? &handle : handle));
}

TEST_F(EveryCall, IsOnTheTour) {
#define NAME(Result, name, parameters, arguments) #name,
  std::set<std::string_view> uncalled = {CLRIG_ENTRY_POINTS(NAME)};
#undef NAME
  Spy spy(*cl, [&](const Call& call) { uncalled.erase(call.function); });
  TourEverything(*this, spy);
  EXPECT_EQ(uncalled, std::set<std::string_view>());
}

TEST_F(EveryCall, RefusesReleasedForeignNullAndWrongHandles) {
  std::set<std::string_view> without_handles;
  Spy spy(*cl, [&](const Call& call) {
    without_handles.insert(call.function);
    for (const Call::Argument& argument : call.arguments) {
      for (size_t i = 0; i < HandleTypes().size(); ++i) {
        if (argument.type != HandleTypes()[i].single && argument.type != HandleTypes()[i].list)
          continue;
        Spoil(call, argument, i);
        without_handles.erase(call.function);
      }
    }
  });
  TourEverything(*this, spy);
  EXPECT_EQ(without_handles, (std::set<std::string_view>{
                                 "clCreateContextFromType", "clGetExtensionFunctionAddress",
                                 "clGetGLContextInfoKHR", "clGetPlatformIDs", "clUnloadCompiler"}));
}

TEST_F(EveryCall, RefusesBadHandlesInsideOtherArguments) {
  constexpr size_t kPlatform = 0;
  constexpr size_t kMemory = 4;
  for (void* handle : BadHandles(kPlatform)) {
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                reinterpret_cast<cl_context_properties>(handle), 0};
    Expect(CL_INVALID_PLATFORM,
           cl->clCreateContext(properties, 1, &device, nullptr, nullptr, &error));
    Expect(CL_INVALID_PLATFORM,
           cl->clCreateContextFromType(properties, CL_DEVICE_TYPE_ALL, nullptr, nullptr, &error));
  }
  cl_mem buffer = NewBuffer(4);
  cl_kernel kernel = Scale(buffer, buffer, 1);
  for (void* handle : BadHandles(kMemory)) {
    const cl_image_desc desc =
        Describe(CL_MEM_OBJECT_IMAGE1D_BUFFER, {1}, 0, 0, static_cast<cl_mem>(handle));
    Expect(CL_INVALID_IMAGE_DESCRIPTOR,
           cl->clCreateImage(context, 0, &kRgba8, &desc, nullptr, &error));
    Expect(CL_INVALID_MEM_OBJECT, cl->clSetKernelArg(kernel, 0, sizeof(handle), &handle));
  }
  // A kernel does not keep its arguments alive.
  Release(buffer);
  Expect(CL_INVALID_MEM_OBJECT, Launch(kernel, 1));
}

}  // namespace
}  // namespace clrig::contract
