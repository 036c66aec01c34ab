#include <exception>

#include "clrig/fakes/base/printable.h"
#include "clrig/tools/cli/command_line.h"
#include "clrig/tools/cli/verbs.h"

int main(int argc, char** argv) {
  namespace cli = clrig::internal::cli;
  try {
    cli::Verbs verbs;
    verbs.push_back(cli::MakeGoldenVerb());
    verbs.push_back(cli::MakeRunVerb());
    verbs.push_back(cli::MakeExploreVerb());
    verbs.push_back(cli::MakeSweepVerb());
    verbs.push_back(cli::MakeCompileVerb());
    verbs.push_back(cli::MakeDevicesVerb());
    verbs.push_back(cli::MakeDoctorVerb());
    cli::Verb* const verb = cli::ParseCommandLine(verbs, argc, argv);
    return verb == nullptr ? cli::kExitClean : verb->Run();
  } catch (const cli::UsageError& error) {
    clrig::internal::Say(error.what());
    return cli::kExitBadInput;
  } catch (const std::exception& error) {
    clrig::internal::Say(error.what());
    return cli::kExitBroken;
  }
}
