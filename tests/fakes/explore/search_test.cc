// The search on made-up subjects, which can be as fickle as real ones only sometimes are.

#include "clrig/fakes/explore/search.h"

#include <algorithm>
#include <functional>
#include <random>
#include <string>
#include <utility>

#include <gtest/gtest.h>

namespace clrig::internal::explore {
namespace {

using Kind = sim::Amendment::Kind;

TEST(ScheduleText, ReadsWhatItWrites) {
  for (const char* text :
       {"eager", "late", "7", "eager,late-reads:3", "late,early-writes:1-2+4-",
        "7,eager:2-,zero-copy,discrete:1", "late,poison=7f00:2+5,poison:5", "eager,margin=0:3",
        "7,rising-items,falling-items:2,shuffled-items=10:3-"}) {
    EXPECT_EQ(Schedule::Parse(text).value().ToString(), text);
  }
  EXPECT_EQ(Schedule::Parse("late,poison=0xFF:5+1-3+4+9-").value().ToString(),
            "late,poison=ff:1-5+9-");
}

TEST(ScheduleText, RefusesAllElse) {
  for (const char* text :
       {"", ",", "late,", "zero-copy", "late,lazy", "late,eager:", "late,eager:0", "late,eager:3-2",
        "late,eager:-2", "late,eager:1+", "late,eager=1", "late,poison=", "late,poison=100000000",
        "late, eager", "late,falling-items=1", "late,shuffled-items", "late,shuffled-items=a"}) {
    EXPECT_FALSE(Schedule::Parse(text).has_value()) << text;
  }
}

// Whether the last differs from the first in what all but the last have in common.
bool Differs(std::vector<std::string> texts) {
  const auto printing = [](std::string text) {
    return Outcome{.ending = "ends", .outputs = {{"output", std::move(text)}}};
  };
  Comparison comparison;
  for (size_t i = 0; i + 1 < texts.size(); ++i)
    comparison.Learn(printing(texts.front()), printing(texts[i]));
  return comparison.Compare(printing(texts.front()), printing(texts.back())).has_value();
}

TEST(Comparison, IgnoresOnlyTheWordsThatVary) {
  EXPECT_FALSE(Differs({"at 9:59:58 sum=4", "at 9:59:59 sum=4", "at 10:00:00 sum=4"}));
  EXPECT_TRUE(Differs({"at 9:59:58 sum=4", "at 9:59:59 sum=4", "at 9:59:59 sum=5"}));
  EXPECT_TRUE(Differs({"a\n", "a\nwrong\n"}));
}

TEST(Comparison, IgnoresOnlyTheNumberOrNameThatVariesInAWord) {
  EXPECT_FALSE(Differs({"job98_sum4", "job99_sum4", "job100_sum4"}));
  EXPECT_TRUE(Differs({"job98_sum4", "job99_sum4", "job100_sum0"}));
  EXPECT_FALSE(
      Differs({"/tmp/kq1z/4 0x7fa0 -0.5", "/tmp/kw1z/4 0x7fb0 -0.3", "/tmp/Z9/4 0x5 2e+9"}));
  EXPECT_TRUE(Differs({"/tmp/kq1z/4", "/tmp/kw1z/4", "/tmp/kq1z/5"}));
}

std::string Bytes(const std::vector<int>& fields) {
  return {reinterpret_cast<const char*>(fields.data()), fields.size() * sizeof(int)};
}

TEST(Comparison, IgnoresOnlyTheFieldsThatVaryInBinaryData) {
  EXPECT_FALSE(Differs({Bytes({5, '\n', 5}), Bytes({5, ' ', 5}), Bytes({5, 0x0A0A0A, 5})}));
  EXPECT_TRUE(Differs({Bytes({5, '\n', 5}), Bytes({5, ' ', 5}), Bytes({0, ' ', 5})}));
  EXPECT_TRUE(Differs({Bytes({5, '\n', 5}), Bytes({5, ' ', 5}), Bytes({5, ' ', 0})}));
  const std::string data = '\n' + Bytes({5});
  EXPECT_FALSE(Differs({"id 8" + data, "id 9" + data, "id 10" + data}));
}

TEST(Comparison, WarnsOfBinaryDataThatVariesThroughout) {
  Comparison comparison;
  comparison.Learn({.ending = "ends", .outputs = {{"output", Bytes({1, 2})}}},
                   {.ending = "ends", .outputs = {{"output", Bytes({3, 4})}}});
  EXPECT_EQ(comparison.Unchecked().size(), 1U);
}

TEST(Comparison, KeepsTheEndsOfOutputWhoseLengthVaries) {
  EXPECT_FALSE(Differs({"go\n.\n4\n", "go\n.\n.\n4\n", "go\n4\n"}));
  EXPECT_TRUE(Differs({"go\n.\n4\n", "go\n.\n.\n4\n", "go\n.\n.\n.\n5\n"}));
}

TEST(Comparison, KeepsTheLinesThatRepeatAmongThoseThatComeAndGo) {
  EXPECT_FALSE(Differs({"1\nsum 4\n1\n", "2\n2\nsum 4\n2\n", "3\n3\n3\nsum 4\n"}));
  EXPECT_TRUE(Differs({"1\nsum 4\n1\n", "2\n2\nsum 4\n2\n", "3\n3\n3\nsum 5\n"}));
}

TEST(Comparison, IgnoresTheOrderOfLinesOnlyWhereItVaries) {
  EXPECT_TRUE(Differs({"a\nb\n", "b\na\n"}));
  EXPECT_FALSE(Differs({"a\nb\nc\n1\n2\n", "c\nb\na\n1\n2\n", "b\na\nc\n1\n2\n"}));
  EXPECT_TRUE(Differs({"a\nb\nc\n1\n2\n", "c\nb\na\n1\n2\n", "a\nb\nc\n2\n1\n"}));
  EXPECT_TRUE(Differs({"id 7\na\nb\n", "id 8\nb\na\n", "id 9\na\nc\n"}));
}

TEST(Comparison, SeesGapsUnlessTheyPadWhatIsIgnored) {
  EXPECT_TRUE(Differs({"|==  |", "|=== |"}));
  EXPECT_FALSE(Differs({"|=   |", "|==  |", "|=== |"}));
  EXPECT_FALSE(Differs({"took  9 ms", "took 10 ms"}));
}

TEST(Comparison, SeesAResultWithAUnit) {
  for (const std::string unit : {" m/s", "km/s", " rad/s", " s", " seconds", " cycles", " kg"})
    EXPECT_TRUE(Differs({"value 42" + unit, "value 0" + unit})) << unit;
  EXPECT_TRUE(Differs({"lifetime: 42", "lifetime: 0"}));
  EXPECT_TRUE(Differs({"speed [m/s]: 42", "speed [m/s]: 0"}));
  EXPECT_TRUE(Differs({"42 m/s, took 1 ms", "0 m/s, took 1 ms"}));
}

TEST(Comparison, IgnoresWhatIsCalledATime) {
  EXPECT_FALSE(
      Differs({"0 ms, 1.5us, 3 GB/s, time: 0, t_ms=0", "9 ms, 2us, 4 GB/s, time: 1, t_ms=2"}));
  EXPECT_FALSE(Differs({"Time (s) = 0, copy [ms]: 0, time in seconds: 0",
                        "Time (s) = 1, copy [ms]: 9, time in seconds: 1"}));
  EXPECT_FALSE(Differs({"done in 0 s, inf GFLOP/s, kernelTime=0, time_s 0",
                        "done in 1 s, 2.5 GFLOP/s, kernelTime=1, time_s 1"}));
  EXPECT_TRUE(Differs({"error(s): 0", "error(s): 5"}));
  EXPECT_TRUE(Differs({"3 times 4", "3 times 5"}));
  EXPECT_TRUE(Differs({"0 ms 4", "0 ms 5"}));
}

TEST(Comparison, SeesEveryByteOfBinaryOutput) { EXPECT_TRUE(Differs({"\1 \2", "\1,\2"})); }

// A hundred non-blocking commands, from the lines 1 to 10 in turn.
class Printer final : public Subject {
 public:
  explicit Printer(std::function<std::string(const Schedule&)> print) : print_(std::move(print)) {}

