// Sums counts by file and line, and writes them as a tracefile of lcov's.

#ifndef CLRIG_FAKES_COVERAGE_LCOV_H_
#define CLRIG_FAKES_COVERAGE_LCOV_H_

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "clrig/fakes/coverage/record.h"

namespace clrig::internal::coverage {

// The format has no escapes, and readers trim each line.
bool FitsLcov(const std::string& path);

class Lcov {
 public:
  // `paths` has one for each source, which is empty to leave it out. Throws std::out_of_range for
  // a damaged map.
  void Add(const CountedProgram& program, std::span<const std::string> paths);

  std::string Text() const;

 private:
  struct Sums {
    std::map<std::pair<uint32_t, std::string>, uint64_t> functions;  // by line and name
    std::map<uint32_t, uint64_t> lines;

    // By line, and then by column and the order among those of one function there.
    std::map<uint32_t, std::map<std::pair<uint32_t, uint32_t>, std::vector<uint64_t>>> branches;
  };

  static std::string FunctionsOf(const Sums& sums);
  static std::string BranchesOf(const Sums& sums);
  static std::string LinesOf(const Sums& sums);

  std::map<std::string, Sums> files_;
};

}  // namespace clrig::internal::coverage

#endif  // CLRIG_FAKES_COVERAGE_LCOV_H_
