#include "fakes/engine/llvm/helper/hls/preprocessed.h"

#include <array>
#include <filesystem>
#include <iomanip>
#include <set>
#include <sstream>
#include <utility>
#include <vector>

#include "clrig/fakes/base/file.h"
#include "fakes/engine/llvm/helper/compile/clang.h"
#include "fakes/engine/llvm/helper/compile/toolchain.h"
#include "fakes/engine/llvm/helper/hls/library_lines.h"
#include "fakes/engine/llvm/helper/hls/stream_header.h"

namespace clrig::internal::helper {
namespace {

constexpr std::array<std::pair<const char*, std::string_view>, 3> kReplacedHeaders = {
    {{"hls_stream.h", kStreamHeader},
     {"hls_task.h", "#error clrig cannot run hls::task, which needs threads"},
     {"hls_streamofblocks.h", "#error clrig does not have hls::stream_of_blocks"}}};

bool IsC(const engine::Unit& unit) { return unit.language == engine::Language::kHlsC; }

const char* StandardOf(const engine::Unit& unit) {
  return IsC(unit) ? "-std=gnu11" : "-std=gnu++17";
}

// `# 12 "file" 1 3`
struct LineMarker {
  explicit LineMarker(const std::string& line) {
    if (!line.starts_with("# ")) return;
    std::istringstream words(line.substr(2));
    is_valid = static_cast<bool>(words >> number >> std::quoted(file));
    for (int flag = 0; words >> flag;) is_system |= flag == 3;
  }

  bool is_valid = false;
  size_t number = 0;
  std::string file;
  bool is_system = false;
};

std::string WithoutLibraryMarks(std::string log) {
  for (size_t at = 0; (at = log.find(kLibraryFile, at)) != std::string::npos;)
    log.erase(at, kLibraryFile.size());
  return log;
}

}  // namespace

bool Preprocess(engine::Unit& unit, std::string& log) {
  const std::filesystem::path directory = unit.directory;
  // Without the macro, the vendor's `half` needs a library that comes only with Vitis.
  std::vector<std::string> flags = {
      "-E",         "-x", IsC(unit) ? "c" : "c++", StandardOf(unit), "-DHLS_NO_XIL_FPO_LIB",
      "-idirafter", "."};
  // The helper's C++ library is the system's, whatever headers this clang has come with.
  flags.insert(flags.end(), {"--sysroot=/", "--gcc-toolchain=/usr"});
  std::vector<engine::Header> replaced = {{"hls_stream.h", std::string(kStreamHeader)}};
  std::istringstream folders(unit.flags);
  for (std::string folder; std::getline(folders, folder);) {
    std::error_code error;
    const bool is_vendors = std::filesystem::exists(directory / folder / "ap_int.h", error);
    flags.insert(flags.end(), {is_vendors ? "-isystem" : "-I", folder});
    for (const auto& [name, text] : kReplacedHeaders) {
      if (std::filesystem::exists(directory / folder / name, error))
        replaced.push_back({directory / folder / name, std::string(text)});
    }
  }
  const engine::Header own = unit.headers.at(0);
  const std::filesystem::path parent = std::filesystem::path(own.name).parent_path();
  flags.insert(flags.end(), {"-iquote", parent.empty() ? "." : parent.string()});
  std::ostringstream source;
  source << unit.prelude << "#line 1 " << std::quoted(own.name) << '\n' << own.text << '\n';
  const Clang::Result result =
      Clang(unit.directory, replaced, Clang::Part::kDriver).Run(flags, source.str());
  log += result.log;
  if (result.log.find("'ap_") != std::string::npos || result.log.find("'hls_") != std::string::npos)
    log += "note: name the folder of Xilinx's headers with -I\n";
  if (!result.succeeded) return false;

  unit = {.headers = {own}, .language = unit.language};
  std::set<std::string> files = {own.name};
  std::istringstream lines(result.output);
  for (std::string line; std::getline(lines, line); unit.text.append(line) += '\n') {
    const LineMarker marker(line);
    if (!marker.is_valid) continue;
    std::error_code error;
    if (marker.is_system || marker.file.ends_with("hls_stream.h")) {
      line.insert(line.find('"') + 1, kLibraryFile);
    } else if (files.insert(marker.file).second &&
               std::filesystem::is_regular_file(directory / marker.file, error)) {
      unit.headers.push_back({marker.file, ReadWholeFile(directory / marker.file)});
    }
  }
  return true;
}

Translation TranslateHls(const engine::Unit& unit) {
  std::vector<std::string> flags = {
      "-triple", Toolchain::Get().triple, "-x", IsC(unit) ? "cpp-output" : "c++-cpp-output",
      StandardOf(unit), "-fgnuc-version=4.2.1", "-ferror-limit", "20", "-Wno-register",
      "-Wno-dynamic-exception-spec", "-Wno-c++11-narrowing",
      // As for OpenCL C.
      "-emit-llvm", "-O1", "-disable-llvm-passes", "-disable-llvm-verifier", "-disable-free",
      "-relaxed-aliasing", "-no-enable-noundef-analysis", "-fno-finite-loops",
      "-debug-info-kind=constructor", "-fdebug-compilation-dir=.",
      // Hardware wraps around, rounds each operation, and knows no exceptions, threads or exit.
      "-fwrapv", "-ffp-contract=off", "-fno-strict-return", "-fcxx-exceptions", "-fexceptions",
      "-fignore-exceptions", "-fno-threadsafe-statics", "-fno-c++-static-destructors", "-pic-level",
      "2"};
  std::istringstream more(unit.flags);
  for (std::string flag; more >> flag;) flags.push_back(flag);
  std::string text = unit.text;
  if (const size_t at = text.find(kStreamMarker); at != std::string::npos)
    text.replace(at, kStreamMarker.size(), kStreamClass);
  Clang::Result result = Clang().Run(flags, text);
  Translation translation{std::nullopt, WithoutLibraryMarks(std::move(result.log))};
  if (result.succeeded) translation.ir = WithoutVariableNotes(result.output);
  return translation;
}

void ForEachUsersLine(const engine::Unit& unit,
                      const std::function<void(const std::string& file, size_t number,
                                               std::string_view line)>& visit) {
  std::string file;
  size_t number = 0;
  std::istringstream lines(unit.text);
  for (std::string line; std::getline(lines, line);) {
    if (LineMarker marker(line); marker.is_valid) {
      file = std::move(marker.file);
      number = marker.number;
    } else if (!file.starts_with(kLibraryFile)) {
      visit(file, number++, line);
    }
  }
}

}  // namespace clrig::internal::helper