  Outcome Run(const Schedule& schedule) override {
    Outcome outcome{.ending = "ends", .outputs = {{"output", print_(schedule)}}, .findings = found};
    for (uint32_t i = 0; i < 100; ++i) outcome.survey.items.push_back({i + 1, i % 10});
    for (int line = 1; line <= 10; ++line)
      outcome.survey.origins.push_back({choice_kind, At(line)});
    return outcome;
  }

  static Finding::Call At(int line) {
    return {.function = "clEnqueueReadBuffer",
            .stack = {{.file = "host.c", .line = line, .address = static_cast<uint64_t>(line)}}};
  }

  // "error read-not-waited 3 eager,late-reads:93; "
  std::string Explore() {
    Search search(*this, {.option = ""});
    search.Run();
    std::string text;
    for (const Finding& finding : search.Findings()) {
      text += (finding.severity == Severity::kError ? "error " : "warning ") + finding.rule + ' ' +
              std::to_string(finding.calls.at(0).stack.at(0).line) + ' ' + finding.repeat + "; ";
    }
    return text;
  }

  ChoiceKind choice_kind = ChoiceKind::kRead;
  std::vector<Finding> found;

 private:
  std::function<std::string(const Schedule&)> print_;
};

std::string UsesTooSoon(const Schedule& schedule, std::initializer_list<uint64_t> reads) {
  for (const uint64_t read : reads) {
    if (Says(schedule, Kind::kLateReads, read)) return "wrong";
  }
  return "right";
}

TEST(Search, NamesEachLineOnce) {
  EXPECT_EQ(Printer([](const Schedule& one) { return UsesTooSoon(one, {7, 13, 93}); }).Explore(),
            "error read-not-waited 3 eager,late-reads:93; "
            "error read-not-waited 7 eager,late-reads:7; ");
}

TEST(Search, NamesAnyNumberOfCauses) {
  const std::string text = Printer([](const Schedule& one) {
                             return UsesTooSoon(one, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10});
                           }).Explore();
  EXPECT_EQ(std::ranges::count(text, ';'), 10) << text;
}

TEST(Search, WarnsOfCallsThatAFullSurveyLacks) {
  struct Long final : Subject {
    Outcome Run(const Schedule& /*schedule*/) override {
      return {.ending = "ends",
              .survey = {.items = std::vector<Survey::Item>(Survey::kMostItems, {1, 0}),
                         .origins = {{ChoiceKind::kChoice}, {ChoiceKind::kRead}}}};
    }
  } subject;
  Search search(subject, {});
  search.Run();
  ASSERT_EQ(search.Unchecked().size(), 1U);
  EXPECT_EQ(search.Unchecked().front().rule, "not-checked");
}

TEST(Search, DoesNotBlameThreadsThatMostlyKeepTheirOrder) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    std::mt19937 random(seed);
    Printer printer([&](const Schedule& one) {
      const unsigned swaps_in_ten = UsesTooSoon(one, {42}) == "wrong" ? 5 : 0;
      return random() % 10 < swaps_in_ten ? "b\na\n" : "a\nb\n";
    });
    EXPECT_EQ(printer.Explore(), "") << seed;
  }
}

