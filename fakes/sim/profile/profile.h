// A simulated device's names, limits and extensions.
//
//   const clrig::Profile small = clrig::Profile()
//                                    .With<CL_DEVICE_GLOBAL_MEM_SIZE>(64 << 20)
//                                    .WithoutExtension("cl_khr_fp64");
//   small.Get<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();  // 64 MiB: what depends on a change follows it.
//   const clrig::Profile mine = clrig::Profile::Load("clinfo.txt");
//
// A profile is an immutable value, cheap to copy and safe to use from any thread. The spans and
// references that it returns last as long as any copy of it. Its answers always agree with each
// other, and advertise only what the simulator serves.

#ifndef CLRIG_FAKES_SIM_PROFILE_PROFILE_H_
#define CLRIG_FAKES_SIM_PROFILE_PROFILE_H_

#include <cstddef>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "clrig/fakes/sim/profile/fpga_traits.h"
#include "clrig/runtime/internal/info.h"
#include "clrig/runtime/opencl.h"

namespace clrig {

namespace internal {

struct ProfileData;
struct ProfileSnapshot;

constexpr Query ProfileQuery(cl_uint parameter) {
  return parameter < CL_DEVICE_TYPE ? Query::kPlatform : Query::kDevice;
}

template <cl_uint kParameter>
using ProfileType = InfoType<ProfileQuery(kParameter), kParameter>;

}  // namespace internal

// An unknown name, an unreadable file, or a value that no simulated device can have.
class ProfileError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Profile {
 public:
  // The built-in "strict".
  Profile();

  static Profile BuiltIn(std::string_view name);
  static std::vector<std::string> BuiltInNames();

  // A built-in's name, or the path of clinfo's output or of a TOML override. Of several devices in
  // a file, "FILE#2" picks the second and "FILE#TEXT" the one with TEXT in its name. "FILE" alone
  // picks the first that is not a CPU, if there is one, and notes() says so.
  static Profile Load(const std::string& name_or_file);

  const std::string& name() const;

  // What loading dropped, changed or took from the defaults, a line each.
  const std::vector<std::string>& notes() const;

  // The answer to a CL_DEVICE_* or CL_PLATFORM_* query. Throws ProfileError for those that only a
  // live device can answer: handles, reference counts and availability. A query that is newer than
  // the device has an answer here, although the simulator refuses it.
  template <cl_uint kParameter>
  internal::ProfileType<kParameter> Get() const {
    using Type = internal::ProfileType<kParameter>;
    const std::span<const std::byte> bytes = Bytes(kParameter);
    if constexpr (std::is_same_v<Type, std::string>) {
      return reinterpret_cast<const char*>(bytes.data());
    } else if constexpr (std::is_scalar_v<Type>) {
      Type result{};
      std::memcpy(&result, bytes.data(), sizeof(result));
      return result;
    } else {
      Type result(bytes.size() / sizeof(typename Type::value_type));
      if (!bytes.empty()) std::memcpy(result.data(), bytes.data(), bytes.size());
      return result;
    }
  }

  // A copy that answers `value`. Throws ProfileError, with the reason, if it cannot.
  template <cl_uint kParameter>
  [[nodiscard]] Profile With(const internal::ProfileType<kParameter>& value) const {
    if constexpr (std::is_scalar_v<internal::ProfileType<kParameter>>) {
      return WithBytes(kParameter, std::as_bytes(std::span(&value, 1)));
    } else {
      return WithBytes(kParameter, std::as_bytes(std::span(value)));
    }
  }

  // The bytes that clGetDeviceInfo and clGetPlatformInfo return, or nothing for a parameter that
  // the profile does not know.
  std::optional<std::span<const std::byte>> DeviceInfo(cl_device_info parameter) const;
  std::optional<std::span<const std::byte>> PlatformInfo(cl_platform_info parameter) const;

  bool HasExtension(std::string_view extension) const;
  [[nodiscard]] Profile WithExtension(std::string_view extension) const;
  [[nodiscard]] Profile WithoutExtension(std::string_view extension) const;

  // Whether CL_MEM_USE_HOST_PTR memory is used in place.
  bool zero_copy() const;
  [[nodiscard]] Profile WithZeroCopy(bool zero_copy) const;

  // How many work-items run in step, as those of a warp do, or 0 if the device promises none. It is
  // a power of two up to 128, and any other is a ProfileError.
  cl_uint lockstep_width() const;
  [[nodiscard]] Profile WithLockstepWidth(cl_uint width) const;

  // How many work-items make a sub-group, or 0 if the device has none. It is a power of two up to
  // 128, and any other is a ProfileError. To give 0 leaves it open: it is then 32, unless the
  // schedule names another, as those of `explore` do.
  cl_uint sub_group_size() const;
  bool has_open_sub_group_size() const;
  [[nodiscard]] Profile WithSubGroupSize(cl_uint size) const;

  // Whether a source fails to build if it uses a version or a feature that the device does not
  // list. Otherwise it builds where real compilers accept it, with a warning.
  bool refuses_unlisted() const;
  [[nodiscard]] Profile WithRefusesUnlisted(bool refuses) const;

  // The answer to CL_KERNEL_WORK_GROUP_SIZE, which is at most the device's limit. 0 asks for that.
  size_t kernel_work_group_size() const;
  [[nodiscard]] Profile WithKernelWorkGroupSize(cl_uint size) const;

  // All off, unless the device is an FPGA's. A bank with no name, or a name that two banks have, is
  // a ProfileError.
  const FpgaTraits& fpga() const;
  [[nodiscard]] Profile WithFpga(FpgaTraits traits) const;

  // A copy with neutral names and id, since a vendor's name switches on vendor code in clients.
  [[nodiscard]] Profile WithoutVendor() const;

  // As clGetSupportedImageFormats lists them. The defaults give all that the device has.
  std::vector<cl_image_format> ImageFormats(cl_mem_object_type type = CL_MEM_OBJECT_IMAGE2D,
                                            cl_mem_flags flags = CL_MEM_READ_ONLY) const;

  // Every answer that a host can get, and every note, as `clrig devices NAME` shows them.
  std::string Describe() const;

 private:
  friend struct internal::ProfileSnapshot;

  explicit Profile(std::shared_ptr<const internal::ProfileData> data);

  Profile ChangeExtension(std::string_view extension, bool present) const;
  std::span<const std::byte> Bytes(cl_uint parameter) const;
  Profile WithBytes(cl_uint parameter, std::span<const std::byte> bytes) const;

  std::shared_ptr<const internal::ProfileData> data_;
};

}  // namespace clrig

#endif  // CLRIG_FAKES_SIM_PROFILE_PROFILE_H_
