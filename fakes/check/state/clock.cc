#include "fakes/check/state/clock.h"

#include <algorithm>
#include <array>
#include <utility>
#include <variant>

namespace clrig::internal::check {
namespace {

// Both kinds of node then have one size.
constexpr unsigned kLeafBits = 4;
constexpr unsigned kBranchBits = 3;
constexpr size_t kLeafWidth = size_t{1} << kLeafBits;
constexpr size_t kBranchWidth = size_t{1} << kBranchBits;

unsigned BitsUpTo(unsigned height) { return kLeafBits + height * kBranchBits; }
bool Fits(uint64_t lane, unsigned height) { return lane >> BitsUpTo(height) == 0; }

size_t Digit(uint64_t lane, unsigned height) {
  return height == 0 ? lane % kLeafWidth : (lane >> BitsUpTo(height - 1)) % kBranchWidth;
}

}  // namespace

struct Clock::Node {
  using Times = std::array<uint64_t, kLeafWidth>;
  using Children = std::array<NodePtr, kBranchWidth>;

  const Times& times() const { return std::get<Times>(slots); }
  const Children& children() const { return std::get<Children>(slots); }

  std::variant<Times, Children> slots;
};

bool Clock::Covers(Stamp stamp) const {
  if (!Fits(stamp.lane, height_)) return false;
  const Node* node = root_.get();
  for (unsigned height = height_; node != nullptr && height > 0; --height)
    node = node->children()[Digit(stamp.lane, height)].get();
  return node != nullptr && node->times()[Digit(stamp.lane, 0)] >= stamp.time;
}

void Clock::Add(Stamp stamp) {
  if (Covers(stamp)) return;
  while (!Fits(stamp.lane, height_)) Grow();
  root_ = With(root_.get(), height_, stamp);
}

void Clock::Join(const Clock& other) {
  Clock level = other;
  while (level.height_ < height_) level.Grow();
  while (height_ < level.height_) Grow();
  root_ = Joined(root_, level.root_, height_);
}

void Clock::Grow() {
  if (root_) root_ = std::make_shared<Node>(Node{Node::Children{std::move(root_)}});
  ++height_;
}

Clock::NodePtr Clock::With(const Node* node, unsigned height, Stamp stamp) {
  const size_t digit = Digit(stamp.lane, height);
  if (height == 0) {
    Node::Times times = node == nullptr ? Node::Times{} : node->times();
    times[digit] = stamp.time;
    return std::make_shared<Node>(Node{times});
  }
  Node::Children children = node == nullptr ? Node::Children{} : node->children();
  children[digit] = With(children[digit].get(), height - 1, stamp);
  return std::make_shared<Node>(Node{std::move(children)});
}

// Returns `a` or `b` itself wherever it can, so that later joins stop at equal pointers.
Clock::NodePtr Clock::Joined(const NodePtr& a, const NodePtr& b, unsigned height) {
  if (a == b || !b) return a;
  if (!a) return b;
  Node joined;
  if (height == 0) {
    auto& times = joined.slots.emplace<Node::Times>();
    for (size_t i = 0; i < kLeafWidth; ++i) times[i] = std::max(a->times()[i], b->times()[i]);
  } else {
    auto& children = joined.slots.emplace<Node::Children>();
    for (size_t i = 0; i < kBranchWidth; ++i)
      children[i] = Joined(a->children()[i], b->children()[i], height - 1);
  }
  if (joined.slots == a->slots) return a;
  if (joined.slots == b->slots) return b;
  return std::make_shared<Node>(std::move(joined));
}

}  // namespace clrig::internal::check
