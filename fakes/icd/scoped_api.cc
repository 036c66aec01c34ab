#include "clrig/fakes/icd/scoped_api.h"

#include "fakes/icd/internal/scopes.h"

namespace clrig {

ScopedApi::ScopedApi(Api& api) { internal::icd::BeginScope(this, api); }

ScopedApi::~ScopedApi() { internal::icd::EndScope(this); }

}  // namespace clrig
