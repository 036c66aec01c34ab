// The seeds of a test that generates its cases.

#ifndef CLRIG_TESTS_SUPPORT_SEEDS_H_
#define CLRIG_TESTS_SUPPORT_SEEDS_H_

#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <sstream>
#include <vector>

namespace clrig::test {

// Those of CLRIG_TEST_SEEDS=FIRST:COUNT, or else `count` from 1 on.
inline std::vector<uint64_t> ChosenSeeds(uint64_t count) {
  uint64_t first = 1;
  if (const char* const chosen = std::getenv("CLRIG_TEST_SEEDS")) {
    std::istringstream text(chosen);
    count = 0;
    (text >> first).ignore() >> count;
  }
  std::vector<uint64_t> seeds(count);
  std::iota(seeds.begin(), seeds.end(), first);
  return seeds;
}

}  // namespace clrig::test

#endif  // CLRIG_TESTS_SUPPORT_SEEDS_H_
