// A golden case after parsing. Every index is valid, and every `line` is a line of the case file.

#ifndef CLRIG_TOOLS_GOLDEN_INTERNAL_CASE_H_
#define CLRIG_TOOLS_GOLDEN_INTERNAL_CASE_H_

#include <cstddef>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "clrig/fakes/compare/tolerance.h"
#include "clrig/runtime/nd_range.h"
#include "clrig/tools/golden/internal/array.h"

namespace clrig::internal::golden {

struct ProgramFile {
  std::string path;  // As the case spells it.
  int line = 0;
  std::string contents;
};

struct BufferSpec {
  std::string name;
  int line = 0;
  Array data;
  bool upload = true;
  bool copy_back = true;  // Only an expected buffer is copied back.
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

struct Argument {
  std::optional<std::string> name;  // None if given by position.
  int line = 0;
  std::variant<BufferArgument, ValueArgument, LocalArgument> given;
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
  Tolerance tolerance;
};

struct Case {
  // There is a source, a binary file, or both.
  std::optional<ProgramFile> source;
  std::optional<ProgramFile> binary_file;
  bool runs_binary = false;

  std::vector<BufferSpec> buffers;
  std::vector<QueueSpec> queues;
  std::vector<Step> steps;
  // Indices of `steps`, each after all that it waits for.
  std::vector<size_t> enqueue_order;
  std::vector<Expectation> expectations;
};

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_INTERNAL_CASE_H_
