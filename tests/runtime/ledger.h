// A table that counts the references which pass through it, so that every test is a leak test.

#ifndef CLRIG_TESTS_RUNTIME_LEDGER_H_
#define CLRIG_TESTS_RUNTIME_LEDGER_H_

#include <cstddef>
#include <map>
#include <mutex>
#include <string_view>

#include "clrig/runtime/api.h"

namespace clrig::test {

// Thread-safe. Releasing what is not held fails the test, and so does what is held at destruction.
class Ledger final : public Api {
 public:
  explicit Ledger(Api& target) : target_(target) {}
  ~Ledger() override;

  // The number of objects to which a reference is held: now, and at most so far.
  size_t held() const;
  size_t peak() const;

#define CLRIG_DECLARE(Result, name, parameters, arguments) Result name parameters override;
  CLRIG_ENTRY_POINTS(CLRIG_DECLARE)
#undef CLRIG_DECLARE

 private:
  struct Account {
    std::string_view origin;
    size_t references = 0;
  };

  template <class Call, class Arguments>
  auto Record(std::string_view name, const Call& call, const Arguments& arguments);
  template <class Arguments>
  void RecordOutputs(std::string_view name, const Arguments& arguments);
  void Add(const void* object, std::string_view call);
  void Remove(const void* object, std::string_view call);

  Api& target_;
  mutable std::mutex mutex_;
  std::map<const void*, Account> accounts_;  // guarded by mutex_
  size_t peak_ = 0;                          // guarded by mutex_
};

}  // namespace clrig::test

#endif  // CLRIG_TESTS_RUNTIME_LEDGER_H_
