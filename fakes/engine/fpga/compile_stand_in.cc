// From a project's files to a stand-in binary.

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <system_error>
#include <utility>

#include "clrig/fakes/base/text_input.h"
#include "clrig/fakes/base/words.h"
#include "clrig/fakes/engine/build_options.h"
#include "clrig/fakes/engine/stand_in.h"
#include "clrig/runtime/internal/text.h"
#include "fakes/engine/fpga/connectivity.h"
#include "fakes/engine/internal/binary_format.h"
#include "fakes/engine/internal/includes.h"
#include "fakes/engine/internal/translation_unit.h"
#include "fakes/engine/llvm/llvm_engine.h"

namespace clrig {
namespace internal::engine {
namespace {

std::string ReadKernelFile(const std::string& path) try {
  constexpr size_t kMostMebibytes = 64;
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) throw std::invalid_argument("it is a folder");
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::invalid_argument(std::generic_category().message(errno));
  return TextInput(file, Throw<std::invalid_argument>).TakeAll(kMostMebibytes);
} catch (const std::invalid_argument& error) {
  throw std::invalid_argument(path + ": " + error.what());
}

void RequireMacro(const std::string& define) {
  const std::string name = define.substr(0, define.find_first_of("=("));
  if (name.empty() || !std::ranges::all_of(name, IsWordCharacter) ||
      define.find('\n') != std::string::npos)
    throw std::invalid_argument("a macro is given as NAME or NAME=VALUE, not " + Quote(define));
}

Unit UnitOfFile(const std::filesystem::path& path, const StandInSources& project) {
  const std::string ending = path.extension();
  if (ending != ".cl" && (ending.empty() || !HasWord(".c .cc .cpp .cxx .c++ .C", ending))) {
    throw std::invalid_argument(path.string() +
                                ": a kernel's source ends in .cl, .c, .cpp, .cc or .cxx");
  }
  const Source source{path, ReadKernelFile(path)};
  if (ending != ".cl") return MakeHlsUnit(source, {project.include_folders, project.defines});

  std::vector<std::string> folders = project.include_folders;
  if (path.has_parent_path()) folders.insert(folders.begin(), path.parent_path());
  // It is compiled for the default device, whatever the one that loads it lacks.
  Unit unit = MakeUnit(std::array{Source{"", LineMarker(1, path) + source.text}},
                       {std::move(folders), project.defines}, Profile());
  // Xilinx's compiler has attributes of its own, and takes this one before a loop's label too.
  unit.prelude += "#define opencl_unroll_hint xcl_unroll_hint\n";
  unit.flags.insert(0, "-Wno-unknown-attributes ");
  return unit;
}

// An #include that OpenCL C was left with is mostly in a branch that is skipped. The binary then
// needs no folder, and can be moved.
BuildResult BuildToStandAlone(LlvmEngine& engine, const ProgramImage& image) {
  ProgramImage alone = image;
  bool is_changed = false;
  for (Unit& unit : alone.recipe.units) {
    if (unit.language != Language::kOpenClC || unit.directory.empty() ||
        unit.text.find("__has_include") != std::string::npos)
      continue;
    unit.directory.clear();
    unit.flags.erase(std::min(unit.flags.find(" -I"), unit.flags.size()));
    is_changed = true;
  }
  BuildResult result = engine.Build(std::move(alone));
  return result.module || !is_changed ? result : engine.Build(image);
}

void RequireKernels(const std::vector<KernelInfo>& kernels, const std::string& log) {
  if (kernels.empty())
    throw CompileError(log +
                       "error: the sources define no kernel; in HLS, that is an extern \"C\" "
                       "function which no other calls\n");
  for (const KernelInfo& kernel : kernels) {
    if (std::ranges::count(kernels, kernel.name, &KernelInfo::name) > 1)
      throw CompileError(log + "error: two sources define the kernel " + Quote(kernel.name) + "\n");
  }
}

}  // namespace
}  // namespace internal::engine

std::vector<std::byte> CompileStandIn(const StandInSources& sources, std::string* warnings) {
  namespace engine = internal::engine;
  if (sources.sources.empty()) throw std::invalid_argument("a stand-in needs a source");
  std::ranges::for_each(sources.defines, engine::RequireMacro);
  // Even an empty design makes the compiler keep the sources apart.
  engine::ProgramImage image{.recipe = {.type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE},
                             .design = engine::Design()};
  for (const std::string& path : sources.sources)
    image.recipe.units.push_back(engine::UnitOfFile(path, sources));
  engine::Connectivity connectivity;
  for (const std::string& path : sources.configs)
    connectivity.Read(path, internal::ReadSettingsFile(path));

  const engine::Bodies no_bodies;
  engine::LlvmEngine compiler(no_bodies,
                              {KernelEngine::kPocl, std::chrono::milliseconds(0), false});
  engine::BuildResult built = engine::BuildToStandAlone(compiler, image);
  if (!built.module) throw CompileError(built.log);
  image = dynamic_cast<const engine::SourceModule&>(*built.module).image();
  engine::RequireKernels(image.kernels, built.log);
  image.design = connectivity.Apply(image.kernels);

  for (size_t i = 0; i < sources.sources.size(); ++i) {
    if (image.recipe.units[i].directory.empty()) continue;
    built.log += "warning: " + sources.sources[i] +
                 " lets the preprocessor choose a header, which must stay where it is for the "
                 "binary to run\n";
  }
  if (warnings != nullptr) *warnings = std::move(built.log);
  return engine::PackBinary(image);
}

}  // namespace clrig
