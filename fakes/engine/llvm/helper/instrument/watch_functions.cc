#include "fakes/engine/llvm/helper/instrument/watch_functions.h"

#include <cstddef>

#include "fakes/engine/llvm/helper/compile/conventions.h"
#include "fakes/engine/llvm/helper/instrument/check_functions.h"

namespace clrig::internal::helper {
namespace {

constexpr std::string_view kWatchStart = R"(
start:
  %address = ptrtoint $pointer %pointer to i64
  %shadows.at = getelementptr i8, ptr %bounds, i64 $shadows
  %shadows = load i64, ptr %shadows.at, !invariant.load !0
  %cells.at = getelementptr i8, ptr %bounds, i64 $cells
  %cells = load i64, ptr %cells.at, !invariant.load !0
)";

constexpr std::string_view kShadowBeside = R"(
  %shadow = getelementptr i8, $pointer %pointer, i64 %shadows
  %cell.offset = sub i64 %address, %base
  %cell.array = add i64 %base, %cells
)";

constexpr std::string_view kShadowInTable = R"(
  %chunk = lshr i64 %address, $chunk_shift
  %table = inttoptr i64 %shadows to ptr
  %entry.at = getelementptr i64, ptr %table, i64 %chunk
  %entry = load i64, ptr %entry.at, !tbaa !6
  %is_seen = icmp ne i64 %entry, 0
  %in_chunk = and i64 %address, $chunk_mask
  %fits = icmp ule i64 %in_chunk, $latest_start
  %is_listed = and i1 %is_seen, %fits
  br i1 %is_listed, label %listed, label %refuse, !prof !4
listed:
  %shadow.address = add i64 %address, %entry
  %$shadow_name = inttoptr i64 %shadow.address to $pointer
  %cell.offset = add i64 %address, 0
  %cell.array = add i64 %cells, 0
)";

// Around the other, for an HLS kernel's pointer that may be to a variable or to an argument's
// memory.
constexpr std::string_view kShadowAnywhere = R"(
  %object.at = getelementptr i8, ptr %bounds, i64 $object
  %object = load i64, ptr %object.at, !invariant.load !0
  %is_variable = icmp uge i64 %object, $first_variable
  %beside = getelementptr i8, $pointer %pointer, i64 %shadows
  br i1 %is_variable, label %found, label %argument
argument:
  $in_table
  br label %found
found:
  %shadow = phi $pointer [%beside, %start], [%in_table, %listed]
)";

constexpr std::string_view kShadowTest = R"(
  %undefined = load i$bits, $pointer %shadow, align 1, !tbaa !5
  %is_defined = icmp eq i$bits %undefined, 0
  br i1 %is_defined, label %defined, label %refuse, !prof !4
defined:
)";

constexpr std::string_view kUndefinedRead = R"(
  %undefined = load $type, $pointer %shadow, align 1, !tbaa !5
  %undefined.bits = bitcast $type %undefined to i$bits
  %is_defined = icmp eq i$bits %undefined.bits, 0
  br i1 %is_defined, label %defined, label %doubt, !prof !4
doubt:
  %chunk.start = sub i64 %shadow.address, %in_chunk
  %chunk.at = inttoptr i64 %chunk.start to ptr
  %sole.at = getelementptr i8, ptr %chunk.at, i64 $sole_tag
  %sole = load i32, ptr %sole.at, !tbaa !5
  %has_tag = icmp ne i32 %sole, 0
  br i1 %has_tag, label %defined, label %refuse
defined:
  %found = phi $type [zeroinitializer, %listed], [%undefined, %doubt]
  %found.tag = phi i32 [0, %listed], [%sole, %doubt]
)";

// Marking the bytes does no harm if the engine then stores them too.
constexpr std::string_view kUndefinedWrite = R"(
  %given.bits = bitcast $type %given to i$bits
  %is_defined = icmp eq i$bits %given.bits, 0
  br i1 %is_defined, label %defined, label %doubt, !prof !4
