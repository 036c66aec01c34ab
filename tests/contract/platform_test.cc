// The platform, its devices and their sub-devices.

#include <array>
#include <set>
#include <sstream>
#include <type_traits>

#include "clrig/runtime/internal/info.h"
#include "clrig/tests/contract/host.h"

namespace clrig::contract {
namespace {

using Partition = std::vector<cl_device_partition_property>;
using Fission = std::vector<cl_device_partition_property_ext>;

class Platforms : public ContractTest {
 protected:
  template <class T>
  void ExpectType(void* handle, cl_uint query, const char* name) {
    SCOPED_TRACE(name);
    if (query == CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES && !UnlessPocl("answers in 4 bytes")) return;
    if constexpr (std::is_same_v<T, std::string>) {
      Text(handle, query);
    } else if constexpr (std::is_scalar_v<T>) {
      Info<T>(handle, query);
    } else {
      EXPECT_EQ(InfoBytes(handle, query).size() % sizeof(typename T::value_type), 0U);
    }
  }

  void ExpectSameNames(void* handle, cl_uint text_query, cl_uint list_query) {
    std::multiset<std::string> in_text;
    std::istringstream words(Text(handle, text_query));
    for (std::string word; words >> word;) in_text.insert(word);
    std::set<std::string> in_list;
    const Bytes list = InfoBytes(handle, list_query);
    for (size_t i = 0; i < list.size(); i += sizeof(cl_name_version))
      in_list.emplace(reinterpret_cast<const char*>(&list[i + offsetof(cl_name_version, name)]));
    EXPECT_EQ(in_text, std::multiset(in_list.begin(), in_list.end()));
  }
};
CLRIG_INSTANTIATE_ON_BACKENDS(Platforms);

TEST_P(Platforms, AreCountedAndListed) {
  cl_uint count = 0;
  std::array<cl_platform_id, 2> found{};
  Ok(cl->clGetPlatformIDs(2, found.data(), &count));
  EXPECT_EQ(count, 1U);
  EXPECT_EQ(found, (std::array<cl_platform_id, 2>{platform, nullptr}));
  Expect(CL_INVALID_VALUE, cl->clGetPlatformIDs(0, found.data(), &count));
  Expect(CL_INVALID_VALUE, cl->clGetPlatformIDs(1, nullptr, nullptr));
}

TEST_P(Platforms, AnswerEveryQueryWithItsType) {
#define EXPECT_TYPE(query, Type) ExpectType<Type>(handle, query, #query);
  void* handle = platform;
  CLRIG_PLATFORM_PARAMETERS(EXPECT_TYPE)
  handle = device;
  CLRIG_DEVICE_PARAMETERS(EXPECT_TYPE)
#undef EXPECT_TYPE
  size_t size = 0;
  Expect(CL_INVALID_VALUE, cl->clGetPlatformInfo(platform, CL_DEVICE_NAME, 0, nullptr, &size));
  Expect(CL_INVALID_VALUE, cl->clGetDeviceInfo(device, CL_PLATFORM_NAME, 0, nullptr, &size));
  Expect(CL_INVALID_VALUE, cl->clGetDeviceInfo(device, kUnknown, 0, nullptr, &size));
}

TEST_P(Platforms, GiveAnswersThatAgree) {
  EXPECT_EQ(Text(platform, CL_PLATFORM_VERSION).substr(0, 11), "OpenCL 3.0 ");
  EXPECT_EQ(Text(device, CL_DEVICE_VERSION).substr(0, 11), "OpenCL 3.0 ");
  ExpectInfo<cl_version>(platform, CL_PLATFORM_NUMERIC_VERSION, CL_MAKE_VERSION(3, 0, 0));
  ExpectInfo<cl_version>(device, CL_DEVICE_NUMERIC_VERSION, CL_MAKE_VERSION(3, 0, 0));
  ExpectSameNames(platform, CL_PLATFORM_EXTENSIONS, CL_PLATFORM_EXTENSIONS_WITH_VERSION);
  ExpectSameNames(device, CL_DEVICE_EXTENSIONS, CL_DEVICE_EXTENSIONS_WITH_VERSION);
  ExpectInfo(device, CL_DEVICE_PLATFORM, platform);
  ExpectInfo<cl_bool>(device, CL_DEVICE_AVAILABLE, CL_TRUE);
  EXPECT_EQ(InfoBytes(device, CL_DEVICE_MAX_WORK_ITEM_SIZES).size(),
            Info<cl_uint>(device, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS) * sizeof(size_t));
  EXPECT_LE(Info<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
            Info<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE));
  EXPECT_EQ(HasExtension("cl_khr_fp64"),
            Info<cl_bitfield>(device, CL_DEVICE_DOUBLE_FP_CONFIG) != 0);
  EXPECT_EQ(HasExtension("cl_khr_image2d_from_buffer"),
            Info<cl_uint>(device, CL_DEVICE_IMAGE_PITCH_ALIGNMENT) != 0);
  EXPECT_TRUE(HasExtension("cl_khr_byte_addressable_store"));
}

TEST_P(Platforms, FindDevicesByType) {
  const auto own = Info<cl_device_type>(device, CL_DEVICE_TYPE);
  cl_device_id found = nullptr;
  cl_uint count = 0;
  for (const cl_device_type type :
       {own, own | CL_DEVICE_TYPE_CUSTOM, cl_device_type{CL_DEVICE_TYPE_DEFAULT}}) {
    found = nullptr;
    Ok(cl->clGetDeviceIDs(platform, type, 1, &found, &count));
    EXPECT_EQ(found, device);
    EXPECT_EQ(count, 1U);
  }
  Expect(CL_DEVICE_NOT_FOUND,
         cl->clGetDeviceIDs(platform, CL_DEVICE_TYPE_CUSTOM, 1, &found, &count));
  Expect(OrPocl(CL_INVALID_DEVICE_TYPE, CL_DEVICE_NOT_FOUND),
         cl->clGetDeviceIDs(platform, 0, 1, &found, &count));
  Expect(OrPocl(CL_INVALID_DEVICE_TYPE, CL_DEVICE_NOT_FOUND),
         cl->clGetDeviceIDs(platform, kUnknown, 1, &found, &count));
  Expect(CL_INVALID_VALUE, cl->clGetDeviceIDs(platform, own, 0, &found, &count));
  Expect(CL_INVALID_VALUE, cl->clGetDeviceIDs(platform, own, 1, nullptr, nullptr));
}

TEST_P(Platforms, DoNotCountReferencesToRootDevices) {
  Ok(cl->clRetainDevice(device));
  ExpectInfo<cl_uint>(device, CL_DEVICE_REFERENCE_COUNT, 1);
  for (int i = 0; i < 3; ++i) Ok(cl->clReleaseDevice(device));
  ExpectInfo<cl_uint>(device, CL_DEVICE_REFERENCE_COUNT, 1);
  ExpectInfo<cl_device_id>(device, CL_DEVICE_PARENT_DEVICE, nullptr);
  const Bytes partition = InfoBytes(device, CL_DEVICE_PARTITION_TYPE);
  EXPECT_TRUE(partition.empty() || partition == Bytes(sizeof(cl_device_partition_property)));
}

TEST_P(Platforms, HaveTimersExactlyIfTheyHaveAResolution) {
  cl_ulong on_device = 0;
  cl_ulong first = 0;
  cl_ulong second = 0;
  if (Info<cl_ulong>(platform, CL_PLATFORM_HOST_TIMER_RESOLUTION) == 0) {
    Expect(CL_INVALID_OPERATION, cl->clGetHostTimer(device, &first));
    Expect(CL_INVALID_OPERATION, cl->clGetDeviceAndHostTimer(device, &on_device, &first));
    return;
  }
  Ok(cl->clGetDeviceAndHostTimer(device, &on_device, &first));
  cl_event& marker = EventSlot();
  Ok(cl->clEnqueueMarker(NewQueue(CL_QUEUE_PROFILING_ENABLE), &marker));
  Ok(cl->clWaitForEvents(1, &marker));
  Ok(cl->clGetHostTimer(device, &second));
  EXPECT_LT(first, second);
  EXPECT_LE(on_device, Info<cl_ulong>(marker, CL_PROFILING_COMMAND_QUEUED));
  Expect(CL_INVALID_VALUE, cl->clGetHostTimer(device, nullptr));
  Expect(CL_INVALID_VALUE, cl->clGetDeviceAndHostTimer(device, nullptr, &first));
  Expect(CL_INVALID_VALUE, cl->clGetDeviceAndHostTimer(device, &on_device, nullptr));
}

TEST_P(Platforms, GiveAddressesOfExtensionFunctionsOnly) {
  EXPECT_EQ(cl->clGetExtensionFunctionAddressForPlatform(platform, "clNoSuchCallEXT"), nullptr);
  EXPECT_EQ(cl->clGetExtensionFunctionAddress("clNoSuchCallEXT"), nullptr);
  EXPECT_EQ(cl->clGetExtensionFunctionAddressForPlatform(platform, "clFinish"), nullptr);
  NEEDS(HasExtension("cl_ext_device_fission"));
  void* const address = cl->clGetExtensionFunctionAddressForPlatform(platform, "clRetainDeviceEXT");
  ASSERT_NE(address, nullptr);
  EXPECT_EQ(cl->clGetExtensionFunctionAddress("clRetainDeviceEXT"), address);
  Ok(reinterpret_cast<clRetainDeviceEXT_fn>(address)(device));
  Expect(CL_INVALID_DEVICE, reinterpret_cast<clRetainDeviceEXT_fn>(address)(nullptr));
}

class SubDevices : public ContractTest {
 protected:
  void SetUp() override {
    ContractTest::SetUp();
    if (IsSkipped() || HasFatalFailure()) return;
    NEEDS(HasSubDevices());
    units_ = Info<cl_int>(device, CL_DEVICE_MAX_COMPUTE_UNITS);
  }

