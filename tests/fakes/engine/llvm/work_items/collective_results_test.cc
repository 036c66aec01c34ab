// The results of work-group and sub-group functions. Each kernel compares them with plain loops,
// and relies on the specification alone. On the simulator a false finding fails the test too.

#include <cstddef>
#include <initializer_list>
#include <string>
#include <vector>

#include "clrig/fakes/gtest/fixture.h"
#include "clrig/runtime/platform.h"
#include "clrig/runtime/queue.h"

namespace clrig {
namespace {

// A work-item gives V of its lane, and reports the line of the last CHECK that has failed.
constexpr const char* kPrelude = R"(
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#define V(i) ((T)((int)((i) * 7 % 11) - 4))
#define CHECK(x) if (!(x)) failed = __LINE__;
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define ADD(a, b) (T)((a) + (b))
#define CHECK_SCANS(group, name, op) { \
  T before = V(0), own = V(0), whole = V(0); \
  for (uint i = 1; i < size; ++i) { \
    whole = op(whole, V(i)); \
    if (i < lane) before = whole; \
    if (i == lane) own = whole; \
  } \
  T exclusive = group##_scan_exclusive_##name(V(lane)); \
  CHECK(lane == 0 ? op(exclusive, V(3)) == V(3) : exclusive == before) \
  CHECK(group##_scan_inclusive_##name(V(lane)) == own) \
  CHECK(group##_reduce_##name(V(lane)) == whole) }
#define CHECK_UNIFORM(group) \
  CHECK_SCANS(group, add, ADD) CHECK_SCANS(group, min, MIN) CHECK_SCANS(group, max, MAX) \
  CHECK(group##_any(lane == size - 1)) CHECK(!group##_any(0)) \
  CHECK(group##_all(lane + 1)) CHECK(!group##_all(lane))
kernel void k(global int* out) {
  int failed = 0;
#line 0
)";

constexpr const char* kOfSubGroup =
    "uint lane = get_sub_group_local_id(), size = get_sub_group_size();";

class CollectiveResults : public RigTest {
 protected:
  SimulatorOptions Options() const override { return {.devices = {Profile::BuiltIn("full")}}; }

  void SetUp() override {
    RigTest::SetUp();
    if (IsSkipped() || HasFatalFailure()) return;
    device_ = FindDevices(api()).front();
    context_ = Context(device_);
  }

  bool Has(const std::string& extension) const {
    return (device_.Info<CL_DEVICE_EXTENSIONS>() + ' ').find(extension + ' ') != std::string::npos;
  }

  std::vector<std::string> Types(bool with_narrow) const {
    std::vector<std::string> types = {"int", "ulong", "float"};
    if (with_narrow) types.insert(types.end(), {"char", "ushort"});
    if (Has("cl_khr_fp64")) types.emplace_back("double");
    if (Has("cl_khr_fp16")) types.emplace_back("half");
    return types;
  }

  Kernel Build(const std::string& type, const std::string& body) const {
    const auto program = Program::FromSource(
        context_, kPrelude + body + "\nout[get_global_linear_id()] = failed; }");
    program.Build({"-cl-std=CL2.0 -DT=" + type});
    return {program, "k"};
  }

  // Groups of 70 leave a short sub-group.
  void Check(const std::string& type, const std::string& body) const {
    const Buffer out(context_, std::vector<int>(140, -1));
    const Queue queue(context_, device_);
    queue.Launch(Build(type, body).SetArgs(out), NDRange(14, 5, 2).WithLocal({7, 5, 2}));
    EXPECT_EQ(queue.Read(out), std::vector<int>(140)) << type;
  }

  Device device_;
  Context context_;
};

TEST_F(CollectiveResults, OfWorkGroups) {
  // NVIDIA's compiler has them, although its devices do not say so.
  if (device_.Info<CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT>() == CL_FALSE &&
      !Has("cl_nv_compiler_options"))
    GTEST_SKIP() << "the device has no work-group functions";
  for (const std::string& type : Types(false)) {
    Check(type, R"(uint lane = get_local_linear_id(), size = 70;
        CHECK_UNIFORM(work_group)
        CHECK(work_group_broadcast(V(lane), 3, 2, 1) == V(52)))");
  }
}

TEST_F(CollectiveResults, OfSubGroups) {
  if (!Has("cl_khr_subgroups")) GTEST_SKIP() << "the device has no sub-groups";
  for (const std::string& type : Types(Has("cl_khr_subgroup_extended_types"))) {
    Check(type, std::string(kOfSubGroup) + R"(
        CHECK_UNIFORM(sub_group)
        CHECK(sub_group_broadcast(V(lane), size - 1) == V(size - 1))
        CHECK(size == MIN(get_max_sub_group_size(), 70 - get_sub_group_id() * get_max_sub_group_size()))
        CHECK(get_num_sub_groups() == 69 / get_max_sub_group_size() + 1)
        CHECK(get_enqueued_num_sub_groups() == get_num_sub_groups()))");
  }
}

TEST_F(CollectiveResults, OfShuffles) {
  if (!Has("cl_khr_subgroup_shuffle") || !Has("cl_khr_subgroup_shuffle_relative"))
    GTEST_SKIP() << "the device has no shuffles";
  for (const std::string& type : Types(true)) {
    Check(type, std::string(kOfSubGroup) + R"(
        CHECK(sub_group_shuffle(V(lane), size - 1 - lane) == V(size - 1 - lane))
        T x = sub_group_shuffle_xor(V(lane), 5); CHECK((lane ^ 5) >= size || x == V(lane ^ 5))
        x = sub_group_shuffle_up(V(lane), 2); CHECK(lane < 2 || x == V(lane - 2))
        x = sub_group_shuffle_down(V(lane), 3); CHECK(lane + 3 >= size || x == V(lane + 3)))");
  }
}

TEST_F(CollectiveResults, OfBallotsAndVotes) {
  if (!Has("cl_khr_subgroup_ballot") || !Has("cl_khr_subgroup_non_uniform_vote"))
    GTEST_SKIP() << "the device has no ballots";
  Check("float", std::string(kOfSubGroup) + R"(
      uint4 odd = sub_group_ballot(lane & 1);
      CHECK(sub_group_ballot_bit_count(odd) == size / 2)
      CHECK(sub_group_ballot_exclusive_scan(odd) == lane / 2)
      CHECK(sub_group_ballot_inclusive_scan(odd) == (lane + 1) / 2)
      CHECK(!!sub_group_inverse_ballot(odd) == (lane & 1))
      CHECK(sub_group_ballot_find_lsb(get_sub_group_ge_mask()) == lane)
      CHECK(sub_group_ballot_find_msb(get_sub_group_le_mask()) == lane)
      CHECK(sub_group_ballot_bit_count(get_sub_group_lt_mask()) == lane)
      CHECK(!sub_group_ballot_bit_extract(get_sub_group_gt_mask(), lane))
      CHECK(sub_group_ballot_bit_extract(get_sub_group_eq_mask(), lane))
      if (lane & 1) {
        CHECK(!!sub_group_elect() == (lane == 1))
        CHECK(sub_group_broadcast_first(V(lane)) == V(1))
        CHECK(sub_group_non_uniform_broadcast((float3)(0, 1, lane), 1).z == 1)
        CHECK(sub_group_non_uniform_broadcast((long16)lane, 1).sf == 1)
        CHECK(sub_group_non_uniform_all(lane & 1))
        CHECK(!sub_group_non_uniform_any(lane == 0))
        CHECK(sub_group_non_uniform_all_equal(lane == 1 ? 0.0f : -0.0f))
        CHECK(!sub_group_non_uniform_all_equal(NAN))
      })");
}

TEST_F(CollectiveResults, AgreeWithTheHostsQueries) {
  if (!Has("cl_khr_subgroups")) GTEST_SKIP() << "the device has no sub-groups";
  const Kernel kernel =
      Build("int", "failed = get_max_sub_group_size() * 1000 + get_num_sub_groups();");
  const auto ask = [&](cl_kernel_sub_group_info query, std::initializer_list<size_t> input) {
    size_t answer = 0;
    EXPECT_EQ(api().clGetKernelSubGroupInfo(kernel.get(), device_.get(), query,
                                            input.size() * sizeof(size_t), input.begin(),
                                            sizeof(answer), &answer, nullptr),
              CL_SUCCESS);
    return answer;
  };
  const Buffer<int> out(context_, 70);
  const Queue queue(context_, device_);
  queue.Launch(Kernel(kernel).SetArgs(out), NDRange(35, 2).WithLocal({35, 2}));
  EXPECT_EQ(queue.Read(out).back(), ask(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, {35, 2}) * 1000 +
                                        ask(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, {35, 2}));
  const size_t local = ask(CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, {2});
  EXPECT_EQ(ask(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, {local}), 2);
  EXPECT_EQ(
      ask(CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, {ask(CL_KERNEL_MAX_NUM_SUB_GROUPS, {}) + 1}),
      0);
}

}  // namespace
}  // namespace clrig
