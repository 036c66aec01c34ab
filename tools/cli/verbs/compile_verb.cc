#include <cstdio>
#include <filesystem>
#include <fstream>
#include <span>
#include <stdexcept>
#include <string>
#include <system_error>
#include <vector>

#include <fmt/core.h>

#include "clrig/fakes/base/file.h"
#include "clrig/fakes/base/printable.h"
#include "clrig/fakes/engine/stand_in.h"
#include "clrig/fakes/model/xclbin_magic.h"
#include "clrig/tools/cli/verbs.h"
#include "clrig/tools/golden/output/draft_file.h"

namespace clrig::internal::cli {
namespace {

class CompileVerb : public Verb {
 public:
  Usage Declare() override {
    return {.name = "compile",
            .summary = "Make a stand-in for an FPGA binary from its kernels' sources",
            .example = "clrig compile --config link.cfg -o vadd.xclbin src/vadd.cpp",
            .options = {{.name = "-o,--output",
                         .help = "The stand-in to write, which any simulated device loads",
                         .target = &output_,
                         .value_name = "FILE",
                         .required = true},
                        {.name = "-I,--include",
                         .help = "A folder to search for headers",
                         .target = &project_.include_folders,
                         .value_name = "DIR"},
                        {.name = "-D,--define",
                         .help = "A macro for every source",
                         .target = &project_.defines,
                         .value_name = "NAME[=VALUE]"},
                        {.name = "--config",
                         .help = "A v++ file, whose [connectivity] gives compute units, banks and "
                                 "streams",
                         .target = &project_.configs,
                         .value_name = "FILE"},
                        {.name = "SOURCE",
                         .help = "Kernels in HLS C++, HLS C or OpenCL C, told by their endings",
                         .target = &project_.sources,
                         .required = true}}};
  }

  int Run() override {
    RequireReplaceableOutput();
    std::string warnings;
    std::vector<std::byte> binary;
    try {
      binary = CompileStandIn(project_, &warnings);
    } catch (const CompileError& error) {
      fmt::print(stderr, "{}", WithoutCommands(PrintableLines(error.what())));
      Say("the sources do not compile, so " + output_ + " is not written");
      return kExitFailed;
    } catch (const std::invalid_argument& error) {
      throw UsageError(error.what());
    }
    fmt::print(stderr, "{}", WithoutCommands(PrintableLines(warnings)));
    Write(binary);
    return kExitClean;
  }

 private:
  void RequireReplaceableOutput() const {
    if (output_.empty()) throw UsageError("-o needs a file's name");
    std::error_code ignored;
    for (const std::vector<std::string>& inputs : {project_.sources, project_.configs}) {
      for (const std::string& input : inputs) {
        if (std::filesystem::equivalent(input, output_, ignored))
          throw UsageError("the output " + output_ + " is also an input");
      }
    }
    if (IsStream(output_)) return;
    // A bitstream has taken hours to build.
    std::string start(16, '\0');
    std::ifstream(output_).read(start.data(), static_cast<std::streamsize>(start.size()));
    if (IsXclbin(std::as_bytes(std::span(start)))) {
      throw UsageError(fmt::format(
          "{0} is a real xclbin, which clrig does not replace; give the stand-in another name, "
          "and run with --binary {0}=STAND_IN",
          output_));
    }
  }

  void Write(std::span<const std::byte> binary) const try {
    if (IsStream(output_)) {
      if (!WriteWholeFile(output_, {reinterpret_cast<const char*>(binary.data()), binary.size()}))
        ThrowErrno("write");
      return;
    }
    golden::DraftFile draft(golden::RealPathOf(output_));
    draft.Write(binary);
    draft.Replace();
  } catch (const std::system_error& error) {
    throw UsageError(fmt::format("cannot write {}: {}", output_, error.code().message()));
  }

  StandInSources project_;
  std::string output_;
};

}  // namespace

std::unique_ptr<Verb> MakeCompileVerb() { return std::make_unique<CompileVerb>(); }

}  // namespace clrig::internal::cli