doubt:
  %chunk.start = sub i64 %shadow.address, %in_chunk
  %chunk.at = inttoptr i64 %chunk.start to ptr
  %latest.at = getelementptr i8, ptr %chunk.at, i64 $latest_store
  %latest = load i64, ptr %latest.at, !tbaa !5
  %key.site = zext i32 %site to i64
  %key.high = shl i64 %key.site, 32
  %key.low = zext i32 %tag to i64
  %key = or i64 %key.high, %key.low
  %repeats = icmp eq i64 %key, %latest
  br i1 %repeats, label %repeat, label %refuse
repeat:
  %stored.index = lshr i64 %in_chunk, 3
  %stored.start = getelementptr i8, ptr %chunk.at, i64 $stored_bytes
  %stored.at = getelementptr i8, ptr %stored.start, i64 %stored.index
  %stored = load i$span, ptr %stored.at, align 1, !tbaa !5
  %stored.skip = trunc i64 %in_chunk to i3
  %stored.shift = zext i3 %stored.skip to i$span
  %stored.ones = zext i$size -1 to i$span
  %stored.new = shl i$span %stored.ones, %stored.shift
  %stored.all = or i$span %stored, %stored.new
  store i$span %stored.all, ptr %stored.at, align 1, !tbaa !5
  br label %defined
defined:
)";

constexpr std::string_view kFound = R"(
  %result.1 = insertvalue {i1, $type, i32} {i1 true, $type undef, i32 0}, $type %found, 1
  %result = insertvalue {i1, $type, i32} %result.1, i32 %found.tag, 2
  ret {i1, $type, i32} %result
)";

constexpr std::string_view kCellsLeftToEngine = R"(
  %has_cells = icmp ne i64 %cells, 0
  br i1 %has_cells, label %refuse, label %pass
)";

// Around a test that takes %old, %cell and %mine, and goes to %next or %refuse.
constexpr std::string_view kCellLoop = R"(
  %has_cells = icmp ne i64 %cells, 0
  br i1 %has_cells, label %watch, label %pass, !prof !4
watch:
  %row = load i64, ptr $row, !invariant.load !0
  %x = load i64, ptr $x, !tbaa !1
  %floor = load i64, ptr $floor, $clock
  %group_start = load i64, ptr $group_start, $clock
  %epoch_start = load i64, ptr $epoch_start, $clock
  %now = load i64, ptr $now, $clock
  %latest_copy = load i64, ptr $latest_copy, $clock
  %oldest_copy = load i64, ptr $oldest_copy, $clock
  %index = add i64 %row, %x
  %own = shl i64 %index, $stamp_shift
  %mine = add i64 %now, %own
  %site.wide = zext i32 %site to i64
  %site.field = add i64 %site.wide, 1
  %site.placed = shl i64 %site.field, $site_shift
  %claim = or i64 %mine, %site.placed
  %array = inttoptr i64 %cell.array to ptr
  %first = lshr i64 %cell.offset, $cell_shift
  br label %test
test:
  %i = phi i64 [0, %watch], [%i.next, %next]
  %number = add i64 %first, %i
  %cell = getelementptr i64, ptr %array, i64 %number
  %old = load i64, ptr %cell, !tbaa !6
  %is_stale = icmp ult i64 %old, %floor
  %lone_copy = and i64 %old, $lone_copy
  %is_lone_copy = icmp ne i64 %lone_copy, 0
  %is_waited_for = icmp ult i64 %old, %oldest_copy
  %is_ended_copy = and i1 %is_lone_copy, %is_waited_for
  %is_empty = or i1 %is_stale, %is_ended_copy
  %difference = xor i64 %old, %mine
  %telling = and i64 %difference, $must_match
  %is_mine = icmp eq i64 %telling, 0
  %is_of_earlier_group = icmp ult i64 %old, %group_start
  %is_of_epoch = icmp uge i64 %old, %epoch_start
  %open_to_all = and i64 %old, $open_to_all
  %is_open_to_all = icmp ne i64 %open_to_all, 0
  $test
next:
  %i.next = add i64 %i, 1
  %has_more = icmp ne i64 %i.next, $count
  br i1 %has_more, label %test, label %pass
)";

// Unless work-items interleave, the first reader stands for all: the others come after it has had
// its last chance to write.
constexpr std::string_view kReadTest = R"(
  br i1 %is_empty, label %take, label %taken
