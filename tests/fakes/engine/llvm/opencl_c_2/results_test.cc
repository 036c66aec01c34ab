// What correct kernels of OpenCL C 2.0 compute. On the simulator, any error also fails a test.

#include <array>
#include <string>
#include <vector>

#include "clrig/fakes/gtest/fixture.h"
#include "clrig/runtime/platform.h"
#include "clrig/runtime/queue.h"

namespace clrig {
namespace {

using Ints = std::vector<cl_int>;

class OpenClC2 : public RigTest {
 protected:
  SimulatorOptions Options() const override { return {.devices = {Profile::BuiltIn("full")}}; }

  void SetUp() override {
    RigTest::SetUp();
    if (IsSkipped() || HasFatalFailure()) return;
    device_ = FindDevices(api()).front();
    context_ = Context(device_);
    queue_ = Queue(context_, device_);
    if (!rig().simulated() && !Builds("global int g; kernel void k() { int* p = &g; *p = 1; }"))
      GTEST_SKIP() << "the device lacks OpenCL C 2.0";
  }

  Program Build(const std::string& source, const std::string& options = "") const {
    Program program = Program::FromSource(context_, source);
    program.Build({"-cl-std=CL2.0 " + options});
    return program;
  }

  bool Builds(const std::string& source) {
    rig().Suppress("build-failed");
    try {
      Build(source);
      return true;
    } catch (const Error&) {
      return false;
    }
  }

  // The kernel's one argument starts as zeros.
  Ints Run(const Program& program, const char* name, size_t count, const NDRange& range = 1) const {
    const Buffer out(context_, Ints(count));
    queue_.Launch(Kernel(program, name).SetArgs(out), range);
    return queue_.Read(out);
  }

  Device device_;
  Context context_;
  Queue queue_;
};

TEST_F(OpenClC2, HasItsVersionAndBuiltIns) {
  const Program program = Build(R"(
      kernel void k(global int* out) {
        out[0] = __OPENCL_C_VERSION__;
        out[1] = CL_VERSION_2_0;
        out[2] = ctz(40 + out[2]);
        work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_work_group);
        out[3] = get_global_linear_id() + get_local_linear_id() + get_enqueued_local_size(0);
      })");
  EXPECT_EQ(Run(program, "k", 4), (Ints{200, 200, 3, 1}));
}

TEST_F(OpenClC2, TellsTheMemoryOfAGenericPointer) {
  const Program program = Build(R"(
      global int variable;
      int kind(int* p) { return !!to_global(p) + 2 * !!to_local(p) + 4 * !!to_private(p); }
      kernel void k(global int* out) {
        local int tile[4];
        int own[4];
        int* all[] = {out, &variable, tile + 3, own + 1, NULL, tile + 4, own + 4};
        for (int i = 0; i < 7; ++i) out[i] = kind(all[i + out[i]]);
        out[7] = 100 * kind(out) + 10 * kind(tile) + kind(own);
        out[8] = to_local(all[2 + out[8]]) == tile + 3;
        out[9] = (get_fence(all[2 + out[9]]) & CLK_LOCAL_MEM_FENCE) != 0;
        out[10] = (get_fence(all[out[10]]) & CLK_GLOBAL_MEM_FENCE) != 0;
        out[11] = (local int*)all[4 + out[11]] == NULL;
      }
      kernel void across_a_barrier(global int* out) {
        int own = 5;
        int* volatile kept = &own;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(0)] = kind(kept) + *(private int*)kept;
      })");
  EXPECT_EQ(Run(program, "k", 12), (Ints{1, 1, 2, 4, 0, 2, 4, 124, 1, 1, 1, 1}));
  EXPECT_EQ(Run(program, "across_a_barrier", 2, 2), (Ints{9, 9}));
}

TEST_F(OpenClC2, GivesGenericPointersToBuiltIns) {
  const Program program = Build(R"(
      int use(float* f, int* n) {
        vstore4((float4)(1, 2, 3, 4), 0, f);
        int sum = vload2(1, f).y;
        sum += 4 * fract(2.25f, f);
        sum += f[0];
        sum += 2 * modf(7.5f, f);
        sum += f[0];
        sum += sincos(0.0f, f);
        sum += f[0];
        sum += 2 * frexp(8.0f, n);
        sum += *n;
        sum += remquo(7.0f, 3.0f, n);
        sum += *n;
        lgamma_r(2.0f, n);
        sum += *n;
        vstore_half2((float2)(10, 20), 1, (half*)f);
        return sum + vload_half(3, (half*)f);
      }
      kernel void k(global int* out) {
        local float tile[8];
        float own[8];
        float* all[] = {(global float*)out + 4, tile, own};
        for (int i = 0; i < 3; ++i) {
          float* f = all[i + out[i]];
          out[i] = use(f, (int*)f + 4);
        }
      })");
  Ints out = Run(program, "k", 12);
  out.resize(3);
  EXPECT_EQ(out, (Ints{45, 45, 45}));
}

constexpr const char* kCounter = R"(
    int count = 40;
    global int zeros[100];
    kernel void step(global int* out) {
      static global int calls;
      out[0] = ++count;
      out[1] = ++calls + zeros[99];
    }
    kernel void look(global int* out) { out[0] = count; })";