TEST(Search, NamesACauseThatNeedsAnother) {
  Printer printer([](const Schedule& one) {
    return Says(one, Kind::kLateReads, 5) ? UsesTooSoon(one, {50}) : "right";
  });
  EXPECT_EQ(printer.Explore(), "error read-not-waited 5 eager,late-reads:5-; ");
}

std::string TellsIfSixIsDelayed(const Schedule& one) {
  return one.kind() == Schedule::Kind::kEager || Says(one, Kind::kEager, 6) ? "soon" : "later";
}

// Without a race, one that the host cannot see has changed only the real time.
TEST(Search, BlamesADelayOnlyIfTheHostCanSeeTheCommand) {
  Printer printer(TellsIfSixIsDelayed);
  printer.choice_kind = ChoiceKind::kOnDevice;
  EXPECT_EQ(printer.Explore(), "");
  printer.choice_kind = ChoiceKind::kRead;  // whose result the host did not miss under late-reads
  EXPECT_EQ(printer.Explore(), "");
  printer.choice_kind = ChoiceKind::kOnHostMemory;
  EXPECT_EQ(printer.Explore(), "error depends-on-schedule 6 late,eager:1-5+7-; ");
}

// As between two kernels that may use atomics.
TEST(Search, ADifferenceProvesARaceThatWasOnlySuspected) {
  Printer printer(TellsIfSixIsDelayed);
  printer.choice_kind = ChoiceKind::kOnDevice;
  printer.found = {{.rule = "read-write-race",
                    .kind = "ordering",
                    .severity = Severity::kWarning,
                    .calls = {Printer::At(2), Printer::At(6)}}};
  EXPECT_EQ(printer.Explore(), "error read-write-race 2 late,eager:1-5+7-; ");
  printer.found[0].calls[1] = Printer::At(9);
  EXPECT_EQ(printer.Explore(), "warning read-write-race 2 ; ");
}

