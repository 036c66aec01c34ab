#include "fakes/engine/llvm/helper/instrument/check_functions.h"

#include <cstddef>

#include "fakes/engine/llvm/helper/compile/conventions.h"

namespace clrig::internal::helper {
namespace {

// The engine's functions leave the state and the marks of the machine code alone, as far as that
// can tell. So they are given the one ID that changes while a row runs.
constexpr std::string_view kEngineFunctions = R"(
declare ptr @clrig_access(ptr, i64, i64, i32, i64, i64) $reach nounwind cold
declare void @clrig_undefined(i32, i32, i32, i64) inaccessiblememonly nounwind cold
declare void @clrig_bad_index(i64, i64, i64, i64, i32, i64) inaccessiblememonly nounwind cold
declare {i64, ptr} @clrig_find(i64) inaccessiblememonly readonly nounwind willreturn
declare void @clrig_expose(i64, i64, i64) inaccessiblememonly nounwind willreturn
declare i64 @llvm.usub.sat.i64(i64, i64)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define {i64, ptr} @clrig.find(i64 %address) alwaysinline {
  %origin = call {i64, ptr} @clrig_find(i64 %address)
  ret {i64, ptr} %origin
}

declare void @clrig_define(i64, ptr) nounwind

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

constexpr std::string_view kDecision = R"(
define void @$name(i1 %is_undefined, i32 %tag, i32 %site, i32 %use) nounwind $inlining {
  %is_defined = xor i1 %is_undefined, true
  br i1 %is_defined, label %done, label %tell, !prof !4
tell:
  %x = load i64, ptr $x, !tbaa !1
  call void @clrig_undefined(i32 %site, i32 %use, i32 %tag, i64 %x)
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

constexpr std::string_view kDefinedValueTest = R"(
  %undefined.bits = bitcast $type %undefined to i$bits
  %is_defined = icmp eq i$bits %undefined.bits, 0
  br i1 %is_defined, label %defined, label %slow, !prof !4
defined:
)";

constexpr std::string_view kWatching = R"(
  %shadow.at = getelementptr i8, ptr %bounds, i64 $shadow
  %shadow = load i64, ptr %shadow.at, !invariant.load !0
  %has_shadow = icmp ne i64 %shadow, 0
  br label %ask
ask:
  br i1 $watched, label %watch, label %watched
watch:
  %seen = call {i1, $type, i32} @$name.watch($pointer %pointer, i64 %base, ptr %bounds, i32 %site$given)
  %is_quiet = extractvalue {i1, $type, i32} %seen, 0
  br i1 %is_quiet, label %watched, label %slow, !prof !4
watched:
  %quick.taint = phi {i1, $type, i32} [zeroinitializer, %ask], [%seen, %watch]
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

constexpr std::string_view kPacking = R"(
  store $type %value, ptr $parcel_value, !tbaa !3
  store $type %undefined, ptr $parcel_undefined, !tbaa !3
  store i32 %tag, ptr $parcel_tag, !tbaa !3
)";

constexpr std::string_view kSlowPath = R"(
  %flat = $cast $pointer %pointer to ptr
  %object = ptrtoint ptr %bounds to i64
  %x = load i64, ptr $x, !tbaa !1
  %given = call ptr @clrig_access(ptr %flat, i64 %base, i64 %object, i32 %site, i64 $size, i64 %x),
      !tbaa !3
  %result = $cast ptr %given to $pointer
)";

constexpr std::string_view kQuickResult = R"(
  %quick.shadow = extractvalue {i1, $type, i32} %quick.taint, 1
  %quick.tag = extractvalue {i1, $type, i32} %quick.taint, 2
  %quick.0 = insertvalue $result zeroinitializer, $pointer %pointer, 0
  %quick.1 = insertvalue $result %quick.0, $type %quick.shadow, 1
  %quick.result = insertvalue $result %quick.1, i32 %quick.tag, 2
  ret $result %quick.result
)";

