// What is worked out once about a stack, and looked up on every later call.

#ifndef CLRIG_FAKES_REPORT_LASTING_TABLE_H_
#define CLRIG_FAKES_REPORT_LASTING_TABLE_H_

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

namespace clrig::internal::report {

inline uint64_t Mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9e37'79b9'7f4a'7c15;
  return hash ^ (hash >> 32);
}

// Values by a hash, which are never removed. With no lock and no destructor, it works after a fork
// and at exit.
template <class Value>
class LastingTable {
 public:
  size_t size() const { return size_.load(std::memory_order_relaxed); }

  const Value* Find(uint64_t key) const {
    return FindFrom(chains_[key % chains_.size()].load(std::memory_order_acquire), key);
  }

  // Returns the first value that had this key.
  const Value* Insert(uint64_t key, Value value) {
    std::atomic<const Node*>& chain = chains_[key % chains_.size()];
    auto node = std::make_unique<Node>(Node{key, std::move(value), chain.load()});
    for (;;) {
      if (const Value* const present = FindFrom(node->next, key)) return present;
      if (chain.compare_exchange_weak(node->next, node.get())) break;
    }
    ++size_;
    return &node.release()->value;
  }

  template <class Make>
  const Value* FindOrMake(uint64_t key, const Make& make) {
    const Value* const known = Find(key);
    return known != nullptr ? known : Insert(key, make());
  }

 private:
  struct Node {
    uint64_t key;
    Value value;
    const Node* next;
  };

  static const Value* FindFrom(const Node* node, uint64_t key) {
    while (node != nullptr && node->key != key) node = node->next;
    return node == nullptr ? nullptr : &node->value;
  }

  std::array<std::atomic<const Node*>, 65'536> chains_{};
  std::atomic<size_t> size_ = 0;
};

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_LASTING_TABLE_H_
