#include "fakes/engine/llvm/helper/instrument/sites.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>
#include <string>
#include <tuple>

#include "fakes/engine/llvm/helper/compile/conventions.h"
#include "fakes/engine/llvm/helper/compile/lines.h"
#include "fakes/engine/llvm/helper/hls/library_lines.h"
#include "fakes/engine/llvm/helper/instrument/byte_roles.h"
#include "fakes/engine/llvm/helper/instrument/dependence.h"
#include "fakes/engine/llvm/helper/instrument/loops.h"
#include "fakes/engine/llvm/helper/instrument/sharing.h"

namespace clrig::internal::helper {
namespace {

// A check that is inlined runs up to twice as fast as one that is called, and takes ten times as
// long to compile. The deepest loops come first.
constexpr size_t kMostInlinedChecks = 150;

// The size of what `p[i]` counts.
uint64_t ElementSize(const MemoryAccess& access) {
  uint64_t size = access.size;
  for (Value at = access.pointer(); SourceOf(at) != nullptr; at = SourceOf(at)) {
    if (OpcodeOf(at) == Opcode::kElementPointer) size = SizeOf(llvm::GetGEPSourceElementType(at));
  }
  return std::max<uint64_t>(size, 1);
}

Update UpdateOf(const MemoryAccess& access) {
  const Opcode opcode = OpcodeOf(access.instruction);
  if (opcode == Opcode::kCompareExchange) return Update::kCompare;
  if (opcode != Opcode::kAtomicUpdate) return Update::kExchange;
  switch (llvm::GetAtomicRMWBinOp(access.instruction)) {
    case llvm::AtomicOperation::kExchange:
      return Update::kExchange;
    case llvm::AtomicOperation::kAnd:
      return Update::kAnd;
    case llvm::AtomicOperation::kOr:
      return Update::kOr;
    default:
      return Update::kOther;
  }
}

Passage PassageOf(const SurveyedAccess& access) {
  if (access.root != nullptr && OpcodeOf(access.root) == Opcode::kAlloca) return Passage::kBeside;
  const bool fits = access.size != 0 && access.size <= Parcel::kSize;
  if (access.length != nullptr) {
    const bool is_fill = llvm::IsAMemSetInst(access.instruction) != nullptr;
    return fits ? Passage::kParcel : is_fill ? Passage::kOpaque : Passage::kBulk;
  }
  Type type = llvm::TypeOf(DataOf(access));
  const bool is_whole_bytes = llvm::SizeOfTypeInBits(DataLayout(), type) == access.size * 8;
  return fits && is_whole_bytes && !IsAggregate(type) && !HasPointerLanes(type) ? Passage::kParcel
                                                                                : Passage::kOpaque;
}

class Surveyor {
 public:
  Surveyor(const Ir& ir, Value item, Origins& origins, Checks checks, Plan& plan)
      : ir_(ir), item_(item), origins_(origins), sees_all_(checks >= Checks::kAll), plan_(plan) {}

  std::vector<SurveyedAccess> Run() {
    for (Value function : UsersFunctions(ir_)) Survey(function);
    std::optional<SharingSurvey> sharing;
    if (sees_all_ && !plan_.manner.is_hls) sharing.emplace(ir_, item_, origins_, plan_.manner);

    // A cell has room only for the sites that come first.
    NumberCalls(true);
    for (const bool is_private : {false, true}) {
      for (SurveyedAccess& access : all_) {
        if ((access.memory == AddressSpace::kPrivate) == is_private && NeedsCheck(access))
          Number(access, sharing && !is_private ? sharing->Of(access) : Sharing());
      }
      if (!is_private) plan_.site_bits = std::bit_width(plan_.sites.size());
    }
    NumberCalls(false);
    // The machine code counts the cells of an access, so all that may meet must agree on their
    // size.
    if (has_strays_) std::ranges::fill(plan_.cell_shifts, std::ranges::min(plan_.cell_shifts));
    const auto of_variables =
        std::span(plan_.cell_shifts).subspan(plan_.value_offsets.size(), plan_.program_variables);
    if (!of_variables.empty()) std::ranges::fill(of_variables, std::ranges::min(of_variables));
    ChooseInlined();
    return std::move(all_);
  }

 private:
  void Survey(Value function) {
    const Loops loops(function);
    for (const MemoryAccess& found : AccessesIn(function)) {
      SurveyedAccess access{found, origins_.MemoryOf(found.pointer())};
      access.root = origins_.RootOf(found.pointer());
      const std::optional<FixedPlace> place = FixedPlaceOf(found);
      access.is_sound = place && place->is_sound;
      access.passage = sees_all_ ? PassageOf(access) : Passage::kOpaque;
      access.depth = loops.Around(found.instruction).size() + (function == item_ ? 0 : 1);
      // The first is the copy that each work-item gets of a struct argument.
      if ((origins_.ParameterOf(access.root) >= 0 && access.memory == AddressSpace::kPrivate) ||
          (access.is_sound && (access.memory == AddressSpace::kGlobal || IsOwn(access.root))))
        continue;
      SurveyedAccess* const source =
          !all_.empty() && all_.back().instruction == found.instruction ? &all_.back() : nullptr;
      if (source == nullptr && Writes(access.kind) && access.passage == Passage::kBulk)
        access.passage = Passage::kOpaque;
      if (source != nullptr &&
          (source->passage == Passage::kBulk || access.passage == Passage::kBulk))
        source->passage = access.passage = Passage::kBulk;
      all_.push_back(access);
    }
  }

