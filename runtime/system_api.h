// The table that reaches real drivers.
//
//   clrig::SystemApi api;
//   RunApplication(api);
//
// It opens the ICD loader at run time, so a program that uses it starts on a machine without
// OpenCL.

#ifndef CLRIG_RUNTIME_SYSTEM_API_H_
#define CLRIG_RUNTIME_SYSTEM_API_H_

#include <memory>
#include <string>

#include "clrig/runtime/api.h"

namespace clrig {

// A call that the loader lacks throws Error. An extension's call goes to the platform that its
// arguments belong to, and throws MissingExtensionError unless that platform advertises it.
class SystemApi final : public Api {
 public:
  // `loader` is a library's name or path. Throws Error if it cannot be opened. It is never
  // unloaded, because drivers leave threads behind.
  explicit SystemApi(const std::string& loader = "libOpenCL.so.1");
  ~SystemApi() override;

#define CLRIG_DECLARE(Result, name, parameters, arguments) Result name parameters override;
  CLRIG_ENTRY_POINTS(CLRIG_DECLARE)
#undef CLRIG_DECLARE

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace clrig

#endif  // CLRIG_RUNTIME_SYSTEM_API_H_
