#include "clrig/fakes/mock/internal/method.h"

#include "clrig/fakes/mock/internal/no_action.h"

namespace clrig::internal::mock {

Owner::Owner(void* mock) : mock_(mock), fallback_(&NoActionTable()) {}

UntypedMethod::UntypedMethod(Owner& owner, const char* name) : owner_(owner), name_(name) {}

UntypedMethod::~UntypedMethod() = default;

UntypedMocker* UntypedMethod::FindMocker() {
  const std::scoped_lock lock(owner_.mutex());
  if (mocker_ != nullptr) mocker_->RestoreFallback();
  return mocker_.get();
}

UntypedMocker& UntypedMethod::AdoptMocker(std::unique_ptr<UntypedMocker> mocker) {
  const std::scoped_lock lock(owner_.mutex());
  if (mocker_ == nullptr) mocker_ = std::move(mocker);
  mocker_->RestoreFallback();
  return *mocker_;
}

}  // namespace clrig::internal::mock
