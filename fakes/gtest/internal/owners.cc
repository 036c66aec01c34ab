#include "fakes/gtest/internal/owners.h"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "clrig/fakes/report/modules.h"
#include "clrig/fakes/report/symbolizer.h"

namespace clrig::internal {
namespace {

bool IsOfOwningClass(const Finding::Frame& frame) {
  constexpr std::array kScopes = {
      " cl::",           " boost::compute::", " clrig::Buffer",       " clrig::Image",
      " clrig::Sampler", " clrig::SvmBuffer", " clrig::Queue",        " clrig::Program",
      " clrig::Kernel",  " clrig::UserEvent", " clrig::BinaryRuntime"};
  // A template's name may begin with its result.
  const std::string name = ' ' + frame.function.substr(0, frame.function.find('('));
  return std::ranges::any_of(
      kScopes, [&](const char* scope) { return name.find(scope) != std::string::npos; });
}

}  // namespace

bool IsMadeByOwningClass(Finding leak) {
  report::FindModules(leak);
  return std::ranges::any_of(leak.calls.front().stack, [](const Finding::Frame& raw) {
    return !raw.module.empty() &&
           std::ranges::any_of(report::Symbolize(raw.module, raw.address).frames, IsOfOwningClass);
  });
}

bool IsProgramOrKernel(const Finding& leak) {
  const std::string_view function = leak.calls.front().function;
  return function.starts_with("clCreateProgram") || function.starts_with("clCreateKernel") ||
         function == "clLinkProgram" || function == "clCloneKernel";
}

}  // namespace clrig::internal
