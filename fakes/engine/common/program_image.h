// All that is known of a built program. It holds the sources, so it outlasts a change of compiler.

#ifndef CLRIG_FAKES_ENGINE_COMMON_PROGRAM_IMAGE_H_
#define CLRIG_FAKES_ENGINE_COMMON_PROGRAM_IMAGE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "clrig/fakes/engine/common/design.h"
#include "clrig/fakes/engine/common/language_features.h"
#include "clrig/fakes/engine/common/program_variable.h"

namespace clrig::internal::engine {

struct Header {
  static auto Fields(auto& self) { return std::tie(self.name, self.text); }

  std::string name;
  std::string text;
};

enum class Language : uint32_t { kOpenClC, kHlsC, kHlsCxx };

// A source with all that is needed to compile it again.
struct Unit {
  static auto Fields(auto& self) {
    return std::tie(self.prelude, self.text, self.flags, self.directory, self.headers,
                    self.language);
  }

  std::string prelude{};  // the device's macros, and those of -D
  std::string text{};     // with the files that it includes
  std::string flags{};

  // Both are empty unless `text` still has an #include.
  std::string directory{};
  std::vector<Header> headers{};

  // An HLS unit with a directory is not built yet: its one header is the source, and its flags are
  // the folders of -I, one in each line. Afterwards its text is preprocessed, and its headers are
  // the user's own files, which are kept for their lines.
  Language language = Language::kOpenClC;
};

struct Recipe {
  static auto Fields(auto& self) { return std::tie(self.type, self.units); }

  uint32_t type = 0;  // a cl_program_binary_type
  std::vector<Unit> units{};

  // A stored binary may have POCL's machine code here. It is kept, and never run.
  std::string native{};
};

struct ParameterInfo {
  // Beside OpenCL's qualifiers: the kernel casts `const` away, and writes.
  static constexpr uint64_t kWrittenAnyway = uint64_t{1} << 63;

  static auto Fields(auto& self) {
    return std::tie(self.name, self.type_name, self.address, self.access, self.qualifiers,
                    self.is_sampler, self.size, self.is_stream, self.bundle);
  }

  std::string name;
  std::string type_name;
  uint32_t address = 0;
  uint32_t access = 0;
  uint64_t qualifiers = 0;
  bool is_sampler = false;
  uint64_t size = 0;  // of a value; 0 if unknown

  // Of an HLS kernel.
  bool is_stream = false;
  std::string bundle{};  // a pointer's, as in "gmem0"; its port is m_axi_BUNDLE
};

struct KernelInfo {
  static auto Fields(auto& self) {
    return std::tie(self.name, self.attributes, self.required_local, self.local_bytes,
                    self.parameters, self.is_free_running, self.constant_sizes);
  }

  std::string name;
  std::string attributes;
  std::array<size_t, 3> required_local{};
  uint64_t local_bytes = 0;
  std::vector<ParameterInfo> parameters;
  bool is_free_running = false;  // it starts by itself, and nobody launches it

  // In bytes, of the program's `constant` arrays and structs that it uses.
  std::vector<uint64_t> constant_sizes{};
};

struct ProgramImage {
  std::string device{};  // from DescribeCompilerTarget
  Recipe recipe{};
  bool compiled = false;              // and not only scanned for bodies
  std::vector<KernelInfo> kernels{};  // if it is a compiled executable
  std::optional<Design> design{};     // of a stand-in binary
  std::vector<UnlistedUse> unlisted{};
  std::vector<ProgramVariable> variables{};
};

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_COMMON_PROGRAM_IMAGE_H_
