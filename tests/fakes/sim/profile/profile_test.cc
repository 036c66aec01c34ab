#include "clrig/fakes/sim/profile/profile.h"

#include <algorithm>
#include <cstring>
#include <set>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "tests/fakes/sim/profile/refusal.h"

namespace clrig::test {
namespace {

constexpr cl_ulong kMiB = 1 << 20;
constexpr cl_ulong kGiB = 1 << 30;

bool HasFeature(const Profile& profile, const std::string& feature) {
  return std::ranges::any_of(profile.Get<CL_DEVICE_OPENCL_C_FEATURES>(),
                             [&](const cl_name_version& entry) { return entry.name == feature; });
}

std::string Names(const std::vector<cl_name_version>& entries) {
  std::string names;
  for (const cl_name_version& entry : entries)
    names.append(names.empty() ? "" : " ").append(entry.name);
  return names;
}

template <class T>
bool HasShape(std::span<const std::byte> bytes) {
  if constexpr (std::is_same_v<T, std::string>) {
    return std::ranges::count(bytes, std::byte{0}) == 1 && bytes.back() == std::byte{0};
  } else if constexpr (std::is_scalar_v<T>) {
    return bytes.size() == sizeof(T);
  } else {
    return bytes.size() % sizeof(typename T::value_type) == 0;
  }
}

class EveryProfile : public testing::TestWithParam<std::string> {
 protected:
  const Profile profile_ = Profile::Load(GetParam());
};

TEST_P(EveryProfile, AnswersEachCoreQueryInItsType) {
  struct Query {
    cl_uint id;
    const char* name;
    bool (*has_shape)(std::span<const std::byte>);
  };
#define QUERY(parameter, Type) {parameter, #parameter, HasShape<Type>},
  const Query platform_queries[] = {CLRIG_PLATFORM_PARAMETERS(QUERY)};
  const Query device_queries[] = {CLRIG_DEVICE_PARAMETERS(QUERY)};
#undef QUERY
  const std::set<cl_uint> live = {CL_DEVICE_PLATFORM, CL_DEVICE_PARENT_DEVICE,
                                  CL_DEVICE_PARTITION_TYPE, CL_DEVICE_REFERENCE_COUNT,
                                  CL_DEVICE_AVAILABLE};
  for (const Query& query : platform_queries) {
    const auto bytes = profile_.PlatformInfo(query.id);
    EXPECT_TRUE(bytes && query.has_shape(*bytes)) << query.name;
    EXPECT_FALSE(profile_.DeviceInfo(query.id)) << query.name;
  }
  for (const Query& query : device_queries) {
    const auto bytes = profile_.DeviceInfo(query.id);
    EXPECT_TRUE(live.contains(query.id) ? !bytes : bytes && query.has_shape(*bytes)) << query.name;
    EXPECT_FALSE(profile_.PlatformInfo(query.id)) << query.name;
  }
  EXPECT_TRUE(profile_.PlatformInfo(CL_PLATFORM_ICD_SUFFIX_KHR));
  EXPECT_FALSE(profile_.DeviceInfo(CL_DEVICE_WARP_SIZE_NV));
}

TEST_P(EveryProfile, AgreesWithItself) {
  const bool fp64 = profile_.HasExtension("cl_khr_fp64");
  EXPECT_EQ(profile_.Get<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0, fp64);
  EXPECT_EQ(profile_.Get<CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE>() != 0, fp64);
  EXPECT_EQ(HasFeature(profile_, "__opencl_c_fp64"), fp64);

  const bool images = profile_.Get<CL_DEVICE_IMAGE_SUPPORT>() != 0;
  EXPECT_EQ(profile_.Get<CL_DEVICE_IMAGE2D_MAX_WIDTH>() != 0, images);
  EXPECT_EQ(!profile_.ImageFormats().empty(), images);
  EXPECT_EQ(HasFeature(profile_, "__opencl_c_images"), images);
  EXPECT_EQ(profile_.Get<CL_DEVICE_IMAGE_PITCH_ALIGNMENT>() != 0,
            profile_.HasExtension("cl_khr_image2d_from_buffer"));
  EXPECT_EQ(HasFeature(profile_, "__opencl_c_3d_image_writes"),
            profile_.HasExtension("cl_khr_3d_image_writes"));

  EXPECT_EQ(HasFeature(profile_, "__opencl_c_int64"),
            profile_.Get<CL_DEVICE_PROFILE>() == "FULL_PROFILE" ||
                profile_.HasExtension("cles_khr_int64"));
  EXPECT_EQ(profile_.DeviceInfo(CL_DEVICE_PARTITION_TYPES_EXT).has_value(),
            profile_.HasExtension("cl_ext_device_fission"));
  EXPECT_EQ(Names(profile_.Get<CL_DEVICE_EXTENSIONS_WITH_VERSION>()),
            profile_.Get<CL_DEVICE_EXTENSIONS>());
  EXPECT_EQ(Names(profile_.Get<CL_PLATFORM_EXTENSIONS_WITH_VERSION>()),
            profile_.Get<CL_PLATFORM_EXTENSIONS>());
  EXPECT_NE(profile_.Get<CL_PLATFORM_EXTENSIONS>().find("cl_khr_icd"), std::string::npos);
  EXPECT_LE(profile_.Get<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
            profile_.Get<CL_DEVICE_GLOBAL_MEM_SIZE>());
}

TEST_P(EveryProfile, AdvertisesOnlyWhatIsServed) {
  EXPECT_EQ(profile_.Get<CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED>(), "v0000-01-01-00");
  EXPECT_EQ(profile_.Get<CL_DEVICE_SVM_CAPABILITIES>() & ~CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, 0);
  EXPECT_EQ(profile_.Get<CL_DEVICE_BUILT_IN_KERNELS>(), "");
  EXPECT_FALSE(profile_.HasExtension("cl_khr_command_buffer"));
  EXPECT_TRUE(profile_.HasExtension("cl_khr_byte_addressable_store"));
}

INSTANTIATE_TEST_SUITE_P(BuiltIn, EveryProfile, testing::ValuesIn(Profile::BuiltInNames()));
INSTANTIATE_TEST_SUITE_P(File, EveryProfile,
                         testing::Values("testdata/devices/pocl.clinfo.txt",
                                         "testdata/devices/small-card.toml"));

TEST(BuiltIn, StrictIsTheDefault) {
  const Profile strict;
  EXPECT_EQ(strict.name(), "strict");
  EXPECT_EQ(strict.Get<CL_PLATFORM_NAME>(), "clrig");
  EXPECT_EQ(strict.Get<CL_DEVICE_TYPE>(), CL_DEVICE_TYPE_GPU);
  EXPECT_EQ(strict.Get<CL_DEVICE_MAX_WORK_ITEM_SIZES>(), std::vector<size_t>(3, 256));
  EXPECT_EQ(strict.Get<CL_DEVICE_LOCAL_MEM_SIZE>(), 32768);
  EXPECT_EQ(strict.Get<CL_DEVICE_MEM_BASE_ADDR_ALIGN>(), 512 * 8);
  EXPECT_EQ(strict.Get<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(), 16 * kGiB);
  EXPECT_EQ(strict.Get<CL_DEVICE_PARTITION_MAX_SUB_DEVICES>(), 8);
  EXPECT_EQ(strict.Get<CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT>(), CL_FALSE);
  EXPECT_TRUE(strict.HasExtension("cl_ext_migrate_memobject"));
  EXPECT_FALSE(strict.HasExtension("cl_khr"));
  EXPECT_FALSE(strict.zero_copy());

  const cl_device_partition_property_ext types[] = {CL_DEVICE_PARTITION_EQUALLY_EXT,
                                                    CL_DEVICE_PARTITION_BY_COUNTS_EXT,
                                                    CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN_EXT};
  EXPECT_TRUE(std::ranges::equal(strict.DeviceInfo(CL_DEVICE_PARTITION_TYPES_EXT).value(),
                                 std::as_bytes(std::span(types))));
}

TEST(BuiltIn, IsBuiltOnce) {
  EXPECT_EQ(Profile().DeviceInfo(CL_DEVICE_NAME)->data(),
            Profile::Load("strict").DeviceInfo(CL_DEVICE_NAME)->data());
}

TEST(BuiltIn, TheOthersDifferWhereTheyShould) {
  const Profile embedded = Profile::BuiltIn("embedded");
  EXPECT_EQ(embedded.Get<CL_PLATFORM_PROFILE>(), "EMBEDDED_PROFILE");
  EXPECT_EQ(embedded.Get<CL_DEVICE_MAX_WORK_GROUP_SIZE>(), 1);
  EXPECT_EQ(embedded.Get<CL_DEVICE_LOCAL_MEM_SIZE>(), 1024);
  EXPECT_EQ(embedded.Get<CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG>(), 0);
  EXPECT_EQ(embedded.ImageFormats().size(), 10);

  const Profile fpga = Profile::BuiltIn("fpga");
  EXPECT_EQ(fpga.Get<CL_DEVICE_TYPE>(), CL_DEVICE_TYPE_ACCELERATOR);
  EXPECT_EQ(fpga.Get<CL_DEVICE_LINKER_AVAILABLE>(), CL_FALSE);
  EXPECT_EQ(fpga.Get<CL_DEVICE_PROFILE>(), "EMBEDDED_PROFILE");
  EXPECT_EQ(fpga.Get<CL_DEVICE_PARTITION_PROPERTIES>(),
            std::vector<cl_device_partition_property>{0});
  EXPECT_TRUE(fpga.ImageFormats().empty());

  EXPECT_TRUE(Profile::BuiltIn("cpu").zero_copy());
  EXPECT_EQ(Refusal([] { return Profile::BuiltIn("gpu"); }),
            "no built-in device is named \"gpu\"; there are strict, full, embedded, fpga, cpu, "
            "opencl-1.2, nvidia-h100, xilinx-u250");
}

TEST(With, ChangesACopyAndWhatDependsOnTheValue) {
  const Profile strict;
  const Profile small = strict.With<CL_DEVICE_GLOBAL_MEM_SIZE>(64 * kMiB)
                            .With<CL_DEVICE_MAX_WORK_GROUP_SIZE>(16)
                            .With<CL_DEVICE_MAX_COMPUTE_UNITS>(64)
                            .With<CL_PLATFORM_NAME>("Acme")
                            .WithoutExtension("cl_khr_fp64")
                            .WithZeroCopy(true);
  EXPECT_EQ(small.Get<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(), 64 * kMiB);
  EXPECT_EQ(small.Get<CL_DEVICE_MAX_WORK_ITEM_SIZES>(), std::vector<size_t>(3, 16));
  EXPECT_EQ(small.Get<CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE>(), 16);
  EXPECT_EQ(small.Get<CL_DEVICE_PARTITION_MAX_SUB_DEVICES>(), 64);
  EXPECT_EQ(small.Get<CL_PLATFORM_NAME>(), "Acme");
  EXPECT_EQ(small.Get<CL_DEVICE_DOUBLE_FP_CONFIG>(), 0);
  EXPECT_TRUE(small.zero_copy());
  EXPECT_EQ(strict.Get<CL_DEVICE_GLOBAL_MEM_SIZE>(), 32 * kGiB);
}

TEST(With, AFeatureComesBackWithItsLimits) {
  const Profile plain = Profile().With<CL_DEVICE_IMAGE_SUPPORT>(CL_FALSE);
  EXPECT_FALSE(plain.HasExtension("cl_khr_image2d_from_buffer"));
  EXPECT_EQ(plain.With<CL_DEVICE_IMAGE_SUPPORT>(CL_TRUE).Describe(), Profile().Describe());

  const Profile pocl = Profile::Load("testdata/devices/pocl.clinfo.txt");
  EXPECT_EQ(pocl.Get<CL_DEVICE_IMAGE_PITCH_ALIGNMENT>(), 0);
  EXPECT_EQ(pocl.WithExtension("cl_khr_image2d_from_buffer").Get<CL_DEVICE_IMAGE_PITCH_ALIGNMENT>(),
            32);
}

TEST(With, RefusesWhatTheDeviceWouldNotAnswer) {
  const Profile strict;
  EXPECT_EQ(Refusal([&] { return strict.With<CL_DEVICE_MAX_COMPUTE_UNITS>(0); }),
            "CL_DEVICE_MAX_COMPUTE_UNITS cannot be \"0\": it must be from 1 to 65536");
  EXPECT_EQ(Refusal([&] { return strict.With<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(64 * kGiB); }),
            "CL_DEVICE_MAX_MEM_ALLOC_SIZE cannot be \"68719476736\": it cannot exceed "
            "CL_DEVICE_GLOBAL_MEM_SIZE");
  EXPECT_EQ(Refusal([&] { return strict.With<CL_DEVICE_PIPE_SUPPORT>(CL_TRUE); }),
            "CL_DEVICE_PIPE_SUPPORT cannot be \"CL_TRUE\": clrig has no pipes");
  EXPECT_EQ(Refusal([&] { return strict.With<CL_DEVICE_MAX_WORK_ITEM_SIZES>({4, 4}); }),
            "CL_DEVICE_MAX_WORK_ITEM_SIZES cannot be \"4 4\": it must have three sizes");
  EXPECT_EQ(Refusal([&] { return strict.With<CL_DEVICE_AVAILABLE>(CL_FALSE); }),
            "CL_DEVICE_AVAILABLE cannot be \"CL_FALSE\": the simulator answers it");
  EXPECT_EQ(Refusal([&] { return strict.With<CL_DEVICE_OPENCL_C_FEATURES>({}); }),
            "CL_DEVICE_OPENCL_C_FEATURES cannot be set: it follows from the other values");
  EXPECT_EQ(Refusal([&] { return strict.WithExtension("cl_khr_gl_sharing"); }),
            "\"cl_khr_gl_sharing\" cannot be added: not served by clrig");
  EXPECT_EQ(Refusal([&] { return strict.WithoutExtension("cl_khr_byte_addressable_store"); }),
            "\"cl_khr_byte_addressable_store\" cannot be removed: the specification requires it of "
            "this device");
  EXPECT_EQ(Refusal([&] { return strict.Get<CL_DEVICE_REFERENCE_COUNT>(); }),
            "CL_DEVICE_REFERENCE_COUNT is not in a profile: the simulator answers it");
}

TEST(WithoutVendor, KeepsTheLimitsAndNoTraceOfTheVendor) {
  const Profile neutral = Profile::BuiltIn("nvidia-h100").WithoutVendor();
  for (const char* trace : {"NVIDIA", "CUDA", "H100", "580."}) {
    EXPECT_EQ(neutral.Describe().find(trace), std::string::npos) << trace;
  }
  EXPECT_EQ(neutral.Get<CL_DEVICE_VENDOR_ID>(), 0);
  EXPECT_EQ(neutral.Get<CL_DEVICE_MAX_COMPUTE_UNITS>(), 132);
}

}  // namespace
}  // namespace clrig::test
