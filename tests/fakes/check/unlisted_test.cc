// What a device does not list, and the limits that only a portable program keeps to.

#include <optional>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "clrig/fakes/check/checker.h"
#include "clrig/fakes/sim/simulator.h"
#include "clrig/runtime/buffer.h"
#include "clrig/runtime/error.h"
#include "clrig/runtime/kernel.h"
#include "clrig/runtime/platform.h"
#include "clrig/runtime/program.h"
#include "clrig/runtime/queue.h"

namespace clrig {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class PortableHost {
 public:
  explicit PortableHost(const Profile& profile) : simulator_({.devices = {profile}}) {}

  bool Builds(const std::string& source, const char* options = "") {
    program_ = Program::FromSource(context_, source);
    return checker_.clBuildProgram(program_->get(), 0, nullptr, options, nullptr, nullptr) ==
           CL_SUCCESS;
  }

  void Reload() {
    program_ =
        Program::FromBinaries(context_, {&device_, 1}, {program_.value().Binaries().front()});
    program_->Build();
  }

  // Of the kernel "k", which takes one buffer. Returns the code.
  cl_int Launch(size_t items) {
    Kernel kernel(program_.value(), "k");
    cl_mem memory = buffer_.get();
    checker_.clSetKernelArg(kernel.get(), 0, sizeof(memory), static_cast<const void*>(&memory));
    const cl_int code = checker_.clEnqueueNDRangeKernel(queue_.get(), kernel.get(), 1, nullptr,
                                                        &items, &items, 0, nullptr, nullptr);
    queue_.Finish();
    return code;
  }

  size_t DevicesLimit() const { return device_.Info<CL_DEVICE_MAX_WORK_GROUP_SIZE>(); }

  size_t KernelsLimit() {
    size_t limit = 0;
    checker_.clGetKernelWorkGroupInfo(Kernel(program_.value(), "k").get(), device_.get(),
                                      CL_KERNEL_WORK_GROUP_SIZE, sizeof(limit), &limit, nullptr);
    return limit;
  }

  // Each as "RULE SUBJECT:LINE".
  std::vector<std::string> Warnings() {
    std::vector<std::string> warnings;
    for (const Finding& finding : checker_.TakeFindings()) {
      EXPECT_EQ(finding.severity, Severity::kWarning) << finding;
      warnings.push_back(finding.rule + (finding.sites.empty()
                                             ? ""
                                             : ' ' + finding.subject + ':' +
                                                   std::to_string(finding.sites[0].line)));
    }
    return warnings;
  }

 private:
  Simulator simulator_;
  Checker checker_{simulator_};
  Device device_ = FindDevices(checker_).front();
  Context context_{device_};
  Queue queue_{context_, device_};
  Buffer<int> buffer_{context_, 1};
  std::optional<Program> program_;
};

constexpr const char* kTwoFeatures = R"(void set(int* p) { *p = 7; }
global int calls;
kernel void k(global int* x) {
  set(x);
})";

TEST(Unlisted, EachFeatureIsNamedAtItsLineAlsoFromABinary) {
  PortableHost host{Profile()};
  ASSERT_TRUE(host.Builds(kTwoFeatures, "-cl-std=CL3.0"));
  const auto both = ElementsAre("unlisted-feature __opencl_c_generic_address_space:4",
                                "unlisted-feature __opencl_c_program_scope_global_variables:2");
  EXPECT_THAT(host.Warnings(), both);
  host.Reload();
  EXPECT_THAT(host.Warnings(), both);
  EXPECT_EQ(host.Launch(1), CL_SUCCESS);
}

TEST(Unlisted, ADeviceThatListsThemIsSilentAndOneThatRefusesFails) {
  PortableHost full(Profile::BuiltIn("full"));
  EXPECT_TRUE(full.Builds(kTwoFeatures, "-cl-std=CL2.0"));
  EXPECT_THAT(full.Warnings(), IsEmpty());
  PortableHost refusing(Profile().WithRefusesUnlisted(true));
  EXPECT_FALSE(refusing.Builds(kTwoFeatures, "-cl-std=CL3.0"));
  EXPECT_FALSE(refusing.Builds("kernel void k() {}", "-cl-std=CL2.0"));
}

TEST(Unlisted, TheVersionAloneIsNamed) {
  PortableHost host{Profile()};
  EXPECT_TRUE(host.Builds("kernel void k() {}", "-cl-std=CL2.0"));
  EXPECT_THAT(host.Warnings(), ElementsAre("unlisted-feature"));
}

