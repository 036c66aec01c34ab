// The atomic functions of OpenCL C 1.x and of C11. Each is as strong as any can ask for, and has a
// note of what it has asked for.

#include <map>
#include <string_view>

#include "fakes/engine/llvm/helper/compile/builtin.h"

namespace clrig::internal::helper {
namespace {

// "add" from atom_add, atomic_add and atomic_fetch_add_explicit.
std::string OperationOf(std::string_view name) {
  if (!name.starts_with("atom_") && !name.starts_with("atomic_")) return "";
  name.remove_prefix(name.find('_') + 1);
  if (name.starts_with("fetch_")) name.remove_prefix(name.find('_') + 1);
  return std::string(name.substr(0, name.find("_explicit")));
}

// With $bits for the integer that the memory holds, and %value for the second argument as such.
std::string AtomicBody(const std::string& operation, const Builtin& builtin) {
  // The object's type decides, since an atomic_uintptr_t also takes a signed operand.
  constexpr std::string_view kAtomic = "_Atomic";
  const std::string& signature = builtin.signature;
  const size_t atomic = signature.find(kAtomic);
  const std::string type =
      atomic == std::string::npos ? signature : signature.substr(atomic + kAtomic.size(), 1);
  const std::string sign = type.ends_with('j') || type.ends_with('m') ? "u" : "";
  const std::map<std::string, std::string> updates = {
      {"add", "add"},        {"sub", "sub"},        {"and", "and"},
      {"or", "or"},          {"xor", "xor"},        {"xchg", "xchg"},
      {"min", sign + "min"}, {"max", sign + "max"}, {"exchange", "xchg"}};
  const std::string value = "%value = bitcast $t1 %a1 to $bits\n";
  const std::string give_old = "\n%result = bitcast $bits %old to $result\nret $result %result";
  const auto update = [&](const std::string& how, const std::string& with) {
    return "%old = atomicrmw " + how + " $t0 %a0, $bits " + with + " seq_cst" + give_old;
  };
  if (updates.contains(operation)) return value + update(updates.at(operation), "%value");
  if (operation == "inc") return update("add", "1");
  if (operation == "dec") return update("sub", "1");
  if (operation == "load")
    return "%old = load atomic $bits, $t0 %a0 seq_cst, align $size" + give_old;
  if (operation == "store")
    return value + "store atomic $bits %value, $t0 %a0 seq_cst, align $size\nret void";
  if (operation == "init") return "store $t1 %a1, $t0 %a0, align $size\nret void";
  if (operation == "flag_clear") return "store atomic i32 0, $t0 %a0 seq_cst, align 4\nret void";
  if (operation == "flag_test_and_set") {
    return R"(
  %old = atomicrmw xchg $t0 %a0, i32 1 seq_cst
  %was_set = icmp ne i32 %old, 0
  ret i1 %was_set)";
  }
  if (operation == "cmpxchg") {
    return R"(
  %pair = cmpxchg $t0 %a0, $bits %a1, $bits %a2 seq_cst seq_cst
  %old = extractvalue {$bits, i1} %pair, 0)" +
           give_old;
  }
  if (operation.starts_with("compare_exchange_")) {
    return R"(
  %expected = load $bits, $t1 %a1, align $size
  %desired = bitcast $t2 %a2 to $bits
  %pair = cmpxchg $t0 %a0, $bits %expected, $bits %desired seq_cst seq_cst
  %was_equal = extractvalue {$bits, i1} %pair, 1
  br i1 %was_equal, label %done, label %tell
tell:
  %old = extractvalue {$bits, i1} %pair, 0
  store $bits %old, $t1 %a1, align $size
  br label %done
done:
  ret i1 %was_equal)";
  }
  return "";
}

// The older functions are relaxed. The specification gives them no more than the work-group's
// scope, but every device gives its own.
std::string OrderNote(const Builtin& builtin) {
  const size_t count = builtin.parameters.size();
  const auto parameter = [](size_t i) { return "%a" + std::to_string(i); };
  const bool has_scope = builtin.signature.ends_with("memory_scope");
  std::string order = builtin.signature.find("Atomic") == std::string::npos ? "0" : "5";
  std::string failure_order = order;
  if (builtin.name.ends_with("_explicit")) {
    const size_t orders = builtin.name.find("compare_exchange") == std::string::npos ? 1 : 2;
    order = parameter(count - orders - (has_scope ? 1 : 0));
    failure_order = parameter(count - 1 - (has_scope ? 1 : 0));
  }
  return "call void @clrig.order(i32 " + order + ", i32 " +
         (has_scope ? parameter(count - 1) : "2") + ", i32 " + failure_order + ")\n";
}

}  // namespace

std::string DefineAtomicFunction(const Builtin& builtin) {
  const std::string operation = OperationOf(builtin.name);
  if (operation.empty()) return "";
  const std::string body = AtomicBody(operation, builtin);
  if (body.empty()) return "";
  Type type = builtin.result;
  if (operation == "store" || operation == "init") type = builtin.parameters.at(1);
  if (operation.starts_with("compare_exchange_")) type = builtin.parameters.at(2);
  const uint64_t size = operation.starts_with("flag_") ? 4 : SizeOf(type);
  return builtin.Define(
      "alwaysinline",
      OrderNote(builtin) + Fill(body, {{"bits", "i" + std::to_string(size * 8)}, {"size", size}}));
}

}  // namespace clrig::internal::helper
