// Kernels, their arguments and their launches. Each has OpenCL C and an equal C++ body.

#include <array>
#include <limits>
#include <numeric>
#include <set>
#include <sstream>

#include "clrig/tests/contract/host.h"

namespace clrig::contract {
namespace {

constexpr const char* kSource = R"(
    typedef struct { char tag; int count; } Pair;
    kernel void unpack(global int* out, char small, int2 vector, Pair pair, float real) {
      out[0] = small; out[1] = vector.y; out[2] = pair.tag; out[3] = pair.count; out[4] = real * 2;
    }
    kernel void is_null(global const int* maybe, global int* out) { out[0] = maybe == 0; }
    kernel void sum_groups(global const int* in, global int* out, local int* scratch) {
      scratch[get_local_id(0)] = in[get_global_id(0)];
      barrier(CLK_LOCAL_MEM_FENCE);
      if (get_local_id(0) > 0) return;
      int sum = 0;
      for (size_t i = 0; i < get_local_size(0); ++i) sum += scratch[i];
      out[get_group_id(0)] = sum;
    }
    kernel void place(global int* out) {
      size_t at = 0;
      for (int i = 2; i >= 0; --i)
        at = at * get_global_size(i) + get_global_id(i) - get_global_offset(i);
      out[at] = get_global_id(0) + 10 * get_global_id(1) + 100 * get_global_id(2) +
                1000 * get_work_dim();
    }
    kernel __attribute__((reqd_work_group_size(2,1,1))) void in_pairs(global int* out) {
      out[0] = get_local_size(0);
    })";

struct Pair {
  cl_char tag;
  cl_int count;
};

void Unpack(std::span<cl_int> out, cl_char small, cl_int2 vector, Pair pair, float real) {
  std::ranges::copy(Ints{small, vector.s[1], pair.tag, pair.count, static_cast<cl_int>(real * 2)},
                    out.begin());
}

void IsNull(std::span<const cl_int> maybe, std::span<cl_int> out) {
  out[0] = maybe.data() == nullptr ? 1 : 0;
}

void SumGroups(NDRange range, std::span<const cl_int> in, std::span<cl_int> out,
               LocalSpan<cl_int> scratch) {
  const size_t size = range.local()[0];
  for (size_t group = 0; group < range.size() / size; ++group) {
    std::ranges::copy(in.subspan(group * size, size), scratch.begin());
    out[group] = std::reduce(scratch.data(), scratch.data() + size);
  }
}

void Place(NDRange range, std::span<cl_int> out) {
  const auto& [width, height, depth] = range.global();
  const auto& [x, y, z] = range.offset();
  for (size_t at = 0; at < range.size(); ++at) {
    out[at] = static_cast<cl_int>(x + at % width + 10 * (y + at / width % height) +
                                  100 * (z + at / width / height) + 1000 * range.dimensions());
  }
}

void InPairs(NDRange range, std::span<cl_int> out) {
  out[0] = static_cast<cl_int>(range.local()[0]);
}

class Kernels : public ContractTest {
 protected:
  void SetUp() override {
    ContractTest::SetUp();
    if (IsSkipped() || HasFatalFailure()) return;
    rig().DefineKernel("unpack", Unpack);
    rig().DefineKernel("is_null", IsNull);
    rig().DefineKernel("sum_groups", SumGroups, {.argument_names = {"in", "out", "scratch"}});
    rig().DefineKernel("place", Place);
    rig().DefineKernel("in_pairs", InPairs, {.required_local = {2, 1, 1}});
    program_ = Build(kSource, "-cl-kernel-arg-info");
  }

  cl_kernel Kernel(const char* name) { return NewKernel(program_, name); }
  size_t GroupLimit(cl_kernel kernel) {
    return Info<size_t>({kernel, device}, CL_KERNEL_WORK_GROUP_SIZE);
  }
  cl_int Run(cl_kernel kernel, cl_uint dimensions, const size_t* global,
             const size_t* local = nullptr, const size_t* offset = nullptr) {
    return cl->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, NO_EVENTS);
  }

  cl_program program_ = nullptr;
};
CLRIG_INSTANTIATE_ON_BACKENDS(Kernels);

