// Programs: from source and from binaries, built in one step or compiled and linked.

#include "clrig/tests/contract/host.h"

namespace clrig::contract {
namespace {

// No device here has this version of the language, so the compiler must fail.
constexpr const char* kMissingLanguage = "-cl-std=CL2.2";

class Programs : public ContractTest {
 protected:
  void SetUp() override {
    ContractTest::SetUp();
    if (IsSkipped() || HasFatalFailure()) return;
    NEEDS(HasCompiler());
  }

  cl_int BuildWith(cl_program program, const char* options = nullptr) {
    return cl->clBuildProgram(program, 0, nullptr, options, nullptr, nullptr);
  }
  cl_int CompileWith(cl_program program, const char* options = nullptr) {
    return cl->clCompileProgram(program, 0, nullptr, options, 0, nullptr, nullptr, nullptr,
                                nullptr);
  }
  cl_program Compiled(const char* source) {
    cl_program program = FromSource(source);
    Ok(CompileWith(program));
    return program;
  }
  cl_program Link(const std::vector<cl_program>& parts, const char* options = nullptr) {
    return cl->clLinkProgram(context, 0, nullptr, options, parts.size(), parts.data(), nullptr,
                             nullptr, &error);
  }

  Bytes BinaryOf(cl_program program) {
    Bytes binary(Info<size_t>(program, CL_PROGRAM_BINARY_SIZES));
    uint8_t* place = binary.data();
    size_t size = 0;
    Expect(CL_INVALID_VALUE,
           cl->clGetProgramInfo(program, CL_PROGRAM_BINARIES, 1, &place, nullptr));
    Ok(cl->clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(place), &place, &size));
    EXPECT_EQ(size, sizeof(place));
    return binary;
  }
  cl_program FromBinary(const Bytes& binary) {
    const size_t size = binary.size();
    const uint8_t* bytes = binary.data();
    status_ = kUnknown;
    return cl->clCreateProgramWithBinary(context, 1, &device, &size, &bytes, &status_, &error);
  }

  void ExpectState(cl_program program, cl_build_status status, cl_program_binary_type type,
                   Where where = Where::current()) {
    ExpectInfo({program, device}, CL_PROGRAM_BUILD_STATUS, status, where);
    ExpectInfo({program, device}, CL_PROGRAM_BINARY_TYPE, type, where);
  }
  void ExpectToScale(cl_program program) {
    cl_mem values = BufferOfInts({1, 2});
    cl_kernel kernel = NewKernel(program, "scale");
    SetArguments(kernel, values, values, 4);
    Ok(Launch(kernel, 2));
    EXPECT_EQ(ReadInts(values), (Ints{4, 8}));
  }