take:
  %new = or i64 %claim, $first_reader
  store i64 %new, ptr %cell, !tbaa !6
  br label %next
taken:
  %open = and i64 %old, $open_to_group
  %is_open = icmp ne i64 %open, 0
  %for_group = and i1 %is_open, %is_of_epoch
  %for_later = and i1 %is_open_to_all, %is_of_earlier_group
  %for_global = and i1 %for_later, $is_global
  %is_shared = or i1 %for_group, %for_global
  %passes = or i1 %is_shared, %is_mine
  br i1 %passes, label %next, label %refuse, !prof !4
)";

constexpr std::string_view kWriteTest = R"(
  br i1 %is_empty, label %take, label %taken
taken:
  %own_read = and i64 %old, $read_field
  br i1 %is_mine, label %take, label %other
other:
  %details = and i64 %old, $details
  %is_plain = icmp eq i64 %details, 0
  %is_unordered = or i1 %is_of_earlier_group, %is_of_epoch
  %is_ordered = xor i1 %is_unordered, true
  %is_past = and i1 %is_plain, %is_ordered
  br i1 %is_past, label %take, label %refuse, !prof !4
take:
  %kept = phi i64 [0, %test], [%own_read, %taken], [0, %other]
  %new = or i64 %claim, %kept
  store i64 %new, ptr %cell, !tbaa !6
  br label %next
)";

constexpr std::string_view kCopyTest = R"(
  br i1 %is_empty, label %take, label %refuse, !prof !4
take:
  %copy = or i64 %latest_copy, %site.placed
  %new = or i64 %copy, $copy_flags
  store i64 %new, ptr %cell, !tbaa !6
  br label %next
)";

// Where threads share the cells, only the engine changes one, under its lock.
constexpr std::string_view kConcurrentReadTest = R"(
  %is_full = xor i1 %is_empty, true
  %is_settled = and i1 %is_open_to_all, %is_full
  %passes = or i1 %is_settled, %is_mine
  br i1 %passes, label %next, label %refuse
)";

constexpr std::string_view kConcurrentWriteTest = R"(
  %own_write = and i64 %old, $write_field
  %has_written = icmp ne i64 %own_write, 0
  %passes = and i1 %has_written, %is_mine
  br i1 %passes, label %next, label %refuse
)";

std::string Signed(uint64_t bits) { return std::to_string(static_cast<int64_t>(bits)); }

std::string CellTests(const CheckShape& shape, const WatchShape& watch,
                      const KernelVariant& variant, const Plan& plan) {
  const bool is_global = watch.memory == AddressSpace::kGlobal;
  const auto domain = static_cast<size_t>(is_global ? Domain::kGlobal : Domain::kLocal);
  const bool writes = Writes(shape.access);
  std::string_view test = writes ? kWriteTest : kReadTest;
  if (is_global && variant.is_concurrent)
    test = writes ? kConcurrentWriteTest : kConcurrentReadTest;
  if (watch.cells == WatchShape::Cells::kTestedAsCopy) test = kCopyTest;
  // Other groups may yet race with a copy's global memory.
  const uint64_t lone_copy = plan.manner.has_copies && !is_global ? cell::kLoneCopy : 0;
  const auto clock = [&](size_t field) {
    return InState(offsetof(State, clocks) + domain * sizeof(Clock) + field);
  };
  const uint64_t field = (uint64_t{1} << plan.site_bits) - 1;
  const uint64_t stamp = ~uint64_t{0} << cell::StampShift(plan.site_bits);
  const uint64_t details = cell::kSpecial | cell::kLocked | (writes ? cell::kOthers : 0);
  const bool ticks_in_phase = plan.manner.synchronizes || plan.manner.has_copies;
  return Fill(Fill(kCellLoop, {{"test", std::string(test)}}),
              {{"row", InState(offsetof(State, row_start))},
               {"x", InState(offsetof(State, local_id))},
               {"floor", clock(offsetof(Clock, floor))},
               {"group_start", clock(offsetof(Clock, group_start))},
               {"epoch_start", clock(offsetof(Clock, epoch_start))},
               {"now", clock(offsetof(Clock, now))},
               {"latest_copy", clock(offsetof(Clock, latest_copy))},
               {"oldest_copy", clock(offsetof(Clock, oldest_copy))},
               {"lone_copy", lone_copy},
               {"copy_flags", cell::kSpecial | lone_copy},
               {"clock", ticks_in_phase ? "!tbaa !6" : "!invariant.load !0"},
               {"stamp_shift", cell::StampShift(plan.site_bits)},
               {"site_shift", writes ? cell::WriteShift(plan.site_bits) : cell::kReadShift},
               {"cell_shift", watch.cell_shift},
               {"count", shape.size >> watch.cell_shift},
               {"must_match", Signed(stamp | details)},
               {"details", details},
               {"open_to_all", cell::kOpenToAll},
               {"open_to_group", cell::kOpen},
               {"first_reader", (plan.manner.interleaves.at(domain) ? 0 : cell::kOpen) |
                                    (plan.manner.synchronizes ? 0 : cell::kOpenToAll)},
               {"is_global", is_global ? "true" : "false"},
               {"read_field", field << cell::kReadShift},
               {"write_field", field << cell::WriteShift(plan.site_bits)}});
}

}  // namespace

