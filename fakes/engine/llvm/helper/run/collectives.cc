#include "fakes/engine/llvm/helper/run/collectives.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <limits>
#include <optional>
#include <span>
#include <type_traits>

#include <CL/cl_half.h>

namespace clrig::internal::helper {
namespace {

using Combiner = Collective::Combiner;
using Operation = Collective::Operation;

// As it lies in a Share.
template <class Bits>
struct Shadowed {
  Bits bits{};
  Bits shadow{};
};

template <class Bits>
Shadowed<Bits> ValueIn(const Share& share) {
  Shadowed<Bits> value;
  std::memcpy(static_cast<void*>(&value), share.bytes.data(), sizeof(value));
  return value;
}

template <class Bits>
void Put(Share& share, Shadowed<Bits> value, uint64_t tag) {
  std::memcpy(share.bytes.data(), &value, sizeof(value));
  share.tag = tag;
}

// A type of OpenCL C, as the Number that computes with it.
template <class StoredBits, class Computed>
struct Scalar {
  using Bits = StoredBits;
  using Number = Computed;
  static constexpr bool kIsFloat = std::is_floating_point_v<Number>;
  static constexpr bool kIsHalf = sizeof(Bits) < sizeof(Number);

  static Number Decode(Bits bits) {
    if constexpr (kIsHalf) {
      return cl_half_to_float(bits);
    } else {
      return std::bit_cast<Number>(bits);
    }
  }

  static Bits Encode(Number number) {
    if constexpr (kIsHalf) {
      return cl_half_from_float(number, CL_HALF_RTE);
    } else {
      return std::bit_cast<Bits>(number);
    }
  }

  static Bits Identity(Combiner combiner) {
    using Limits = std::numeric_limits<Number>;
    if (combiner == Combiner::kAdd) return 0;
    if constexpr (kIsFloat) {
      return Encode(combiner == Combiner::kMin ? Limits::infinity() : -Limits::infinity());
    } else {
      return Encode(combiner == Combiner::kMin ? Limits::max() : Limits::min());
    }
  }

  static Bits Combine(Combiner combiner, Bits left, Bits right) {
    const Number a = Decode(left);
    const Number b = Decode(right);
    if constexpr (kIsFloat) {
      if (combiner == Combiner::kAdd) return Encode(a + b);
      return Encode(combiner == Combiner::kMin ? std::fmin(a, b) : std::fmax(a, b));
    } else {
      if (combiner == Combiner::kAdd) return static_cast<Bits>(left + right);
      return Encode(combiner == Combiner::kMin ? std::min(a, b) : std::max(a, b));
    }
  }
};

// Calls `visit` with the Scalar that the work-items give.
void WithScalar(const Collective& collective, const auto& visit) {
  const auto of_width = [&]<class Bits, class Float>(Bits /*bits*/, Float /*number*/) {
    if (collective.number == Collective::Number::kFloat) return visit(Scalar<Bits, Float>());
    if (collective.number == Collective::Number::kUnsigned) return visit(Scalar<Bits, Bits>());
    visit(Scalar<Bits, std::make_signed_t<Bits>>());
  };
  if (collective.size == 1) return of_width(uint8_t{}, uint8_t{});
  if (collective.size == 2) return of_width(uint16_t{}, float{});
  if (collective.size == 4) return of_width(uint32_t{}, float{});
  of_width(uint64_t{}, double{});
}

// True or false if its defined bits tell.
std::optional<bool> PredicateIn(const Share& share) {
  const auto [bits, shadow] = ValueIn<uint32_t>(share);
  if ((bits & ~shadow) != 0) return true;
  return shadow == 0 ? std::optional(false) : std::nullopt;
}

// One call. Its lanes count from the first work-item of the group or the sub-group.
class Call {
 public:
  Call(const Scene& scene, Inspector& inspector, uint64_t first, uint64_t end, int32_t phase)
      : scene_(scene),
        inspector_(inspector),
        first_(first),
        phase_(phase),
        stop_(scene.plan->stops[phase - 1]),
        phases_(scene.state->next_phases + first, end - first),
        given_(scene.state->given + first),
        taken_(scene.state->taken + first),
        leader_(std::ranges::find(phases_, phase) - phases_.begin()) {}

  void Make() {
    if (leader_ == phases_.size()) return;
    if (stop_.kind == Stop::Kind::kSubGroup)
      inspector_.group_calls().RequireAll(stop_, first_, phases_, leader_);
    switch (stop_.collective.operation) {
      case Operation::kBarrier:
        RequireOneIndex();
        return inspector_.PassSubGroupBarrier(first_, first_ + phases_.size(),
                                              static_cast<uint32_t>(given_[leader_].index));
      case Operation::kReduce:
      case Operation::kInclusiveScan:
      case Operation::kExclusiveScan:
        return WithScalar(stop_.collective, [this](auto scalar) { Scan(scalar); });
      case Operation::kAll:
      case Operation::kAny:
        return Vote(stop_.collective.operation == Operation::kAny);
      case Operation::kAllEqual:
        return WithScalar(stop_.collective, [this](auto scalar) { Compare(scalar); });
      case Operation::kBallot:
        return Ballot();
      case Operation::kElect:
        return ForEach(
            [&](size_t lane) { Put<uint32_t>(taken_[lane], {lane == leader_ ? 1U : 0U}, 0); });
      case Operation::kBroadcastFirst:
        return ForEach([&](size_t lane) { Move(leader_, lane); });
      case Operation::kBroadcast:
        RequireOneIndex();
        [[fallthrough]];
      case Operation::kShuffle:
        return ForEach([&](size_t lane) { Move(given_[lane].index, lane); });
    }
  }