  template <class Property>
  std::vector<cl_device_id> Split(cl_int (Api::*create)(cl_device_id, const Property*, cl_uint,
                                                        cl_device_id*, cl_uint*),
                                  cl_device_id parent, const std::vector<Property>& how) {
    cl_uint count = 0;
    Ok((cl->*create)(parent, how.data(), 0, nullptr, &count));
    std::vector<cl_device_id> parts(count);
    Ok((cl->*create)(parent, how.data(), count, parts.data(), nullptr));
    for (cl_device_id part : parts) Adopt(part);
    return parts;
  }
  std::vector<cl_device_id> Split(const Partition& how) {
    return Split(&Api::clCreateSubDevices, device, how);
  }
  std::vector<cl_device_id> SplitExt(const Fission& how) {
    return Split(&Api::clCreateSubDevicesEXT, device, how);
  }

  cl_int Try(const Partition& how) {
    cl_uint count = 0;
    return cl->clCreateSubDevices(device, how.data(), 0, nullptr, &count);
  }
  cl_int TryExt(const Fission& how) {
    cl_uint count = 0;
    return cl->clCreateSubDevicesEXT(device, how.data(), 0, nullptr, &count);
  }

  Ints UnitsOf(const std::vector<cl_device_id>& parts) {
    Ints units;
    for (cl_device_id part : parts)
      units.push_back(Info<cl_int>(part, CL_DEVICE_MAX_COMPUTE_UNITS));
    return units;
  }

