// Keeps the shadows of private variables in plain code, which the optimiser treats like the
// variables themselves. See shadows.h.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_PRIVATE_SHADOWS_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_PRIVATE_SHADOWS_H_

#include <cstdint>
#include <optional>

#include "fakes/engine/llvm/helper/instrument/sites.h"
#include "fakes/engine/llvm/helper/instrument/taints.h"

namespace clrig::internal::helper {

// For accesses whose passage is kBeside, after their checks. It works at the builder's place.
class PrivateShadows {
 public:
  PrivateShadows(const Ir& ir, const Taints& taints) : ir_(ir), taints_(taints) {}

  Taint Load(const SurveyedAccess& access, Type shadow_type) const;
  void Store(const SurveyedAccess& access, Taint taint, Type shadow_type) const;

  // With a copy of another variable, or with the lack of a value, or else with defined bytes.
  void Overwrite(const SurveyedAccess& target, const SurveyedAccess* source,
                 std::optional<uint32_t> unset_tag) const;

 private:
  Value ShadowAt(const SurveyedAccess& access) const;
  Value TagAt(const SurveyedAccess& access) const;
  Value LoadTag(const SurveyedAccess& access) const;
  Value AsShadow(Value access) const;

  const Ir& ir_;
  const Taints& taints_;
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_PRIVATE_SHADOWS_H_
