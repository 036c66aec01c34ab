// Programs, kernels and launches, call by call.

#include <array>
#include <chrono>
#include <cstdint>
#include <stdexcept>

#include "tests/runtime/mock/fixture.h"

namespace clrig::test {
namespace {

using testing::Pointee;
using testing::StrEq;

class MockProgram : public MockTest {
 public:
  Program program = New<Program>();
  Binary bytes = Binary(5);
};

TEST_F(MockProgram, IsMadeFromSourceThatNeedNotBeTerminated) {
  EXPECT_CALL(api, clCreateProgramWithSource(context.get(), _, _, _, _))
      .With(HasSource("kernel"))
      .WillOnce(ReturnNewHandle());
  EXPECT_CALL(api, clCreateProgramWithSource)
      .With(HasSource(""))
      .WillOnce(FailWith(CL_INVALID_VALUE));
  constexpr std::string_view kText = "kernel and more";
  EXPECT_TRUE(Program::FromSource(context, kText.substr(0, 6)));
  EXPECT_THAT(ErrorOf([&] { Program::FromSource(context, kText.substr(0, 0)); }),
              HasSubstr("0 bytes of source"));
}

TEST_F(MockProgram, IsMadeFromIlWhereADeviceTakesIt) {
  const auto make = [&] { return Program::FromIl(context, bytes); };
  Answer(CL_DEVICE_IL_VERSION, "");
  EXPECT_THAT(ErrorOf(make), HasSubstr("no device of the context takes programs as IL"));
  Answer(CL_DEVICE_IL_VERSION, "SPIR-V_1.2");
  EXPECT_CALL(api, clCreateProgramWithIL(context.get(), bytes.data(), 5, _))
      .WillOnce(ReturnNewHandle())
      .WillOnce(FailWith(CL_INVALID_VALUE));
  EXPECT_TRUE(make());
  EXPECT_EQ(ErrorOf(make), "clCreateProgramWithIL failed with CL_INVALID_VALUE: 5 bytes of IL");
  Answer(CL_DEVICE_VERSION, "OpenCL 1.2 old");  // It does not know CL_DEVICE_IL_VERSION.
  EXPECT_CALL(api, clGetDeviceInfo).With(Queries(CL_DEVICE_IL_VERSION)).Times(0);
  EXPECT_THAT(ErrorOf(make), HasSubstr("no device of the context takes programs as IL"));
  Answer(CL_PLATFORM_VERSION, "OpenCL 2.0 old");
  EXPECT_THAT(ErrorOf(make), HasSubstr("it needs OpenCL 2.1"));
}

TEST_F(MockProgram, ABinaryIsNotBlamedOnADeviceThatGaveNoStatus) {
  const std::vector<Device> devices = {device, Device(table, NewHandle<cl_device_id>())};
  EXPECT_CALL(api, clCreateProgramWithBinary)
      .WillOnce(testing::DoAll(testing::SetArgPointee<5>(CL_INVALID_BINARY),
                               testing::SetArgPointee<6>(CL_INVALID_BINARY), Return(nullptr)));
  EXPECT_THAT(ErrorOf([&] { Program::FromBinaries(context, devices, {bytes, bytes}); }),
              HasSubstr("device 0 (Chip) refused a binary of 5 bytes with CL_INVALID_BINARY; "
                        "device 1 (Chip) gave no status for a binary of 5 bytes"));
  EXPECT_THAT(ErrorOf([&] { Program::FromBinaries(context, devices, {bytes}); }),
              HasSubstr("there are 1 for 2 devices"));
}

TEST_F(MockProgram, GivesOneBinaryForEachDevice) {
  EXPECT_CALL(api, clGetProgramInfo(program.get(), _, _, _, _))
      .WillRepeatedly(ReturnBinaries({"ab", "", "c"}));
  EXPECT_TRUE((program.Binaries() ==
               std::vector<Binary>{{std::byte{'a'}, std::byte{'b'}}, {}, {std::byte{'c'}}}));
  EXPECT_CALL(api, clGetProgramInfo)
      .With(Queries(CL_PROGRAM_BINARIES))
      .WillOnce(FailWith(CL_OUT_OF_HOST_MEMORY));
  EXPECT_EQ(CodeOf([&] { program.Binaries(); }), "CL_OUT_OF_HOST_MEMORY");
}

TEST_F(MockProgram, AFailedBuildCarriesItsLog) {
  EXPECT_CALL(api, clBuildProgram(program.get(), 0, nullptr, nullptr, nullptr, nullptr));
  EXPECT_CALL(api, clBuildProgram(program.get(), 1, Pointee(device.get()), StrEq("-DN=1"), nullptr,
                                  nullptr))
      .WillOnce(FailWith(CL_BUILD_PROGRAM_FAILURE));
  Answer(CL_PROGRAM_BUILD_LOG, "1:2: error");
  program.Build();
  const auto error = Caught<BuildError>([&] { program.Build({"-DN=1", {device}}); });
  EXPECT_EQ(error.log(), "1:2: error");
  EXPECT_STREQ(error.what(),
               "clBuildProgram failed with CL_BUILD_PROGRAM_FAILURE: the program, with options "
               "\"-DN=1\"\n1:2: error");
}

TEST_F(MockProgram, AFailedBuildIsReportedEvenIfItsLogCannotBeRead) {
  EXPECT_CALL(api, clBuildProgram).WillOnce(FailWith(CL_INVALID_BUILD_OPTIONS));
  EXPECT_CALL(api, clGetProgramBuildInfo).WillOnce(FailWith(CL_OUT_OF_HOST_MEMORY));
  EXPECT_EQ(CodeOf([&] { program.Build(); }), "CL_INVALID_BUILD_OPTIONS");
}

TEST_F(MockProgram, ABuildsCallbackMayComeAfterTheCallerHasDroppedTheProgram) {
  raw::ProgramCallback notify = nullptr;
  void* user_data = nullptr;
  EXPECT_CALL(api, clBuildProgram)
      .WillOnce(testing::DoAll(testing::SaveArg<4>(&notify), testing::SaveArg<5>(&user_data),
                               Return(CL_SUCCESS)));
  Answer<cl_build_status>(CL_PROGRAM_BUILD_STATUS, CL_BUILD_SUCCESS);
  cl_program raw_program = program.get();
  std::future<void> built = program.BuildAsync({}, [&](const Program& given) {
    EXPECT_EQ(given.get(), raw_program);
    throw std::range_error("from the callback");
  });
  program = {};
  EXPECT_EQ(built.wait_for(std::chrono::seconds(0)), std::future_status::timeout);
  EXPECT_CALL(api, clReleaseProgram(raw_program));
  notify(raw_program, user_data);
  EXPECT_THROW(built.get(), std::range_error);
}

TEST_F(MockProgram, AFailedBuildRunsItsCallbackOnceWhateverTheDriverDoes) {
  EXPECT_CALL(api, clBuildProgram)
      .WillOnce(RunCallback())
      .WillOnce(RunCallback(CL_BUILD_PROGRAM_FAILURE))
      .WillOnce(FailWith(CL_BUILD_PROGRAM_FAILURE))
      .WillOnce(FailWith(CL_INVALID_DEVICE));
  Answer<cl_build_status>(CL_PROGRAM_BUILD_STATUS, CL_BUILD_ERROR);
  Answer(CL_PROGRAM_BUILD_LOG, "bad");
  int calls = 0;
  const auto start = [&] { return program.BuildAsync({}, [&](const Program&) { ++calls; }); };
  for (int expected = 1; expected <= 3; ++expected) {
    std::future<void> built = start();
    EXPECT_EQ(Caught<BuildError>([&] { built.get(); }).log(), "bad");
    EXPECT_EQ(calls, expected);
  }
  EXPECT_EQ(CodeOf(start), "CL_INVALID_DEVICE");
  EXPECT_EQ(calls, 3);
}

TEST_F(MockProgram, CompilesWithNamedHeaders) {
  const auto header = New<Program>();
  Answer(CL_PROGRAM_BUILD_LOG, "no header");
  EXPECT_CALL(api,
              clCompileProgram(program.get(), 0, nullptr, StrEq("-w"), 1, Pointee(header.get()),
                               Pointee(StrEq("a/b.h")), nullptr, nullptr));
  EXPECT_CALL(api, clCompileProgram(program.get(), 0, nullptr, nullptr, 0, nullptr, nullptr,
                                    nullptr, nullptr))
      .WillOnce(FailWith(CL_COMPILE_PROGRAM_FAILURE));
  program.Compile({{"a/b.h", header}}, {"-w"});
  EXPECT_EQ(Caught<BuildError>([&] { program.Compile({}); }).log(), "no header");
}

TEST_F(MockProgram, LinksAndReleasesTheProgramThatHeldAFailuresLog) {
  Answer(CL_PROGRAM_BUILD_LOG, "undefined");
  EXPECT_CALL(api, clLinkProgram(context.get(), 0, nullptr, StrEq("-create-library"), 1,
                                 Pointee(program.get()), nullptr, nullptr, _))
      .WillOnce(ReturnNewHandle())
      .WillOnce(testing::DoAll(testing::SetArgPointee<8>(CL_LINK_PROGRAM_FAILURE),
                               Return(NewHandle<cl_program>())))
      .WillOnce(FailWith(CL_INVALID_LINKER_OPTIONS));
  const auto link = [&] { return Program::Link(context, {program}, {"-create-library"}); };
  EXPECT_TRUE(link());
  EXPECT_EQ(Caught<BuildError>(link).log(), "undefined");
  EXPECT_EQ(ErrorOf(link), "clLinkProgram failed with CL_INVALID_LINKER_OPTIONS: 1 program");
}

class MockKernel : public MockProgram {
 public:
  MockKernel() {
    EXPECT_CALL(api, clCreateKernel(program.get(), StrEq("blur"), _)).WillOnce(ReturnNewHandle());
    kernel = Kernel(program, "blur");
  }

