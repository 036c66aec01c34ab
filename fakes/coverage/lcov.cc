#include "clrig/fakes/coverage/lcov.h"

#include <algorithm>
#include <string_view>

#include "clrig/fakes/base/words.h"

namespace clrig::internal::coverage {
namespace {

// Ends a section with how many of its items there are, and how many have run.
class Totals {
 public:
  void Add(uint64_t count) {
    ++found_;
    if (count > 0) ++hit_;
  }

  std::string Text(const std::string& kind) const {
    return kind + "F:" + std::to_string(found_) + '\n' + kind + "H:" + std::to_string(hit_) + '\n';
  }

 private:
  size_t found_ = 0;
  size_t hit_ = 0;
};

}  // namespace

bool FitsLcov(const std::string& path) {
  return !path.ends_with(' ') && std::ranges::none_of(path, IsControl);
}

void Lcov::Add(const CountedProgram& program, std::span<const std::string> paths) {
  Sums left_out;
  std::vector<Sums*> sums;
  for (const std::string& path : paths) sums.push_back(path.empty() ? &left_out : &files_[path]);
  for (const Function& function : program.map.functions) {
    sums.at(function.place.source)->functions[{function.place.line, function.name}] +=
        program.counts.at(function.counter);
    for (const Line& line : function.lines) {
      uint64_t most = 0;
      for (const uint32_t counter : line.counters)
        most = std::max(most, program.counts.at(counter));
      sums.at(line.place.source)->lines[line.place.line] += most;
    }
    // All the branches of a macro have one column.
    std::map<std::pair<Place, uint32_t>, uint32_t> seen;
    for (const auto& [place, column, counters] : function.branches) {
      std::vector<uint64_t>& ways =
          sums.at(place.source)->branches[place.line][{column, seen[{place, column}]++}];
      ways.resize(std::max(ways.size(), counters.size()));
      for (size_t i = 0; i < counters.size(); ++i) ways[i] += program.counts.at(counters[i]);
    }
  }
}

std::string Lcov::FunctionsOf(const Sums& sums) {
  std::map<std::string_view, int> namesakes;
  for (const auto& [key, count] : sums.functions) ++namesakes[key.second];
  std::string places;
  std::string counts;
  Totals totals;
  for (const auto& [key, count] : sums.functions) {
    const std::string line = std::to_string(key.first);
    const std::string name = key.second + (namesakes[key.second] > 1 ? '@' + line : "");
    places.append("FN:").append(line).append(",").append(name) += '\n';
    counts.append("FNDA:").append(std::to_string(count)).append(",").append(name) += '\n';
    totals.Add(count);
  }
  return places + counts + totals.Text("FN");
}

std::string Lcov::BranchesOf(const Sums& sums) {
  const auto was_reached = [](const auto& branch) {
    return std::ranges::any_of(branch.second, [](uint64_t count) { return count > 0; });
  };
  std::string text;
  Totals totals;
  for (const auto& [line, branches] : sums.branches) {
    // lcov 2 refuses a line that has run unless one of its branches has.
    if ((sums.lines.at(line) > 0) != std::ranges::any_of(branches, was_reached)) continue;
    size_t block = 0;
    for (const auto& branch : branches) {
      const std::string start =
          "BRDA:" + std::to_string(line) + ',' + std::to_string(block++) + ',';
      const bool is_known = was_reached(branch);
      for (size_t way = 0; const uint64_t count : branch.second) {
        text += start + std::to_string(way++) + ',' + (is_known ? std::to_string(count) : "-");
        text += '\n';
        totals.Add(count);
      }
    }
  }
  return text + totals.Text("BR");
}

std::string Lcov::LinesOf(const Sums& sums) {
  std::string text;
  Totals totals;
  for (const auto& [line, count] : sums.lines) {
    text += "DA:" + std::to_string(line) + ',' + std::to_string(count) + '\n';
    totals.Add(count);
  }
  return text + totals.Text("L");
}

std::string Lcov::Text() const {
  std::string text = "TN:\n";
  for (const auto& [path, sums] : files_) {
    if (sums.lines.empty()) continue;
    text += "SF:" + path + '\n' + FunctionsOf(sums) + BranchesOf(sums) + LinesOf(sums) +
            "end_of_record\n";
  }
  return text;
}

}  // namespace clrig::internal::coverage
