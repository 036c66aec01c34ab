#include "clrig/fakes/mock/mock_api.h"

#include <stdexcept>

#include "clrig/fakes/mock/internal/dispatch.h"

namespace clrig {

#define CLRIG_INITIALIZE(Result, name, parameters, arguments) \
  , gmock_##name(owner_, #name, &Api::name)
MockApi::MockApi() : owner_(this) CLRIG_ENTRY_POINTS(CLRIG_INITIALIZE) {}
#undef CLRIG_INITIALIZE

MockApi::MockApi(Api& delegate) : MockApi() { DelegateTo(delegate); }

MockApi::~MockApi() = default;

void MockApi::DelegateTo(Api& delegate) {
  if (&delegate == this) throw std::invalid_argument("a MockApi cannot delegate to itself");
  owner_.set_fallback(delegate);
}

#define CLRIG_DEFINE(Result, name, parameters, arguments) \
  Result MockApi::name parameters { return internal::mock::Dispatch(gmock_##name) arguments; }
CLRIG_ENTRY_POINTS(CLRIG_DEFINE)
#undef CLRIG_DEFINE

}  // namespace clrig
