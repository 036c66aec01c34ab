// A plain OpenCL program that knows nothing of clrig. Each argument names a step, and each step
// prints what it saw.

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cwchar>
#include <fstream>
#include <functional>
#include <map>
#include <string>
#include <thread>

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <CL/cl_gl.h>

namespace {

constexpr const char* kSource = R"(
    kernel void twice(global int* x) { *x *= 2; }
    kernel void greet(global int* x) { printf("hello\n"); }
    kernel void overrun(global int* x) { x[1] = 1; }
    kernel void spin(volatile global int* x) { while (*x != 0) {} })";

void Check(cl_int code) {
  if (code == CL_SUCCESS) return;
  std::printf("failed with %d\n", code);
  _exit(EXIT_FAILURE);
}

template <class Function, class... Args>
auto Create(Function function, Args... args) {
  cl_int code = CL_SUCCESS;
  const auto object = function(args..., &code);
  Check(code);
  return object;
}

struct Host {
  Host() {
    Check(clGetPlatformIDs(1, &platform, nullptr));
    Check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
    Open();
  }

  void Open() {
    context = Create(clCreateContext, nullptr, 1, &device, nullptr, nullptr);
    queue = Create(clCreateCommandQueueWithProperties, context, device, nullptr);
    buffer = Create(clCreateBuffer, context, CL_MEM_READ_WRITE, sizeof(cl_int), nullptr);
  }

  void Close() const {
    Check(clReleaseMemObject(buffer));
    Check(clReleaseCommandQueue(queue));
    Check(clReleaseContext(context));
  }

  // Returns what the buffer holds after the kernel, if one is named, or else an error code.
  cl_int RoundTrip(cl_int value, const char* name = nullptr) const {
    Check(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof(value), &value, 0, nullptr,
                               nullptr));
    if (name != nullptr) Launch(name);
    value = 0;
    const cl_int code =
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof(value), &value, 0, nullptr, nullptr);
    return code == CL_SUCCESS ? value : code;
  }

  void Launch(const char* name) const {
    const char* source = kSource;
    cl_program program = Create(clCreateProgramWithSource, context, 1, &source, nullptr);
    Check(clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr));
    cl_kernel kernel = Create(clCreateKernel, program, name);
    Check(clSetKernelArg(kernel, 0, sizeof(buffer), &buffer));
    const size_t one = 1;
    Check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &one, nullptr, 0, nullptr, nullptr));
    Check(clReleaseKernel(kernel));
    Check(clReleaseProgram(program));
  }

  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;
  cl_mem buffer = nullptr;
};

// Made at first use, and never destroyed.
Host& TheHost() {
  static Host host;
  return host;
}

// Made before any library is loaded, and so destroyed after whatever they register.
struct AtTheVeryEnd {
  ~AtTheVeryEnd() {
    if (armed) std::printf("destructor %d\n", Host().RoundTrip(4, "twice"));
  }
  bool armed = false;
} at_the_very_end;

template <class Function>
const char* LibraryOf(Function* function) {
  Dl_info info{};
  return dladdr(reinterpret_cast<void*>(function), &info) != 0 ? info.dli_fname : "none";
}

// Makes exactly two calls.
void ListPlatforms() {
  cl_platform_id platform = nullptr;
  cl_uint count = 0;
  Check(clGetPlatformIDs(1, &platform, &count));
  char name[256] = "";
  Check(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof(name), name, nullptr));
  std::printf("%u %s\n", count, name);
}

void DescribeDevice() {
  size_t group = 0;
  Check(clGetDeviceInfo(TheHost().device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof(group), &group,
                        nullptr));
  std::printf("group %zu\n", group);
}

void ShowSchedule() {
  const Host& host = TheHost();
  Check(host.RoundTrip(0));
  cl_int value = 1;
  Check(clEnqueueReadBuffer(host.queue, host.buffer, CL_FALSE, 0, sizeof(value), &value, 0, nullptr,
                            nullptr));
  std::puts(value == 0 ? "ran at once" : "ran later");
  Check(clFinish(host.queue));
}

void SleepUntilCallback() {
  const Host& host = TheHost();
  cl_event event = nullptr;
  std::atomic<bool> called = false;
  Check(clEnqueueMarkerWithWaitList(host.queue, 0, nullptr, &event));
  const auto note = [](cl_event, cl_int, void* flag) {
    *static_cast<std::atomic<bool>*>(flag) = true;
  };
  Check(clSetEventCallback(event, CL_COMPLETE, note, &called));
  Check(clFlush(host.queue));
  while (!called) usleep(1000);
}