  bool NeedsCheck(const SurveyedAccess& access) const {
    return !access.is_sound || (sees_all_ && access.passage != Passage::kBeside);
  }

  void Number(SurveyedAccess& access, const Sharing& sharing) {
    access.site = AddSite(plan_, access.instruction);
    Site& site = plan_.sites.back();
    site.access = access.kind;
    site.alignment = access.alignment;
    site.element_size = ElementSize(access);
    site.sharing = sharing;
    site.passage = access.passage;
    if (Writes(access.kind) && sees_all_) {
      site.update = UpdateOf(access);
      site.sets_bits = site.update == Update::kAnd || site.update == Update::kOr ||
                       ComesFrom(DataOf(access), [](Value source) {
                         return OpcodeOf(source) == Opcode::kAnd || OpcodeOf(source) == Opcode::kOr;
                       });
      site.byte_roles = ByteRolesOf(access);
    }
    const auto shift = static_cast<uint32_t>(
        std::countr_zero(access.size == 0 ? 1 : std::gcd(access.size, access.alignment)));
    const bool is_generic = access.memory == AddressSpace::kGeneric;
    if ((access.memory == AddressSpace::kLocal || is_generic) && sharing.may_race)
      plan_.local_cell_shift = std::min(plan_.local_cell_shift, shift);
    if (MayReachArgument(access)) {
      plan_.mark_shift = std::min(plan_.mark_shift, shift);
      NoteOfParameter(access.root, access.kind, shift);
    }
  }

  void NoteOfParameter(Value root, Access kind, uint32_t shift) {
    const int parameter = origins_.ParameterOf(root);
    for (size_t i = 0; i < plan_.accesses.size(); ++i) {
      if (parameter >= 0 && std::cmp_not_equal(i, parameter)) continue;
      plan_.accesses[i] |= BitOf(kind);
      plan_.cell_shifts[i] = std::min(plan_.cell_shifts[i], shift);
    }
    has_strays_ |= parameter < 0;
  }

  void NumberCalls(bool of_images) {
    for (Value callee : ir_.Functions()) {
      const std::string name = NameOf(callee);
      if (!IsMarked(callee, kTakesSite) || name.ends_with("_image") != of_images) continue;
      for (Value call : UsersOf(callee)) {
        llvm::SetOperand(call, 0, ir_.Int32(AddSite(plan_, call)));
        if (!of_images) continue;
        const Access kind = name == kReadImageFunction ? Access::kRead : Access::kWrite;
        plan_.sites.back().access = kind;
        Value image = llvm::GetOperand(call, 1);
        const int parameter =
            OpcodeOf(image) != Opcode::kPtrToInt
                ? -1
                : origins_.ParameterOf(origins_.RootOf(llvm::GetOperand(image, 0)));
        for (size_t i = 0; i < plan_.image_accesses.size(); ++i) {
          if (parameter < 0 || std::cmp_equal(i, parameter)) plan_.image_accesses[i] |= BitOf(kind);
        }
      }
    }
  }

  void ChooseInlined() {
    std::vector<SurveyedAccess*> checked;
    for (SurveyedAccess& access : all_) {
      if (access.site) checked.push_back(&access);
    }
    std::ranges::sort(checked, std::less<>(), [](const SurveyedAccess* each) {
      return std::pair(SIZE_MAX - each->depth, each->site);
    });
    for (size_t i = 0; i < std::min(checked.size(), kMostInlinedChecks); ++i)
      checked[i]->is_inlined = true;
  }

  const Ir& ir_;
  Value item_;
  Origins& origins_;
  const bool sees_all_;
  Plan& plan_;
  std::vector<SurveyedAccess> all_;
  bool has_strays_ = false;  // pointers that may come from any argument
};

}  // namespace

bool MayReachArgument(const SurveyedAccess& access) {
  return (access.memory == AddressSpace::kGlobal || access.memory == AddressSpace::kGeneric) &&
         (access.root == nullptr || VariableType(access.root) == nullptr);
}

uint32_t AddSite(Plan& plan, Value instruction) {
  plan.sites.push_back({.lines = LinesOf(instruction), .is_of_library = IsOfLibrary(instruction)});
  return static_cast<uint32_t>(plan.sites.size() - 1);
}

std::vector<SurveyedAccess> SurveyAccesses(const Ir& ir, Value item, Origins& origins,
                                           Checks checks, Plan& plan) {
  return Surveyor(ir, item, origins, checks, plan).Run();
}

}  // namespace clrig::internal::helper
