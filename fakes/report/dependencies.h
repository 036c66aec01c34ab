// Code that was installed, and is not the user's to change.

#ifndef CLRIG_FAKES_REPORT_DEPENDENCIES_H_
#define CLRIG_FAKES_REPORT_DEPENDENCIES_H_

#include <string>

#include "clrig/fakes/report/finding.h"

namespace clrig::internal::report {

// The library or package that a resolved frame lies in, such as "libclblast" or "reikna". Empty for
// the user's own code.
std::string DependencyOf(const Finding::Frame& frame);

inline bool IsDependency(const Finding::Frame& frame) { return !DependencyOf(frame).empty(); }

// The dependency that made the object of a resolved leak, or nothing.
std::string MakerOfLeak(const Finding& finding);

// Of the dependencies' frames that a stack begins with, keeps the innermost as a wrapper and hides
// the others, so that the user's own line is shown. Words a dependency's leak as one.
void AttributeToDependencies(Finding& finding);

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_DEPENDENCIES_H_
