// A vector clock that is cheap to copy and to extend.

#ifndef CLRIG_FAKES_CHECK_STATE_CLOCK_H_
#define CLRIG_FAKES_CHECK_STATE_CLOCK_H_

#include <cstdint>
#include <memory>

namespace clrig::internal::check {

// A command's place in a lane: a chain of commands, each of which comes after the one before it.
struct Stamp {
  uint32_t lane = 0;
  uint64_t time = 0;
};

// An out-of-order queue may have a lane for each command, so plain vectors would take quadratic
// time and space. This is an immutable tree, which shares what has not changed.
class Clock {
 public:
  bool Covers(Stamp stamp) const;

  void Add(Stamp stamp);
  void Join(const Clock& other);

 private:
  struct Node;
  using NodePtr = std::shared_ptr<const Node>;

  static NodePtr With(const Node* node, unsigned height, Stamp stamp);
  static NodePtr Joined(const NodePtr& a, const NodePtr& b, unsigned height);
  void Grow();

  NodePtr root_;
  unsigned height_ = 0;  // levels above the leaves
};

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_STATE_CLOCK_H_
