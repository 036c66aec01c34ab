#include "fakes/report/internal/hidden_libraries.h"

#include <link.h>

#include <cstddef>

namespace clrig::internal::report {
namespace {

using Visitor = int (*)(dl_phdr_info* module, size_t size, void* data);

struct Visit {
  Visitor visitor;
  void* data;
};

constinit thread_local bool are_hidden = false;

int VisitAndStop(dl_phdr_info* module, size_t size, void* visit) {
  const auto& [visitor, data] = *static_cast<Visit*>(visit);
  visitor(module, size, data);
  return 1;
}

}  // namespace

HiddenLibraries::HiddenLibraries() { are_hidden = true; }
HiddenLibraries::~HiddenLibraries() { are_hidden = false; }

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
extern "C" [[gnu::weak]] int __real_dl_iterate_phdr(Visitor visitor, void* data);

// A sanitizer may call it before it is ready itself.
extern "C" [[gnu::no_sanitize("address", "thread")]] int __wrap_dl_iterate_phdr(Visitor visitor,
                                                                                void* data) {
  // In a shared library that was linked without the flag, the plain name is the real one.
  const auto real = __real_dl_iterate_phdr != nullptr ? __real_dl_iterate_phdr : dl_iterate_phdr;
  Visit visit{visitor, data};
  return are_hidden ? real(VisitAndStop, &visit) : real(visitor, data);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)

}  // namespace clrig::internal::report
