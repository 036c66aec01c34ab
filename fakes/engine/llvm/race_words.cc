#include "fakes/engine/llvm/race_words.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>

namespace clrig::internal::engine {
namespace {

using helper::Excuse;
using helper::Party;

class RaceWriter {
 public:
  explicit RaceWriter(const FaultScene& scene)
      : scene_(scene),
        seen_(scene.seen()),
        first_(seen_.other.value_or(Party())),
        second_{seen_.access, seen_.is_copy, seen_.lines, seen_.work_item, seen_.group},
        is_local_(static_cast<helper::AddressSpace>(seen_.details[1]) ==
                  helper::AddressSpace::kLocal),
        in_one_group_(first_.group == second_.group) {}

  KernelFault Write() const {
    const auto excuse = static_cast<Excuse>(seen_.details[0]);
    const Verdict verdict = excuse == Excuse::kNone ? Unexcused() : Excused(excuse);
    KernelFault fault = scene_.NewFault(KernelFault::Kind::kRace, Deed() + ", " + verdict.why);
    fault.fix = verdict.fix;
    fault.element = Element();
    if (!seen_.argument) {
      fault.subject = scene_.Subject();
    } else {
      const KernelCode& code = *scene_.launch().code;
      const std::vector<size_t> arguments = RacingArguments(seen_, scene_.launch());
      fault.subject = NameArgument(code, arguments.front());
      for (const size_t each : arguments) {
        if (each != *seen_.argument) fault.element += "; also in " + NameArgument(code, each);
      }
    }
    for (const Party* const party : {&first_, &second_})
      scene_.AddSites(fault, party->lines, RoleOf(*party),
                      party->is_copy ? nullptr : &party->work_item);
    return fault;
  }

 private:
  struct Verdict {
    std::string why;
    std::string fix;
  };

  static const char* RoleOf(const Party& party) {
    if (party.is_copy) return Writes(party.access) ? "copied to by" : "copied from by";
    return Writes(party.access) ? "written by" : "read by";
  }

  static std::string VerbOf(const Party& party) {
    return std::string(IsAtomic(party.access) ? "atomically " : "") +
           (Writes(party.access) ? "writes" : "reads");
  }

  // "it reads local memory that another work-item writes"
  std::string Deed() const {
    const std::string verb = !second_.is_copy         ? VerbOf(second_)
                             : Writes(second_.access) ? "copies to"
                                                      : "copies from";
    const char* const memory = scene_.is_image() ? "a pixel"
                               : is_local_       ? "local memory"
                                                 : "global memory";
    const char* const who = !in_one_group_    ? "another work-group"
                            : first_.is_copy  ? "an async copy"
                            : second_.is_copy ? "a work-item"
                                              : "another work-item";
    return "it " + verb + ' ' + memory + " that " + who + ' ' + VerbOf(first_);
  }

  std::string Element() const {
    const std::string groups = in_one_group_ ? ", in work-group " + scene_.Id(second_.group)
                                             : ", in work-groups " + scene_.Id(first_.group) +
                                                   " and " + scene_.Id(second_.group);
    if (scene_.is_image()) return scene_.Name() + " at " + Pixel() + groups;
    // Of a scalar, the name says all.
    const bool is_whole =
        !seen_.argument && seen_.variable->strides.empty() && seen_.element_size == scene_.Size();
    const int64_t begin = scene_.Offset();
    return (is_whole ? scene_.Name() : scene_.Element()) + ", bytes " + std::to_string(begin) +
           ".." + std::to_string(begin + static_cast<int64_t>(seen_.size)) + groups;
  }

  std::string Pixel() const {
    const ImageLayout& image = scene_.argument()->image;
    const std::array steps = {image.pixel_size, image.row_step, image.slice_step};
    std::array<size_t, 3> pixel{};
    auto rest = static_cast<size_t>(seen_.offset);
    for (size_t i = scene_.ImageDimensions(); i-- > 0;) {
      pixel.at(i) = rest / std::max<size_t>(steps.at(i), 1);
      rest -= pixel.at(i) * steps.at(i);
    }
    return InParentheses(pixel, scene_.ImageDimensions());
  }

  std::string Flag() const {
    if (scene_.is_image()) return "CLK_IMAGE_MEM_FENCE";
    return is_local_ ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE";
  }
  std::string Barrier() const { return "barrier(" + Flag() + ")"; }
  std::string PutBarrier() const { return "put " + Barrier() + " between them"; }
  std::string Scope() const {
    return in_one_group_ ? "memory_scope_work_group" : "memory_scope_device";
  }
  std::string Own() const {
    return scene_.is_image() ? "pixels of its own" : "elements of its own";
  }

