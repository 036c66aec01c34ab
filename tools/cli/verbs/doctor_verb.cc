#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <functional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "clrig/fakes/base/printable.h"
#include "clrig/fakes/icd/run_directory.h"
#include "clrig/fakes/pocl/cache_folder.h"
#include "clrig/fakes/pocl/library.h"
#include "clrig/fakes/sim/simulator.h"
#include "clrig/runtime/internal/check.h"
#include "clrig/runtime/platform.h"
#include "clrig/runtime/queue.h"
#include "clrig/runtime/system_api.h"
#include "clrig/tools/cli/verbs.h"
#include "tools/cli/process/installation.h"
#include "tools/cli/process/probe.h"
#include "tools/cli/process/run_environment.h"

namespace clrig::internal::cli {
namespace {

// Returns the file that defines the function: the library, or one that it is linked with.
std::string FindFunction(const std::string& library, const std::string& function) {
  void* const opened = dlopen(library.c_str(), RTLD_LAZY);
  if (opened == nullptr) throw std::runtime_error(dlerror());
  Dl_info file{};
  if (dladdr(dlsym(opened, function.c_str()), &file) == 0)
    throw std::runtime_error(library + " lacks " + function);
  return file.dli_fname;
}

std::string FindLoader() { return FindFunction("libOpenCL.so.1", "clGetPlatformIDs"); }

std::string FindInPocl(const std::string& function) {
  return FindFunction(FindPoclLibrary().value_or("libpocl.so.2"), function);
}

std::string FindProgram(const std::string& name) {
  const char* const path = std::getenv("PATH");
  std::istringstream folders(std::string(path != nullptr ? path : "") + ":/usr/bin:/bin");
  for (std::string folder; std::getline(folders, folder, ':');) {
    std::string file = folder + '/' + name;
    if (access(file.c_str(), X_OK) == 0) return file;
  }
  throw std::runtime_error("no program named " + name + " is on the path");
}

// Does what a program does first under `clrig run`. Returns how many calls the layer saw, since
// the ICD alone does not count these.
uint64_t ListPlatformsUnderRun() {
  const RunEnvironment folder("sim");
  const icd::RunDirectory run_directory =
      icd::RunDirectory::Create(folder.path(), {SimulatorOptions()});
  clearenv();
  for (const auto& [name, value] : folder.environment()) setenv(name.c_str(), value.c_str(), 1);
  SystemApi api;
  const std::vector<Platform> platforms = Platform::All(api);
  const std::string name = platforms.front().Info<CL_PLATFORM_NAME>();
  if (platforms.size() != 1 || name != Profile().Get<CL_PLATFORM_NAME>()) {
    throw std::runtime_error(fmt::format("the loader shows {}, and the first is {}",
                                         Count(platforms.size(), "platform"), Quoted(name)));
  }
  return run_directory.counts().calls;
}

std::string TryIcd() {
  ListPlatformsUnderRun();
  return "the only platform under clrig run";
}

std::string TryLayer() {
  if (ListPlatformsUnderRun() == 0) throw std::runtime_error("the loader ignores OPENCL_LAYERS");
  return "the loader passes calls through clrig";
}

// The engine looks for clang and the built-in functions itself, and says which of them it lacks.
std::string TryKernel() {
  constexpr const char* kSource = R"(
      kernel void k(global int* x) {
        x[0] = round(exp2((float)x[0]));
        x[1] = __clang_major__;
      })";
  Simulator simulator({.engine = KernelEngine::kPocl});
  try {
    const Device device = FindDevices(simulator).front();
    const Context context(device);
    const Queue queue(context, device);
    const auto program = Program::FromSource(context, kSource);
    program.Build();
    const std::vector<cl_int> input = {7, 0};
    const Buffer buffer(context, input);
    queue.Launch(Kernel(program, "k").SetArgs(buffer), 1);
    const std::vector<cl_int> output = queue.Read(buffer);
    if (output[0] != 128) throw std::runtime_error("a kernel gave a wrong result");
    return fmt::format("ran one, built with clang {} and POCL's built-in functions", output[1]);
  } catch (const Error& error) {
    const std::vector<std::string> failures = simulator.TakeFailures();
    throw std::runtime_error(failures.empty() ? error.what() : failures.front());
  }
}

std::string ListRealDevices() {
  SystemApi api;
  std::string list;
  for (const Platform& platform : Platform::All(api)) {
    for (const Device& device : platform.Devices()) {
      list +=
          fmt::format("{}{} on {}", list.empty() ? "" : ", ", Quoted(device.Info<CL_DEVICE_NAME>()),
                      Quoted(platform.Info<CL_PLATFORM_NAME>()));
    }
  }
  if (list.empty()) throw std::runtime_error("no platform has a device");
  return list;
}

struct Need {
  const char* name;
  std::function<std::string()> probe;
  const char* remedy;
  const char* only_for = nullptr;  // null if a plain `clrig run` needs it
};

std::vector<Need> Needs() {
  return {
      {"clrig's library", FindIcdLibrary, "run tools/install in clrig's source"},
      {"OpenCL loader", FindLoader, "apt install ocl-icd-libopencl1"},
      {"simulator", TryIcd, "use a loader that reads OCL_ICD_VENDORS, such as ocl-icd-libopencl1"},
      {"POCL", [] { return FindInPocl("clGetExtensionFunctionAddress"); },
       "apt install pocl-opencl-icd, or name POCL's library in CLRIG_POCL_LIBRARY"},
      {"POCL's LLVM", [] { return FindInPocl("LLVMContextCreate"); },
       "use a POCL that is linked with a shared libLLVM, as Debian's and conda-forge's are"},
      {"kernels", TryKernel,
       "apt install pocl-opencl-icd, which brings every part; another POCL needs its share/pocl "
       "and the clang of its LLVM"},
      {"layers", TryLayer, "use ocl-icd 2.3 or later (ocl-icd-libopencl1), or Khronos' loader",
       "clrig run --backend pocl|system"},
      {"real devices", ListRealDevices, "install your device's driver, or pocl-opencl-icd",
       "--backend pocl|system"},
      {"linker", [] { return FindProgram("ld"); }, "apt install binutils", "--backend pocl"},
      {"clinfo", [] { return FindProgram("clinfo"); }, "apt install clinfo",
       "making a profile of a real device"},
  };
}

class DoctorVerb : public Verb {
 public:
  Usage Declare() override {
    return {.name = "doctor",
            .summary = "Say what is installed, what is missing and how to get it",
            .example = "clrig doctor",
            .options = {}};
  }

  int Run() override {
    constexpr std::string_view kRow = "{:<9}{:<17}{}\n";
    GivePoclACache();
    bool ready = true;
    for (const Need& need : Needs()) {
      const ProbeResult result = Probe(need.probe);
      const bool optional = need.only_for != nullptr;
      const char* const lack = optional ? "absent" : "MISSING";
      fmt::print(kRow, result.passed ? "ok" : lack, need.name, Printable(result.text));
      if (result.passed) continue;
      if (optional) fmt::print(kRow, "", "", std::string("needed only for ") + need.only_for);
      fmt::print(kRow, "", "", std::string("fix: ") + need.remedy);
      ready = ready && optional;
    }
    fmt::print("{}\n", ready ? "clrig is ready." : "clrig is not ready.");
    return ready ? kExitClean : kExitFailed;
  }
};

}  // namespace

std::unique_ptr<Verb> MakeDoctorVerb() { return std::make_unique<DoctorVerb>(); }

}  // namespace clrig::internal::cli
