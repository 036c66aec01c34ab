// One function for each *_verb.cc.

#ifndef CLRIG_TOOLS_CLI_VERBS_H_
#define CLRIG_TOOLS_CLI_VERBS_H_

#include <memory>

#include "clrig/tools/cli/verb.h"

namespace clrig::internal::cli {

std::unique_ptr<Verb> MakeCompileVerb();
std::unique_ptr<Verb> MakeDevicesVerb();
std::unique_ptr<Verb> MakeDoctorVerb();
std::unique_ptr<Verb> MakeExploreVerb();
std::unique_ptr<Verb> MakeGoldenVerb();
std::unique_ptr<Verb> MakeRunVerb();
std::unique_ptr<Verb> MakeSweepVerb();

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_VERBS_H_
