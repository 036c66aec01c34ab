#include "clrig/tools/golden/golden.h"

#include <algorithm>
#include <new>
#include <utility>

#include "clrig/tools/golden/internal/binary_runner.h"
#include "clrig/tools/golden/internal/case_error.h"
#include "clrig/tools/golden/internal/compare.h"
#include "clrig/tools/golden/internal/load_case.h"
#include "clrig/tools/golden/internal/mismatch_report.h"
#include "clrig/tools/golden/internal/queue_runner.h"

namespace clrig {
namespace internal::golden {
namespace {

GoldenResult CheckExpectations(const Case& golden, const Results& results) {
  GoldenResult result;
  for (const Expectation& expected : golden.expectations) {
    const BufferSpec& buffer = golden.buffers[expected.buffer];
    const std::optional<Array>& copied_back = results[expected.buffer];
    const std::optional<Mismatch> mismatch =
        Compare(expected.data, copied_back ? *copied_back : buffer.data, expected.tolerance);
    if (!mismatch) continue;
    std::string message =
        DescribeMismatch(buffer.name, expected.data, expected.tolerance, *mismatch);
    if (!copied_back)
      message += "\n  nothing copies this buffer back, so the host has its initial values";
    result.outcome = GoldenOutcome::kFailed;
    result.problems.push_back({expected.line, std::move(message)});
  }
  return result;
}

GoldenResult Run(Api& api, const std::string& path, const DeviceConfig& config) {
  try {
    const Case golden = LoadCase(path);
    return CheckExpectations(golden, golden.runs_binary ? RunOnBinaryRuntime(golden, api, config)
                                                        : RunOnQueues(golden, api, config));
  } catch (const CaseError& error) {
    return {GoldenOutcome::kInvalid, {{std::max(error.line(), 1), error.what()}}};
  } catch (const RunError& error) {
    return {GoldenOutcome::kFailed, {{error.line(), error.what()}}};
  } catch (const Error& error) {
    return {GoldenOutcome::kFailed, {{.message = error.what()}}};
  } catch (const std::bad_alloc&) {
    return {GoldenOutcome::kFailed, {{.message = "the host ran out of memory"}}};
  }
}

}  // namespace
}  // namespace internal::golden

GoldenResult RunGoldenCase(Api& api, const std::string& path, const GoldenOptions& options) {
  return internal::golden::Run(api, path, options.device);
}

}  // namespace clrig