TEST_P(Kernels, AreMadeByName) {
  cl_kernel kernel = Kernel("sum_groups");
  EXPECT_EQ(Text(kernel, CL_KERNEL_FUNCTION_NAME), "sum_groups");
  EXPECT_EQ(Text(kernel, CL_KERNEL_ATTRIBUTES), "");
  ExpectInfo<cl_uint>(kernel, CL_KERNEL_NUM_ARGS, 3);
  ExpectInfo(kernel, CL_KERNEL_CONTEXT, context);
  Ok(cl->clRetainKernel(kernel));
  ExpectInfo<cl_uint>(kernel, CL_KERNEL_REFERENCE_COUNT, 2);
  Ok(cl->clReleaseKernel(kernel));
  ExpectInfo<cl_uint>(kernel, CL_KERNEL_REFERENCE_COUNT, 1);
  Expect(CL_INVALID_VALUE, cl->clGetKernelInfo(kernel, kUnknown, 0, nullptr, nullptr));
  Expect(CL_INVALID_KERNEL_NAME, cl->clCreateKernel(program_, "sum", &error));
  Expect(CL_INVALID_VALUE, cl->clCreateKernel(program_, nullptr, &error));

  Release(program_);
  ExpectInfo(kernel, CL_KERNEL_PROGRAM, program_);
  ExpectInfo(program_, CL_PROGRAM_CONTEXT, context);
}

TEST_P(Kernels, AreMadeAllAtOnce) {
  NEEDS(HasCompiler());
  cl_uint count = 0;
  Ok(cl->clCreateKernelsInProgram(program_, 0, nullptr, &count));
  ASSERT_EQ(count, 5U);
  std::array<cl_kernel, 5> kernels{};
  Expect(CL_INVALID_VALUE, cl->clCreateKernelsInProgram(program_, 4, kernels.data(), nullptr));
  Ok(cl->clCreateKernelsInProgram(program_, 5, kernels.data(), nullptr));
  std::set<std::string> names;
  for (cl_kernel kernel : kernels) names.insert(Text(Adopt(kernel), CL_KERNEL_FUNCTION_NAME));
  EXPECT_EQ(names, (std::set<std::string>{"in_pairs", "is_null", "place", "sum_groups", "unpack"}));
  std::istringstream listed(Text(program_, CL_PROGRAM_KERNEL_NAMES));
  for (std::string name; std::getline(listed, name, ';');) EXPECT_EQ(names.erase(name), 1U) << name;
  EXPECT_TRUE(names.empty());
}

TEST_P(Kernels, DescribeTheirArgumentsIfBuiltToDoSo) {
  NEEDS(HasCompiler());
  const auto expect = [&](Subject argument, const char* name, const char* type, cl_uint address,
                          cl_bitfield qualifier) {
    EXPECT_EQ(Text(argument, CL_KERNEL_ARG_NAME), name);
    EXPECT_EQ(Text(argument, CL_KERNEL_ARG_TYPE_NAME), type);
    ExpectInfo(argument, CL_KERNEL_ARG_ADDRESS_QUALIFIER, address);
    ExpectInfo(argument, CL_KERNEL_ARG_TYPE_QUALIFIER, qualifier);
    ExpectInfo<cl_uint>(argument, CL_KERNEL_ARG_ACCESS_QUALIFIER, CL_KERNEL_ARG_ACCESS_NONE);
  };
  cl_kernel kernel = Kernel("sum_groups");
  expect({kernel, device, 0}, "in", "int*", CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_TYPE_CONST);
  expect({kernel, device, 1}, "out", "int*", CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_TYPE_NONE);
  expect({kernel, device, 2}, "scratch", "int*", CL_KERNEL_ARG_ADDRESS_LOCAL,
         CL_KERNEL_ARG_TYPE_NONE);
  expect({NewKernel(Build(kScaleSource, "-cl-kernel-arg-info"), "scale"), device, 2}, "factor",
         "int", CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_TYPE_NONE);
  Expect(CL_INVALID_ARG_INDEX, Ask({kernel, device, 3}, CL_KERNEL_ARG_NAME));
  Expect(CL_INVALID_VALUE, cl->clGetKernelArgInfo(kernel, 0, kUnknown, 0, nullptr, nullptr));
  Expect(CL_KERNEL_ARG_INFO_NOT_AVAILABLE,
         Ask(NewKernel(Build(kScaleSource, "-w"), "scale"), CL_KERNEL_ARG_NAME));
}