WatchShape InMemory(WatchShape generic, AddressSpace memory, const Plan& plan) {
  generic.memory = memory;
  if (memory == AddressSpace::kGlobal) return generic;
  generic.cell_shift = plan.local_cell_shift;
  if (memory == AddressSpace::kPrivate || !generic.may_race_locally)
    generic.cells = WatchShape::Cells::kNone;
  return generic;
}

std::string WatchBody(const CheckShape& shape, const WatchShape& watch,
                      const KernelVariant& variant, const Plan& plan) {
  const bool defines = shape.access == Access::kWrite;
  std::string text(kWatchStart);
  if (watch.memory == AddressSpace::kGeneric) {
    text +=
        Fill(kShadowAnywhere, {{"object", offsetof(Bounds, object)},
                               {"first_variable", Bounds::kFirstVariable},
                               {"in_table", Fill(kShadowInTable, {{"shadow_name", "in_table"}})}});
  } else if (watch.memory == AddressSpace::kGlobal) {
    text += Fill(kShadowInTable, {{"shadow_name", "shadow"}});
  } else {
    text += kShadowBeside;
  }
  if (watch.passes_undefined) {
    text += defines ? kUndefinedWrite : kUndefinedRead;
  } else if (!defines) {
    text += kShadowTest;
  }
  if (watch.cells == WatchShape::Cells::kNone) {
    text += "br label %pass\n";
  } else if (watch.cells == WatchShape::Cells::kLeftToEngine) {
    text += kCellsLeftToEngine;
  } else {
    text += CellTests(shape, watch, variant, plan);
  }
  text += "pass:\n";
  if (defines) {
    text += watch.passes_undefined ? "store $type %given" : "store i$defined 0";
    text += ", $pointer %shadow, align 1, !tbaa !5\n";
  }
  text += watch.passes_undefined && !defines
              ? kFound
              : "ret {i1, $type, i32} {i1 true, $type zeroinitializer, i32 0}";
  text += "\nrefuse:\nret {i1, $type, i32} zeroinitializer\n";
  return Fill(text, {{"shadows", offsetof(Bounds, shadow)},
                     {"cells", offsetof(Bounds, cells)},
                     {"chunk_shift", kChunkShift},
                     {"chunk_mask", kChunkBytes - 1},
                     {"latest_start",
                      shape.size <= shape.alignment ? kChunkBytes : kChunkBytes - shape.size},
                     {"sole_tag", offsetof(ChunkShadow, sole_tag)},
                     {"latest_store", offsetof(ChunkShadow, latest_store)},
                     {"stored_bytes", offsetof(ChunkShadow, stored_bytes)},
                     {"span", RoundUp(shape.size + 7, 8)},
                     {"size", shape.size},
                     {"bits", shape.size * 8},
                     {"defined", watch.defined_size * 8}});
}

}  // namespace clrig::internal::helper