  cl_int units_ = 0;
};
CLRIG_INSTANTIATE_ON_BACKENDS(SubDevices);

TEST_P(SubDevices, ShareTheUnitsEqually) {
  const auto parts = Split({CL_DEVICE_PARTITION_EQUALLY, 1, 0});
  ASSERT_EQ(UnitsOf(parts), Ints(units_, 1));
  ExpectInfo(parts[0], CL_DEVICE_PARENT_DEVICE, device);
  ExpectInfo(parts[0], CL_DEVICE_PLATFORM, platform);
  EXPECT_LE(Info<cl_uint>(parts[0], CL_DEVICE_PARTITION_MAX_SUB_DEVICES), 1U);
  ExpectList<cl_device_partition_property>(parts[0], CL_DEVICE_PARTITION_TYPE,
                                           {CL_DEVICE_PARTITION_EQUALLY, 1, 0});
  EXPECT_EQ(Text(parts[0], CL_DEVICE_NAME), Text(device, CL_DEVICE_NAME));

  Ok(cl->clRetainDevice(parts[0]));
  ExpectInfo<cl_uint>(parts[0], CL_DEVICE_REFERENCE_COUNT, 2);
  Ok(cl->clReleaseDevice(parts[0]));
  ExpectInfo<cl_uint>(parts[0], CL_DEVICE_REFERENCE_COUNT, 1);

  // Units that are left over are not used.
  const cl_int most = units_ / 2 + 1;
  EXPECT_EQ(UnitsOf(Split({CL_DEVICE_PARTITION_EQUALLY, most, 0})), Ints{most});
}

TEST_P(SubDevices, ShareTheUnitsByCounts) {
  const auto parts = Split({CL_DEVICE_PARTITION_BY_COUNTS, units_ - 1, 1, 0, 0});
  ASSERT_EQ(UnitsOf(parts), (Ints{units_ - 1, 1}));
  if (UnlessPocl("drops the last 0")) {
    ExpectList<cl_device_partition_property>(parts[1], CL_DEVICE_PARTITION_TYPE,
                                             {CL_DEVICE_PARTITION_BY_COUNTS, units_ - 1, 1, 0, 0});
  }
}

TEST_P(SubDevices, ReportTheAffinityDomainThatWasUsedAndSplitAgain) {
  const Partition next = {CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN,
                          CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE, 0};
  const auto domains = Info<cl_bitfield>(device, CL_DEVICE_PARTITION_AFFINITY_DOMAIN);
  ASSERT_EQ(domains & CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE, 0U);
  Expect(CL_INVALID_VALUE,
         Try({CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE, 0}));
  NEEDS((domains & CL_DEVICE_AFFINITY_DOMAIN_NUMA) != 0);
  cl_device_id part = device;
  while (Info<cl_uint>(part, CL_DEVICE_MAX_COMPUTE_UNITS) > 1) {
    cl_device_id parent = part;
    part = Split(&Api::clCreateSubDevices, parent, next).at(1);
    ExpectInfo(part, CL_DEVICE_PARENT_DEVICE, parent);
    ExpectList<cl_device_partition_property>(
        part, CL_DEVICE_PARTITION_TYPE,
        {CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, CL_DEVICE_AFFINITY_DOMAIN_NUMA, 0});
  }
  cl_uint count = 0;
  Expect(CL_DEVICE_PARTITION_FAILED, cl->clCreateSubDevices(part, next.data(), 0, nullptr, &count));
}

TEST_P(SubDevices, RefuseBadPartitions) {
  Expect(CL_INVALID_VALUE, cl->clCreateSubDevices(device, nullptr, 0, nullptr, nullptr));
  Expect(CL_INVALID_VALUE, Try({0}));
  Expect(CL_INVALID_VALUE, Try({kUnknown, 1, 0}));
  Expect(CL_INVALID_VALUE, Try({CL_DEVICE_PARTITION_EQUALLY, 0, 0}));
  Expect(CL_INVALID_VALUE,
         Try({CL_DEVICE_PARTITION_EQUALLY, 1, CL_DEVICE_PARTITION_EQUALLY, 1, 0}));
  Expect(OrPocl(CL_DEVICE_PARTITION_FAILED, CL_SUCCESS),
         Try({CL_DEVICE_PARTITION_EQUALLY, units_, 0}));
  Expect(OrPocl(CL_INVALID_DEVICE_PARTITION_COUNT, CL_INVALID_VALUE),
         Try({CL_DEVICE_PARTITION_EQUALLY, units_ + 1, 0}));
  Expect(CL_INVALID_DEVICE_PARTITION_COUNT, Try({CL_DEVICE_PARTITION_BY_COUNTS, units_, 1, 0, 0}));
  Expect(CL_INVALID_DEVICE_PARTITION_COUNT, Try({CL_DEVICE_PARTITION_BY_COUNTS, -1, 0, 0}));
  cl_device_id only = nullptr;
  const Partition singles = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
  Expect(CL_INVALID_VALUE, cl->clCreateSubDevices(device, singles.data(), 1, &only, nullptr));
  EXPECT_EQ(only, nullptr);
}

TEST_P(SubDevices, PassWorkToEachOtherInOneContext) {
  devices = Split({CL_DEVICE_PARTITION_BY_COUNTS, 1, 1, 0, 0});
  context = NewContext();
  if (UnlessPocl("takes sub-devices for their parent")) {
    ExpectList(context, CL_CONTEXT_DEVICES, {devices[0], devices[1]});
    Expect(CL_INVALID_DEVICE, cl->clCreateCommandQueue(context, device, 0, &error));
  }
  device = devices[0];
  cl_command_queue first = NewQueue();
  device = devices[1];
  queue = NewQueue();
  ExpectInfo(queue, CL_QUEUE_DEVICE, devices[1]);

  cl_mem values = BufferOfInts({1, 2, 3});
  cl_kernel kernel = Scale(values, values, 3);
  cl_event& tripled = EventSlot();
  Ok(cl->clEnqueueNDRangeKernel(first, kernel, 1, nullptr, Xyz{3}, nullptr, 0, nullptr, &tripled));
  Ok(cl->clFlush(first));
  Ok(cl->clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, Xyz{2}, nullptr, 1, &tripled, nullptr));
  EXPECT_EQ(ReadInts(values), (Ints{9, 18, 9}));
}

