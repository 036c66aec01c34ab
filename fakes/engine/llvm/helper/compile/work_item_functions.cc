// The built-in functions for IDs, sizes, barriers and fences.

#include <cstddef>
#include <map>

#include "fakes/engine/llvm/helper/compile/builtin.h"
#include "fakes/engine/llvm/helper/compile/conventions.h"

namespace clrig::internal::helper {
namespace {

// Loads an element of one of the state's tables as %NAME.
std::string LoadEntry(const std::string& name, size_t table, const std::string& dimension) {
  return Fill(R"(
  %$name.at = getelementptr i64, ptr $table, i32 $dimension
  %$name = load i64, ptr %$name.at, $kind)",
              {{"name", name},
               {"table", InState(table)},
               {"dimension", dimension},
               {"kind", table == offsetof(State, local_id) ? "!tbaa !1" : "!invariant.load !0"}});
}

std::string LoadGlobalId(const std::string& name, const std::string& dimension) {
  return LoadEntry(name + ".start", offsetof(State, group_start), dimension) +
         LoadEntry(name + ".local", offsetof(State, local_id), dimension) +
         Fill("\n%$name = add i64 %$name.start, %$name.local", {{"name", name}});
}

std::string GlobalLinearId() {
  std::string text = "%sum3 = add i64 0, 0";
  for (size_t i = 3; i-- > 0;) {
    const std::string d = std::to_string(i);
    text += LoadGlobalId("id" + d, d) + LoadEntry("offset" + d, offsetof(State, global_offset), d) +
            LoadEntry("size" + d, offsetof(State, global_size), d) +
            Fill(R"(
  %before$d = mul i64 %sum$outer, %size$d
  %own$d = sub i64 %id$d, %offset$d
  %sum$d = add i64 %before$d, %own$d)",
                 {{"d", d}, {"outer", i + 1}});
  }
  return text + "\n%value = add i64 %sum0, 0";
}

// Computes %value.
std::string QueryOf(const std::string& name) {
  static const std::map<std::string, size_t> kTables = {
      {"get_local_id", offsetof(State, local_id)},
      {"get_group_id", offsetof(State, group_id)},
      {"get_local_size", offsetof(State, local_size)},
      {"get_enqueued_local_size", offsetof(State, enqueued_local_size)},
      {"get_global_size", offsetof(State, global_size)},
      {"get_num_groups", offsetof(State, group_count)},
      {"get_global_offset", offsetof(State, global_offset)}};
  const std::string dimension =
      "%exists = icmp ult i32 %a0, 3\n%d = select i1 %exists, i32 %a0, i32 3";
  if (kTables.contains(name)) return dimension + LoadEntry("value", kTables.at(name), "%d");
  if (name == "get_global_id") return dimension + LoadGlobalId("value", "%d");
  if (name == "get_global_linear_id") return GlobalLinearId();
  if (name == "get_local_linear_id") {
    return LoadEntry("row", offsetof(State, row_start), "0") +
           LoadEntry("x", offsetof(State, local_id), "0") + "\n%value = add i64 %row, %x";
  }
  if (name == "get_work_dim")
    return LoadEntry("wide", offsetof(State, dimensions), "0") +
           "\n%value = trunc i64 %wide to i32";
  return "";
}

}  // namespace

std::string DefineWorkItemFunction(const Builtin& builtin) {
  const std::string& name = builtin.name;
  if (const std::string query = QueryOf(name); !query.empty())
    return builtin.Define(R"("clrig-trusted" "clrig-id")", query + "\nret $result %value");
  if (name == "barrier" || name == "work_group_barrier") {
    return builtin.Define("alwaysinline", R"(
  %fences = and i32 %a0, 7
  call void @clrig.stop(i32 0, i32 0, i32 %fences)
  ret void)");
  }
  // The older fences are those of C11, for the work-group.
  static const std::map<std::string, std::string> kFences = {
      {"mem_fence", "i32 4, i32 1"},
      {"read_mem_fence", "i32 2, i32 1"},
      {"write_mem_fence", "i32 3, i32 1"},
      {"atomic_work_item_fence", "i32 %a1, i32 %a2"}};
  if (kFences.contains(name)) {
    return builtin.Define("alwaysinline", "call void @clrig.fence(" + kFences.at(name) +
                                              ", i32 %a0)\nfence seq_cst\nret void");
  }
  return "";
}

}  // namespace clrig::internal::helper
