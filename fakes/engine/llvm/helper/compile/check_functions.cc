#include "fakes/engine/llvm/helper/compile/check_functions.h"

#include <cstddef>

#include "fakes/engine/llvm/helper/compile/conventions.h"

namespace clrig::internal::helper {
namespace {

// The engine's functions leave the state and the marks of the machine code alone, as far as that
// can tell. So they are given the one ID that changes while a row runs.
constexpr std::string_view kEngineFunctions = R"(
declare ptr @clrig_access(ptr, i64, i64, i32, i64, i64) inaccessiblemem_or_argmemonly nounwind cold
declare void @clrig_bad_index(i64, i64, i64, i64, i32, i64) inaccessiblememonly nounwind cold
declare {i64, ptr} @clrig_find(i64) inaccessiblememonly readonly nounwind willreturn
declare void @clrig_expose(i64, i64, i64) inaccessiblememonly nounwind willreturn
declare i64 @llvm.usub.sat.i64(i64, i64)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define {i64, ptr} @clrig.find(i64 %address) alwaysinline {
  %origin = call {i64, ptr} @clrig_find(i64 %address)
  ret {i64, ptr} %origin
}

define void @clrig.expose(i64 %base, ptr %bounds, i64 %offset) alwaysinline {
  %object = ptrtoint ptr %bounds to i64
  call void @clrig_expose(i64 %base, i64 %object, i64 %offset)
  ret void
}
)";

constexpr std::string_view kIndexCheck = R"(
define void @$name(i64 %index, i64 %length, i64 %address, i64 %base, ptr %bounds, i32 %site)
    nounwind $inlining {
  %fits = icmp ult i64 %index, %length
  br i1 %fits, label %done, label %tell, !prof !4
tell:
  %offset = sub i64 %address, %base
  %object = ptrtoint ptr %bounds to i64
  %x = load i64, ptr $x, !tbaa !1
  call void @clrig_bad_index(i64 %index, i64 %length, i64 %offset, i64 %object, i32 %site, i64 %x)
  br label %done
done:
  ret void
}
)";

// The first half is the same for each access to an object, and leaves no room if the base is not
// aligned. So a loop is left with one comparison, and one for alignment unless the index shows it.
constexpr std::string_view kQuickTest = R"(
  %limit.at = getelementptr i8, ptr %bounds, i64 $limit
  %limit = load i64, ptr %limit.at, !invariant.load !0
  %lead.at = getelementptr i8, ptr %bounds, i64 $lead
  %lead = load i64, ptr %lead.at, !invariant.load !0
  %skew.at = getelementptr i8, ptr %bounds, i64 $skew
  %skew = load i64, ptr %skew.at, !invariant.load !0
  %base.excess = and i64 %skew, $mask
  %base.penalty = shl i64 %base.excess, 56
  %reach = or i64 %base.penalty, $last
  %room = call i64 @llvm.usub.sat.i64(i64 %limit, i64 %reach)

  %address = ptrtoint $pointer %pointer to i64
  %offset = sub i64 %address, %base
  %byte = add i64 %offset, %lead
  %is_inside = icmp ult i64 %byte, %room
  %excess = and i64 %offset, $mask
  %is_aligned = icmp eq i64 %excess, 0
  %passes = and i1 %is_inside, %is_aligned
  br i1 %passes, label %quick, label %slow, !prof !4
quick:
)";

constexpr std::string_view kMarking = R"(
  %marks.at = getelementptr i8, ptr %bounds, i64 $plane
  %marks = load ptr, ptr %marks.at, !invariant.load !0
  %has_marks = icmp ne ptr %marks, null
  br i1 $wanted, label %mark, label %marked
mark:
  %summary.at = getelementptr ptr, ptr %marks.at, i64 1
  %summary = load ptr, ptr %summary.at, !invariant.load !0
  %first = lshr i64 %byte, $shift
  %first.at = getelementptr i8, ptr %marks, i64 %first
  call void @llvm.memset.p0.i64(ptr %first.at, i8 1, i64 $count, i1 false), !tbaa !2
  %chunk = lshr i64 %first, $chunk
  %chunk.at = getelementptr i8, ptr %summary, i64 %chunk
  store i8 1, ptr %chunk.at, !tbaa !2
  br label %marked
marked:
)";

constexpr std::string_view kSlowPath = R"(
slow:
  %flat = $cast $pointer %pointer to ptr
  %object = ptrtoint ptr %bounds to i64
  %x = load i64, ptr $x, !tbaa !1
  %given = call ptr @clrig_access(ptr %flat, i64 %base, i64 %object, i32 %site, i64 $size, i64 %x),
      !tbaa !3
  %result = $cast ptr %given to $pointer
  ret $pointer %result
}
)";

std::string InliningOf(bool is_inlined) { return is_inlined ? "alwaysinline" : "noinline"; }

std::string DefineAccessCheck(const std::string& name, const CheckShape& shape, unsigned shift) {
  const bool has_size = shape.size != 0;
  const bool marks = shape.marks != CheckShape::Marks::kNone;
  std::string text = "define $pointer @$name($pointer %pointer, i64 %base, ptr %bounds, i32 %site";
  text += has_size ? ") nounwind $inlining {" : ", i64 %size) nounwind $inlining {";
  // The summary of an access covers only its start, and so the next chunk.
  if (has_size && (!marks || shape.size >> shift <= uint64_t{1} << kSummaryShift)) {
    text.append(kQuickTest).append(marks ? kMarking : "") += "ret $pointer %pointer";
  } else {
    text += "\nbr label %slow";
  }
  const auto space = static_cast<unsigned>(shape.space);
  const auto access = static_cast<size_t>(shape.access);
  return Fill(text.append(kSlowPath),
              {{"name", name},
               {"inlining", InliningOf(shape.is_inlined)},
               {"pointer", "ptr addrspace(" + std::to_string(space) + ")"},
               {"cast", space == 0 ? "bitcast" : "addrspacecast"},
               {"limit", shape.access == Access::kAtomicUpdate ? offsetof(Bounds, updatable)
                         : Writes(shape.access)                ? offsetof(Bounds, writable)
                                                               : offsetof(Bounds, readable)},
               {"lead", offsetof(Bounds, lead)},
               {"skew", offsetof(Bounds, skew)},
               {"mask", std::min(shape.alignment, uint64_t{kMostAlignment}) - 1},
               {"last", shape.size - 1},
               {"size", has_size ? std::to_string(shape.size) : "%size"},
               {"x", InState(offsetof(State, local_id))},
               {"plane", offsetof(Bounds, planes) + access * sizeof(Plane)},
               {"wanted", shape.marks == CheckShape::Marks::kAlways ? "true" : "%has_marks"},
               {"shift", shift},
               {"count", shape.size >> shift},
               {"chunk", kSummaryShift}});
}

}  // namespace

std::string CheckFunctions::ForAccess(const CheckShape& shape) {
  return names_.try_emplace(shape, "clrig.check." + std::to_string(names_.size())).first->second;
}

std::string CheckFunctions::ForIndex(bool is_inlined) {
  return "clrig.index." + InliningOf(is_inlined);
}

std::string CheckFunctions::Text(unsigned mark_shift) const {
  std::string text(kEngineFunctions);
  for (const bool is_inlined : {false, true}) {
    text += Fill(kIndexCheck, {{"name", ForIndex(is_inlined)},
                               {"inlining", InliningOf(is_inlined)},
                               {"x", InState(offsetof(State, local_id))}});
  }
  for (const auto& [shape, name] : names_) text += DefineAccessCheck(name, shape, mark_shift);
  return text;
}

}  // namespace clrig::internal::helper