TEST_P(Kernels, DescribeTheirWorkGroups) {
  cl_kernel kernel = Kernel("sum_groups");
  EXPECT_LE(GroupLimit(kernel), Info<size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE));
  ExpectInfo(kernel, CL_KERNEL_WORK_GROUP_SIZE, GroupLimit(kernel));
  EXPECT_GE(Info<size_t>({kernel, device}, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE), 1U);
  Info<cl_ulong>({kernel, device}, CL_KERNEL_PRIVATE_MEM_SIZE);
  ExpectList<size_t>({kernel, device}, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, {0, 0, 0});
  const auto own = Info<cl_ulong>({kernel, device}, CL_KERNEL_LOCAL_MEM_SIZE);
  Ok(cl->clSetKernelArg(kernel, 2, 512, nullptr));
  ExpectInfo<cl_ulong>({kernel, device}, CL_KERNEL_LOCAL_MEM_SIZE, own + 512);
  Expect(CL_INVALID_VALUE, Ask({kernel, device}, CL_KERNEL_GLOBAL_WORK_SIZE));
  Expect(CL_INVALID_VALUE,
         cl->clGetKernelWorkGroupInfo(kernel, device, kUnknown, 0, nullptr, nullptr));
}

TEST_P(Kernels, TakeScalarsVectorsAndStructs) {
  cl_kernel kernel = Kernel("unpack");
  cl_mem out = NewBuffer(20);
  SetArguments(kernel, out, cl_char{-3}, cl_int2{{4, 5}}, Pair{6, 70000}, 4.5F);
  Ok(cl->clEnqueueTask(queue, kernel, NO_EVENTS));
  EXPECT_EQ(ReadInts(out), (Ints{-3, 5, 6, 70000, 9}));
}

TEST_P(Kernels, TakeNullInBothForms) {
  cl_kernel kernel = Kernel("is_null");
  cl_mem out = NewBuffer(4);
  const auto is_null = [&](const cl_mem* value) {
    SetArguments(kernel, out, out);
    Ok(cl->clSetKernelArg(kernel, 0, sizeof(cl_mem), value));
    Ok(Launch(kernel, 1));
    return ReadInts(out)[0];
  };
  cl_mem null = nullptr;
  EXPECT_EQ((Ints{is_null(nullptr), is_null(&out), is_null(&null)}), (Ints{1, 0, 1}));
}

TEST_P(Kernels, TakeSubBuffersAndTheirArgumentsAsTheyWereAtTheLaunch) {
  const size_t origin = SubBufferAlignment();
  cl_mem whole = BufferOfInts(Ints(origin, 1));
  cl_mem part = SubBuffer(whole, origin, 8);
  cl_kernel kernel = Scale(part, part, 2);
  cl_event gate = NewUserEvent();
  Ok(cl->clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, Xyz{2}, nullptr, 1, &gate, nullptr));
  SetArguments(kernel, part, whole, 5);
  Ok(Launch(kernel, 1));
  Ok(cl->clSetUserEventStatus(gate, CL_COMPLETE));
  Release(kernel);
  Ints expected(origin, 1);
  expected[0] = 10;
  expected[origin / 4] = expected[origin / 4 + 1] = 2;
  EXPECT_EQ(ReadInts(whole), expected);
}

TEST_P(Kernels, AreClonedWithTheirArguments) {
  cl_mem values = BufferOfInts({1});
  cl_kernel original = Scale(values, values, 2);
  cl_kernel clone = Own(cl->clCloneKernel(original, &error));
  ExpectInfo<cl_uint>(clone, CL_KERNEL_REFERENCE_COUNT, 1);
  SetArguments(original, values, values, 5);
  Ok(Launch(original, 1));
  Release(original);
  Ok(Launch(clone, 1));
  EXPECT_EQ(ReadInts(values), Ints{10});
}

