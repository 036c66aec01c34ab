#include "clrig/fakes/explore/blame.h"

#include <algorithm>
#include <string_view>
#include <tuple>
#include <utility>

#include "clrig/fakes/report/finding_list.h"
#include "clrig/fakes/report/not_checked.h"
#include "clrig/fakes/report/places.h"

namespace clrig::internal::explore {
namespace {

using report::Rule;

struct Wording {
  const char* message;
  const char* role;
  const char* fix;
};

bool IsAboutLaunchPoison(const Evidence& evidence) {
  const ChoiceKind choice_kind = evidence.suspects.front().choice_kind;
  return choice_kind == ChoiceKind::kOutside || choice_kind == ChoiceKind::kUnset;
}

bool IsAboutItems(const Evidence& evidence) {
  const ChoiceKind choice_kind = evidence.suspects.front().choice_kind;
  return choice_kind == ChoiceKind::kItems || choice_kind == ChoiceKind::kTellingItems;
}

bool IsAboutSubGroups(const Evidence& evidence) {
  const ChoiceKind choice_kind = evidence.suspects.front().choice_kind;
  return choice_kind == ChoiceKind::kSubGroups || choice_kind == ChoiceKind::kTellingSubGroups;
}

// A program that knows the size, or rounds in an order that follows from it, may print so.
bool MayTellOfSubGroups(const Evidence& evidence) {
  const Survey& survey = evidence.reference.outcome.survey;
  return !evidence.difference.output.empty() &&
         (survey.Has(ChoiceKind::kTellingSubGroups) || survey.Has(ChoiceKind::kSubGroupsAsked));
}

Wording WordingOf(const Evidence& evidence) {
  if (IsAboutSubGroups(evidence)) {
    return {"the outcome depends on the size of sub-groups", "launched by",
            "assume no size: use get_sub_group_size() in the kernel, and clGetKernelSubGroupInfo "
            "on the host"};
  }
  if (IsAboutItems(evidence)) {
    return {"the outcome depends on the order of a kernel's work-items", "launched by",
            "count on no order among work-items but a barrier's, and on none among work-groups"};
  }
  switch (evidence.rule) {
    case Rule::kReadNotWaited:
      return {"the host uses the destination of a read that may not be complete", "read by",
              "wait for the read's event, finish its queue, or make the read blocking"};
    case Rule::kMapNotWaited:
      return {"the host uses the region of a map that may not be complete", "mapped by",
              "wait for the map's event, finish its queue, or make the map blocking"};
    case Rule::kWriteSourceChanged:
      return {"the host changes the source of a write that may not be complete", "written by",
              "wait for the write's event before the memory is reused, or make the write blocking"};
    case Rule::kHostPtrNotMapped:
      return {"the outcome depends on whether the device works in the host's memory or in a copy",
              "created by", "map CL_MEM_USE_HOST_PTR memory before the host reads or changes it"};
    case Rule::kMissingMigration:
      return {"the program passes only if the host and the device share one copy of a buffer",
              "created by",
              "call clEnqueueMigrateMemObjects between one side's writes and the other's reads, "
              "and wait for it before the host reads"};
    case Rule::kUninitializedMemory:
      if (IsAboutLaunchPoison(evidence)) {
        return {"the outcome depends on private or local memory that was never written",
                "launched by", "give it a value before it is read or copied"};
      }
      return {"the outcome depends on device memory that was never written", "created by",
              "fill or write the memory before it is read; a new object does not hold zeros"};
    case Rule::kMapOverrun:
      return {"the outcome depends on bytes outside a mapped region", "mapped by",
              "map all that is read; the size is in bytes, and an image's rows have a pitch"};
    case Rule::kKernelOutOfBounds:
      return {"the outcome depends on bytes that a kernel reads outside its memory", "launched by",
              "make the memory large enough for the range, or check the index in the kernel"};
    default:
      return {"the outcome depends on when a command runs", "enqueued by",
              "make whatever needs the command's effect wait for its event"};
  }
}

bool IsAboutMemory(Rule rule) {
  return rule == Rule::kHostPtrNotMapped || rule == Rule::kMissingMigration ||
         rule == Rule::kUninitializedMemory;
}

// Whether it is of a kind that changes data.
bool IsHazard(const Finding& finding) {
  return finding.kind == "ordering" || finding.kind == "copy-back";
}

std::string KeyOf(Finding finding) {
  finding.severity = Severity::kError;
  return report::FoldingKey(finding);
}

bool AreAtOnePlace(const Finding::Call& call, const Finding::Call& other) {
  const auto place = [](const Finding::Frame& frame) { return report::PlaceOf(frame); };
  return !call.stack.empty() && other.function == call.function &&
         std::ranges::equal(report::ShownFrames(other), report::ShownFrames(call), {}, place,
                            place);
}

bool Mentions(const Finding& finding, const Finding::Call& call) {
  return std::ranges::any_of(
      finding.calls, [&](const Finding::Call& other) { return AreAtOnePlace(call, other); });
}

bool ShareAnything(const Finding& theirs, const Finding& ours) {
  return std::ranges::any_of(ours.calls,
                             [&](const auto& call) { return Mentions(theirs, call); }) ||
         std::ranges::any_of(ours.objects, [&](const Finding::Object& object) {
           return std::ranges::count(theirs.objects, object.name, &Finding::Object::name) > 0;
         });
}

// Its last call is where the value has come from.
bool WarnsOfUndefinedValue(const Finding& finding) {
  return finding.rule == "uninitialized-memory" && finding.severity == Severity::kWarning &&
         !finding.sites.empty() && !finding.calls.empty();
}

// Null unless its undefined value has come from such a read.
const Finding::Site* ReadOutsideOf(const Finding& finding) {
  const auto site = std::ranges::find(finding.sites, std::string_view(report::kReadOutsideRole),
                                      &Finding::Site::role);
  return site == finding.sites.end() ? nullptr : &*site;
}

bool BeginsAt(const Finding& finding, const Finding::Site& site) {
  const auto line = [](const Finding::Site& at) { return std::tie(at.kernel, at.file, at.line); };
  return !finding.sites.empty() && line(finding.sites.front()) == line(site);
}

// The checker's warning about a value that holds the poison which `ours` blames, or null.
const Finding* WarningOfPoison(const Evidence& evidence, const Finding& ours) {
  const auto likeness = [&](const Finding& theirs) {
    if (!WarnsOfUndefinedValue(theirs)) return 0;
    const Finding::Call& origin = theirs.calls.back();
    const bool is_there = Mentions(ours, origin);
    if (IsAboutLaunchPoison(evidence)) {
      if (!is_there || std::ranges::count(evidence.suspects, origin.kernel, &Origin::name) == 0)
        return 0;
      return ReadOutsideOf(theirs) == nullptr ? 2 : 1;
    }
    if (!origin.kernel.empty()) return 0;
    // One place may create many objects, and the warning names only the first.
    const bool is_named =
        std::ranges::count(ours.objects, theirs.objects.back().name, &Finding::Object::name) > 0;
    return (is_named ? 2 : 0) + (is_there ? 1 : 0);
  };
  const std::vector<Finding>& findings = evidence.other.outcome.findings;
  const auto best = std::ranges::max_element(findings, {}, likeness);
  return best == findings.end() || likeness(*best) == 0 ? nullptr : &*best;
}

// The checker's warning has the kernel's lines, and now it is proven.
void AdoptWarningOfPoison(const Evidence& evidence, Finding& finding) {
  const Finding* warning = WarningOfPoison(evidence, finding);
  const Finding::Site* const read = warning == nullptr ? nullptr : ReadOutsideOf(*warning);
  const char* proof = ", and the outcome depends on it";
  if (read != nullptr || evidence.rule == Rule::kKernelOutOfBounds) {
    for (const Finding& theirs : evidence.other.outcome.findings) {
      if (theirs.rule != "kernel-out-of-bounds" || !ShareAnything(theirs, finding) ||
          (read != nullptr && !BeginsAt(theirs, *read)))
        continue;
      warning = &theirs;
      proof = ", and the outcome depends on what it reads outside";
      break;
    }
  }
  if (warning == nullptr) return;
  finding = *warning;
  finding.severity = Severity::kError;
  finding.message += proof;
}

bool IsAmong(const Finding& finding, const std::vector<Finding>& findings) {
  const std::string key = report::FoldingKey(finding);
  return std::ranges::any_of(
      findings, [&](const Finding& other) { return report::FoldingKey(other) == key; });
}

// Whether an error of the checker's in `run` accounts for the difference from `counterpart`.
bool IsExplained(const Finding& ours, Rule rule, const Outcome& run, const Outcome& counterpart) {
  return std::ranges::any_of(run.findings, [&](const Finding& theirs) {
    if (theirs.severity != Severity::kError || theirs.rule == "leak") return false;
    // A command that was refused, or has failed, leaves its output unwritten.
    if (rule == Rule::kUninitializedMemory && !IsHazard(theirs)) return true;
    return ShareAnything(theirs, ours) || !IsAmong(theirs, counterpart.findings);
  });
}

Finding Draft(const Evidence& evidence) {
  const Wording wording = WordingOf(evidence);
  Finding finding = report::NewFinding(evidence.rule, Severity::kError, wording.message);
  finding.fix = wording.fix;
  for (const Origin& suspect : evidence.suspects) {
    if (IsAboutMemory(evidence.rule) && !IsAboutLaunchPoison(evidence)) {
      if (!suspect.name.empty()) finding.objects.push_back({suspect.name});
    } else if (IsAboutSubGroups(evidence)) {
      if (evidence.suspects.size() == 1) finding.message += " in kernel \"" + suspect.name + '"';
    } else if (!IsAboutLaunchPoison(evidence) && evidence.suspects.size() == 1 &&
               !suspect.name.empty()) {
      finding.message = IsAboutItems(evidence)
                            ? "the outcome depends on the order of the work-items of kernel \"" +
                                  suspect.name + '"'
                            : "the outcome depends on when kernel \"" + suspect.name + "\" runs";
    }
    if (suspect.call.function.empty()) continue;
    finding.process = suspect.process;
    finding.calls.push_back(suspect.call);
    finding.calls.back().role =
        (evidence.suspects.size() > 1 ? "perhaps " : "") + std::string(wording.role);
  }
  report::Resolve(finding);
  return finding;
}

// Returns whether the run has such a warning.
bool AdoptWarningOfLostOutput(const Outcome& run, Finding& finding) {
  const auto warning = std::ranges::find_if(run.findings, [&](const Finding& theirs) {
    return WarnsOfLostOutput(theirs) && ShareAnything(theirs, finding);
  });
  if (warning == run.findings.end()) return false;
  finding = *warning;
  finding.severity = Severity::kError;
  finding.message += ", and the outcome depends on that";
  return true;
}

}  // namespace

bool WarnsOfLostOutput(const Finding& finding) {
  return finding.rule == "missing-migration" && finding.severity == Severity::kWarning;
}

void Blame::Add(Finding finding) {
  const auto [entry, is_new] = indices_.try_emplace(KeyOf(finding), findings_.size());
  if (is_new) {
    findings_.push_back(std::move(finding));
  } else if (Finding& known = findings_[entry->second]; finding.severity > known.severity) {
    known = std::move(finding);
  } else if (finding.severity == known.severity) {
    known.count = std::max(known.count, finding.count);
  }
}

void Blame::Merge(const Outcome& outcome, const Schedule* schedule) {
  report::FindingList folded;
  for (const Finding& finding : outcome.findings) folded.Add(finding);
  for (Finding finding : folded.findings()) {
    if (schedule != nullptr) finding.repeat = option_ + schedule->ToString();
    Add(std::move(finding));
  }
}

bool Blame::HasNews(const Outcome& outcome) const {
  return std::ranges::any_of(outcome.findings, [this](const Finding& finding) {
    const auto known = indices_.find(KeyOf(finding));
    return known == indices_.end() || finding.severity > findings_[known->second].severity;
  });
}

bool Blame::Report(const Evidence& evidence) {
  Finding finding = Draft(evidence);
  const Outcome& reference = evidence.reference.outcome;
  const Outcome& other = evidence.other.outcome;
  if (IsExplained(finding, evidence.rule, other, reference) ||
      IsExplained(finding, evidence.rule, reference, other)) {
    return true;
  }
  if (IsAboutSubGroups(evidence)) {
    if (MayTellOfSubGroups(evidence)) finding.severity = Severity::kWarning;
  } else if (evidence.rule == Rule::kDependsOnSchedule) {
    const bool is_about_items = IsAboutItems(evidence);
    // The checker's own words say more, and now they are proven.
    const auto warning = std::ranges::find_if(other.findings, [&](const Finding& theirs) {
      return theirs.rule.ends_with("-race") &&
             (theirs.rule == "work-item-race") == is_about_items && ShareAnything(theirs, finding);
    });
    const bool host_sees_it = std::ranges::any_of(evidence.suspects, [](const Origin& origin) {
      return origin.choice_kind == ChoiceKind::kOnHostMemory ||
             origin.choice_kind == ChoiceKind::kMap;
    });
    // Threads number their launches anew in each run, so a telling one may have been varied.
    if (!evidence.difference.output.empty() && other.survey.Has(ChoiceKind::kItemsTold))
      return false;
    if (warning != other.findings.end()) {
      finding = *warning;
      finding.severity = Severity::kError;
    } else if (!evidence.difference.output.empty() && !host_sees_it && !is_about_items) {
      // Without a race, such a command can change only the real time.
      return false;
    }
  }
  if (evidence.rule == Rule::kMissingMigration && !AdoptWarningOfLostOutput(reference, finding) &&
      (reference.passed || !other.passed))
    return true;
  if (evidence.rule == Rule::kKernelOutOfBounds || evidence.rule == Rule::kUninitializedMemory)
    AdoptWarningOfPoison(evidence, finding);
  finding.message += "\nunder " + evidence.reference.schedule.ToString() + ", " +
                     evidence.difference.first + "\nunder " + evidence.other.schedule.ToString() +
                     ", " + evidence.difference.second;
  const bool reference_fails = other.passed && !reference.passed;
  finding.repeat =
      option_ + (reference_fails ? evidence.reference : evidence.other).schedule.ToString();
  if (evidence.difference.only_times) {
    Finding doubt = report::NotChecked(
        "a number that looks like a measured time repeats on each schedule, but differs between "
        "them\nif it is a result, " +
            finding.message,
        "if it is a time, pass --ignore; otherwise " + finding.fix);
    doubt.calls = std::move(finding.calls);
    doubt.process = finding.process;
    doubt.repeat = std::move(finding.repeat);
    Add(std::move(doubt));
    return true;
  }
  if (finding.severity == Severity::kError)
    accused_.insert(accused_.end(), finding.calls.begin(), finding.calls.end());
  Add(std::move(finding));
  return true;
}

std::vector<Finding> Blame::Findings() const {
  std::vector<Finding> findings = findings_;
  std::erase_if(findings, [this](const Finding& finding) {
    return finding.severity == Severity::kWarning && IsHazard(finding) &&
           std::ranges::any_of(accused_, [&](const auto& call) { return Mentions(finding, call); });
  });
  // A read out of bounds that is proven to matter stands for what came of it.
  std::erase_if(findings, [this](const Finding& finding) {
    const Finding::Site* const read = ReadOutsideOf(finding);
    return read != nullptr && finding.severity == Severity::kWarning &&
           std::ranges::any_of(findings_, [&](const Finding& other) {
             return other.rule == "kernel-out-of-bounds" && other.severity == Severity::kError &&
                    BeginsAt(other, *read);
           });
  });
  return findings;
}

}  // namespace clrig::internal::explore
