#include "fakes/engine/llvm/helper/instrument/check_placer.h"

#include <vector>

#include "fakes/engine/llvm/helper/compile/conventions.h"

namespace clrig::internal::helper {
namespace {

bool IsConstantBelow(Value index, uint64_t limit) {
  return NumberOf(index).value_or(limit) < limit;
}

}  // namespace

Type ParcelType(const Ir& ir, uint64_t size) {
  const auto bytes = static_cast<unsigned>(size);
  if (size <= sizeof(uint64_t)) return ir.Integer(bytes * 8);
  const unsigned lane = size % 4 == 0 ? 4 : 1;
  return llvm::VectorType(ir.Integer(lane * 8), bytes / lane);
}

WatchShape::Cells CheckPlacer::CellsOf(const SurveyedAccess& access, const Site& site) const {
  if (access.memory == AddressSpace::kPrivate || plan_.manner.is_hls ||
      (access.memory == AddressSpace::kLocal && !site.sharing.may_race)) {
    return WatchShape::Cells::kNone;
  }
  if (IsAtomic(access.kind) || site.sharing.is_seed ||
      (site.sharing.is_stepped && Writes(access.kind))) {
    return WatchShape::Cells::kLeftToEngine;
  }
  if (!site.sharing.is_copy) return WatchShape::Cells::kTested;
  const bool is_shared = variant_.is_concurrent && access.memory != AddressSpace::kLocal;
  return is_shared ? WatchShape::Cells::kLeftToEngine : WatchShape::Cells::kTestedAsCopy;
}

CheckShape CheckPlacer::ShapeOf(const SurveyedAccess& access) const {
  const Site& site = plan_.sites.at(access.site.value_or(0));
  const int parameter = origins_.ParameterOf(access.root);
  CheckShape shape{.space = SpaceOf(access.pointer()),
                   .access = access.kind,
                   .size = access.size,
                   .alignment = access.alignment,
                   .is_inlined = access.is_inlined};
  if (variant_.checks == Checks::kAllAndMarks && MayReachArgument(access))
    shape.marks = parameter >= 0 && !plan_.manner.is_hls ? CheckShape::Marks::kAlways
                                                         : CheckShape::Marks::kIfWanted;
  if (variant_.checks < Checks::kAll || access.passage == Passage::kBeside) return shape;

  WatchShape& watch = shape.watch.emplace(WatchShape{.memory = access.memory});
  const bool is_parcel = access.passage == Passage::kParcel;
  watch.type = is_parcel ? TextOf(ParcelType(ir_, access.size)) : "i64";
  watch.is_always_slow = !is_parcel || site.sharing.synchronizes;
  watch.cells = CellsOf(access, site);
  watch.may_race_locally = access.memory == AddressSpace::kGeneric && site.sharing.may_race;
  watch.cell_shift = access.memory == AddressSpace::kLocal ? plan_.local_cell_shift
                     : parameter >= 0                      ? plan_.cell_shifts.at(parameter)
                                                           : plan_.cell_shifts.back();
  watch.defined_size = access.length == nullptr
                           ? std::max<uint64_t>(access.size, site.byte_roles.size())
                           : access.size;
  const bool stores_value =
      access.kind == Access::kWrite && site.byte_roles == std::string{kValueByte};
  watch.passes_undefined = access.memory == AddressSpace::kGlobal && !variant_.is_concurrent &&
                           (access.kind == Access::kRead || stores_value);
  // An argument that the kernel only reads is seldom undefined, or written through another.
  watch.is_rare = access.memory == AddressSpace::kGlobal && parameter >= 0 &&
                  plan_.accesses.at(parameter) == BitOf(Access::kRead);
  return shape;
}

// What a write stores, or else where that is: nowhere, for zeros.
Value CheckPlacer::ValueFor(const SurveyedAccess& access) const {
  Value data = DataOf(access);
  const bool is_fill = llvm::IsAMemSetInst(access.instruction) != nullptr;
  if (access.passage != Passage::kParcel)
    return access.length != nullptr && !is_fill ? ir_.Address(data) : ir_.Int64(0);
  Type type = ParcelType(ir_, access.size);
  if (is_fill) {
    const uint64_t bytes = (NumberOf(data).value_or(0) & 0xFF) * 0x0101010101010101;
    return Splat(type, bytes >> (64 - llvm::SizeOfTypeInBits(DataLayout(), LaneOf(type))));
  }
  if (access.length == nullptr) return ir_.Reinterpret(data, type);
  Value copied = ir_.Load(type, data);
  llvm::SetAlignment(copied, 1);
  return copied;
}

Taint CheckPlacer::Place(const SurveyedAccess& access, Taint written) {
  Value pointer = access.pointer();
  const Origin origin = origins_.In(FunctionOf(access.instruction), pointer);
  const CheckShape shape = ShapeOf(access);
  ir_.Before(access.instruction);
  if (!plan_.sites.at(access.site.value_or(0)).is_of_library) CheckIndices(access, origin);
  std::vector<Value> arguments = {pointer, origin.base, origin.bounds,
                                  ir_.Int32(access.site.value_or(0))};
  if (access.size == 0) arguments.push_back(ir_.Resize(access.length, ir_.Integer(64), false));
  const std::string function = functions_.ForAccess(shape);
  if (!shape.watch) {
    llvm::SetOperand(access.instruction, access.operand,
                     ir_.Call(function, llvm::TypeOf(pointer), arguments));
    return {};
  }
  const bool is_parcel = access.passage == Passage::kParcel;
  Type type = is_parcel ? ParcelType(ir_, access.size) : ir_.Integer(64);
  if (Writes(access.kind)) {
    if (!written || !is_parcel) written = {llvm::ConstNull(type), ir_.Int32(0)};
    arguments.insert(arguments.end(), {ValueFor(access), written.shadow, written.tag});
  }
  Value result =
      ir_.Call(function, ir_.Struct({llvm::TypeOf(pointer), type, ir_.Integer(32)}), arguments);
  llvm::SetOperand(access.instruction, access.operand, ir_.Part(result, 0));
  return is_parcel && Reads(access.kind) ? Taint{ir_.Part(result, 1), ir_.Part(result, 2)}
                                         : Taint();
}

// In `a[i][j]` or `s.a[j]`, a wrong `j` may stay inside the object. Past arithmetic on a pointer,
// as in `(&a[0][0])[k]`, the arrays before it no longer count.
void CheckPlacer::CheckIndices(const SurveyedAccess& access, const Origin& origin) const {
  for (Value at = access.pointer();
       llvm::IsAInstruction(at) != nullptr && OpcodeOf(at) == Opcode::kElementPointer;
       at = SourceOf(at)) {
    const std::vector<IndexStep> steps = StepsOf(at);
    for (const auto& [index, container, element] : steps) {
      if (container == nullptr || KindOf(container) != TypeKind::kArray ||
          container == VariableType(SourceOf(at)))
        continue;
      // An array of one is the old way to end a struct with an array of any length.
      const uint64_t length = llvm::GetArrayLength(container);
      if (length <= 1 || IsConstantBelow(index, length)) continue;
      ir_.Call(CheckFunctions::ForIndex(access.is_inlined), ir_.Void(),
               {ir_.Resize(index, ir_.Integer(64), true), ir_.Int64(length),
                ir_.Address(access.pointer()), origin.base, origin.bounds,
                ir_.Int32(access.site.value_or(0))});
    }
    if (steps.size() < 2 || !IsConstantBelow(steps[0].index, 1)) break;
  }
}

}  // namespace clrig::internal::helper
