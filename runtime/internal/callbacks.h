// Carries a std::function through a C callback's user_data.

#ifndef CLRIG_RUNTIME_INTERNAL_CALLBACKS_H_
#define CLRIG_RUNTIME_INTERNAL_CALLBACKS_H_

#include <cstdint>
#include <exception>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "clrig/runtime/internal/check.h"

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

  // Runs `install(key)`, which gives the driver a C callback that calls RunOnce. The future carries
  // what `function` throws.
  template <class Install>
  static std::future<void> AddOnce(Function function, const Install& install) {
    const auto promise = std::make_shared<std::promise<void>>();
    std::future<void> result = promise->get_future();
    void* const key =
        Add([promise, function = std::move(function)](Arguments... arguments) mutable {
          try {
            // What the function holds is released first, so whoever waits may then destroy the
            // table.
            const Function taken = std::exchange(function, nullptr);
            taken(arguments...);
          } catch (...) {
            promise->set_exception(std::current_exception());
            return;
          }
          promise->set_value();
        });
    try {
      install(key);
    } catch (...) {
      Take(key);
      throw;
    }
    return result;
  }

  static void RunOnce(void* key, Arguments... arguments) noexcept {
    Quietly([&] {
      if (const Function function = Take(key)) function(arguments...);
    });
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
