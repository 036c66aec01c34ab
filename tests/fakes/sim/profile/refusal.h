#ifndef CLRIG_TESTS_FAKES_SIM_PROFILE_REFUSAL_H_
#define CLRIG_TESTS_FAKES_SIM_PROFILE_REFUSAL_H_

#include <string>

#include "clrig/fakes/sim/profile/profile.h"

namespace clrig::test {

// The message of the ProfileError that `make` throws.
template <class Function>
std::string Refusal(const Function& make) {
  try {
    static_cast<void>(make());
  } catch (const ProfileError& error) {
    return error.what();
  }
  return "(accepted)";
}

}  // namespace clrig::test

#endif  // CLRIG_TESTS_FAKES_SIM_PROFILE_REFUSAL_H_
