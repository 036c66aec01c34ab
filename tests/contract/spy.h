// A table that shows each call to a function before passing it on. That function may try the call
// with other arguments.

#ifndef CLRIG_TESTS_CONTRACT_SPY_H_
#define CLRIG_TESTS_CONTRACT_SPY_H_

#include <functional>
#include <string>
#include <string_view>
#include <typeindex>
#include <utility>
#include <vector>

#include "clrig/runtime/forwarding_api.h"

namespace clrig::contract {

class Call {
 public:
  struct Argument {
    std::string_view name;  // as in CLRIG_ENTRY_POINTS
    std::type_index type;
    void* address;
    size_t size;
  };

  // For a call that returns a pointer and has no code to give.
  static constexpr cl_int kNull = 1;

  // Makes the call with one argument replaced, and returns its code.
  template <class T>
  cl_int With(const Argument& argument, T value) const {
    return With(argument, &value, sizeof(value));
  }

  // Null if there is none.
  const Argument* Find(std::string_view name) const;

  std::string_view function;
  std::vector<Argument> arguments;
  cl_int (*invoke)(void* closure);
  void* closure;

 private:
  cl_int With(const Argument& argument, const void* value, size_t size) const;
};

class Spy final : public ForwardingApi {
 public:
  Spy(Api& target, std::function<void(const Call&)> watch)
      : ForwardingApi(target), watch_(std::move(watch)) {}

#define CLRIG_DECLARE(Result, name, parameters, arguments) Result name parameters override;
  CLRIG_ENTRY_POINTS(CLRIG_DECLARE)
#undef CLRIG_DECLARE

 private:
  std::function<void(const Call&)> watch_;
};

}  // namespace clrig::contract

#endif  // CLRIG_TESTS_CONTRACT_SPY_H_