  bool IsOneLine() const {
    return std::ranges::equal(first_.lines, second_.lines, [](const auto& one, const auto& other) {
      return helper::SourceLine::Fields(one) == helper::SourceLine::Fields(other);
    });
  }

  Verdict LacksFlag() const {
    return {"with a barrier between that lacks " + Flag(),
            "add " + Flag() + " to the flags of the barrier between them"};
  }

  Verdict Excused(Excuse excuse) const {
    switch (excuse) {
      case Excuse::kFirstGuess:
        return {"where the plain read is a first guess that an atomic function checks",
                "devices allow this, but the specification does not: read it with atomic_or(p, 0) "
                "or atomic_load"};
      case Excuse::kFenceAndAtomic:
        return {"with a fence and an atomic function between that are too weak to order them",
                (in_one_group_ ? PutBarrier() : "move the second to a later launch") +
                    ", or let the atomic functions release and acquire with " + Scope()};
      case Excuse::kInStep:
        return {"which works only because this device runs the two in step",
                PutBarrier() + ": other devices run work-items in any order"};
      case Excuse::kWaitAsBarrier:
        return {"with only wait_group_events between",
                PutBarrier() + ": a wait need only order the copies"};
      case Excuse::kReadIntoLocal: {
        const Verdict strict = LacksFlag();
        return {strict.why + ", which works only because the value went to local memory first",
                strict.fix};
      }
      case Excuse::kTooManyReleases:
      case Excuse::kNone:
        break;
    }
    return {"and clrig has lost track of whether atomic functions order the two",
            "check that a release follows the first and an acquire precedes the second, or try a "
            "smaller range"};
  }

  Verdict Unexcused() const {
    if (IsAtomic(first_.access) && IsAtomic(second_.access))
      return {"with a scope that does not include both", "give both atomic functions " + Scope()};
    if (!in_one_group_) return AcrossGroups();
    if (first_.is_copy) {
      return {"with no wait for that copy between",
              "give the copy's event to wait_group_events before its memory is used again"};
    }
    if (seen_.details[2] != 0) return LacksFlag();
    return {"with no barrier between", FixInGroup()};
  }

  Verdict AcrossGroups() const {
    const std::string why = "and no barrier can order two work-groups";
    if (IsAtomic(first_.access) || IsAtomic(second_.access))
      return {why, "use an atomic function for both, or move the plain access to another launch"};
    if (scene_.is_image() || first_.is_copy || second_.is_copy)
      return {why, "give each work-group " + Own() + ", or split the kernel into two launches"};
    if (Writes(first_.access) && Writes(second_.access))
      return {why, "give each work-group " + Own() + ", or use atomic functions"};
    return {why,
            "write to another buffer than the one that is read, split the kernel into two "
            "launches, or use atomic functions"};
  }

  std::string FixInGroup() const {
    if (second_.is_copy)
      return "put " + Barrier() + " before the copy, which does not wait for earlier accesses";
    if (IsAtomic(first_.access) || IsAtomic(second_.access))
      return "use an atomic function for both, or " + PutBarrier();
    const bool both_write = Writes(first_.access) && Writes(second_.access);
    if (both_write && IsOneLine()) {
      return "give each work-item " + Own() + ", or let only one write" +
             (scene_.is_image() ? "" : ", or use an atomic function");
    }
    if (both_write) return "give each work-item " + Own() + ", or " + PutBarrier();
    if (!IsOneLine()) return PutBarrier();
    return std::string(scene_.is_image() ? "" : "use an atomic function, or ") +
           "read into a variable and put " + Barrier() + " between the read and the write";
  }

  const FaultScene& scene_;
  const helper::SeenFault& seen_;
  const Party first_;
  const Party second_;
  const bool is_local_;
  const bool in_one_group_;
};

}  // namespace

std::vector<size_t> RacingArguments(const helper::SeenFault& race, const Launch& launch) {
  const auto address_of = [](const Argument& argument) {
    return reinterpret_cast<uintptr_t>(argument.memory.data());
  };
  const size_t own = race.argument.value();
  const uintptr_t byte = address_of(launch.arguments.at(own)) + static_cast<uintptr_t>(race.offset);
  std::vector<size_t> arguments;
  for (size_t i = 0; i < launch.arguments.size(); ++i) {
    const Argument& each = launch.arguments[i];
    const bool shares = each.storage != nullptr && each.storage == launch.arguments[own].storage;
    if (i == own || (shares && byte - address_of(each) < each.memory.size()))
      arguments.push_back(i);
  }
  return arguments;
}

KernelFault DescribeRace(const FaultScene& scene) { return RaceWriter(scene).Write(); }

}  // namespace clrig::internal::engine