TEST_F(OpenClC2, KeepsVariablesForEachProgram) {
  const Program program = Build(kCounter);
  EXPECT_EQ(Run(program, "step", 2), (Ints{41, 1}));
  EXPECT_EQ(Run(program, "step", 2), (Ints{42, 2}));
  EXPECT_EQ(Run(Build(kCounter), "look", 1), Ints{40});
  EXPECT_EQ(Run(program, "look", 1), Ints{42});
}

TEST_F(OpenClC2, StartsTheVariablesOfABinaryAfresh) {
  const Program program = Build(kCounter);
  Run(program, "step", 2);
  const Program loaded =
      Program::FromBinaries(context_, std::array{device_}, {program.Binaries().front()});
  loaded.Build();
  EXPECT_EQ(Run(loaded, "step", 2), (Ints{41, 1}));
}

TEST_F(OpenClC2, KeepsPointersInVariables) {
  const Program program = Build(R"(
      typedef struct { char tag; float4 lanes; global int* next; } Node;
      global int table[3] = {1, 2, 3};
      constant int squares[3] = {0, 1, 4};
      global Node node = {7, (float4)(1, 2, 3, 4), &table[1]};
      global int* global chosen;
      constant int* global square = &squares[1];
      kernel void choose(global int* out) { chosen = node.next + 1; ++square; }
      kernel void use(global int* out) {
        out[0] = *chosen;
        out[1] = *node.next + node.tag + node.lanes.w;
        out[2] = *square;
        out[3] = chosen == &table[2];
      })");
  Run(program, "choose", 1);
  EXPECT_EQ(Run(program, "use", 4), (Ints{3, 13, 4, 1}));
}

TEST_F(OpenClC2, HasAtomicsOfEachType) {
  const std::string source = R"(
      #pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
      #pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
      global ATOMIC object = ATOMIC_VAR_INIT(5);
      global atomic_flag flag = ATOMIC_FLAG_INIT;
      kernel void k(global int* out) {
        out[0] = atomic_exchange(&object, (TYPE)6);
        TYPE expected = 1;
        out[1] = atomic_compare_exchange_strong(&object, &expected, (TYPE)9) + expected;
        out[2] = atomic_compare_exchange_strong_explicit(&object, &expected, (TYPE)9,
            memory_order_acq_rel, memory_order_acquire, memory_scope_work_group);
        out[3] = atomic_load_explicit(&object, memory_order_acquire);
        out[4] = atomic_flag_test_and_set(&flag);
        out[5] = atomic_flag_test_and_set(&flag);
      #ifdef INTEGER
        atomic_fetch_add(&object, (TYPE)3);
        atomic_fetch_xor(&object, (TYPE)1);
        atomic_fetch_min(&object, (TYPE)-1);
        out[6] = atomic_load(&object);
      #endif
      })";
  const auto run = [&](const std::string& type, const std::string& options) {
    return Run(Build(source, "-DTYPE=" + type + " -DATOMIC=atomic_" + type + options), "k", 7);
  };
  for (const char* type : {"int", "long"})
    EXPECT_EQ(run(type, " -DINTEGER"), (Ints{5, 6, 1, 9, 0, 1, -1})) << type;
  for (const char* type : {"uint", "ulong"})
    EXPECT_EQ(run(type, " -DINTEGER"), (Ints{5, 6, 1, 9, 0, 1, 13})) << type;
  EXPECT_EQ(run("float", ""), (Ints{5, 6, 1, 9, 0, 1, 0}));
}

TEST_F(OpenClC2, LetsTheLastWorkItemSumWhatOthersReleased) {
  const Program program = Build(R"(
      global atomic_int done;
      global int parts[256];
      kernel void k(global int* out) {
        parts[get_global_id(0)] = get_global_id(0);
        if (atomic_fetch_add_explicit(&done, 1, memory_order_acq_rel) != 255) return;
        for (int i = 0; i < 256; ++i) out[0] += parts[i];
      })");
  EXPECT_EQ(Run(program, "k", 1, NDRange(256).WithLocal({32})), Ints{255 * 128});
}

TEST_F(OpenClC2, RunsSmallerGroupsAtTheEdges) {
  cl_bool can = CL_FALSE;
  api().clGetDeviceInfo(device_.get(), CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, sizeof(can), &can,
                        nullptr);
  if (can == CL_FALSE && !rig().simulated()) GTEST_SKIP() << "the device needs whole groups";
  const Program program = Build(R"(
      kernel void k(global int* out) {
        local int tile[8];
        int size = get_local_size(0) * get_local_size(1);
        tile[get_local_linear_id()] = get_global_linear_id();
        barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_linear_id()] = 1000 * get_enqueued_local_size(0) + 100 * size + tile[size - 1];
      })");
  EXPECT_EQ(Run(program, "k", 15, NDRange(5, 3).WithLocal({4, 2})),
            (Ints{4808, 4808, 4808, 4808, 4209, 4808, 4808, 4808, 4808, 4209, 4413, 4413, 4413,
                  4413, 4114}));
}

}  // namespace
}  // namespace clrig
