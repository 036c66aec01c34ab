// The table that ends a sweep: how the runs went, by the line of the call that failed.

#ifndef CLRIG_FAKES_FAULTS_SITE_TABLE_H_
#define CLRIG_FAKES_FAULTS_SITE_TABLE_H_

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "clrig/fakes/report/finding.h"

namespace clrig::internal::faults {

enum class Verdict {
  kHandled,    // an exception, or a status other than 0
  kTolerated,  // success, with the same result
  kFailed,
};

class SiteTable {
 public:
  struct Counts {
    uint64_t Runs() const { return handled + tolerated + failed; }

    uint64_t handled = 0;
    uint64_t tolerated = 0;
    uint64_t failed = 0;
  };

  // `call` is resolved.
  void Add(const Finding::Call& call, Verdict verdict);

  const Counts& total() const { return total_; }
  size_t size() const { return rows_.size(); }

  // Whole lines, or nothing if there was no run.
  std::string Format() const;

  // "12 call sites, 30 faults: 24 handled, 4 tolerated, 2 failed"
  std::string Summary() const;

 private:
  struct Row {
    Finding::Call call;
    Counts counts{};
  };

  std::vector<Row> rows_;  // in the order in which they came
  std::map<std::string, size_t> indices_;
  Counts total_;
};

}  // namespace clrig::internal::faults

#endif  // CLRIG_FAKES_FAULTS_SITE_TABLE_H_
