// What rules keep about a command, each in a type of its own that no other file needs to know.

#ifndef CLRIG_FAKES_CHECK_STATE_SLOTS_H_
#define CLRIG_FAKES_CHECK_STATE_SLOTS_H_

#include <memory>
#include <utility>

namespace clrig::internal::check {

// A slot costs nothing until its rule first asks for it.
class Slots {
 public:
  // Null if there is none.
  template <class T>
  T* Find() const {
    for (Slot* slot = first_.get(); slot != nullptr; slot = slot->next.get()) {
      if (slot->type == &SlotOf<T>::kType) return &static_cast<SlotOf<T>*>(slot)->value;
    }
    return nullptr;
  }

  // Makes an empty one if there is none.
  template <class T>
  T& Get() {
    if (T* const found = Find<T>()) return *found;
    auto slot = std::make_unique<SlotOf<T>>();
    T& value = slot->value;
    slot->type = &SlotOf<T>::kType;
    slot->next = std::move(first_);
    first_ = std::move(slot);
    return value;
  }

  template <class T>
  void Drop() {
    std::unique_ptr<Slot>* link = &first_;
    while (*link && (*link)->type != &SlotOf<T>::kType) link = &(*link)->next;
    if (*link) *link = std::move((*link)->next);
  }

 private:
  struct Slot {
    virtual ~Slot() = default;

    const void* type = nullptr;
    std::unique_ptr<Slot> next;
  };

  template <class T>
  struct SlotOf final : Slot {
    // Only its address counts. It is not const, so that a linker cannot fold two into one.
    static inline char kType = 0;

    T value{};
  };

  std::unique_ptr<Slot> first_;
};

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_STATE_SLOTS_H_