constexpr std::string_view kUnpacking = R"(
  %found = load $type, ptr $parcel_undefined, !tbaa !3
  %found.tag = load i32, ptr $parcel_tag, !tbaa !3
  %result.0 = insertvalue $result zeroinitializer, $pointer %result, 0
  %result.1 = insertvalue $result %result.0, $type %found, 1
  %result.2 = insertvalue $result %result.1, i32 %found.tag, 2
  ret $result %result.2
)";

// With the numbers of AddressSpace.
constexpr std::string_view kChoiceOfMemory = R"(
  %space.at = getelementptr i8, ptr %bounds, i64 $space
  %space = load i64, ptr %space.at, !invariant.load !0
  switch i64 %space, label %in.0 [i64 1, label %in.1 i64 3, label %in.3]
)";

constexpr std::string_view kWatchInMemory = R"(
in.$space:
  %seen.$space = call {i1, $type, i32} @$name.watch.$space$operands
  ret {i1, $type, i32} %seen.$space
)";

std::string InliningOf(bool is_inlined) { return is_inlined ? "alwaysinline" : "noinline"; }

// With blanks. A generic pointer gets the tests of whichever memory its object is in.
std::string WatchFunctionText(const CheckShape& shape, const WatchShape& watch,
                              const std::string& operands, const KernelVariant& variant,
                              const Plan& plan) {
  const auto define = [&](const std::string& suffix, const std::string& body) {
    return "define internal {i1, $type, i32} @$name.watch" + suffix + operands + " nounwind " +
           InliningOf(!watch.is_rare) + " {" + body + "}\n";
  };
  if (watch.memory != AddressSpace::kGeneric || plan.manner.is_hls)
    return define("", WatchBody(shape, watch, variant, plan));
  std::string choice = Fill(kChoiceOfMemory, {{"space", offsetof(Bounds, space)}});
  std::string text;
  for (const AddressSpace memory :
       {AddressSpace::kPrivate, AddressSpace::kGlobal, AddressSpace::kLocal}) {
    const std::string space = std::to_string(static_cast<unsigned>(memory));
    choice += Fill(kWatchInMemory, {{"space", space}, {"operands", operands}});
    text += define("." + space, WatchBody(shape, InMemory(watch, memory, plan), variant, plan));
  }
  return text + define("", choice);
}

// With blanks.
std::string AccessCheckText(const CheckShape& shape, const KernelVariant& variant,
                            const Plan& plan) {
  const std::optional<WatchShape>& watch = shape.watch;
  const bool marks = shape.marks != CheckShape::Marks::kNone;
  const bool has_value = watch && Writes(shape.access);
  // The summary of an access covers only its start, and so the next chunk.
  const bool may_pass = shape.size != 0 && !(watch && watch->is_always_slow) &&
                        (!marks || shape.size >> plan.mark_shift <= uint64_t{1} << kSummaryShift);
  const std::string parameters = "($pointer %pointer, i64 %base, ptr %bounds, i32 %site";
  std::string text = "define $result @$name" + parameters;
  if (shape.size == 0) text += ", i64 %size";
  if (has_value) text += ", $type %value, $type %undefined, i32 %tag";
  text += ") nounwind $inlining {";
  if (may_pass) {
    text.append(kQuickTest)
        .append(has_value && !watch->passes_undefined ? kDefinedValueTest : "")
        .append(watch
                    ? Fill(kWatching, {{"given", has_value ? ", $type %undefined, i32 %tag" : ""}})
                    : "");
    text.append(marks ? kMarking : "").append(watch ? kQuickResult : "ret $pointer %pointer");
  } else {
    text += "\nbr label %slow";
  }
  text.append("\nslow:").append(has_value ? kPacking : "").append(kSlowPath);
  text.append(watch ? kUnpacking : "ret $pointer %result") += "\n}\n";
  if (may_pass && watch) {
    text += WatchFunctionText(
        shape, *watch, parameters + (has_value ? ", $type %given, i32 %tag)" : ")"), variant, plan);
  }
  return text;
}

