// A golden case after parsing. Every index is valid, and every `line` is a line of the case file.

#ifndef CLRIG_TOOLS_GOLDEN_PARSE_CASE_H_
#define CLRIG_TOOLS_GOLDEN_PARSE_CASE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "clrig/fakes/compare/tolerance.h"
#include "clrig/runtime/nd_range.h"
#include "clrig/tools/golden/data/array.h"
#include "clrig/tools/golden/result.h"

namespace clrig::internal::golden {

struct ProgramFile {
  std::string path;  // As the case spells it.
  int line = 0;
  std::string contents;
  std::string options{};    // For a source: empty, or with a space before each.
  std::string real_path{};  // From the working folder.
  bool is_offline = false;  // The source of a binary, so the device needs no compiler.
};

struct ImageSpec {
  cl_image_format format{};
  cl_mem_object_type type = 0;
  std::array<size_t, 3> sizes{};  // The width first.
  std::string type_name;          // "image2d_t"
};

struct BufferSpec {
  std::string name;
  int line = 0;
  Array data;
  bool upload = true;
  bool copy_back = true;        // Only an expected buffer is copied back.
  std::vector<size_t> shape{};  // Outermost first, if the case gives it.
  std::optional<ImageSpec> image{};
};

struct QueueSpec {
  std::string name;
  int line = 0;
  bool out_of_order = false;
};

struct BufferArgument {
  size_t buffer = 0;
};

struct ValueArgument {
  std::vector<Number> components;
  std::optional<ElementType> type;  // If the case states one.
};

struct LocalArgument {
  size_t size = 0;
  bool in_bytes = false;  // Otherwise in elements.
};

struct StructArgument {
  std::vector<std::byte> bytes;
};

struct SamplerArgument {
  bool normalized = false;
  cl_addressing_mode addressing = CL_ADDRESS_CLAMP_TO_EDGE;
  cl_filter_mode filter = CL_FILTER_NEAREST;
};

struct Argument {
  std::optional<std::string> name;  // None if given by position.
  int line = 0;
  std::variant<BufferArgument, ValueArgument, LocalArgument, StructArgument, SamplerArgument> given;
};

struct KernelStep {
  std::string kernel;
  int kernel_line = 0;
  NDRange range;
  std::vector<Argument> arguments;
  int arguments_line = 0;
  bool copy_back = true;  // For a binary case.
};

struct WriteStep {
  size_t buffer = 0;
  std::optional<Array> data;  // By default the buffer's own.
};

struct ReadStep {
  size_t buffer = 0;
};

struct Step {
  std::string name;  // Empty for a transfer that the case does not name.
  int line = 0;
  size_t queue = 0;
  std::vector<size_t> after;
  std::variant<KernelStep, WriteStep, ReadStep> action;
};

struct Expectation {
  size_t buffer = 0;
  int line = 0;
  Array data;
  std::vector<Tolerance> tolerances{1};  // One, or one for each component.
  std::string path{};                    // Of its file, if it has one.
  bool is_missing = false;               // That file is, so `data` means nothing.
};

struct Requirement {
  std::string extension;
  int line = 0;
};

struct ExpectedFailure {
  enum class Kind : uint8_t { kBuild, kCode, kFinding };

  Kind kind;
  int line = 0;
  std::string text{};  // A part of the build's log, or a rule.
  cl_int code = CL_SUCCESS;
};

struct Case {
  // There is a source, a binary file, or both.
  std::optional<ProgramFile> source;
  std::optional<ProgramFile> binary_file;
  bool runs_binary = false;
  std::vector<Requirement> requirements;
  std::optional<ExpectedFailure> failure;

  std::vector<BufferSpec> buffers;
  std::vector<QueueSpec> queues;
  std::vector<Step> steps;
  // Indices of `steps`, each after all that it waits for.
  std::vector<size_t> enqueue_order;
  std::vector<Expectation> expectations;

  std::vector<GoldenProblem> doubts;  // About the data files of buffers without a count.
};

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_PARSE_CASE_H_