TEST_P(Kernels, RefuseBadArgumentsAndKeepTheOldOnes) {
  cl_mem values = BufferOfInts({1});
  cl_kernel kernel = Scale(values, values, 3);
  const cl_long wide = 7;
  Expect(CL_INVALID_ARG_INDEX, cl->clSetKernelArg(kernel, 3, 4, &wide));
  Expect(CL_INVALID_ARG_SIZE, cl->clSetKernelArg(kernel, 2, 8, &wide));
  Expect(CL_INVALID_ARG_SIZE, cl->clSetKernelArg(kernel, 2, 2, &wide));
  Expect(CL_INVALID_ARG_VALUE, cl->clSetKernelArg(kernel, 2, 4, nullptr));
  Expect(CL_INVALID_ARG_SIZE, cl->clSetKernelArg(kernel, 0, 4, &values));
  Ok(Launch(kernel, 1));
  EXPECT_EQ(ReadInts(values), Ints{3});

  Expect(OrPocl(CL_INVALID_ARG_SIZE, CL_SUCCESS),
         cl->clSetKernelArg(Kernel("unpack"), 3, 4, &wide));
  kernel = Kernel("sum_groups");
  Expect(CL_INVALID_ARG_SIZE, cl->clSetKernelArg(kernel, 2, 0, nullptr));
  Expect(CL_INVALID_ARG_VALUE, cl->clSetKernelArg(kernel, 2, 8, &wide));
  SetArguments(kernel, values, values);
  Expect(CL_INVALID_KERNEL_ARGS, Launch(kernel, 1));
  Expect(CL_INVALID_KERNEL_ARGS, cl->clEnqueueTask(queue, kernel, NO_EVENTS));
}

TEST_P(Kernels, RunInGroupsWithLocalMemory) {
  cl_kernel kernel = Kernel("sum_groups");
  NEEDS(GroupLimit(kernel) >= 3);
  cl_mem out = NewBuffer(8);
  SetArguments(kernel, BufferOfInts({1, 2, 3, 40, 50, 60}), out);
  Ok(cl->clSetKernelArg(kernel, 2, 12, nullptr));
  Ok(Run(kernel, 1, Xyz{6}, Xyz{3}));
  EXPECT_EQ(ReadInts(out), (Ints{6, 150}));

  Expect(CL_INVALID_WORK_GROUP_SIZE, Run(kernel, 1, Xyz{5}, Xyz{3}));
  Ok(cl->clSetKernelArg(kernel, 2, Info<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE) + 1, nullptr));
  if (UnlessPocl("aborts on too much local memory"))
    Expect(CL_OUT_OF_RESOURCES, Run(kernel, 1, Xyz{6}, Xyz{3}));
}

TEST_P(Kernels, RunOverEveryDimensionWithOffsets) {
  cl_kernel kernel = Kernel("place");
  cl_mem out = NewBuffer(16);
  SetArguments(kernel, out);
  Ok(Run(kernel, 1, Xyz{4, 9, 9}, nullptr, Xyz{3, 9, 9}));
  EXPECT_EQ(ReadInts(out), (Ints{1003, 1004, 1005, 1006}));
  Ok(Run(kernel, 2, Xyz{2, 2, 9}, Xyz{1, 1, 9}));
  EXPECT_EQ(ReadInts(out), (Ints{2000, 2001, 2010, 2011}));
  Ok(Run(kernel, 3, Xyz{1, 2, 2}, nullptr, Xyz{1, 2, 3}));
  EXPECT_EQ(ReadInts(out), (Ints{3321, 3331, 3421, 3431}));
}

TEST_P(Kernels, DoNothingOverAnEmptyRange) {
  cl_kernel kernel = Kernel("is_null");
  cl_mem out = BufferOfInts({7});
  SetArguments(kernel, out, out);
  Ok(Run(kernel, 1, Xyz{0}));
  Ok(Run(kernel, 2, Xyz{4, 0}, Xyz{1, 1}));
  Ok(Run(kernel, 1, nullptr));
  EXPECT_EQ(ReadInts(out), Ints{7});
}