std::string DefineAccessCheck(const std::string& name, const CheckShape& shape,
                              const KernelVariant& variant, const Plan& plan) {
  const auto space = static_cast<unsigned>(shape.space);
  const auto access = static_cast<size_t>(shape.access);
  const std::string pointer = "ptr addrspace(" + std::to_string(space) + ")";
  const std::string type = shape.watch ? shape.watch->type : "";
  const bool may_lack_shadow = shape.watch && (shape.watch->memory == AddressSpace::kGlobal ||
                                               shape.watch->memory == AddressSpace::kGeneric);
  const auto in_parcel = [](size_t field) { return InState(offsetof(State, parcel) + field); };
  return Fill(AccessCheckText(shape, variant, plan),
              {{"name", name},
               {"inlining", InliningOf(shape.is_inlined)},
               {"pointer", pointer},
               {"result", shape.watch ? "{" + pointer + ", " + type + ", i32}" : pointer},
               {"type", type},
               {"bits", shape.size * 8},
               {"cast", space == 0 ? "bitcast" : "addrspacecast"},
               {"limit", shape.access == Access::kAtomicUpdate ? offsetof(Bounds, updatable)
                         : Writes(shape.access)                ? offsetof(Bounds, writable)
                                                               : offsetof(Bounds, readable)},
               {"lead", offsetof(Bounds, lead)},
               {"skew", offsetof(Bounds, skew)},
               {"shadow", offsetof(Bounds, shadow)},
               {"watched", may_lack_shadow ? "%has_shadow" : "true"},
               {"parcel_value", in_parcel(offsetof(Parcel, value))},
               {"parcel_undefined", in_parcel(offsetof(Parcel, undefined))},
               {"parcel_tag", in_parcel(offsetof(Parcel, tag))},
               {"mask", std::min(shape.alignment, uint64_t{kMostAlignment}) - 1},
               {"last", shape.size - 1},
               {"size", shape.size != 0 ? std::to_string(shape.size) : "%size"},
               {"x", InState(offsetof(State, local_id))},
               {"plane", offsetof(Bounds, planes) + access * sizeof(Plane)},
               {"wanted", shape.marks == CheckShape::Marks::kAlways ? "true" : "%has_marks"},
               {"shift", plan.mark_shift},
               {"count", shape.size >> plan.mark_shift},
               {"chunk", kSummaryShift}});
}

}  // namespace

std::string CheckFunctions::ForAccess(const CheckShape& shape) {
  return names_.try_emplace(shape, "clrig.check." + std::to_string(names_.size())).first->second;
}

std::string CheckFunctions::ForIndex(bool is_inlined) {
  return "clrig.index." + InliningOf(is_inlined);
}

std::string CheckFunctions::ForDecision(bool is_inlined) {
  return "clrig.decision." + InliningOf(is_inlined);
}

std::string CheckFunctions::Text(const KernelVariant& variant, const Plan& plan) const {
  // Where it judges all, the engine changes shadows and cells too.
  std::string text =
      Fill(kEngineFunctions,
           {{"reach", variant.checks >= Checks::kAll ? "" : "inaccessiblemem_or_argmemonly"}});
  for (const bool is_inlined : {false, true}) {
    for (const auto& [name, body] : {std::pair(ForIndex(is_inlined), kIndexCheck),
                                     std::pair(ForDecision(is_inlined), kDecision)}) {
      text += Fill(body, {{"name", name},
                          {"inlining", InliningOf(is_inlined)},
                          {"x", InState(offsetof(State, local_id))}});
    }
  }
  for (const auto& [shape, name] : names_) text += DefineAccessCheck(name, shape, variant, plan);
  return text;
}

}  // namespace clrig::internal::helper
