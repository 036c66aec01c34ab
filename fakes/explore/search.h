// Varies each thing that the specification leaves open, and narrows a difference in the outcome to
// the command or memory object that causes it.
//
//   Search search(subject, {.seeds = 10});
//   search.Run();
//   for (const Finding& finding : search.Findings()) std::cerr << finding;

#ifndef CLRIG_FAKES_EXPLORE_SEARCH_H_
#define CLRIG_FAKES_EXPLORE_SEARCH_H_

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "clrig/fakes/explore/blame.h"
#include "clrig/fakes/explore/comparison.h"
#include "clrig/fakes/explore/subject.h"

namespace clrig::internal::explore {

struct SearchOptions {
  // It runs before any other. Its findings need no `repeat`.
  Schedule first{};

  // Those from 1 to this.
  uint64_t seeds = 0;

  // What comes before a schedule in a finding's `repeat`.
  std::string option = "--schedule ";
};

class Search {
 public:
  // A thing that can be varied, or why it was not.
  struct Topic {
    const char* name;
    const char* needless;
    bool tried = false;
  };

  // `subject` must outlive it.
  Search(Subject& subject, SearchOptions options);

  // Only once. The members below may be called during it, and after it has thrown.
  void Run();

  std::vector<Finding> Findings() const { return blame_.Findings(); }

  // What was ignored, or may be a correct program's difference.
  std::vector<std::string> Notes() const;

  // A warning for each thing that could not be compared or varied.
  std::vector<Finding> Unchecked() const;

  // Those that it has come to.
  const std::vector<Topic>& topics() const { return topics_; }

  // What it is doing: "narrowing".
  const char* activity() const { return activity_; }

 private:
  using Numbers = sim::Numbers;
  using Known = std::shared_ptr<const Outcome>;

  // One choice, which can be taken for any set of commands or memory objects.
  struct Dimension {
    std::vector<ChoiceKind> choice_kinds;
    std::function<Schedule(const Numbers&)> vary;
    Numbers& blamed;
    bool moves_commands = false;
  };

  Known RunAnew(const Schedule& schedule);
  Known Recall(const Schedule& schedule);

  void ChooseBase();
  Schedule OnBase(Schedule order) const;
  Dimension Amending(std::vector<ChoiceKind> choice_kinds, sim::Amendment amendment,
                     Numbers& blamed);
  Dimension Ordering(const Schedule& order);
  void VaryTransfers();
  void VaryMemory();
  void VaryItems();
  void VarySubGroups();
  void VaryOrder();

  // Reports each cause of a difference. Returns false if there is nothing to vary.
  bool Explore(const Dimension& dimension);

  // Returns false if the narrowed difference does not repeat.
  bool Narrow(const Dimension& dimension, const Survey& survey,
              const std::vector<Survey::Item>& items, Comparison::Scope scope);

  // Runs both in turn, until the difference is gone or has outlasted all noise for some rounds.
  std::optional<Difference> Confirm(const Schedule& reference, const Schedule& other,
                                    Comparison::Scope scope, int rounds);

  void Report(const Dimension& dimension, std::vector<Origin> suspects, const Schedule& reference,
              const Schedule& other, Difference difference);
  report::Rule RuleFor(const Dimension& dimension, const Origin& suspect, const Schedule& reference,
                       const Schedule& other);

  Subject& subject_;
  const SearchOptions options_;
  Blame blame_;
  Comparison comparison_;
  std::map<std::string, Known> outcomes_;  // the latest of each schedule that may be needed again

  Known first_;

  // The kindest schedule, so that one bug does not hide another.
  Schedule base_;

  Numbers blamed_commands_;
  Numbers blamed_memory_;
  std::vector<Topic> topics_;
  bool timing_shows_ = false;
  bool items_show_ = false;
  bool rounding_shows_ = false;
  bool has_unlisted_origins_ = false;
  const char* activity_ = "trying";
};

}  // namespace clrig::internal::explore

#endif  // CLRIG_FAKES_EXPLORE_SEARCH_H_
