// What is said of an exception that leaves the user's callback or kernel body.

#ifndef CLRIG_FAKES_REPORT_THROWN_H_
#define CLRIG_FAKES_REPORT_THROWN_H_

#include <exception>
#include <string>

#include "clrig/fakes/report/call_scope.h"
#include "clrig/fakes/report/finding.h"

namespace clrig::internal::report {

std::string WhatOf(const std::exception_ptr& exception);

// `site` registered the callback, and may be empty.
Finding CallbackThrew(const Site& site, const std::exception_ptr& exception);

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_THROWN_H_
