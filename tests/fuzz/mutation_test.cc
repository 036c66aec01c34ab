// Drives a fuzz target with seeded changes to its seeds. --gtest_random_seed picks other changes.

#include <algorithm>
#include <array>
#include <random>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "clrig/tests/fuzz/target.h"

namespace clrig::fuzz {
namespace {

constexpr int kInputs = 3000;

class Mutator {
 public:
  std::string Next() {
    std::string input = AnySeed();
    for (size_t changes = 1 + Below(3); changes > 0; --changes) Change(input);
    return input;
  }

 private:
  size_t Below(size_t limit) { return random_() % limit; }
  const std::string& AnySeed() { return seeds_[Below(seeds_.size())]; }

  void Change(std::string& input) {
    constexpr std::array kTokens = {"",  "0",  "-1", "4294967296", "18446744073709551615", "1e999",
                                    ",", "\n", "\"", "[",          "\xFF\xFF\xFF\xFF",     "nan"};
    // Headers are short, and hold most of the structure.
    const size_t at =
        Below(1 + (Below(2) == 0 ? input.size() : std::min<size_t>(input.size(), 99)));
    const std::string& other = AnySeed();
    switch (Below(5)) {
      case 0:
        input.resize(at);
        break;
      case 1:
        input.replace(at, 1, 1, static_cast<char>(random_()));
        break;
      case 2:
        input.insert(at, other, Below(other.size() + 1), Below(64));
        break;
      case 3:
        input.erase(at, Below(16));
        break;
      default:
        const char* token = kTokens.at(Below(kTokens.size()));
        input.replace(std::min(input.find_first_of("0123456789", at), input.size()), 1, token);
    }
  }

  std::vector<std::string> seeds_ = Seeds();
  std::mt19937_64 random_{static_cast<uint64_t>(GTEST_FLAG_GET(random_seed))};
};

TEST(Reader, AcceptsEachSeed) {
  const std::vector<std::string> seeds = Seeds();
  ASSERT_FALSE(seeds.empty());
  for (const std::string& seed : seeds) EXPECT_TRUE(Accepts(seed)) << seed.substr(0, 200);
}

TEST(Reader, AcceptsOrRefusesEachChangedSeed) {
  Mutator mutator;
  int accepted = 0;
  for (int i = 0; i < kInputs; ++i) {
    const std::string input = mutator.Next();
    ASSERT_NO_THROW(accepted += Accepts(input) ? 1 : 0) << testing::PrintToString(input);
  }
  // Otherwise the changes would be too weak or too strong to show anything.
  EXPECT_GT(accepted, 0);
  EXPECT_LT(accepted, kInputs);
}

}  // namespace
}  // namespace clrig::fuzz
