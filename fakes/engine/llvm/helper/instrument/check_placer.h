// Puts the call of a check before an access.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_CHECK_PLACER_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_CHECK_PLACER_H_

#include <string>

#include "fakes/engine/llvm/helper/instrument/check_functions.h"
#include "fakes/engine/llvm/helper/instrument/origins.h"
#include "fakes/engine/llvm/helper/instrument/sites.h"
#include "fakes/engine/llvm/helper/instrument/taints.h"

namespace clrig::internal::helper {

class CheckPlacer {
 public:
  CheckPlacer(const Ir& ir, Origins& origins, const KernelVariant& variant, const Plan& plan)
      : ir_(ir), origins_(origins), variant_(variant), plan_(plan) {}

  // For an access that has a site. One that writes gives the taint of its data. Returns that of
  // what it reads. Both shadows are of the type ParcelType gives.
  Taint Place(const SurveyedAccess& access, Taint written = {});

  // The IR of the functions that it has called.
  std::string Functions() const { return functions_.Text(variant_, plan_); }

 private:
  CheckShape ShapeOf(const SurveyedAccess& access) const;
  WatchShape::Cells CellsOf(const SurveyedAccess& access, const Site& site) const;
  Value ValueFor(const SurveyedAccess& access) const;
  void CheckIndices(const SurveyedAccess& access, const Origin& origin) const;

  const Ir& ir_;
  Origins& origins_;
  const KernelVariant& variant_;
  const Plan& plan_;
  CheckFunctions functions_;
};

// Any value of that size, on its way to a check.
Type ParcelType(const Ir& ir, uint64_t size);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_CHECK_PLACER_H_
