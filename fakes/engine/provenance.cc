#include "clrig/fakes/engine/provenance.h"

#include <functional>
#include <utility>

#include "clrig/fakes/base/codec.h"

namespace clrig::internal::engine {

std::shared_ptr<const Provenance> Provenance::Share(Provenance provenance) {
  std::string key = Encoded(provenance.kind, provenance.variable, provenance.size);
  for (const Step* const step : {&provenance.origin, &provenance.store})
    key += Encoded(step->call.stack.id(), step->kernel, step->sites);
  provenance.key = std::hash<std::string>()(key);
  return std::make_shared<const Provenance>(std::move(provenance));
}

}  // namespace clrig::internal::engine
