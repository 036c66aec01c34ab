#include "fakes/engine/llvm/helper/instrument/private_shadows.h"

#include "fakes/engine/llvm/helper/compile/defined_values.h"

namespace clrig::internal::helper {
namespace {

uint64_t DistanceOf(const SurveyedAccess& access) {
  return ShadowDistance(SizeOf(VariableType(access.root)));
}

}  // namespace

Value PrivateShadows::ShadowAt(const SurveyedAccess& access) const {
  return ir_.Byte(access.pointer(), DistanceOf(access));
}

Value PrivateShadows::TagAt(const SurveyedAccess& access) const {
  return ir_.Byte(access.root, 2 * DistanceOf(access));
}

Value PrivateShadows::LoadTag(const SurveyedAccess& access) const {
  return AsShadow(ir_.Load(ir_.Integer(32), TagAt(access)));
}

Value PrivateShadows::AsShadow(Value access) const {
  if (OpcodeOf(access) != Opcode::kCall) llvm::SetAlignment(access, 1);
  ir_.SetAliasClass(access, {"memory", "shadow"});
  return access;
}

Taint PrivateShadows::Load(const SurveyedAccess& access, Type shadow_type) const {
  return {AsShadow(ir_.Load(shadow_type, ShadowAt(access))), LoadTag(access)};
}

void PrivateShadows::Store(const SurveyedAccess& access, Taint taint, Type shadow_type) const {
  AsShadow(ir_.Store(taint ? taint.shadow : llvm::ConstNull(shadow_type), ShadowAt(access)));
  if (taint)
    AsShadow(ir_.Store(ir_.Select(taints_.Any(taint.shadow), taint.tag, LoadTag(access)),
                       TagAt(access)));
}

void PrivateShadows::Overwrite(const SurveyedAccess& target, const SurveyedAccess* source,
                               std::optional<uint32_t> unset_tag) const {
  Value length = target.length != nullptr ? target.length : ir_.Int64(target.size);
  if (source != nullptr) {
    AsShadow(llvm::BuildMemMove(ir_.builder(), ShadowAt(target), 1, ShadowAt(*source), 1, length));
    if (target.size == SizeOf(VariableType(target.root)))
      AsShadow(ir_.Store(LoadTag(*source), TagAt(target)));
    return;
  }
  Type byte = ir_.Integer(8);
  AsShadow(llvm::BuildMemSet(ir_.builder(), ShadowAt(target), Splat(byte, unset_tag ? 0xFF : 0),
                             length, 1));
  if (!unset_tag) return;
  AsShadow(ir_.Store(ir_.Int32(*unset_tag), TagAt(target)));
  // So that a result which comes from it repeats, and changes with the poison.
  ir_.SetAliasClass(
      llvm::BuildMemSet(ir_.builder(), target.pointer(), LoadPoison(ir_, byte), length, 1),
      {"memory", "private"});
}

}  // namespace clrig::internal::helper