ssize_t ResidentPages() {
  ssize_t total = 0;
  ssize_t resident = 0;
  std::ifstream("/proc/self/statm") >> total >> resident;
  return resident;
}

void Churn() {
  cl_event first = Create(clCreateUserEvent, TheHost().context);
  Check(clReleaseEvent(first));
  const ssize_t before = ResidentPages();
  cl_event last = first;
  bool all_new = true;
  for (int i = 0; i < 2'000'000; ++i) {
    cl_event event = Create(clCreateUserEvent, TheHost().context);
    all_new = all_new && std::less()(last, event);
    Check(clReleaseEvent(last = event));
  }
  std::printf("%s %d %d %zd\n", all_new ? "new" : "reused", clRetainEvent(first),
              clRetainEvent(last), (ResidentPages() - before) * getpagesize());
}

int InChild(const std::function<void()>& work) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(100);
    work();
    _exit(0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  return status;
}

// Another thread keeps the driver's lock busy, and the driver's own threads exist.
void ForkWhileBusy() {
  Host host = TheHost();
  SleepUntilCallback();
  std::atomic<bool> done = false;
  std::thread busy([&done, host] {
    while (!done) host.RoundTrip(1);
  });
  int failures = 0;
  for (int i = 0; i < 20; ++i) {
    failures += InChild([&host] {
      Check(clReleaseMemObject(host.buffer));
      host.Open();
      Check(host.RoundTrip(0));
      TheHost() = host;
      SleepUntilCallback();
    });
  }
  done = true;
  busy.join();
  std::printf("failures %d\n", failures);
}

void ForkWithKernels() {
  std::printf("parent %d\n", TheHost().RoundTrip(1, "twice"));
  InChild([] {
    std::printf("inherited %d\n", clFinish(TheHost().queue));
    std::printf("child %d\n", Host().RoundTrip(2, "twice"));
  });
  std::printf("parent %d\n", TheHost().RoundTrip(3, "twice"));
}

void* Address(const char* name) {
  return clGetExtensionFunctionAddressForPlatform(TheHost().platform, name);
}

void Migrate() {
  const auto migrate =
      reinterpret_cast<clEnqueueMigrateMemObjectEXT_fn>(Address("clEnqueueMigrateMemObjectEXT"));
  Check(migrate(TheHost().queue, 1, &TheHost().buffer, 0, 0, nullptr, nullptr));
}

void ShareWithGl() {
  cl_int code = CL_SUCCESS;
  clCreateFromGLBuffer(TheHost().context, CL_MEM_READ_WRITE, 1, &code);
  std::printf("%d %d\n", code, clGetGLObjectInfo(TheHost().buffer, nullptr, nullptr));
}

void UseBadHandles() {
  TheHost();
  std::printf("%d %d\n", clFinish(nullptr), clRetainMemObject(reinterpret_cast<cl_mem>(8)));
}

void RunKernel(const char* name) { std::printf("%s %d\n", name, TheHost().RoundTrip(21, name)); }

}  // namespace

int main(int argc, char** argv) {
  static_cast<void>(std::setvbuf(stdout, nullptr, _IONBF, 0));
  const std::map<std::string, void (*)()> steps = {
      {"bad-handles", UseBadHandles},
      {"churn", Churn},
      {"close", [] { TheHost().Close(); }},
      {"close-descriptors", [] { closefrom(STDERR_FILENO + 1); }},
      {"crash", [] { static_cast<void>(raise(SIGKILL)); }},
      {"destructor", [] { at_the_very_end.armed = true; }},
      {"device", DescribeDevice},
      {"fail", [] { _exit(7); }},
      {"fork-busy", ForkWhileBusy},
      {"fork-kernels", ForkWithKernels},
      {"gl", ShareWithGl},
      {"loader", [] { std::puts(LibraryOf(dlsym(RTLD_NEXT, "clGetPlatformIDs"))); }},
      {"migrate", Migrate},
      {"open", [] { TheHost(); }},
      {"overrun", [] { RunKernel("overrun"); }},
      {"platforms", ListPlatforms},
      {"schedule", ShowSchedule},
      {"sleep", SleepUntilCallback},
      {"spin", [] { RunKernel("spin"); }},
      {"twice", [] { RunKernel("twice"); }},
      {"unawaited", [] { TheHost().Launch("twice"); }},
      {"wide",
       [] {
         std::wprintf(L"wide\n");
         TheHost().RoundTrip(0, "greet");
       }},
      {"vendor", [] { std::puts(LibraryOf(Address("clSetContentSizeBufferPoCL"))); }},
  };
  for (int i = 1; i < argc; ++i) steps.at(argv[i])();
}
