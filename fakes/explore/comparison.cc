#include "clrig/fakes/explore/comparison.h"

#include <algorithm>

#include "clrig/fakes/report/not_checked.h"

namespace clrig::internal::explore {

std::set<std::string> Comparison::Learn(const Outcome& one, const Outcome& other) {
  std::set<std::string> learned;
  if (one.ending.empty() || other.ending.empty()) return learned;
  ending_varies_ |= one.ending != other.ending;
  for (const auto& [name, text] : one.outputs) {
    if (const auto twin = other.outputs.find(name); twin != other.outputs.end()) {
      OutputNoise& noise = noise_.try_emplace(name, longest_run_).first->second;
      if (noise.Learn(text, twin->second)) learned.insert(name);
    } else {
      sporadic_.insert(name);
    }
  }
  for (const auto& [name, text] : other.outputs) {
    if (!one.outputs.contains(name)) sporadic_.insert(name);
  }
  return learned;
}

void Comparison::LearnOrder(const Outcome& one, const Outcome& other) {
  for (auto& [name, noise] : noise_) {
    if (!one.outputs.contains(name) || !other.outputs.contains(name)) continue;
    noise.LearnOrder(one.outputs.at(name), other.outputs.at(name));
    noise.LearnTimes(one.outputs.at(name), other.outputs.at(name));
  }
}

std::optional<Difference> Comparison::Compare(const Outcome& reference, const Outcome& other,
                                              Scope scope) const {
  if (reference.ending.empty() || other.ending.empty() || ending_varies_) return std::nullopt;
  if (reference.ending != other.ending) return Difference{reference.ending, other.ending};
  if (scope == Scope::kEnding) return std::nullopt;
  std::optional<Difference> slight;
  for (const auto& [name, text] : reference.outputs) {
    // One that no repeat has had may have another name each time.
    const auto noise = noise_.find(name);
    if (noise == noise_.end() || sporadic_.contains(name)) continue;
    const auto twin = other.outputs.find(name);
    if (twin == other.outputs.end())
      return Difference{name + " is written", name + " is not written", name};
    std::optional<Difference> found = noise->second.Compare(text, twin->second);
    if (!found && scope == Scope::kWithTimes)
      found = noise->second.CompareTimes(text, twin->second);
    if (!found) continue;
    Difference named{name + ' ' + found->first, name + ' ' + found->second, name, found->only_order,
                     found->only_times};
    if (!named.only_order && !named.only_times) return named;
    if (!slight || slight->only_times) slight = std::move(named);
  }
  for (const auto& [name, text] : other.outputs) {
    if (sporadic_.empty() && !reference.outputs.contains(name))
      return Difference{name + " is not written", name + " is written", name};
  }
  return slight;
}

bool Comparison::OnlyAdds(const Outcome& reference, const Outcome& other, bool any_order) const {
  return std::ranges::all_of(noise_, [&](const auto& entry) {
    const auto& [name, noise] = entry;
    const auto first = reference.outputs.find(name);
    const auto second = other.outputs.find(name);
    if (first == reference.outputs.end() || sporadic_.contains(name)) return true;
    return second != other.outputs.end() &&
           (!noise.Compare(first->second, second->second) ||
            noise.IsWithin(first->second, second->second, any_order));
  });
}

bool Comparison::IsQuiet() const {
  return std::ranges::all_of(noise_, [](const auto& entry) { return entry.second.IsQuiet(); });
}

std::vector<std::string> Comparison::Notes() const {
  std::vector<std::string> notes;
  for (const auto& [name, noise] : noise_) {
    if (ending_varies_ || noise.IsAllNoise() || sporadic_.contains(name)) continue;
    if (!noise.IsQuiet())
      notes.push_back(name + " varies by itself, so this is ignored: " + noise.DescribeNoise());
    if (!noise.measured_times().empty())
      notes.push_back("measured times are ignored in " + name + ": " + noise.measured_times());
  }
  return notes;
}

std::vector<Finding> Comparison::Unchecked() const {
  constexpr const char* kRepeat = "make the program repeat itself, as with a fixed random seed";
  if (ending_varies_)
    return {report::NotChecked("runs end in different ways on one schedule, so none are compared",
                               kRepeat)};
  std::vector<Finding> findings;
  for (const auto& [name, noise] : noise_) {
    if (noise.IsAllNoise()) {
      findings.push_back(report::NotChecked(name + " varies throughout, so it is not compared",
                                            std::string(kRepeat) + ", or pass --ignore"));
    } else if (noise.HasNoisyChecksum()) {
      findings.push_back(report::NotChecked(
          name + " varies in the part that is too long to keep, so that part is not compared",
          "use a smaller input, or write what varies to another file"));
    }
  }
  if (!sporadic_.empty()) {
    findings.push_back(report::NotChecked(
        "some files are not written by every run, so they are not compared\nsuch as " +
            *sporadic_.begin(),
        "write results under the same name each time, and remove temporary files"));
  }
  return findings;
}

}  // namespace clrig::internal::explore