TEST(Search, AClockMayTickAtAnyRun) {
  for (int period = 1; period < 30; ++period) {
    int runs = 0;
    const auto clock = [&] { return std::to_string(++runs / period) + ' '; };
    EXPECT_EQ(Printer([&](const Schedule&) { return clock(); }).Explore(), "") << period;
    runs = 0;
    EXPECT_EQ(
        Printer([&](const Schedule& one) { return clock() + UsesTooSoon(one, {42}); }).Explore(),
        "error read-not-waited 2 eager,late-reads:42; ")
        << period;
  }
}

TEST(Search, DoubtsATimeOnlyIfItRepeatsAndNoCommandHasMoved) {
  const auto time = [](bool is_long) { return is_long ? "took 42 ms\n" : "took 0 ms\n"; };
  EXPECT_EQ(
      Printer([&](const Schedule& one) { return time(Says(one, Kind::kLateReads, 42)); }).Explore(),
      "warning not-checked 2 eager,late-reads:42; ");
  Printer moved([&](const Schedule& one) { return time(TellsIfSixIsDelayed(one) == "later"); });
  moved.choice_kind = ChoiceKind::kOnHostMemory;
  EXPECT_EQ(moved.Explore(), "");
  for (unsigned seed = 0; seed < 50; ++seed) {
    std::mt19937 random(seed);
    Printer coarse([&](const Schedule& one) {
      std::string text;
      for (int i = 0; i < 100; ++i)
        text += time(Says(one, Kind::kLateReads, 42) && random() % 20 == 0);
      return text;
    });
    EXPECT_EQ(coarse.Explore(), "") << seed;
  }
}

TEST(Search, DoesNotBlameChance) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    Printer printer([&](const Schedule&) {
      std::string text;
      for (unsigned coin = 0; coin < 1U << seed % 10; ++coin)
        text += random() % 2 == 0 ? "h " : "t ";
      return text;
    });
    EXPECT_EQ(printer.Explore(), "") << seed;
  }
}

