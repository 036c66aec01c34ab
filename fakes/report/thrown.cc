#include "clrig/fakes/report/thrown.h"

#include "clrig/fakes/report/rules.h"

namespace clrig::internal::report {

std::string WhatOf(const std::exception_ptr& exception) {
  try {
    std::rethrow_exception(exception);
  } catch (const std::exception& error) {
    return error.what();
  } catch (const std::string& text) {
    return text;
  } catch (const char* text) {
    return text;
  } catch (...) {
    return "an exception that is not a std::exception";
  }
}

Finding CallbackThrew(const Site& site, const std::exception_ptr& exception) {
  Finding finding =
      NewFinding(Rule::kCallbackThrew, Severity::kError, "a callback threw: " + WhatOf(exception));
  if (site.serial != 0) finding.calls.push_back(site.As("registered by"));
  finding.fix = "catch it in the callback, since no exception may pass through a driver";
  return finding;
}

}  // namespace clrig::internal::report
