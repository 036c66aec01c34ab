#include "clrig/tests/contract/spy.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <type_traits>

namespace clrig::contract {
namespace {

using Arguments = std::vector<Call::Argument>;

template <class... T>
Arguments ArgumentsOf(T&... values) {
  return {{"", typeid(T), &values, sizeof(T)}...};
}

// `names` reads "(first, second)".
Arguments Named(std::string_view names, Arguments arguments) {
  for (Call::Argument& argument : arguments) {
    names.remove_prefix(names.find_first_not_of("(, "));
    argument.name = names.substr(0, names.find_first_of(",)"));
    names.remove_prefix(argument.name.size());
  }
  return arguments;
}

template <class Closure>
cl_int Invoke(void* erased) {
  Closure& closure = *static_cast<Closure*>(erased);
  if constexpr (std::is_void_v<decltype(closure())>) {
    closure();
    return Call::kNull;
  } else if constexpr (std::is_pointer_v<decltype(closure())>) {
    return closure() == nullptr ? Call::kNull : CL_SUCCESS;
  } else {
    return closure();
  }
}

}  // namespace

const Call::Argument* Call::Find(std::string_view name) const {
  const auto found = std::ranges::find(arguments, name, &Argument::name);
  return found == arguments.end() ? nullptr : &*found;
}

cl_int Call::With(const Argument& argument, const void* value, size_t size) const {
  if (size != argument.size) throw std::logic_error("the value has the wrong type");
  const std::string original(static_cast<const char*>(argument.address), size);
  std::memcpy(argument.address, value, size);
  const cl_int code = invoke(closure);
  std::memcpy(argument.address, original.data(), size);
  const Argument* const errcode = Find("errcode_ret");
  return code == kNull && errcode != nullptr ? **static_cast<cl_int**>(errcode->address) : code;
}

#define CLRIG_DEFINE(Result, name, parameters, arguments)                                     \
  Result Spy::name parameters {                                                               \
    auto call = [&] { return target().name arguments; };                                      \
    watch_({#name, Named(#arguments, ArgumentsOf arguments), Invoke<decltype(call)>, &call}); \
    return call();                                                                            \
  }
CLRIG_ENTRY_POINTS(CLRIG_DEFINE)
#undef CLRIG_DEFINE

}  // namespace clrig::contract
