#include "clrig/tools/golden/piglit/piglit.h"

#include <algorithm>
#include <filesystem>
#include <new>

#include "clrig/fakes/report/rules.h"
#include "clrig/runtime/kernel.h"
#include "clrig/tools/golden/data/files.h"
#include "clrig/tools/golden/piglit/build_options.h"
#include "clrig/tools/golden/piglit/config_text.h"
#include "clrig/tools/golden/piglit/launch.h"
#include "clrig/tools/golden/piglit/literals.h"
#include "clrig/tools/golden/piglit/parse_file.h"
#include "clrig/tools/golden/piglit/requirements.h"
#include "clrig/tools/golden/run/run.h"

namespace clrig::internal::golden {
namespace piglit {
namespace {

namespace fs = std::filesystem;

struct LoadedFile {
  std::string path;
  fs::file_time_type modified;
  TestFile file;
  std::string options;
};

thread_local std::optional<LoadedFile> last_loaded;

bool HasExtension(const std::string& path, std::string_view extension) {
  return IsKeyword(fs::path(path).extension().string(), extension);
}

fs::file_time_type ModificationTime(const std::string& path) {
  std::error_code reported_by_the_read;
  return fs::last_write_time(path, reported_by_the_read);
}

const LoadedFile& Load(const std::string& path) {
  last_loaded.reset();
  const fs::file_time_type modified = ModificationTime(path);
  TestFile file = ParseTestFile(ReadTextFile(path),
                                HasExtension(path, ".cl") ? Form::kSource : Form::kProgramTest);
  if (ProgramSpec& program = file.program; !program.path.empty()) {
    const std::string beside = PathBeside(path, program.path);
    program.contents = AtLine(program.line, beside, [&] {
      return program.is_binary ? ReadFile(beside, kMaxBinaryBytes) : ReadTextFile(beside);
    });
  }
  if (file.program.contents.find_first_not_of(kSpaces) == std::string::npos)
    throw CaseError("the program is empty", file.program.line);
  std::string options = PortableOptions(file, path);
  return last_loaded.emplace(LoadedFile{path, modified, std::move(file), std::move(options)});
}

const LoadedFile& LoadUnlessKept(const std::string& path) {
  if (last_loaded && last_loaded->path == path && last_loaded->modified == ModificationTime(path))
    return *last_loaded;
  return Load(path);
}

Program Build(Workbench& workbench, const LoadedFile& loaded) {
  const ProgramSpec& spec = loaded.file.program;
  const Device& device = workbench.device();
  const std::string options =
      WithLanguageVersion(loaded.options, LanguageVersion(loaded.file.requirements, device));
  if (!spec.is_binary) {
    return workbench.Build(spec.contents, options,
                           spec.path.empty() ? loaded.path : PathBeside(loaded.path, spec.path));
  }
  Program program = Program::FromBinaries(workbench.context(), std::span(&device, 1),
                                          {std::as_bytes(std::span(spec.contents))});
  program.Build({.options = options});
  return program;
}

// A driver that runs out of memory has not refused the program.
bool IsRefused(Workbench& workbench, const LoadedFile& loaded) {
  try {
    Build(workbench, loaded);
    return false;
  } catch (const Error& error) {
    const cl_int code = error.code();
    if (code == CL_BUILD_PROGRAM_FAILURE || code == CL_INVALID_BUILD_OPTIONS ||
        code == CL_INVALID_BINARY)
      return true;
    throw;
  }
}

GoldenResult Result(GoldenOutcome outcome, std::vector<GoldenProblem> problems) {
  GoldenResult result;
  if (!problems.empty()) result.outcome = outcome;
  result.problems = std::move(problems);
  return result;
}

GoldenResult RunBuildOnly(Workbench& workbench, const LoadedFile& loaded) {
  const TestFile& file = loaded.file;
  if (file.expects_build_failure.value) {
    if (RunLine(file.program.line, [&] { return IsRefused(workbench, loaded); })) return {};
    return Result(GoldenOutcome::kFailed, {{file.expects_build_failure.line,
                                            "the program builds, but expect_build_fail is true"}});
  }
  const Program program = RunLine(file.program.line, [&] { return Build(workbench, loaded); });
  if (const Setting<std::string>& name = file.defaults.kernel; name.line != 0)
    RunLine(name.line, [&] { return Kernel(program, name.value); });
  return {};
}

Finding WarningOf(const Flaw& flaw, const std::string& path) {
  const bool is_overrun = flaw.kind == Flaw::Kind::kOverrun;
  Finding finding = report::NewFinding(
      is_overrun ? report::Rule::kKernelOutOfBounds : report::Rule::kUnmetNanOrInfinity,
      Severity::kWarning, flaw.message);
  finding.calls = {{.role = "argument of",
                    .function = "clEnqueueNDRangeKernel",
                    .stack = {{.file = path, .line = flaw.line}}}};
  finding.fix = is_overrun ? "make the buffer larger, or the launch smaller"
                           : "correct the kernel or the expected value; piglit's tester takes any "
                             "number for a NaN or an infinity";
  return finding;
}

GoldenResult Run(Workbench& workbench, const CaseId& id, std::vector<Finding>* warnings) {
  const LoadedFile& loaded = LoadUnlessKept(id.path);
  const TestFile& file = loaded.file;
  if (id.index >= std::max<size_t>(file.tests.size(), 1))
    throw CaseError("the file has changed since its tests were listed");
  const Test* const test = file.tests.empty() ? nullptr : &file.tests[id.index];

  const std::optional<GoldenProblem> reason_to_skip = RunLine(file.line, [&] {
    const std::optional<GoldenProblem> reason = ReasonToSkip(file.requirements, workbench.device());
    return reason || test == nullptr ? reason : ReasonToSkip(*test, workbench.device());
  });
  if (reason_to_skip) return Result(GoldenOutcome::kSkipped, {*reason_to_skip});
  if (test == nullptr) return RunBuildOnly(workbench, loaded);
  const Program program = RunLine(file.program.line, [&] { return Build(workbench, loaded); });
  std::vector<GoldenProblem> problems;
  for (const Flaw& flaw : Launch(workbench, program, *test)) {
    if (flaw.kind == Flaw::Kind::kWrong || warnings == nullptr) {
      problems.push_back({flaw.line, flaw.message});
    } else {
      warnings->push_back(WarningOf(flaw, id.path));
    }
  }
  const auto is_unbounded = [](const auto& output) { return output.second.matches_anything; };
  if (problems.empty() && std::ranges::all_of(test->outputs, is_unbounded)) {
    return Result(GoldenOutcome::kSkipped,
                  {{test->line, "the kernel ran, but no arg_out says what it must give"}});
  }
  return Result(GoldenOutcome::kFailed, std::move(problems));
}

}  // namespace
}  // namespace piglit

bool IsPiglitFile(const std::string& path) {
  if (piglit::HasExtension(path, ".program_test")) return true;
  if (!piglit::HasExtension(path, ".cl")) return false;
  try {
    // A test that is too long or in UTF-16 is one all the same, so that its run can say so.
    InputFile file = OpenFile(path);
    std::string start(std::min(file.size, kMaxTextBytes), '\0');
    file.stream.read(start.data(), static_cast<std::streamsize>(start.size()));
    std::erase(start, '\0');
    return piglit::FindConfigComment(piglit::WithLineFeeds(start)).has_value();
  } catch (const std::exception&) {
    return false;
  }
}

std::vector<CaseId> ListPiglitTests(const std::string& path) {
  try {
    const std::vector<piglit::Test>& tests = piglit::Load(path).file.tests;
    if (tests.size() <= 1) return {{path}};
    std::vector<CaseId> ids;
    ids.reserve(tests.size());
    for (const piglit::Test& test : tests) ids.push_back({path, test.name, ids.size()});
    return ids;
  } catch (const std::exception&) {
    return {{path}};
  }
}

GoldenResult RunPiglitTest(Workbench& workbench, const CaseId& id, std::vector<Finding>* warnings) {
  using piglit::Result;
  try {
    return piglit::Run(workbench, id, warnings);
  } catch (const CaseError& error) {
    return Result(GoldenOutcome::kInvalid, {{std::max(error.line(), 1), error.what()}});
  } catch (const RunError& error) {
    return Result(GoldenOutcome::kFailed, {{error.line(), error.what()}});
  } catch (const std::bad_alloc&) {
    return Result(GoldenOutcome::kFailed, {{.message = "the host ran out of memory"}});
  } catch (const std::exception& error) {
    return Result(GoldenOutcome::kFailed, {{.message = error.what()}});
  }
}

}  // namespace clrig::internal::golden
