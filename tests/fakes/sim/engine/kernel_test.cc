// Compiled kernels that work, with every kind of argument.

#include <sys/stat.h>

#include <filesystem>
#include <numeric>

#include "clrig/tests/fakes/sim/host.h"

namespace clrig::test {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr const char* kSource = R"(
typedef struct { char tag; float4 scale; } Settings;
typedef float real;
struct Pair { int a, b; };

kernel void increment(global int* x) { x[get_global_id(0)] += 1; }
kernel void poke(global int* x, ulong at) { x[at] = x[0] + 1; }
kernel void alias(global int* a, global const int* b, global int* same) {
  a[128] = 7;
  *same = b[0] == 7 && a + 128 == b;
}
kernel void values(global float* out, Settings s, real r, struct Pair p, int3 v) {
  *out = s.tag + s.scale.w + r + p.b + v.z;
}
kernel void reverse(global int* x, local int* dynamic) {
  local int fixed[4];
  size_t i = get_local_id(0);
  dynamic[i] = x[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  fixed[3 - i] = dynamic[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  x[get_global_id(0)] = fixed[i];
}
kernel void groups(global int* out) { for (int d = 0; d < 3; ++d) out[d] = get_local_size(d); }
kernel void sample(read_only image2d_t in, sampler_t filter, write_only image2d_t out) {
  write_imagef(out, (int2)(0, 0), read_imagef(in, filter, (float2)(1.0f, 1.0f)));
}
kernel void pixels(read_only image1d_array_t a, read_only image3d_t b, read_only image1d_buffer_t c,
                   global int* out) {
  out[0] = read_imagei(a, (int2)(1, 2)).x;
  out[1] = read_imagei(b, (int4)(1, 0, 1, 0)).x;
  out[2] = read_imagei(c, 7).x;
}
kernel void follow(global ulong* link) { *(global int*)*link += 5; }
kernel void say(int n) { printf("n is %d\n", n); }
kernel void divide(global int* x) { x[0] = x[1] / x[2]; x[3] = 1; }
kernel void divide_many(global int* x, global long* y, global uchar* z, int far) {
  volatile int own[64] = {0};
  for (int i = 0; i < far; ++i) x[i + 4] = x[1] / own[i] + x[1] % x[i + 900] + x[1] / own[50];
  y[0] = y[1] / y[2] + (ulong)y[1] % (ulong)y[far];
  z[0] = z[1] / z[2];
  x[2] = x[0] / x[1];
  x[3] = 1;
}
kernel void normalize(global int* length, int step) { *length = step; }
kernel void look_up(constant int* table, global int* out) { *out = table[1]; }
kernel void hoard(global int* x) {
  volatile int own[16384];
  own[x[0]] = 1;
  barrier(CLK_GLOBAL_MEM_FENCE);
  x[1] = own[x[0]];
}
)";

struct Compiled : Host {
  using Host::Host;
  ~Compiled() { EXPECT_THAT(simulator.TakeFailures(), IsEmpty()); }

  template <class... Arguments>
  void Run(const std::string& name, const NDRange& range, const Arguments&... arguments) {
    queue.Launch(Kernel(program, name).SetArgs(arguments...), range);
    queue.Finish();
  }

  Program program = Build(kSource);
};

std::vector<int> Iota(size_t size) {
  std::vector<int> values(size);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

size_t SharedBytes() {
  size_t bytes = 0;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    std::error_code error;
    struct stat status{};
    if (read_symlink(entry, error).string().starts_with("/memfd:clrig-memory") &&
        stat(entry.path().c_str(), &status) == 0) {
      bytes += static_cast<size_t>(status.st_blocks) * 512;
    }
  }
  return bytes;
}

TEST(CompiledKernel, RunsOnBuffersOfEverySizeOnOneCoreOrAll) {
  for (const bool all_cores : {false, true}) {
    Compiled host({.all_cores = all_cores});
    for (const size_t size : {1, 1000, 16384, 100'003, 1'500'000}) {
      const Buffer x(host.context, std::vector<int>(size, 1));
      host.Run("increment", size, x);
      host.Run("increment", size, x);
      EXPECT_EQ(host.queue.Read(x), std::vector<int>(size, 3)) << size;
    }
  }
}

TEST(CompiledKernel, SeesPoisonInNewMemoryAndFreesWhatIsReleased) {
  Compiled host({.poison = 41});
  {
    const Buffer<int> x(host.context, 2 << 20);
    host.Run("increment", x.size(), x);
    EXPECT_EQ(host.queue.Read(x), std::vector<int>(x.size(), 42));
    EXPECT_GE(SharedBytes(), 8 << 20);
  }
  EXPECT_EQ(SharedBytes(), 0);
}

TEST(CompiledKernel, PaysOnlyForWhatItTouchesOfAVastBuffer) {
  Compiled host({.devices = {Profile::BuiltIn("nvidia-h100")}});
  const Buffer<int> x(host.context, size_t{4} << 30);
  host.queue.Fill(x.Slice(0, 1), 4);
  host.queue.Fill(x.Slice(1 << 30, 1), 9);
  host.Run("poke", 1, x, cl_ulong{3} << 30);
  EXPECT_THAT(host.queue.Read(x.Slice(size_t{3} << 30, 1)), ElementsAre(5));
  EXPECT_THAT(host.queue.Read(x.Slice(1 << 30, 1)), ElementsAre(9));
  EXPECT_LT(SharedBytes(), 32 << 20);
}

TEST(CompiledKernel, SeesOverlappingArgumentsAsOneMemory) {
  Compiled host;
  for (const size_t size : {256, 100'000}) {
    const Buffer whole(host.context, Iota(size));
    const Buffer<int> same(host.context, 1);
    host.Run("alias", 1, whole, whole.SubBuffer(128, size - 128), same);
    EXPECT_THAT(host.queue.Read(same), ElementsAre(1));
    EXPECT_THAT(host.queue.Read(whole.Slice(127, 3)), ElementsAre(127, 7, 129));
  }
}

TEST(CompiledKernel, UsesTheHostsMemoryOnAZeroCopyDevice) {
  Compiled host({.devices = {Profile().WithZeroCopy(true)}});
  std::vector<int> values(50'001, 1);
  host.Run("increment", 50'000, Buffer<int>::Over(host.context, std::span(values).subspan(1)));
  EXPECT_EQ(std::accumulate(values.begin(), values.end(), 0), 100'001);
}

TEST(CompiledKernel, TakesTwoBuffersOverTheSameHostMemory) {
  Compiled host({.devices = {Profile().WithZeroCopy(true)}});
  std::vector<int> values = Iota(256);
  const Buffer<int> same(host.context, 1);
  host.Run("alias", 1, Buffer<int>::Over(host.context, std::span(values)),
           Buffer<int>::Over(host.context, std::span(values).subspan(128)), same);
  EXPECT_THAT(host.queue.Read(same), ElementsAre(1));
  EXPECT_EQ(values[128], 7);
}

TEST(CompiledKernel, TakesStructsAndTypedefsOnlyAtTheirSize) {
  struct Settings {
    cl_char tag;
    cl_float4 scale;
  };
  // The second finds the sizes in the cache.
  for (int run = 0; run < 2; ++run) {
    Compiled host;
    const Buffer<float> out(host.context, 1);
    host.Run("values", 1, out, Settings{1, {{0, 0, 0, 2}}}, 4.0F, cl_int2{{0, 8}},
             cl_int3{{0, 0, 16}});
    EXPECT_THAT(host.queue.Read(out), ElementsAre(31));
    Kernel kernel(host.program, "values");
    const auto refusal = [&](cl_uint index) {
      return host.Refusal([&] { kernel.SetArg(index, std::array<char, 12>()); });
    };
    EXPECT_THAT(refusal(1),
                HasSubstr(R"(argument 1 ("s") of kernel "values": it takes 32 bytes, not 12)"));
    EXPECT_THAT(refusal(2), HasSubstr("it takes 4 bytes"));
    EXPECT_THAT(refusal(3), HasSubstr("it takes 8 bytes"));
    EXPECT_THAT(refusal(4), HasSubstr("it takes 16 bytes"));
  }
}

TEST(CompiledKernel, HasLocalMemoryUpToTheDevicesLimit) {
  for (const bool all_cores : {false, true}) {
    Compiled host({.all_cores = all_cores});
    const Buffer x(host.context, Iota(8));
    const NDRange range = NDRange(8).WithLocal({4});
    host.Run("reverse", range, x, Local<int>(4));
    EXPECT_THAT(host.queue.Read(x), ElementsAre(3, 2, 1, 0, 7, 6, 5, 4));
    EXPECT_EQ(Kernel(host.program, "reverse").WorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(host.device),
              16);
    EXPECT_THAT(host.Refusal([&] { host.Run("reverse", range, x, Local<char>(32 << 10)); }),
                HasSubstr("takes 32784 bytes of local memory"));
  }
}

TEST(CompiledKernel, HasConstantMemoryUpToTheDevicesLimit) {
  Compiled host;
  const size_t limit = host.device.Info<CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE>() / sizeof(int);
  const Buffer<int> out(host.context, 1);
  host.Run("look_up", 1, Buffer(host.context, Iota(limit)), out);
  EXPECT_THAT(host.queue.Read(out), ElementsAre(1));
  EXPECT_THAT(
      host.Refusal([&] { host.Run("look_up", 1, Buffer(host.context, Iota(limit + 1)), out); }),
      HasSubstr("exceeds CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE"));
}

TEST(CompiledKernel, GetsWorkGroupsThatFitTheDevice) {
  Compiled host;
  const Buffer<int> out(host.context, 3);
  const auto groups = [&](const NDRange& range) {
    host.Run("groups", range, out);
    return host.queue.Read(out);
  };
  EXPECT_THAT(groups(4096), ElementsAre(256, 1, 1));
  EXPECT_THAT(groups(257), ElementsAre(1, 1, 1));
  EXPECT_THAT(groups({30, 100, 7}), ElementsAre(30, 5, 1));
}

TEST(CompiledKernel, ReadsAndWritesImages) {
  Compiled host;
  constexpr cl_image_format kFloat = {CL_R, CL_FLOAT};
  const Image in(host.context, kFloat, ImageShape::Of2D(2, 2), std::vector<float>{1, 2, 3, 6});
  const Image out(host.context, kFloat, ImageShape::Of2D(1, 1));
  host.Run("sample", 1, in, Sampler(host.context, {.filter = CL_FILTER_LINEAR}), out);
  std::array<float, 1> mean{};
  host.queue.ReadImage(out, out.whole(), mean);
  EXPECT_THAT(mean, ElementsAre(3));

  constexpr cl_image_format kInt = {CL_R, CL_SIGNED_INT32};
  const Buffer<int> found(host.context, 3);
  host.Run("pixels", 1, Image(host.context, kInt, ImageShape::ArrayOf1D(3, 3), Iota(9)),
           Image(host.context, kInt, ImageShape::Of3D(2, 2, 2), Iota(8)),
           Image::OverBuffer(host.context, kInt, 8, Buffer(host.context, Iota(8))), found);
  EXPECT_THAT(host.queue.Read(found), ElementsAre(7, 5, 7));
}

TEST(CompiledKernel, FollowsPointersInSvm) {
  Compiled host;
  // Each round frees its memory, and the next may get the same addresses.
  for (int round = 0; round < 2; ++round) {
    const SvmBuffer<int> target(host.context, 4);
    const SvmBuffer<int*> link(host.context, 1);
    host.queue.Fill(target, 1);
    host.queue.Fill(link, target.get() + 2);
    Kernel follow(host.program, "follow");
    follow.SetIndirectSvm(std::array<void*, 1>{target.get()});
    host.queue.Launch(follow.SetArgs(link));
    host.Run("increment", 1, target.Slice(3, 1));
    EXPECT_THAT(host.queue.Read(target), ElementsAre(1, 1, 6, 2));
  }
}

TEST(CompiledKernel, PrintsOnceToWhereStandardOutputLeadsNow) {
  Compiled host;
  testing::internal::CaptureStdout();
  std::printf("before\n");
  host.Run("say", 2, 12345);
  host.Run("say", 1, 6);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "before\nn is 12345\nn is 12345\nn is 6\n");
}

TEST(CompiledKernel, KeepsNamesThatAreAlsoBuiltInFunctions) {
  Compiled host;
  EXPECT_THAT(host.program.Info<CL_PROGRAM_KERNEL_NAMES>(), testing::Not(HasSubstr("_cl_")));
  const Program described = host.Build(kSource, "-cl-kernel-arg-info");
  EXPECT_EQ(Kernel(described, "normalize").ArgInfo<CL_KERNEL_ARG_NAME>(0), "length");
  const Buffer x(host.context, std::vector{0});
  host.Run("normalize", 1, x, 7);
  EXPECT_THAT(host.queue.Read(x), ElementsAre(7));
}

TEST(CompiledKernel, SurvivesEveryFormOfDivisionThatTraps) {
  for (const char* options : {"", "-cl-opt-disable"}) {
    Compiled host;
    host.program = host.Build(kSource, options);
    std::vector<int> values(1000);
    values[0] = CL_INT_MIN;
    values[1] = -1;
    const Buffer x(host.context, values);
    const Buffer y(host.context, std::vector<cl_long>{0, CL_LONG_MAX, 0, 0});
    const Buffer z(host.context, std::vector<cl_uchar>{0, 1, 0});
    host.Run("divide_many", 1, x, y, z, 3);
    EXPECT_THAT(host.queue.Read(x.Slice(3, 1)), Each(1)) << options;
  }
}

TEST(CompiledKernel, SurvivesDivisionByZeroAndHasALargeStack) {
  for (const bool all_cores : {false, true}) {
    Compiled host({.all_cores = all_cores});
    const Buffer x(host.context, std::vector{0, 1, 0, 0});
    host.Run("divide", 1, x);
    EXPECT_THAT(host.queue.Read(x.Slice(3, 1)), Each(1));
    host.queue.Fill(x, 0);
    host.Run("hoard", NDRange(256).WithLocal({256}), x);
    EXPECT_THAT(host.queue.Read(x.Slice(1, 1)), Each(1));
  }
}

}  // namespace
}  // namespace clrig::test
