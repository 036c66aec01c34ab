#include "clrig/tools/golden/case_runner.h"

#include <algorithm>
#include <memory>
#include <new>
#include <string>
#include <utility>

#include <fmt/core.h>

#include "clrig/fakes/report/rules.h"
#include "clrig/runtime/error_codes.h"
#include "clrig/tools/golden/data/case_error.h"
#include "clrig/tools/golden/data/compare.h"
#include "clrig/tools/golden/data/mismatch_report.h"
#include "clrig/tools/golden/parse/extension_names.h"
#include "clrig/tools/golden/piglit/piglit.h"
#include "clrig/tools/golden/run/binary_runner.h"
#include "clrig/tools/golden/run/programs.h"
#include "clrig/tools/golden/run/queue_runner.h"

namespace clrig::internal::golden {
namespace {

using Kind = ExpectedFailure::Kind;

bool Offers(const Context& context, const ImageSpec& image) {
  return std::ranges::any_of(context.ImageFormats(image.type), [&image](cl_image_format format) {
    return format.image_channel_order == image.format.image_channel_order &&
           format.image_channel_data_type == image.format.image_channel_data_type;
  });
}

std::optional<GoldenProblem> WhySkipped(const Case& golden, Workbench& bench) {
  std::optional<GoldenProblem> lack;
  for (const auto& [extension, line] : golden.requirements) {
    if (bench.device().HasExtension(extension)) continue;
    RequireKnownExtension(extension, line);
    if (!lack) lack = {line, "the device lacks " + extension};
  }
  if (lack) return lack;
  const auto unordered = std::ranges::find(golden.queues, true, &QueueSpec::out_of_order);
  if (unordered != golden.queues.end() &&
      !(golden.failure && golden.failure->code == CL_INVALID_QUEUE_PROPERTIES) &&
      (bench.device().Info<CL_DEVICE_QUEUE_ON_HOST_PROPERTIES>() &
       CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0)
    return GoldenProblem{unordered->line, "the device has no out-of-order queues"};
  for (const BufferSpec& buffer : golden.buffers) {
    if (!buffer.image) continue;
    if (bench.device().Info<CL_DEVICE_IMAGE_SUPPORT>() == CL_FALSE)
      return GoldenProblem{buffer.line, "the device has no images"};
    if (!Offers(bench.context(), *buffer.image))
      return GoldenProblem{
          buffer.line, fmt::format(R"(the device lacks the format of image "{}")", buffer.name)};
  }
  return std::nullopt;
}

// Empty if they match.
std::string Complaint(const std::string& name, const Expectation& expected, const Array& actual) {
  if (expected.is_missing) return fmt::format(R"(buffer "{}" has no expected file yet)", name);
  const std::optional<Mismatch> mismatch = Compare(expected.data, actual, expected.tolerances);
  if (!mismatch) return "";
  const bool is_uniform = expected.tolerances.size() == 1;
  return DescribeMismatch(name, expected.data,
                          is_uniform ? expected.tolerances.front() : Tolerance(), *mismatch) +
         (is_uniform ? "" : "\n  each component has bounds of its own");
}

void CheckExpectations(const std::shared_ptr<const Case>& loaded, Results& results, CaseRun& run) {
  const Case& golden = *loaded;
  for (const Expectation& expected : golden.expectations) {
    if (results[expected.buffer].values || results[expected.buffer].matched) continue;
    run.result.outcome = GoldenOutcome::kFailed;
    run.result.problems.push_back(
        {expected.line,
         fmt::format(R"(buffer "{}" has no result: nothing copies it back after a kernel has run)",
                     golden.buffers[expected.buffer].name)});
  }
  if (run.result.outcome == GoldenOutcome::kFailed) return;

  for (const Expectation& expected : golden.expectations) {
    if (results[expected.buffer].matched) continue;
    const BufferSpec& buffer = golden.buffers[expected.buffer];
    Array& actual = *results[expected.buffer].values;
    std::string message = Complaint(buffer.name, expected, actual);
    if (message.empty()) continue;
    run.result.outcome = GoldenOutcome::kFailed;
    run.result.problems.push_back({expected.line, std::move(message)});
    run.disagreements.push_back(
        {.buffer = buffer.name,
         .line = expected.line,
         .expected_path = expected.path,
         .expected =
             expected.is_missing ? nullptr : std::shared_ptr<const Array>(loaded, &expected.data),
         .actual = std::make_shared<Array>(std::move(actual)),
         .shape = buffer.shape});
  }
}

Finding WarningOfDoubt(const GoldenProblem& doubt, const std::string& path) {
  Finding finding =
      report::NewFinding(report::Rule::kNotChecked, Severity::kWarning, doubt.message);
  finding.calls = {{.role = "data of",
                    .function = "clCreateBuffer",
                    .stack = {{.file = path, .line = doubt.line}}}};
  finding.fix = R"(give the buffer a "count")";
  return finding;
}

GoldenResult Stopped(const RunError& error, const std::optional<ExpectedFailure>& failure) {
  GoldenResult result{GoldenOutcome::kFailed, {{std::max(error.line(), 1), error.what()}}};
  if (!failure || failure->kind == Kind::kFinding) return result;
  // The log follows a line that has the options.
  const std::string_view message = error.what();
  const size_t log = std::min(message.find('\n'), message.size());
  const bool is_expected = failure->kind == Kind::kCode
                               ? error.code() == failure->code
                               : error.code() == CL_BUILD_PROGRAM_FAILURE &&
                                     message.find(failure->text, log) != std::string_view::npos;
  if (is_expected) return {};
  result.problems.push_back({failure->line, "that is not the failure which the case expects"});
  return result;
}

}  // namespace

GoldenResult WithoutChecker(const CaseRun& run) {
  if (!run.failure || run.failure->kind != Kind::kFinding ||
      run.result.outcome == GoldenOutcome::kInvalid)
    return run.result;
  return {GoldenOutcome::kSkipped,
          {{run.failure->line, "the case expects a finding, and the checker is off"}}};
}

void CaseRunner::RunCase(const std::shared_ptr<const Case>& loaded, CaseRun& run) {
  const Case& golden = *loaded;
  if (const std::optional<GoldenProblem> reason =
          RunLine(1, [&] { return WhySkipped(golden, bench_); })) {
    run.result = {GoldenOutcome::kSkipped, {*reason}};
    return;
  }
  const std::optional<ExpectedFailure>& failure = golden.failure;
  if (failure && failure->kind == Kind::kBuild) {
    BuildSource(bench_, golden.source.value());
    run.result = {GoldenOutcome::kFailed,
                  {{failure->line, "the program builds, but the case expects it not to"}}};
    return;
  }
  Results results =
      golden.runs_binary ? RunOnBinaryRuntime(golden, bench_) : RunOnQueues(golden, bench_);
  if (failure && failure->kind == Kind::kCode) {
    run.result = {
        GoldenOutcome::kFailed,
        {{failure->line, "no call fails, but the case expects " + ErrorName(failure->code)}}};
  } else {
    CheckExpectations(loaded, results, run);
  }
}

CaseRun CaseRunner::Run(const CaseId& id, bool updating) {
  std::shared_ptr<const Case> loaded;
  return Run(id, updating, loaded);
}

CaseRun CaseRunner::Run(const CaseId& id, bool updating, std::shared_ptr<const Case>& loaded) {
  if (id.path != path_) is_piglit_ = IsPiglitFile(path_ = id.path);
  CaseRun run;
  if (is_piglit_) {
    run.result = RunPiglitTest(bench_, id, &run.warnings);
    return run;
  }

  const auto stop = [&](const RunError& error) {
    run.result = Stopped(error, run.failure);
    run.stopped_at = error.line();
    // After a command has been terminated, what its context does is up to the driver.
    if (error.code() != CL_BUILD_PROGRAM_FAILURE) bench_.Reset();
  };
  try {
    if (!loaded) {
      // A file is read anew for its first case, since it may have been rewritten.
      if (!file_ || file_->path() != id.path || id.index == 0) file_.emplace(id.path);
      loaded = std::make_shared<Case>(file_->Load(id.index, updating));
    }
    run.failure = loaded->failure;
    for (const GoldenProblem& doubt : loaded->doubts)
      run.warnings.push_back(WarningOfDoubt(doubt, id.path));
    RunCase(loaded, run);
  } catch (const CaseError& error) {
    run.result = {GoldenOutcome::kInvalid, {{std::max(error.line(), 1), error.what()}}};
  } catch (const RunError& error) {
    stop(error);
  } catch (const Error& error) {
    stop(RunError(error.what(), 1, error.code()));
  } catch (const std::bad_alloc&) {
    run.result = {GoldenOutcome::kFailed, {{.message = "the host ran out of memory"}}};
  }
  return run;
}

}  // namespace clrig::internal::golden