TEST_P(SubDevices, ComeFromTheFissionExtension) {
  NEEDS(HasExtension("cl_ext_device_fission"));
  const auto halves = SplitExt({CL_DEVICE_PARTITION_EQUALLY_EXT, 4, CL_PROPERTIES_LIST_END_EXT});
  ASSERT_EQ(UnitsOf(halves), Ints(units_ / 4, 4));
  ExpectInfo(halves[0], CL_DEVICE_PARENT_DEVICE_EXT, device);
  ExpectList<cl_ulong>(halves[0], CL_DEVICE_PARTITION_STYLE_EXT,
                       {CL_DEVICE_PARTITION_EQUALLY_EXT, 4, 0});
  Ok(cl->clRetainDeviceEXT(halves[0]));
  ExpectInfo<cl_uint>(halves[0], CL_DEVICE_REFERENCE_COUNT_EXT, 2);
  Ok(cl->clReleaseDeviceEXT(halves[0]));
  ExpectInfo<cl_uint>(halves[0], CL_DEVICE_REFERENCE_COUNT_EXT, 1);

  const auto all = static_cast<cl_ulong>(units_);
  EXPECT_EQ(UnitsOf(SplitExt({CL_DEVICE_PARTITION_BY_COUNTS_EXT, 3, 1, 0, 0})), (Ints{3, 1}));
  EXPECT_EQ(UnitsOf(SplitExt(
                {CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN_EXT, CL_AFFINITY_DOMAIN_NUMA_EXT, 0})),
            Ints(2, units_ / 2));

  Expect(CL_INVALID_VALUE, TryExt({CL_DEVICE_PARTITION_EQUALLY, 1, 0}));
  Expect(CL_INVALID_VALUE,
         TryExt({CL_DEVICE_PARTITION_EQUALLY_EXT, 1, CL_DEVICE_PARTITION_EQUALLY_EXT, 1, 0}));
  Expect(CL_INVALID_VALUE,
         TryExt({CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN_EXT, CL_AFFINITY_DOMAIN_L4_CACHE_EXT, 0}));
  Expect(CL_DEVICE_PARTITION_FAILED_EXT, TryExt({CL_DEVICE_PARTITION_EQUALLY_EXT, all, 0}));
  Expect(CL_INVALID_PARTITION_COUNT_EXT, TryExt({CL_DEVICE_PARTITION_EQUALLY_EXT, all + 1, 0}));
  Expect(CL_INVALID_PARTITION_COUNT_EXT, TryExt({CL_DEVICE_PARTITION_BY_COUNTS_EXT, all, 1, 0, 0}));

  ExpectList<cl_ulong>(device, CL_DEVICE_PARTITION_TYPES_EXT,
                       {CL_DEVICE_PARTITION_EQUALLY_EXT, CL_DEVICE_PARTITION_BY_COUNTS_EXT,
                        CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN_EXT});
  Expect(CL_INVALID_VALUE,
         TryExt({CL_DEVICE_PARTITION_BY_NAMES_EXT, 1, CL_PARTITION_BY_NAMES_LIST_END_EXT, 0}));
}

}  // namespace
}  // namespace clrig::contract
