// Kernels' signatures and xclbin containers, for tests that need no compiler.

#ifndef CLRIG_TESTS_FAKES_ENGINE_FPGA_SAMPLES_H_
#define CLRIG_TESTS_FAKES_ENGINE_FPGA_SAMPLES_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clrig/fakes/engine/common/program_image.h"
#include "clrig/runtime/opencl.h"

namespace clrig::internal::engine {

inline std::span<const std::byte> BytesOf(std::string_view text) {
  return std::as_bytes(std::span(text));
}

inline ParameterInfo Pointer(const char* name, const char* bundle = "") {
  return {
      .name = name, .type_name = "int*", .address = CL_KERNEL_ARG_ADDRESS_GLOBAL, .bundle = bundle};
}

inline ParameterInfo Int(const char* name) {
  return {.name = name, .type_name = "int", .address = CL_KERNEL_ARG_ADDRESS_PRIVATE, .size = 4};
}

inline ParameterInfo StreamOfInt(const char* name) {
  return {.name = name,
          .type_name = "hls::stream<int>",
          .address = CL_KERNEL_ARG_ADDRESS_PRIVATE,
          .size = 8,
          .is_stream = true};
}

inline KernelInfo KernelWith(const char* name, const std::vector<ParameterInfo>& parameters) {
  return {.name = name, .attributes = "", .parameters = parameters};
}

inline KernelInfo AddKernel() {
  return KernelWith(
      "add", {Pointer("a", "left"), Pointer("b", "right"), Pointer("out", "left"), Int("n")});
}

inline std::vector<KernelInfo> StreamKernels() {
  return {KernelWith("source", {Pointer("data"), StreamOfInt("out")}),
          KernelWith("sink", {StreamOfInt("in"), Pointer("data")})};
}

// What v++ would say of AddKernel.
inline constexpr std::string_view kAddMetadata = R"(<kernel name="add">
  <arg name="a" addressQualifier="1" id="0" hostSize="0x8" type="void*"/>
  <arg name="b" addressQualifier="1" id="1" hostSize="0x8" type="void*"/>
  <arg name="out_r" addressQualifier="1" id="2" hostSize="0x8" type="void*"/>
  <arg name="n" addressQualifier="0" id="3" hostSize="0x4" type="int"/>
  <arg name="__xcl_gv_range" addressQualifier="0" id="" hostSize="0x4" type="size_t"/>
  <instance name="add_1"/>
</kernel>)";

// With a bitstream's section, and then one of metadata that holds `kernels`.
inline std::string XclbinWith(std::string_view kernels) {
  const std::string bitstream(40, '\xAA');
  const std::string metadata = "<?xml version=\"1.0\"?>\n<project><platform><device><core>" +
                               std::string(kernels) + "</core></device></platform></project>";
  constexpr size_t kHeadersEnd = 456 + 2 * 40;
  std::string file = "xclbin2";
  file.resize(kHeadersEnd);
  file += bitstream + metadata;
  const auto put = [&file](size_t at, uint64_t number) {
    for (; number != 0; number >>= 8) file[at++] = static_cast<char>(number);
  };
  put(304, file.size());
  put(448, 2);
  put(456 + 24, kHeadersEnd);
  put(456 + 32, bitstream.size());
  put(496, 2);
  put(496 + 24, kHeadersEnd + bitstream.size());
  put(496 + 32, metadata.size());
  return file;
}

}  // namespace clrig::internal::engine

#endif  // CLRIG_TESTS_FAKES_ENGINE_FPGA_SAMPLES_H_