TEST_P(Kernels, RefuseBadRanges) {
  cl_kernel kernel = Kernel("is_null");
  SetArguments(kernel, NewBuffer(4), NewBuffer(4));
  const size_t ones[] = {1, 1, 1, 1};
  const size_t limit = GroupLimit(kernel);
  Expect(CL_INVALID_WORK_DIMENSION, Run(kernel, 0, ones));
  Expect(CL_INVALID_WORK_DIMENSION, Run(kernel, 4, ones));
  Expect(CL_INVALID_WORK_GROUP_SIZE, Run(kernel, 1, Xyz{limit + 1}, Xyz{limit + 1}));
  Expect(CL_INVALID_WORK_GROUP_SIZE, Run(kernel, 2, Xyz{limit, 2}, Xyz{limit, 2}));
  Expect(OrPocl(CL_INVALID_WORK_GROUP_SIZE, CL_SUCCESS), Run(kernel, 1, ones, Xyz{0}));
  Expect(OrPocl(CL_INVALID_GLOBAL_OFFSET, CL_SUCCESS),
         Run(kernel, 1, Xyz{2}, nullptr, Xyz{std::numeric_limits<size_t>::max()}));
  Ok(cl->clFinish(queue));
}

TEST_P(Kernels, KeepToARequiredGroupSize) {
  cl_kernel kernel = Kernel("in_pairs");
  NEEDS(GroupLimit(kernel) >= 2);
  ExpectList<size_t>({kernel, device}, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, {2, 1, 1});
  if (UnlessPocl("rewrites the attribute")) {
    EXPECT_EQ(Text(kernel, CL_KERNEL_ATTRIBUTES),
              HasCompiler() ? "reqd_work_group_size(2,1,1)" : "");
  }
  cl_mem out = NewBuffer(4);
  SetArguments(kernel, out);
  Ok(Run(kernel, 1, Xyz{4}, Xyz{2}));
  EXPECT_EQ(ReadInts(out), Ints{2});
  Expect(CL_INVALID_WORK_GROUP_SIZE, Run(kernel, 1, Xyz{4}, Xyz{1}));
  Expect(CL_INVALID_WORK_GROUP_SIZE, cl->clEnqueueTask(queue, kernel, NO_EVENTS));
  Expect(OrPocl(CL_SUCCESS, CL_INVALID_WORK_GROUP_SIZE), Run(kernel, 1, Xyz{4}));
  EXPECT_EQ(ReadInts(out), Ints{2});
}

using NativeKernels = ContractTest;
CLRIG_INSTANTIATE_ON_BACKENDS(NativeKernels);

struct Addition {
  cl_int amount;
  void* values;
};

void CL_CALLBACK Add(void* arguments) {
  const auto& [amount, values] = *static_cast<Addition*>(arguments);
  static_cast<cl_int*>(values)[1] += amount;
}

TEST_P(NativeKernels, GetACopyOfTheirArgumentsWithPointersForBuffers) {
  cl_mem buffer = BufferOfInts({1, 2});
  Addition addition = {40, buffer};
  const void* place = &addition.values;
  const auto enqueue = [&](raw::NativeKernel function, void* arguments, size_t size, cl_uint count,
                           const cl_mem* buffers, const void** places) {
    return cl->clEnqueueNativeKernel(queue, function, arguments, size, count, buffers, places,
                                     NO_EVENTS);
  };
  constexpr size_t kSize = sizeof(addition);
  Expect(HasNativeKernels() ? CL_SUCCESS : CL_INVALID_OPERATION,
         enqueue(Add, &addition, kSize, 1, &buffer, &place));
  NEEDS(HasNativeKernels());
  EXPECT_EQ(addition.values, buffer);
  addition.amount = 0;
  EXPECT_EQ(ReadInts(buffer), (Ints{1, 42}));

  Expect(CL_INVALID_VALUE, enqueue(nullptr, &addition, kSize, 1, &buffer, &place));
  Expect(CL_INVALID_VALUE, enqueue(Add, nullptr, kSize, 0, nullptr, nullptr));
  Expect(CL_INVALID_VALUE, enqueue(Add, nullptr, 0, 1, &buffer, &place));
  Expect(CL_INVALID_VALUE, enqueue(Add, &addition, 0, 0, nullptr, nullptr));
  Expect(CL_INVALID_VALUE, enqueue(Add, &addition, kSize, 1, nullptr, &place));
  Expect(CL_INVALID_VALUE, enqueue(Add, &addition, kSize, 1, &buffer, nullptr));
  Expect(CL_INVALID_VALUE, enqueue(Add, &addition, kSize, 0, &buffer, nullptr));
  Expect(CL_INVALID_VALUE, enqueue(Add, &addition, kSize, 0, nullptr, &place));
}

}  // namespace
}  // namespace clrig::contract
