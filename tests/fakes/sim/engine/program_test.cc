// Building programs with the compiler.

#include <filesystem>
#include <fstream>

#include "clrig/tests/fakes/sim/host.h"

namespace clrig::test {
namespace {

namespace fs = std::filesystem;

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

std::string Storing(const std::string& value) {
  return "kernel void k(global int* out) { *out = " + value + "; }";
}

int Result(const Host& host, const Program& program) {
  const Buffer<int> out(host.context, 1);
  host.queue.Launch(Kernel(program, "k").SetArgs(out));
  return host.queue.Read(out).front();
}

std::string ErrorsOf(const Host& host, const std::string& source, const std::string& options = "") {
  try {
    host.Build(source, options);
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

bool Holds(const Host& host, const std::string& condition, const std::string& options = "") {
  return ErrorsOf(host, "#if !(" + condition + ")\n#error false\n#endif\n", options).empty();
}

Program Load(const Host& host, std::span<const std::byte> binary) {
  return Program::FromBinaries(host.context, std::array{host.device}, {binary});
}

Program Compiled(const Host& host, const std::string& source,
                 const std::vector<Header>& headers = {}) {
  Program program = Program::FromSource(host.context, source);
  program.Compile(headers);
  return program;
}

// The working directory while it lives.
struct Folder {
  Folder() {
    fs::create_directories(path);
    fs::current_path(path);
  }
  ~Folder() {
    fs::current_path(before);
    fs::remove_all(path);
  }

  static void Write(const fs::path& name, const std::string& text) {
    fs::create_directories(name.parent_path());
    std::ofstream(name) << text;
  }

  const fs::path before = fs::current_path();
  const fs::path path = fs::path(testing::TempDir()) / "headers";
};

TEST(CompiledProgram, LogNamesTheSourcesOwnLines) {
  const Host host;
  EXPECT_THAT(ErrorsOf(host, "\xEF\xBB\xBF// one\r\n" + Storing("missing"), "-DA -DB"),
              AllOf(HasSubstr("<source>:2:41: error: use of undeclared identifier 'missing'"),
                    Not(HasSubstr("<source>:1:")), Not(HasSubstr("basic"))));
}

TEST(CompiledProgram, LogKeepsAMessageThatBeginsLikePoclsClosingLine) {
  const Host host;
  EXPECT_THAT(ErrorsOf(host, "#pragma message \"first\\nDevice memory is short\"\n#error stop"),
              AllOf(HasSubstr("Device memory is short"), Not(HasSubstr("failed to build"))));
}

TEST(CompiledProgram, SeesTheProfilesMacrosAndNotPocls) {
  const Host strict;
  EXPECT_FALSE(Holds(strict, "0"));
  EXPECT_TRUE(Holds(strict,
                    "__OPENCL_VERSION__ == 300 && __OPENCL_C_VERSION__ == 120 && __IMAGE_SUPPORT__"
                    " && cl_khr_fp64 && cl_khr_image2d_from_buffer && !cl_khr_spir"
                    " && !cl_khr_command_buffer && !__EMBEDDED_PROFILE__ && !__opencl_c_fp64"));
  EXPECT_TRUE(Holds(strict, "__OPENCL_C_VERSION__ == 300 && __opencl_c_fp64", "-cl-std=CL3.0"));

  const Host small({.devices = {Profile()
                                    .With<CL_DEVICE_PROFILE>("EMBEDDED_PROFILE")
                                    .With<CL_DEVICE_IMAGE_SUPPORT>(CL_FALSE)
                                    .WithoutExtension("cl_khr_fp64")}});
  EXPECT_TRUE(Holds(small,
                    "__EMBEDDED_PROFILE__ && !__IMAGE_SUPPORT__ && !cl_khr_fp64"
                    " && !__opencl_c_fp64 && !__opencl_c_images",
                    "-cl-std=CL3.0"));
  EXPECT_THAT(ErrorsOf(small, Storing("(double)1")), HasSubstr("double_needs_cl_khr_fp64"));
}

TEST(CompiledProgram, HasTheLanguagesOfItsDevicesVersion) {
  const auto device = [](const char* version) {
    return Profile().With<CL_DEVICE_VERSION>(version);
  };
  const Host old({.devices = {device("OpenCL 1.2")}});
  EXPECT_TRUE(Holds(old, "__OPENCL_VERSION__ == 120 && __OPENCL_C_VERSION__ == 120"));
  EXPECT_THAT(ErrorsOf(old, "", "-cl-std=CL3.0"),
              HasSubstr("OpenCL C 3.0, but the device has OpenCL 1.2"));
  EXPECT_THAT(ErrorsOf(old, "", "-cl-std=CL2.0"),
              HasSubstr("OpenCL C 2.0, but the device has OpenCL 1.2"));

  const Host second({.devices = {device("OpenCL 2.1")}});
  const Program program = second.Build(
      Storing("__OPENCL_VERSION__ * 1000 + __OPENCL_C_VERSION__ + ctz(8)"), "-cl-std=CL2.0");
  EXPECT_EQ(Result(second, program), 210203);
  EXPECT_THAT(ErrorsOf(second, Storing("^{ return 1; }()"), "-cl-std=CL2.0"),
              HasSubstr("clrig lacks pipes, blocks"));
}

TEST(CompiledProgram, TakesTheOptionsThatDriversTake) {
  const Host host;
  const std::string options =
      R"(-D A=1 -DB="2 + 4" -D 'C=8 * 1' -DD='a' -DE=\"xy\" -DF(x)=x -DG -UG -O2 -Wall -Werror )"
      "-cl-nv-verbose -cl-nv-maxrregcount=32 -cl-std=cl1.1 -cl-uniform-work-group-size -g\n"
      "-cl-fast-relaxed-math -cl-denorms-are-zero";
  const std::string source = "#ifndef G\n" + Storing("A + B + C + F(D) + sizeof(E)") + "\n#endif";
  EXPECT_EQ(Result(host, host.Build(source, options)), 1 + 6 + 8 + 'a' + 3);
  EXPECT_THAT(host.Refusal([&] { host.Build("", "-cl-fast-math"); }), HasSubstr("-cl-fast-math"));
  EXPECT_THAT(host.Refusal([&] { host.Build("", "-DA=\"1"); }), HasSubstr("quote"));
}

TEST(CompiledProgram, FindsHeadersFromTheHostsDirectoryAndOutlivesThem) {
  const Host host;
  host.Build("");  // The helper starts in another directory.
  Binary binary;
  {
    const Folder folder;
    Folder::Write("my headers/a.h",
                  "#pragma once\n#include \"sub/b.h\"\nint A(void) { return B; }");
    Folder::Write("my headers/sub/b.h", "#include \"../a.h\"\n#define B 3\n");
    Folder::Write("./c.h", "\n#define C 4\n#ifdef BAD\n#error bad\n#endif");
    const std::string source =
        "#include <a.h>\n # include \"a.h\" // again\n#include \"c.h\"\n"
        "/*\n#include \"c.h\" */\n#if 0\n#include \"c.h\"\n#endif\n" +
        Storing("A() + C + __LINE__ * 10");
    const Program program = host.Build(source, "-I \"my headers\"");
    EXPECT_EQ(Result(host, program), 97);
    binary = program.Binaries().at(0);
    EXPECT_THAT(ErrorsOf(host, "#include \"c.h\"", "-DBAD"), HasSubstr("c.h:4:2: error: bad"));
    EXPECT_THAT(ErrorsOf(host, "#include \"d.h\""), HasSubstr("'d.h' file not found"));
    EXPECT_TRUE(ErrorsOf(host, "#define NAME \"c.h\"\n#include NAME\n" + Storing("C")).empty());
  }
  // POCL's own binary does not suit its other device, so this compiles the text again.
  const Host other({.all_cores = true});
  const Program loaded = Load(other, binary);
  loaded.Build();
  EXPECT_EQ(Result(other, loaded), 97);
}

TEST(CompiledProgram, FindsTheHeadersThatAPreprocessorWould) {
  const Host host;
  const Folder folder;
  Folder::Write("inc/config.h", "#define VALUE 1\n");
  Folder::Write("inc/sub/config.h", "#define VALUE 2\n");
  Folder::Write("inc/sub/angled.h", "#include <config.h>\n");
  Folder::Write("inc/sub/three.h", "#define VALUE 3\n");
  Folder::Write("inc/sub/by_macro.h", "#define NAME \"three.h\"\n#include NAME\n");
  Folder::Write(
      "inc/twice.h",
      "#ifndef PASS\n#define PASS\n#include \"twice.h\"\n#else\n#define VALUE 4\n#endif\n");
  Folder::Write("inc/asks.h", "#if __has_include(<config.h>)\n#define VALUE 5\n#endif\n");
  Folder::Write("real/lib/up.h", "#include \"../six.h\"\n");
  Folder::Write("real/six.h", "#define VALUE 6\n");
  Folder::Write("./six.h", "#define VALUE 0\n");
  fs::create_directory_symlink("real/lib", "link");
  const auto value = [&](const std::string& header) {
    return Result(host,
                  host.Build("#include <" + header + ">\n" + Storing("VALUE"), "-I inc -I link"));
  };
  EXPECT_EQ(value("sub/angled.h"), 1);
  EXPECT_EQ(value("sub/by_macro.h"), 3);
  EXPECT_EQ(value("twice.h"), 4);
  EXPECT_EQ(value("asks.h"), 5);
  EXPECT_EQ(value("up.h"), 6);
}

TEST(CompiledProgram, FindsAHeaderOnTheLineAfterALoneQuote) {
  const Host host;
  const Folder folder;
  Folder::Write("sub/a.h", "#define A 5\n");
  const std::string source = "#if 0\n#error don't\n#endif\n#warning don't\n#include \"a.h\"\n";
  EXPECT_EQ(Result(host, host.Build(source + Storing("A"), "-I sub")), 5);
}

TEST(CompiledProgram, FindsAGivenHeaderThatAMacroNames) {
  const Host host;
  const std::string source = "#define NAME \"five.h\"\n#include NAME\n" + Storing("FIVE");
  const Program part =
      Compiled(host, source, {{"five.h", Program::FromSource(host.context, "#define FIVE 5")}});
  EXPECT_EQ(Result(host, Program::Link(host.context, {part})), 5);
}

TEST(CompiledProgram, RunsOnMoreBuffersThanTheEngineKeepsMapped) {
  const Host host;
  Kernel kernel(host.Build("kernel void bump(global int* x) { ++*x; }"), "bump");
  // Large enough to be shared with the engine, and not copied.
  std::vector<Buffer<cl_int>> buffers;
  for (int i = 0; i < 600; ++i) {
    host.queue.Fill(buffers.emplace_back(host.context, 1 << 16).Slice(0, 1), i);
    host.queue.Launch(kernel.SetArgs(buffers.back()), 1);
  }
  host.queue.Launch(kernel.SetArgs(buffers.front()), 1);
  EXPECT_EQ(host.queue.Read(buffers.back()).front(), 600);
  EXPECT_EQ(host.queue.Read(buffers.front()).front(), 2);
}

TEST(CompiledProgram, SizesAStructWhateverMacrosTheProgramDefines) {
  const Host host;
  Kernel kernel(
      host.Build("typedef struct { long a, b; } T;\nkernel void k(T t) {}\n#define T int", "-Dp=3"),
      "k");
  EXPECT_NO_THROW(kernel.SetArg(0, cl_long2{}));
  EXPECT_THROW(kernel.SetArg(0, cl_int{}), Error);
}

TEST(CompiledProgram, SeesNoExtensionThatOnlyTheCompilerHas) {
  EXPECT_TRUE(Holds(Host(), "!defined(cl_khr_fp16)", "-cl-std=CL3.0"));
}

TEST(CompiledProgram, LinksObjectsLibrariesAndTheirBinaries) {
  const Host host;
  const Program header = Program::FromSource(host.context, "int Six(void);");
  const Program user =
      Compiled(host, "#include \"lib/six.h\"\n" + Storing("Six()"), {{"lib/six.h", header}});
  const Program library = Program::Link(
      host.context, {Compiled(host, "int Six(void) { return 6; }")}, {"-create-library"});
  EXPECT_EQ(Result(host, Program::Link(host.context, {user, Load(host, library.Binaries().at(0))})),
            6);
  EXPECT_THAT([&] { Program::Link(host.context, {user}); },
              testing::ThrowsMessage<BuildError>(HasSubstr("Six")));
  EXPECT_THAT([&] { Program::Link(host.context, {user, library, library}); },
              testing::ThrowsMessage<BuildError>(HasSubstr("Six")));
}

TEST(CompiledProgram, BinaryLoadsOnlyWholeAndOnItsKindOfDevice) {
  const Binary binary = Host().Build(Storing("5")).Binaries().at(0);
  const Host host;
  const Program program = Load(host, binary);
  program.Build();
  EXPECT_EQ(Result(host, program), 5);
  EXPECT_EQ(program.Binaries().at(0), binary);

  Binary changed = binary;
  changed[changed.size() / 2] ^= std::byte{1};
  EXPECT_THROW(Load(host, changed), BinaryError);
  EXPECT_THROW(Load(host, std::span(binary).first(binary.size() - 1)), BinaryError);
  EXPECT_THROW(Load(Host({.devices = {Profile().WithoutExtension("cl_khr_fp64")}}), binary),
               BinaryError);

  const std::string format = std::to_string(std::to_integer<int>(binary[8]));
  for (const std::string& name : Profile::BuiltInNames())
    EXPECT_THAT(Profile::BuiltIn(name).Get<CL_DRIVER_VERSION>(),
                testing::EndsWith("+clrig." + format));
}

TEST(CompiledProgram, DescribesKernelsAndTheirArguments) {
  const Host host;
  const Program program = host.Build(
      "__attribute__((vec_type_hint(uchar))) kernel __attribute__((reqd_work_group_size(2, 3, 4)))"
      "void k(constant float4* table, volatile global unsigned* restrict out) {}",
      "-cl-kernel-arg-info");
  const Kernel kernel(program, "k");
  EXPECT_EQ(kernel.Info<CL_KERNEL_ATTRIBUTES>(),
            "reqd_work_group_size(2,3,4) vec_type_hint(uchar)");
  EXPECT_THAT(kernel.WorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(host.device),
              ElementsAre(2, 3, 4));
  EXPECT_EQ(kernel.ArgInfo<CL_KERNEL_ARG_NAME>(0), "table");
  EXPECT_EQ(kernel.ArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(0), CL_KERNEL_ARG_ADDRESS_CONSTANT);
  EXPECT_EQ(kernel.ArgInfo<CL_KERNEL_ARG_TYPE_NAME>(1), "uint*");
  EXPECT_EQ(kernel.ArgInfo<CL_KERNEL_ARG_TYPE_QUALIFIER>(1),
            CL_KERNEL_ARG_TYPE_VOLATILE | CL_KERNEL_ARG_TYPE_RESTRICT);
}

TEST(CompiledProgram, RunsOnEachDeviceWhatWasBuiltForIt) {
  const Host host({.devices = {Profile(), Profile()}});
  const std::vector<Device> devices = FindDevices(host.device.api());
  const Context context(devices);
  const Program program =
      Program::FromSource(context, Storing("N") + "kernel void unlike(global int* out, T x) {}");
  program.Build({"-DN=1 -DT=int", {devices[0]}});
  program.Build({"-DN=2 -DT=long", {devices[1]}});

  const Buffer<int> out(context, 1);
  Kernel kernel(program, "k");
  kernel.SetArgs(out);
  std::vector<int> results;
  for (const Device& device : devices) {
    const Queue queue(context, device);
    queue.Launch(kernel);
    results.push_back(queue.Read(out).front());
  }
  EXPECT_THAT(results, ElementsAre(1, 2));
  EXPECT_THAT(host.Refusal([&] { return Kernel(program, "unlike"); }),
              HasSubstr("CL_INVALID_KERNEL_DEFINITION"));
  EXPECT_EQ(Kernel::All(program).size(), 1);
}

TEST(CompiledProgram, BodyReplacesOnlyTheKernelOfItsName) {
  Host host;
  host.simulator.DefineKernel("other", [](std::span<int> out) { out[0] = 2; });
  const Program program =
      host.Build(Storing("1") + "kernel void other(global int* out) { *out = 0; }");
  EXPECT_EQ(Result(host, program), 1);
  const Buffer<int> out(host.context, 1);
  host.queue.Launch(Kernel(program, "other").SetArgs(out));
  EXPECT_THAT(host.queue.Read(out), ElementsAre(2));
}

TEST(CompiledProgram, IsCheckedDespiteItsBodiesOnlyIfPoclIsChosen) {
  for (const KernelEngine engine :
       {KernelEngine::kAutomatic, KernelEngine::kBodies, KernelEngine::kPocl}) {
    Host host({.engine = engine});
    host.simulator.DefineKernel("k", [] {});
    EXPECT_EQ(ErrorsOf(host, Storing("missing")).empty(), engine != KernelEngine::kPocl);
  }
}

}  // namespace
}  // namespace clrig::test
