// The tests that a program's runner has announced: which findings are theirs, which of those they
// excuse, and the verdict on each.

#ifndef CLRIG_TOOLS_CLI_PROCESS_TEST_LEDGER_H_
#define CLRIG_TOOLS_CLI_PROCESS_TEST_LEDGER_H_

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "clrig/fakes/icd/run_directory.h"
#include "clrig/fakes/icd/test_channel.h"
#include "clrig/fakes/report/finding.h"

namespace clrig::internal::cli {

// It takes resolved findings.
class TestLedger {
 public:
  void Begin(const icd::Notice& notice) { tests_[notice.counter].name = notice.text; }
  void Add(const icd::Excuse& excuse);

  // Its one name, or none for an unknown test.
  std::vector<std::string> NamesOf(icd::Counter test) const;

  // Fills in the finding's test, if that is known.
  void Name(Finding& finding) const;

  // Whether it has come from a test of pytest's, though no test was announced.
  bool LacksPlugIn(const Finding& finding) const;

  bool Excuses(const Finding& finding) const;

  // What AskForVerdict returns. `findings` are the test's own that it has not been told of.
  std::string Judge(const icd::Question& question, const std::vector<Finding>& findings,
                    const std::function<bool(const Finding&)>& fails);

 private:
  struct Test {
    std::string name;
    std::vector<icd::Excuse> excuses;
    std::vector<icd::Excuse> awaited;
    std::string mistakes;  // in its excuses, as lines
  };

  std::map<icd::Counter, Test> tests_;
};

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_PROCESS_TEST_LEDGER_H_
