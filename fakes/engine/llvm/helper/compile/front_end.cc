#include "fakes/engine/llvm/helper/compile/front_end.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <sstream>
#include <stdexcept>
#include <system_error>
#include <utility>
#include <vector>

#include "clrig/fakes/base/file.h"
#include "fakes/engine/llvm/helper/compile/toolchain.h"

namespace clrig::internal::helper {
namespace {

// What the engine can serve. The source sees only the macros of its device, which its prelude has.
constexpr std::array kServedExtensions = {"cl_khr_byte_addressable_store",
                                          "cl_khr_global_int32_base_atomics",
                                          "cl_khr_global_int32_extended_atomics",
                                          "cl_khr_local_int32_base_atomics",
                                          "cl_khr_local_int32_extended_atomics",
                                          "cl_khr_int64_base_atomics",
                                          "cl_khr_int64_extended_atomics",
                                          "cl_khr_3d_image_writes",
                                          "cl_khr_fp64"};
constexpr std::array kServedFeatures = {"__opencl_c_3d_image_writes",
                                        "__opencl_c_atomic_order_acq_rel",
                                        "__opencl_c_atomic_order_seq_cst",
                                        "__opencl_c_atomic_scope_device",
                                        "__opencl_c_atomic_scope_all_devices",
                                        "__opencl_c_fp64",
                                        "__opencl_c_images",
                                        "__opencl_c_int64",
                                        "__opencl_c_read_write_images"};

// Hints that a device may ignore, and that would change what clang emits for no gain.
constexpr std::array<std::string_view, 2> kIgnoredFlags = {"-cl-opt-disable",
                                                           "-cl-denorms-are-zero"};

std::string PathOf(const File& file) { return "/proc/self/fd/" + std::to_string(file.get()); }

File FileWith(std::string_view text) {
  File file = File::InMemory("clrig-source");
  file.WriteAt(0, text);
  return file;
}

std::string WholeSource(const engine::Unit& unit) {
  std::string text = "#undef __IMAGE_SUPPORT__\n#undef __OPENCL_VERSION__\n";
  for (const char* const name : kServedExtensions) text.append("#undef ").append(name) += '\n';
  for (const char* const name : kServedFeatures) text.append("#undef ").append(name) += '\n';
  return text + unit.prelude + "#line 1 \"<source>\"\n" + unit.text + "\n";
}

// SPIR's target passes every type as it is, and keeps address spaces apart.
std::vector<std::string> TargetFlags(const engine::Unit& unit) {
  std::vector<std::string> flags = {
      Toolchain::Get().clang, "-cc1",     "-triple",    "spir64",        "-x", "cl", "-U__SPIR__",
      "-U__SPIR64__",         "-U__SPIR", "-U__SPIR64", "-ferror-limit", "20"};
  const bool has_features = unit.flags.find("-cl-std=CL3") != std::string::npos;
  std::string extensions = "-cl-ext=-all";
  for (const char* const name : kServedExtensions) extensions.append(",+") += name;
  for (const char* const name : kServedFeatures) {
    extensions.append(",+") += name;
    // Clang leaves some of these macros to its header.
    if (has_features) flags.push_back(std::string("-D") + name + "=1");
  }
  flags.push_back(extensions);
  std::istringstream words(unit.flags);
  for (std::string word; words >> word;) {
    if (std::ranges::count(kIgnoredFlags, word) == 0) flags.push_back(word);
  }
  if (!unit.directory.empty()) flags.emplace_back("-I.");
  return flags;
}

Translation RunClang(std::vector<std::string> words, const engine::Unit& unit) {
  const File source = FileWith(WholeSource(unit));
  const File output = File::InMemory("clrig-output");
  const File log = File::InMemory("clrig-log");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, source.get(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, log.get(), STDERR_FILENO);
  // A folder that has gone only matters if an #include needs it, and then the log says so.
  const bool has_folder = access(unit.directory.c_str(), X_OK) == 0;
  posix_spawn_file_actions_addchdir_np(&actions, has_folder ? unit.directory.c_str() : "/");
  std::vector<File> headers;
  for (const engine::Header& header : unit.headers) {
    const File& file = headers.emplace_back(FileWith(header.text + "\n"));
    posix_spawn_file_actions_adddup2(&actions, file.get(), file.get());
    words.insert(words.end(), {"-remap-file", "./" + header.name + ";" + PathOf(file)});
  }
  words.insert(words.end(), {"-o", "-", "-"});

  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  pid_t clang = 0;
  const int error = posix_spawn(&clang, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot run " + words[0]);
  int status = 0;
  while (waitpid(clang, &status, 0) < 0 && errno == EINTR) {
  }
  Translation result{.ir = std::nullopt, .log = ReadWholeFile(PathOf(log))};
  if (status == 0) {
    result.ir = ReadWholeFile(PathOf(output));
  } else if (!WIFEXITED(status) || WEXITSTATUS(status) != 1) {
    throw std::runtime_error(words[0] + " has crashed: " + result.log.substr(0, 1000));
  }
  return result;
}

// From version 17, images, samplers and events have types that only SPIR-V's back end knows. In a
// string, the quote would be escaped.
std::string WithPlainPointers(std::string_view ir) {
  constexpr std::string_view kOpening = "target(\"spirv.";
  std::string plain;
  for (size_t at = 0; (at = ir.find(kOpening)) != std::string_view::npos;) {
    plain.append(ir.substr(0, at)) += "ptr";
    ir.remove_prefix(ir.find(')', at) + 1);
  }
  return plain += ir;
}

bool MayLackBuiltin(std::string_view log) {
  return std::ranges::any_of(
      std::array{"undeclared", "implicit declaration", "no matching function", "is ambiguous"},
      [&](const char* words) { return log.find(words) != std::string_view::npos; });
}

}  // namespace

Translation Translate(const engine::Unit& unit) {
  std::vector<std::string> flags = TargetFlags(unit);
  // Without -O1, clang would drop the bodies of `inline` functions.
  flags.insert(flags.end(), {"-emit-llvm", "-O1", "-disable-llvm-passes", "-disable-llvm-verifier",
                             "-disable-free", "-relaxed-aliasing", "-no-enable-noundef-analysis",
                             "-fno-finite-loops", "-fno-gnu-inline-asm", "-finclude-default-header",
                             "-cl-kernel-arg-info", "-debug-info-kind=line-tables-only",
                             "-fdebug-compilation-dir=."});
  constexpr int kFirstWithoutVec3Flag = 20;
  if (Toolchain::Get().clang_version < kFirstWithoutVec3Flag)
    flags.emplace_back("-fpreserve-vec3-type");

  // Clang's table of built-in functions is four times as quick as its header, but hides those of
  // an extension that the device does not list, which real compilers accept.
  flags.emplace_back("-fdeclare-opencl-builtins");
  Translation result = RunClang(flags, unit);
  if (!result.ir && MayLackBuiltin(result.log)) {
    flags.pop_back();
    if (Translation second = RunClang(flags, unit); second.ir) result = std::move(second);
  }
  if (result.ir) result.ir = WithPlainPointers(*result.ir);
  return result;
}

}  // namespace clrig::internal::helper