  cl_int status_ = 0;
};
CLRIG_INSTANTIATE_ON_BACKENDS(Programs);

TEST_P(Programs, JoinTheirStrings) {
  const char* strings[] = {"// one\nunread", "// two\n", kScaleSource};
  cl_program program =
      Own(cl->clCreateProgramWithSource(context, 3, strings, Xyz{7, 0, 0}, &error));
  EXPECT_EQ(Text(program, CL_PROGRAM_SOURCE), std::string("// one\n// two\n") + kScaleSource);
  Expect(CL_INVALID_VALUE, cl->clCreateProgramWithSource(context, 0, strings, nullptr, &error));
  if (UnlessPocl("reads a null list"))
    Expect(CL_INVALID_VALUE, cl->clCreateProgramWithSource(context, 1, nullptr, nullptr, &error));
  strings[1] = nullptr;
  Expect(CL_INVALID_VALUE, cl->clCreateProgramWithSource(context, 2, strings, nullptr, &error));
}

TEST_P(Programs, HaveNothingBeforeTheyAreBuilt) {
  cl_program program = FromSource(kScaleSource);
  ExpectInfo(program, CL_PROGRAM_CONTEXT, context);
  ExpectInfo<cl_uint>(program, CL_PROGRAM_NUM_DEVICES, 1);
  ExpectList(program, CL_PROGRAM_DEVICES, {device});
  Ok(cl->clRetainProgram(program));
  ExpectInfo<cl_uint>(program, CL_PROGRAM_REFERENCE_COUNT, 2);
  Ok(cl->clReleaseProgram(program));
  ExpectInfo<cl_uint>(program, CL_PROGRAM_REFERENCE_COUNT, 1);
  ExpectState(program, CL_BUILD_NONE, CL_PROGRAM_BINARY_TYPE_NONE);
  EXPECT_EQ(Text({program, device}, CL_PROGRAM_BUILD_OPTIONS), "");
  if (UnlessPocl("refuses these queries before a build")) {
    EXPECT_EQ(Text({program, device}, CL_PROGRAM_BUILD_LOG), "");
    ExpectList<size_t>(program, CL_PROGRAM_BINARY_SIZES, {0});
  }
  Expect(CL_INVALID_PROGRAM_EXECUTABLE, Ask(program, CL_PROGRAM_NUM_KERNELS));
  Expect(CL_INVALID_PROGRAM_EXECUTABLE, Ask(program, CL_PROGRAM_KERNEL_NAMES));
  Expect(OrPocl(CL_INVALID_PROGRAM_EXECUTABLE, CL_SUCCESS),
         Ask(program, CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT));
  cl_uint count = 0;
  Expect(CL_INVALID_PROGRAM_EXECUTABLE, cl->clCreateKernel(program, "scale", &error));
  Expect(CL_INVALID_PROGRAM_EXECUTABLE, cl->clCreateKernelsInProgram(program, 0, nullptr, &count));
  Expect(CL_INVALID_VALUE, cl->clGetProgramInfo(program, kUnknown, 0, nullptr, nullptr));
  Expect(CL_INVALID_VALUE,
         cl->clGetProgramBuildInfo(program, device, kUnknown, 0, nullptr, nullptr));
}

TEST_P(Programs, AreBuiltAgainOnlyWithoutKernels) {
  constexpr const char* kOptions = "-D UNUSED=1 -cl-mad-enable -cl-std=CL1.2 -w";
  cl_program program = FromSource(kScaleSource);
  Ok(cl->clBuildProgram(program, 1, &device, kOptions, nullptr, nullptr));
  ExpectState(program, CL_BUILD_SUCCESS, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
  EXPECT_EQ(Text({program, device}, CL_PROGRAM_BUILD_OPTIONS), kOptions);
  ExpectInfo<size_t>(program, CL_PROGRAM_NUM_KERNELS, 1);
  EXPECT_EQ(Text(program, CL_PROGRAM_KERNEL_NAMES), "scale");
  ExpectInfo<size_t>({program, device}, CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, 0);

  cl_kernel kernel = NewKernel(program, "scale");
  Expect(CL_INVALID_OPERATION, BuildWith(program));
  Expect(CL_INVALID_OPERATION, CompileWith(program));
  Release(kernel);
  if (UnlessPocl("sometimes crashes around the unloading of its compiler")) {
    Ok(cl->clUnloadPlatformCompiler(platform));
    Ok(cl->clUnloadCompiler());
  }
  Ok(BuildWith(program));
  EXPECT_EQ(Text({program, device}, CL_PROGRAM_BUILD_OPTIONS), "");
  ExpectToScale(program);
}

TEST_P(Programs, FailWithALog) {
  if (!UnlessPocl("compiles a version of the language that its device does not list")) return;
  cl_program program = FromSource(kScaleSource);
  Expect(CL_COMPILE_PROGRAM_FAILURE, CompileWith(program, kMissingLanguage));
  Ok(BuildWith(program));
  Expect(CL_BUILD_PROGRAM_FAILURE, BuildWith(program, kMissingLanguage));
  ExpectState(program, CL_BUILD_ERROR, CL_PROGRAM_BINARY_TYPE_NONE);
  EXPECT_NE(Text({program, device}, CL_PROGRAM_BUILD_LOG), "");
  Expect(CL_INVALID_PROGRAM_EXECUTABLE, cl->clCreateKernel(program, "scale", &error));
}

TEST_P(Programs, RefuseBadArgumentsToBuildAndCompile) {
  cl_program program = FromSource(kScaleSource);
  Expect(CL_INVALID_VALUE, cl->clBuildProgram(program, 1, nullptr, "", nullptr, nullptr));
  Expect(CL_INVALID_VALUE, cl->clBuildProgram(program, 0, &device, "", nullptr, nullptr));
  Expect(CL_INVALID_VALUE, cl->clBuildProgram(program, 0, nullptr, "", nullptr, this));
  Expect(CL_INVALID_BUILD_OPTIONS, BuildWith(program, "-no-such-option"));
  Expect(OrPocl(CL_INVALID_BUILD_OPTIONS, CL_SUCCESS), BuildWith(program, "-create-library"));
  Expect(CL_INVALID_COMPILER_OPTIONS, CompileWith(program, "-no-such-option"));

  const char* name = "header.h";
  cl_program header = FromSource("\n");
  const auto compile = [&](cl_uint count, const cl_program* headers, const char** names) {
    return cl->clCompileProgram(program, 0, nullptr, "", count, headers, names, nullptr, nullptr);
  };
  Expect(OrPocl(CL_INVALID_VALUE, CL_SUCCESS), compile(0, &header, nullptr));
  Expect(OrPocl(CL_INVALID_VALUE, CL_SUCCESS), compile(0, nullptr, &name));
  if (UnlessPocl("reads null lists")) {
    Expect(CL_INVALID_VALUE, compile(1, &header, nullptr));
    Expect(CL_INVALID_VALUE, compile(1, nullptr, &name));
  }
  Expect(CL_INVALID_VALUE,
         cl->clCompileProgram(program, 1, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr));
  Expect(CL_INVALID_VALUE,
         cl->clCompileProgram(program, 0, nullptr, "", 0, nullptr, nullptr, nullptr, this));
}

TEST_P(Programs, CallBackWithTheirNewState) {
  struct Watcher {
    Host* host;
    Log types{};
  } watcher{this};
  const auto note = [](cl_program program, void* data) {
    auto& [host, types] = *static_cast<Watcher*>(data);
    types.Add(host->Info<cl_int>({program, host->device}, CL_PROGRAM_BINARY_TYPE));
  };
  cl_program part = FromSource(kScaleSource);
  Ok(cl->clCompileProgram(part, 0, nullptr, "", 0, nullptr, nullptr, note, &watcher));
  watcher.types.Await(1);
  Own(cl->clLinkProgram(context, 1, &device, "-create-library", 1, &part, note, &watcher, &error));
  watcher.types.Await(2);
  Ok(cl->clBuildProgram(FromSource(kScaleSource), 0, nullptr, "", note, &watcher));
  EXPECT_EQ(watcher.types.Await(3),
            (Ints{CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT, CL_PROGRAM_BINARY_TYPE_LIBRARY,
                  CL_PROGRAM_BINARY_TYPE_EXECUTABLE}));
}

TEST_P(Programs, ComeBackFromTheirBinariesInAnotherContext) {
  const Bytes binary = BinaryOf(Build(kScaleSource));
  context = NewContext();
  queue = NewQueue();
  cl_program program = Own(FromBinary(binary));
  Ok(status_);
  ExpectInfo<cl_build_status>({program, device}, CL_PROGRAM_BUILD_STATUS, CL_BUILD_NONE);
  Expect(CL_INVALID_PROGRAM_EXECUTABLE, cl->clCreateKernel(program, "scale", &error));
  Expect(CL_INVALID_OPERATION, CompileWith(program));
  Ok(BuildWith(program));
  ExpectState(program, CL_BUILD_SUCCESS, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
  ExpectToScale(program);
}

TEST_P(Programs, RefuseBadBinaries) {
  Expect(CL_INVALID_BINARY, FromBinary(Ramp(100)));
  Expect(CL_INVALID_BINARY, status_);
  Expect(CL_INVALID_VALUE, FromBinary({}));
  if (UnlessPocl("leaves the status unset")) Expect(CL_INVALID_VALUE, status_);
  Bytes binary = BinaryOf(Build(kScaleSource));
  const size_t size = binary.size();
  const uint8_t* bytes = binary.data();
  Expect(CL_INVALID_VALUE,
         cl->clCreateProgramWithBinary(context, 0, &device, &size, &bytes, nullptr, &error));
  Expect(CL_INVALID_VALUE,
         cl->clCreateProgramWithBinary(context, 1, nullptr, &size, &bytes, nullptr, &error));
  Expect(CL_INVALID_VALUE,
         cl->clCreateProgramWithBinary(context, 1, &device, nullptr, &bytes, nullptr, &error));
  if (UnlessPocl("reads a null list"))
    Expect(CL_INVALID_VALUE,
           cl->clCreateProgramWithBinary(context, 1, &device, &size, nullptr, nullptr, &error));
  binary.resize(size / 2);
  if (UnlessPocl("crashes on a truncated binary")) Expect(CL_INVALID_BINARY, FromBinary(binary));
}

TEST_P(Programs, AreLinkedFromObjectsHeadersAndLibraries) {
  cl_program header = FromSource("int Times(int a, int b);\n");
  const char* name = "maths/times.h";
  cl_program caller = FromSource(R"(
      #include "maths/times.h"
      kernel void scale(global const int* in, global int* out, int factor) {
        out[get_global_id(0)] = Times(in[get_global_id(0)], factor);
      })");
  Ok(cl->clCompileProgram(caller, 1, &device, nullptr, 1, &header, &name, nullptr, nullptr));
  ExpectState(caller, CL_BUILD_SUCCESS, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
  Expect(OrPocl(CL_INVALID_PROGRAM_EXECUTABLE, CL_INVALID_KERNEL_NAME),
         cl->clCreateKernel(caller, "scale", &error));

  cl_program library = Own(Link({Compiled("int Times(int a, int b) { return a * b; }")},
                                "-create-library -enable-link-options"));
  ExpectState(library, CL_BUILD_SUCCESS, CL_PROGRAM_BINARY_TYPE_LIBRARY);
  cl_program program = Own(Link({caller, library}));
  ExpectState(program, CL_BUILD_SUCCESS, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
  if (UnlessPocl("builds a linked program again, and crashes"))
    Expect(CL_INVALID_OPERATION, BuildWith(program));
  ExpectToScale(program);
}

TEST_P(Programs, AreLinkedFromTheBinariesOfObjects) {
  cl_program object = Own(FromBinary(BinaryOf(Compiled(kScaleSource))));
  ExpectInfo<cl_uint>({object, device}, CL_PROGRAM_BINARY_TYPE,
                      CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
  ExpectToScale(Own(Link({object})));
  Ok(BuildWith(object));
  if (UnlessPocl("finds no kernel in a built object")) ExpectToScale(object);
}

TEST_P(Programs, RefuseBadLinks) {
  cl_program object = Compiled(kScaleSource);
  Expect(CL_INVALID_VALUE, Link({}));
  Expect(CL_INVALID_VALUE,
         cl->clLinkProgram(context, 0, nullptr, "", 0, &object, nullptr, nullptr, &error));
  Expect(CL_INVALID_VALUE,
         cl->clLinkProgram(context, 0, nullptr, "", 1, nullptr, nullptr, nullptr, &error));
  Expect(CL_INVALID_VALUE,
         cl->clLinkProgram(context, 1, nullptr, "", 1, &object, nullptr, nullptr, &error));
  Expect(CL_INVALID_VALUE,
         cl->clLinkProgram(context, 0, nullptr, "", 1, &object, nullptr, this, &error));
  Expect(CL_INVALID_LINKER_OPTIONS, Link({object}, "-no-such-option"));
  Expect(CL_INVALID_LINKER_OPTIONS, Link({object}, "-enable-link-options"));
  Expect(CL_INVALID_OPERATION, Link({object, FromSource("int Other() { return 1; }")}));
}

TEST_P(Programs, AreLinkedIntoNothingIfNoInputIsCompiled) {
  if (!UnlessPocl("refuses to link what is not compiled")) return;
  cl_program program = Own(Link({FromSource(kScaleSource)}));
  ExpectInfo<cl_uint>({program, device}, CL_PROGRAM_BINARY_TYPE, CL_PROGRAM_BINARY_TYPE_NONE);
  Expect(CL_INVALID_PROGRAM_EXECUTABLE, cl->clCreateKernel(program, "scale", &error));
}

}  // namespace
}  // namespace clrig::contract