TEST(Search, AnErrorReplacesAWarningAndIsNotRepeated) {
  Printer printer([](const Schedule& one) { return UsesTooSoon(one, {4}); });
  printer.found = {{.rule = "some",
                    .kind = "copy-back",
                    .severity = Severity::kWarning,
                    .calls = {Printer::At(4)}},
                   {.rule = "other",
                    .kind = "copy-back",
                    .severity = Severity::kWarning,
                    .calls = {Printer::At(5)}}};
  EXPECT_EQ(printer.Explore(), "warning other 5 ; error read-not-waited 4 eager,late-reads:4; ");
  printer.found[0].severity = Severity::kError;
  EXPECT_EQ(printer.Explore(), "error some 4 ; warning other 5 ; ");
}

// Four launches, each from the line of its number. The second has atomic functions.
class Launches final : public Subject {
 public:
  Outcome Run(const Schedule& schedule) override {
    tried.push_back(schedule.ToString());
    Outcome outcome{.ending = "ends"};
    outcome.survey.origins.push_back({ChoiceKind::kChoice});
    for (uint32_t number = 1; number <= 4; ++number) {
      const Finding::Call call = Printer::At(static_cast<int>(number));
      for (const ChoiceKind kind :
           {ChoiceKind::kOnDevice, number == 2 ? ChoiceKind::kTellingItems : ChoiceKind::kItems}) {
        outcome.survey.items.push_back(
            {number, static_cast<uint32_t>(outcome.survey.origins.size())});
        outcome.survey.origins.push_back({kind, call, "k"});
      }
      const bool is_seeded =
          schedule.kind() == Schedule::Kind::kSeeded && !Says(schedule, Kind::kRisingItems, number);
      if (!is_seeded && !Says(schedule, Kind::kFallingItems, number) &&
          !Says(schedule, Kind::kShuffledItems, number))
        continue;
      if (number == 2) outcome.survey.origins.push_back({ChoiceKind::kItemsTold});
      if (number == 2 || number == misprints) outcome.outputs["output"] += std::to_string(number);
      if (number == fails) outcome = {false, "fails", {}, {}, outcome.survey};
    }
    outcome.outputs["output"] += " done";
    return outcome;
  }

  uint32_t misprints = 0;
  uint32_t fails = 0;
  std::vector<std::string> tried;
};

TEST(Search, LetsAtomicFunctionsShowTheOrderOfWorkItemsInFewRuns) {
  Launches launches;
  Search search(launches, {.first = Schedule::Eager(), .seeds = 1});
  search.Run();
  EXPECT_TRUE(search.Findings().empty());
  ASSERT_EQ(search.Notes().size(), 1U);
  EXPECT_TRUE(search.Notes()[0].starts_with("the output depends on the order of work-items"));
  EXPECT_EQ(launches.tried,
            (std::vector<std::string>{"eager", "eager", "eager,falling-items",
                                      "eager,shuffled-items=1", "eager,falling-items:1+3-",
                                      "eager,shuffled-items=1:1+3-", "late", "1,rising-items"}));
}

TEST(Search, NamesTheLaunchWhoseOrderOfWorkItemsMatters) {
  for (const auto& [misprints, fails] : {std::pair(3U, 0U), std::pair(0U, 2U)}) {
    Launches launches;
    launches.misprints = misprints;
    launches.fails = fails;
    Search search(launches, {.first = Schedule::Eager(), .seeds = 1, .option = ""});
    search.Run();
    const std::vector<Finding> findings = search.Findings();
    ASSERT_EQ(findings.size(), 1U);
    EXPECT_EQ(findings[0].rule, "depends-on-schedule");
    EXPECT_TRUE(findings[0].message.starts_with(
        "the outcome depends on the order of the work-items of kernel \"k\""));
    EXPECT_EQ(findings[0].calls.at(0).stack.at(0).line, misprints + fails);
    EXPECT_EQ(findings[0].repeat, "eager,falling-items:" + std::to_string(misprints + fails));
  }
}

}  // namespace
}  // namespace clrig::internal::explore