  Kernel kernel;
};

template <class T>
concept IsArgument = requires(Kernel kernel, T argument) { kernel.SetArg(0, argument); };
static_assert(IsArgument<cl_float4> && IsArgument<Buffer<int>> && IsArgument<Image>);
static_assert(!IsArgument<float*> && !IsArgument<std::span<float>> && !IsArgument<bool> &&
              !IsArgument<std::vector<int>> && !IsArgument<decltype(Buffer<int>().Slice(0, 0))>);

TEST_F(MockKernel, AnUnknownNameListsTheProgramsKernels) {
  EXPECT_CALL(api, clCreateKernel).WillOnce(FailWith(CL_INVALID_KERNEL_NAME));
  Answer(CL_PROGRAM_KERNEL_NAMES, "blur;sum");
  EXPECT_EQ(
      ErrorOf([&] { const Kernel unknown(program, "blurr"); }),
      R"(clCreateKernel failed with CL_INVALID_KERNEL_NAME: kernel "blurr"; the program has "blur;sum")");
}

TEST_F(MockKernel, AllAreMadeAndNoneLeaksIfNamingOneFails) {
  EXPECT_CALL(api, clCreateKernelsInProgram(program.get(), _, _, _))
      .WillRepeatedly(ReturnList({NewHandle<cl_kernel>(), NewHandle<cl_kernel>()}));
  Answer(CL_KERNEL_FUNCTION_NAME, "sum");
  EXPECT_EQ(Kernel::All(program).at(1).name(), "sum");
  EXPECT_CALL(api, clGetKernelInfo).WillOnce(FailWith(CL_OUT_OF_HOST_MEMORY));
  EXPECT_EQ(CodeOf([&] { Kernel::All(program); }), "CL_OUT_OF_HOST_MEMORY");
}

TEST_F(MockKernel, SetsEveryKindOfArgumentInOrder) {
  const Buffer<int> buffer = NewBuffer<int>(4);
  const auto sampler = New<Sampler>();
  const InSequence in_order;
  EXPECT_CALL(api, clSetKernelArg(kernel.get(), _, _, _)).With(SetsArg(0, 2.5F));
  EXPECT_CALL(api, clSetKernelArg).With(SetsArg(1, buffer.get()));
  EXPECT_CALL(api, clSetKernelArg).With(SetsLocalArg(2, 512));
  EXPECT_CALL(api, clSetKernelArg).With(SetsArg(3, sampler.get()));
  EXPECT_CALL(api, clSetKernelArg).With(SetsArg(4, cl_mem{}));
  EXPECT_CALL(api, clSetKernelArg).With(SetsArg(5, buffer.get()));
  EXPECT_CALL(api, clSetKernelArg(_, 6, 5, bytes.data()));
  kernel.SetArgs(2.5F, buffer, Local<double>(64), sampler, nullptr, buffer.get());
  kernel.SetArgBytes(6, bytes);
}

TEST_F(MockKernel, ABadArgumentIsNamed) {
  EXPECT_CALL(api, clSetKernelArg)
      .WillOnce(Return(CL_SUCCESS))
      .WillOnce(FailWith(CL_INVALID_ARG_SIZE));
  EXPECT_EQ(
      ErrorOf([&] { kernel.SetArgs(1, 2.0, 3); }),
      R"(clSetKernelArg failed with CL_INVALID_ARG_SIZE: argument 1 of kernel "blur", 8 bytes)");
  EXPECT_THAT(ErrorOf([&] { kernel.SetArg(0, Buffer<int>()); }),
              HasSubstr("the memory object is empty"));
  EXPECT_THAT(ErrorOf([&] { Local<int>(SIZE_MAX); }), HasSubstr("overflows"));
}

TEST_F(MockKernel, IsQueriedForADeviceOrAnArgument) {
  EXPECT_CALL(api, clGetKernelWorkGroupInfo(kernel.get(), device.get(),
                                            CL_KERNEL_COMPILE_WORK_GROUP_SIZE, _, _, _))
      .WillOnce(ReturnInfoArray<size_t>({4, 2, 1}));
  EXPECT_CALL(api, clGetKernelArgInfo(kernel.get(), 3, CL_KERNEL_ARG_NAME, _, _, _))
      .WillOnce(ReturnInfo("out"))
      .WillOnce(ReturnInfo("out"))
      .WillOnce(FailWith(CL_KERNEL_ARG_INFO_NOT_AVAILABLE));
  EXPECT_THAT(kernel.WorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device),
              ElementsAre(4, 2, 1));
  EXPECT_EQ(kernel.ArgInfo<CL_KERNEL_ARG_NAME>(3), "out");
  EXPECT_EQ(CodeOf([&] { kernel.ArgInfo<CL_KERNEL_ARG_NAME>(3); }),
            "CL_KERNEL_ARG_INFO_NOT_AVAILABLE");
}

TEST_F(MockKernel, LaunchesOneWorkItemByDefault) {
  EXPECT_CALL(api, clEnqueueNDRangeKernel(queue.get(), kernel.get(), 1, nullptr, Pointee(1),
                                          nullptr, 0, nullptr, nullptr));
  queue.Launch(kernel);
}

TEST_F(MockKernel, LaunchesARangeWithGroupsAndAnOffset) {
  Pin(
      EXPECT_CALL(api, clEnqueueNDRangeKernel)
          .With(AllOf(HasGlobalSize(640, 480), HasLocalSize(16, 8), HasGlobalOffset(0, 4),
                      WaitsFor(gate.get()))),
      [&] { queue.Launch(kernel, NDRange(640, 480).WithLocal({16, 8}).WithOffset({0, 4}), sync); },
      "clEnqueueNDRangeKernel", R"(kernel "blur" over 640 x 480 in groups of 16 x 8 from (0, 4))");
}

TEST_F(MockKernel, ARangeCountsPast32BitsAndRefusesToWrap) {
  const NDRange range(16, 256, 1048576);
  EXPECT_EQ(range.size(), size_t{1} << 32);
  EXPECT_CALL(api, clEnqueueNDRangeKernel).With(HasGlobalSize(16, 256, 1048576));
  EXPECT_CALL(api, clEnqueueNDRangeKernel).With(HasGlobalSize(size_t{1} << 32));
  queue.Launch(kernel, range);
  queue.Launch(kernel, range.size());
  EXPECT_THAT(ErrorOf([&] { NDRange(range.size(), range.size()).size(); }), HasSubstr("overflows"));
  EXPECT_THAT(ErrorOf([&] { static_cast<void>(range.WithLocal({4})); }),
              HasSubstr("1 value for a range of 3 dimensions"));
  EXPECT_THAT(ErrorOf([&] { NDRange(std::array<size_t, 4>{}).size(); }),
              HasSubstr("1 to 3 dimensions, not 4"));
}

}  // namespace
}  // namespace clrig::test
