// What one of piglit's program test files says.

#ifndef CLRIG_TOOLS_GOLDEN_PIGLIT_TEST_FILE_H_
#define CLRIG_TOOLS_GOLDEN_PIGLIT_TEST_FILE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "clrig/fakes/compare/tolerance.h"
#include "clrig/runtime/image.h"
#include "clrig/tools/golden/data/element_type.h"
#include "clrig/tools/golden/data/number.h"

namespace clrig::internal::golden::piglit {

// With line 0, the file does not set it.
template <typename T>
struct Setting {
  T value{};
  int line = 0;
};

struct Argument {
  enum class Kind { kValue, kBuffer, kImage, kSampler };
  enum class Contents { kValues, kRandom, kNull };

  uint64_t byte_size() const { return count * type.size(); }

  int line = 0;
  cl_uint index = 0;
  Kind kind = Kind::kValue;
  ElementType type{};
  uint64_t count = 1;
  Contents contents = Contents::kValues;
  std::vector<Number> values{};  // each fits the type; they repeat if there are too few
  Tolerance tolerance{};
  bool matches_anything = false;
  ImageShape shape{};
  cl_image_format format{};
  SamplerOptions sampler{};
};

using Sizes = std::array<size_t, 3>;

struct Test {
  int line = 0;
  std::string name{};
  Setting<std::string> kernel{};
  bool expects_mismatch = false;
  size_t dimensions = 1;
  Sizes global = {1, 1, 1};
  // piglit documents NULL as the default, but its tests are written for its tester's 1 1 1.
  Setting<std::optional<Sizes>> local = {Sizes{1, 1, 1}};
  std::optional<Sizes> offset{};
  std::map<cl_uint, Argument> inputs{};
  std::map<cl_uint, Argument> outputs{};
};

struct Requirements {
  Setting<int> min_version = {10};  // of OpenCL C, times ten
  Setting<int> max_version{};       // 0 for none
  Setting<std::string> platform_regex{};
  Setting<std::string> device_regex{};
  Setting<std::string> platform_extensions{};
  Setting<std::string> device_extensions{};
  Setting<bool> images{};
};

struct ProgramSpec {
  int line = 0;
  bool is_binary = false;
  std::string path{};  // as the file gives it; empty if the file holds the program
  std::string contents{};
};

struct TestFile {
  int line = 0;  // of [config]
  Requirements requirements{};
  ProgramSpec program{};
  std::string build_options{};
  Setting<bool> expects_build_failure{};
  Test defaults{};
  std::vector<Test> tests{};
};

}  // namespace clrig::internal::golden::piglit

#endif  // CLRIG_TOOLS_GOLDEN_PIGLIT_TEST_FILE_H_
