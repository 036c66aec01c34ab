#include "clrig/runtime/program.h"

#include <algorithm>
#include <utility>

#include "clrig/runtime/internal/text.h"

namespace clrig {
namespace {

// Drivers leave statuses alone when they refuse the call for another reason, or at an earlier
// device.
constexpr cl_int kNoStatus = 1;

std::string DescribeBinaries(std::span<const Device> devices, const std::vector<size_t>& sizes,
                             const std::vector<cl_int>& statuses) {
  std::string text;
  for (size_t i = 0; i < devices.size(); ++i) {
    text.append(i == 0 ? "device " : "; device ").append(std::to_string(i));
    internal::Quietly([&] { text += " (" + devices[i].Info<CL_DEVICE_NAME>() + ")"; });
    const std::string binary = "a binary of " + internal::Count(sizes[i], "byte");
    if (statuses[i] == CL_SUCCESS) {
      text += " accepted " + binary;
    } else if (statuses[i] == kNoStatus) {
      text += " gave no status for " + binary;
    } else {
      text += " refused " + binary + " with " + ErrorName(statuses[i]);
    }
  }
  return text;
}

// A platform may have devices that are older than itself, and do not know the query.
bool TakesIl(const Device& device) {
  return internal::ParseVersion(device.Info<CL_DEVICE_VERSION>()) >= std::pair(2, 1) &&
         !device.Info<CL_DEVICE_IL_VERSION>().empty();
}

}  // namespace

Program Program::FromSource(const Context& context, std::string_view source) {
  // A length of 0 would mean a terminated string, which a view need not be.
  const char* text = source.empty() ? "" : source.data();
  const size_t length = source.size();
  cl_program program = internal::Create(
      "clCreateProgramWithSource", internal::Count(length, "byte") + " of source",
      [&](cl_int* code) {
        return context.api().clCreateProgramWithSource(context.get(), 1, &text, &length, code);
      });
  return {context.api(), program, Ownership::kAdopt};
}

Program Program::FromBinaries(const Context& context, std::span<const Device> devices,
                              const std::vector<std::span<const std::byte>>& binaries) {
  if (devices.empty() || devices.size() != binaries.size()) {
    throw Error("clCreateProgramWithBinary", CL_INVALID_VALUE,
                "each device needs one binary, but there are " + std::to_string(binaries.size()) +
                    " for " + internal::Count(devices.size(), "device"));
  }
  std::vector<size_t> sizes;
  std::vector<const unsigned char*> pointers;
  for (const std::span<const std::byte> binary : binaries) {
    sizes.push_back(binary.size());
    pointers.push_back(reinterpret_cast<const unsigned char*>(binary.data()));
  }
  std::vector<cl_int> statuses(devices.size(), kNoStatus);
  cl_int code = CL_SUCCESS;
  Api& api = context.api();
  Program program(api,
                  api.clCreateProgramWithBinary(context.get(), static_cast<cl_uint>(devices.size()),
                                                internal::RawDevices(devices).data(), sizes.data(),
                                                pointers.data(), statuses.data(), &code),
                  Ownership::kAdopt);

  const auto refused = std::ranges::find_if(statuses, [](cl_int status) { return status < 0; });
  if (code == CL_SUCCESS && refused != statuses.end()) code = *refused;
  if (code == CL_SUCCESS) return program;
  const std::string subject = DescribeBinaries(devices, sizes, statuses);
  std::ranges::replace(statuses, kNoStatus, code);
  throw BinaryError(code, subject, std::move(statuses));
}

Program Program::FromIl(const Context& context, std::span<const std::byte> il) {
  constexpr std::string_view kCall = "clCreateProgramWithIL";
  const std::vector<Device> devices = context.Devices();
  internal::RequireVersion(devices.at(0), 2, 1, kCall);
  if (std::ranges::none_of(devices, TakesIl)) {
    throw Error(kCall, CL_INVALID_OPERATION, "no device of the context takes programs as IL");
  }
  cl_program program =
      internal::Create(kCall, internal::Count(il.size(), "byte") + " of IL", [&](cl_int* code) {
        return context.api().clCreateProgramWithIL(context.get(), il.data(), il.size(), code);
      });
  return {context.api(), program, Ownership::kAdopt};
}

std::vector<Device> Program::Devices() const {
  return internal::BorrowDevices(api(), Info<CL_PROGRAM_DEVICES>());
}

std::vector<Binary> Program::Binaries() const {
  const std::vector<size_t> sizes = Info<CL_PROGRAM_BINARY_SIZES>();
  std::vector<Binary> binaries(sizes.size());
  std::vector<std::byte*> pointers(sizes.size());
  for (size_t i = 0; i < sizes.size(); ++i) {
    binaries[i].resize(sizes[i]);
    pointers[i] = binaries[i].data();
  }
  internal::Check(
      api().clGetProgramInfo(get(), CL_PROGRAM_BINARIES, pointers.size() * sizeof(std::byte*),
                             static_cast<void*>(pointers.data()), nullptr),
      "clGetProgramInfo", "CL_PROGRAM_BINARIES");
  return binaries;
}

}  // namespace clrig
