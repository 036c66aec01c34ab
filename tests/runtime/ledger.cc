#include "clrig/tests/runtime/ledger.h"

#include <algorithm>
#include <tuple>
#include <type_traits>

#include <gtest/gtest.h>

namespace clrig::test {
namespace {

// The argument of type T, or null if there is none.
template <class T, class... Arguments>
T Find(const std::tuple<Arguments...>& arguments) {
  if constexpr ((std::is_same_v<T, Arguments> || ...)) {
    return std::get<T>(arguments);
  } else {
    return nullptr;
  }
}

template <class... Arguments>
const void* OnlyHandle(const std::tuple<Arguments...>& arguments) {
  if constexpr (sizeof...(Arguments) == 1) {
    return std::get<0>(arguments);
  } else {
    return nullptr;
  }
}

}  // namespace

Ledger::~Ledger() {
  for (const auto& [object, account] : accounts_) {
    ADD_FAILURE() << "leaked: " << object << " from " << account.origin;
  }
}

size_t Ledger::held() const {
  const std::lock_guard lock(mutex_);
  return accounts_.size();
}

size_t Ledger::peak() const {
  const std::lock_guard lock(mutex_);
  return peak_;
}

void Ledger::Add(const void* object, std::string_view call) {
  const std::lock_guard lock(mutex_);
  ++accounts_.try_emplace(object, Account{call}).first->second.references;
  peak_ = std::max(peak_, accounts_.size());
}

void Ledger::Remove(const void* object, std::string_view call) {
  const std::lock_guard lock(mutex_);
  const auto found = accounts_.find(object);
  ASSERT_TRUE(found != accounts_.end()) << call << " of " << object << ", which is not held";
  if (--found->second.references == 0) accounts_.erase(found);
}

template <class Arguments>
void Ledger::RecordOutputs(std::string_view name, const Arguments& arguments) {
  if (name.starts_with("clRetain")) Add(OnlyHandle(arguments), name);
  if (const cl_event* event = Find<cl_event*>(arguments)) Add(*event, name);
  if constexpr (requires { requires std::tuple_size_v<Arguments> >= 3; }) {
    // A call that creates several objects ends with a capacity, an array and a count.
    constexpr size_t kArity = std::tuple_size_v<Arguments>;
    const auto list = std::get<kArity - 2>(arguments);
    if constexpr (std::is_same_v<decltype(list), cl_kernel* const> ||
                  std::is_same_v<decltype(list), cl_device_id* const>) {
      if (!name.starts_with("clCreate")) return;
      for (cl_uint i = 0; i < std::get<kArity - 3>(arguments); ++i) Add(list[i], name);
    }
  }
}

template <class Call, class Arguments>
auto Ledger::Record(std::string_view name, const Call& call, const Arguments& arguments) {
  using Result = decltype(call());
  // Before the call, since the driver may then give the address to another thread.
  if (name.starts_with("clRelease")) Remove(OnlyHandle(arguments), name);
  if constexpr (std::is_void_v<Result>) {
    call();
  } else {
    const auto result = call();
    if constexpr (std::is_same_v<Result, cl_int>) {
      if (result == CL_SUCCESS) RecordOutputs(name, arguments);
    } else if (result != nullptr) {
      if constexpr (!std::is_same_v<Result, void*>) Add(result, name);
      RecordOutputs(name, arguments);
    }
    return result;
  }
}

#define CLRIG_DEFINE(Result, name, parameters, arguments)                                    \
  Result Ledger::name parameters {                                                           \
    return Record(#name, [&] { return target_.name arguments; }, std::make_tuple arguments); \
  }
CLRIG_ENTRY_POINTS(CLRIG_DEFINE)
#undef CLRIG_DEFINE

}  // namespace clrig::test