 private:
  bool IsActive(uint64_t lane) const { return lane < phases_.size() && phases_[lane] == phase_; }

  void ForEach(const auto& visit) const {
    for (size_t lane = leader_; lane < phases_.size(); ++lane) {
      if (phases_[lane] == phase_) visit(lane);
    }
  }

  template <class Bits>
  void GiveAll(Shadowed<Bits> value, uint64_t tag) const {
    ForEach([&](size_t lane) { Put(taken_[lane], value, tag); });
  }

  void RequireOneIndex() const {
    ForEach([&](size_t lane) {
      if (given_[lane].index != given_[leader_].index)
        inspector_.group_calls().NoteOtherArguments(stop_, first_ + leader_, first_ + lane);
    });
  }

  template <class Type>
  void Scan(Type /*scalar*/) const {
    using Bits = Type::Bits;
    const Collective collective = stop_.collective;
    Shadowed<Bits> total{Type::Identity(collective.combiner)};
    uint64_t tag = 0;
    ForEach([&](size_t lane) {
      if (collective.operation == Operation::kExclusiveScan) Put(taken_[lane], total, tag);
      const auto [bits, shadow] = ValueIn<Bits>(given_[lane]);
      total.bits = lane == leader_ ? bits : Type::Combine(collective.combiner, total.bits, bits);
      if (shadow != 0 && total.shadow == 0) {
        total.shadow = std::numeric_limits<Bits>::max();
        tag = given_[lane].tag;
      }
      if (collective.operation == Operation::kInclusiveScan) Put(taken_[lane], total, tag);
    });
    if (collective.operation == Operation::kReduce) GiveAll(total, tag);
  }

  // One defined predicate that is `decisive` makes the result defined.
  void Vote(bool decisive) const {
    bool is_met = false;
    bool is_certain = false;
    const Share* doubt = nullptr;
    ForEach([&](size_t lane) {
      const std::optional<bool> predicate = PredicateIn(given_[lane]);
      is_met |= (ValueIn<uint32_t>(given_[lane]).bits != 0) == decisive;
      is_certain |= predicate == decisive;
      if (!predicate) doubt = &given_[lane];
    });
    GiveVerdict(is_met == decisive, is_certain ? nullptr : doubt);
  }

  template <class Type>
  void Compare(Type /*scalar*/) const {
    using Bits = Type::Bits;
    const auto leading = Type::Decode(ValueIn<Bits>(given_[leader_]).bits);
    bool are_equal = true;
    const Share* doubt = nullptr;
    ForEach([&](size_t lane) {
      const auto [bits, shadow] = ValueIn<Bits>(given_[lane]);
      are_equal &= Type::Decode(bits) == leading;
      if (shadow != 0) doubt = &given_[lane];
    });
    GiveVerdict(are_equal, doubt);
  }

  void GiveVerdict(bool verdict, const Share* doubt) const {
    GiveAll<uint32_t>({verdict ? 1U : 0U, doubt != nullptr ? 1U : 0U},
                      doubt != nullptr ? doubt->tag : 0);
  }

  void Ballot() const {
    Shadowed<std::array<uint32_t, 4>> ballot;
    uint64_t tag = 0;
    ForEach([&](size_t lane) {
      const uint32_t bit = 1U << lane % 32;
      if (ValueIn<uint32_t>(given_[lane]).bits != 0) ballot.bits[lane / 32] |= bit;
      if (PredicateIn(given_[lane]).has_value()) return;
      ballot.shadow[lane / 32] |= bit;
      tag = given_[lane].tag;
    });
    GiveAll(ballot, tag);
  }

  void Move(uint64_t from, size_t to) const {
    const size_t size = stop_.collective.size;
    Share& taken = taken_[to];
    if (IsActive(from)) {
      // Most are scalars, and a copy of a fixed size needs no call.
      constexpr size_t kShort = 2 * sizeof(uint64_t);
      std::memcpy(taken.bytes.data(), given_[from].bytes.data(), kShort);
      if (2 * size > kShort) std::memcpy(taken.bytes.data(), given_[from].bytes.data(), 2 * size);
      taken.tag = given_[from].tag;
      return;
    }
    std::memcpy(taken.bytes.data(), scene_.state->poison.data(), size);
    std::memset(taken.bytes.data() + size, UINT8_MAX, size);
    taken.tag = scene_.sees_all ? inspector_.definedness().TagOf({.asked_absent = stop_.site}) : 0;
  }

  const Scene& scene_;
  Inspector& inspector_;
  const uint64_t first_;
  const int32_t phase_;
  const Stop& stop_;
  const std::span<const int32_t> phases_;
  const Share* const given_;
  Share* const taken_;
  const size_t leader_;  // the first that takes part
};

}  // namespace

void Exchange(const Scene& scene, Inspector& inspector, uint64_t first, uint64_t end,
              int32_t phase) {
  Call(scene, inspector, first, end, phase).Make();
}

}  // namespace clrig::internal::helper
