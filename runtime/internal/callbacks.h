// Carries a std::function through a C callback's user_data.

#ifndef CLRIG_RUNTIME_INTERNAL_CALLBACKS_H_
#define CLRIG_RUNTIME_INTERNAL_CALLBACKS_H_

#include <cstdint>
#include <functional>
#include <mutex>
#include <unordered_map>
#include <utility>

namespace clrig::internal {

// user_data is a key into this table, not a pointer. After a failed call a driver may have run the
// callback, may be about to, or may never do so; a key is safe to drop in all three cases.
template <class... Arguments>
class Callbacks {
 public:
  using Function = std::function<void(Arguments...)>;

  static void* Add(Function function) {
    Table& table = TheTable();
    const std::lock_guard lock(table.mutex);
    void* const key = reinterpret_cast<void*>(++table.last_key);
    table.functions.emplace(key, std::move(function));
    return key;
  }

  // Both return an empty function if the key has been taken.
  static Function Find(void* key) {
    Table& table = TheTable();
    const std::lock_guard lock(table.mutex);
    const auto found = table.functions.find(key);
    return found == table.functions.end() ? Function() : found->second;
  }

  static Function Take(void* key) {
    Table& table = TheTable();
    const std::lock_guard lock(table.mutex);
    auto node = table.functions.extract(key);
    return node ? std::move(node.mapped()) : Function();
  }

 private:
  struct Table {
    std::mutex mutex;
    uintptr_t last_key = 0;                         // guarded by mutex
    std::unordered_map<void*, Function> functions;  // guarded by mutex
  };

  // Never destroyed: a driver's threads can call back while the process exits.
  static Table& TheTable() {
    static auto* const table = new Table;
    return *table;
  }
};

}  // namespace clrig::internal

#endif  // CLRIG_RUNTIME_INTERNAL_CALLBACKS_H_
