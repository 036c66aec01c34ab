// Hides that a simulator answers, so that wrappers take it for a real driver.

#ifndef CLRIG_TESTS_SUPPORT_DISGUISE_H_
#define CLRIG_TESTS_SUPPORT_DISGUISE_H_

#include "clrig/runtime/api.h"

namespace clrig::test {

class Disguise final : public Api {
 public:
  explicit Disguise(Api& target) : target_(target) {}

#define CLRIG_DEFINE(Result, name, parameters, arguments) \
  Result name parameters override { return target_.name arguments; }
  CLRIG_ENTRY_POINTS(CLRIG_DEFINE)
#undef CLRIG_DEFINE

 private:
  Api& target_;
};

}  // namespace clrig::test

#endif  // CLRIG_TESTS_SUPPORT_DISGUISE_H_