TEST(Unlisted, APlainPointerOfOpenClC2IsGeneric) {
  PortableHost host{Profile()};
  // Only a private one converts to this.
  const char* const source = "void f(int* p) { private int* own = p; }";
  EXPECT_TRUE(host.Builds(source, "-cl-std=CL3.0"));
  EXPECT_FALSE(host.Builds(source, "-cl-std=CL2.0"));
}

TEST(Unlisted, OneFeatureBringsNoOther) {
  PortableHost host(Profile::BuiltIn("nvidia-h100"));
  EXPECT_TRUE(host.Builds(R"(
    int work_group_reduce_add(int value) { return value; }
    void add(global atomic_int* sum, int* p) { private int* own = p; atomic_fetch_add(sum, *own); }
    kernel void k(global atomic_int* sum) { int one = work_group_reduce_add(1); add(sum, &one); })",
                          "-cl-std=CL3.0"));
  EXPECT_EQ(host.Warnings().size(), 2);
}

TEST(Unlisted, CodeBehindItsMacroIsNotNamed) {
  PortableHost host{Profile()};
  EXPECT_TRUE(host.Builds(
      "#ifdef __opencl_c_program_scope_global_variables\nglobal int n;\n#endif\nkernel void k() {}",
      "-cl-std=CL3.0"));
  EXPECT_THAT(host.Warnings(), IsEmpty());
}

TEST(Unlisted, TypesThatADeviceLacksFail) {
  PortableHost embedded(Profile::BuiltIn("embedded"));
  for (const std::string type : {"long", "ulong4", "unsigned long", "double"})
    EXPECT_FALSE(embedded.Builds("kernel void k(global " + type + "* x) {}")) << type;
  EXPECT_TRUE(embedded.Builds("kernel void k() { char is_float[sizeof(1.0) == 4 ? 1 : -1]; }"));
  PortableHost blind(Profile().With<CL_DEVICE_IMAGE_SUPPORT>(CL_FALSE));
  EXPECT_FALSE(blind.Builds("kernel void k(read_only image2d_t image) {}"));
}

TEST(KernelLimits, AConstantVariableCountsIfTheKernelUsesItAlsoFromABinary) {
  PortableHost host{Profile()};
  const std::string table = "constant int table[1 << 18] = {7}; int at(int i) { return table[i]; }";
  ASSERT_TRUE(host.Builds(table + "kernel void k(global int* x) { *x = 1; }"));
  EXPECT_EQ(host.Launch(1), CL_SUCCESS);
  ASSERT_TRUE(host.Builds(table + "kernel void k(global int* x) { *x = at(get_global_id(0)); }"));
  EXPECT_EQ(host.Launch(1), CL_OUT_OF_RESOURCES);
  host.Reload();
  EXPECT_EQ(host.Launch(1), CL_OUT_OF_RESOURCES);
}

TEST(KernelLimits, TooManyConstantArraysAreAWarning) {
  for (const cl_uint most : {1, 2}) {
    PortableHost host(Profile().With<CL_DEVICE_MAX_CONSTANT_ARGS>(most));
    ASSERT_TRUE(host.Builds(R"(constant int a[] = {1}, b[] = {2}, scalar = 3;
      kernel void k(global int* x) { *x = a[get_global_id(0)] + b[get_global_id(0)] + scalar; })"));
    EXPECT_EQ(host.Launch(1), CL_SUCCESS);
    EXPECT_EQ(host.Warnings().size(), 2 - most);
  }
}

TEST(KernelLimits, AWorkGroupLimitMayBeLowerThanTheDevices) {
  PortableHost host(Profile().WithKernelWorkGroupSize(64));
  ASSERT_TRUE(host.Builds("kernel void k(global int* x) {}"));
  EXPECT_EQ(host.DevicesLimit(), 256);
  EXPECT_EQ(host.KernelsLimit(), 64);
  EXPECT_EQ(host.Launch(64), CL_SUCCESS);
  EXPECT_EQ(host.Launch(128), CL_INVALID_WORK_GROUP_SIZE);
}

TEST(KernelLimits, AHostThatAssumesTheDevicesIsWarned) {
  PortableHost host{Profile()};
  ASSERT_TRUE(host.Builds("kernel void k(global int* x) {}"));
  host.Launch(256);
  EXPECT_THAT(host.Warnings(), IsEmpty());
  host.Launch(host.DevicesLimit());
  EXPECT_THAT(host.Warnings(), ElementsAre("work-group-size"));
  ASSERT_TRUE(host.Builds(
      "kernel __attribute__((reqd_work_group_size(256, 1, 1))) void k(global int* x) {}"));
  host.Launch(256);
  ASSERT_TRUE(host.Builds("kernel void k(global int* x) {}"));
  host.Launch(host.KernelsLimit());
  EXPECT_THAT(host.Warnings(), IsEmpty());
}

}  // namespace
}  // namespace clrig
