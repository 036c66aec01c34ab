// The function table that OpenCL host code is written against.
//
//   cl_uint CountPlatforms(clrig::Api& api) {
//     cl_uint count = 0;
//     api.clGetPlatformIDs(0, nullptr, &count);
//     return count;
//   }
//
// Production passes a SystemApi; a test passes a mock or a simulator.

#ifndef CLRIG_RUNTIME_API_H_
#define CLRIG_RUNTIME_API_H_

#include "clrig/runtime/entry_points.h"

namespace clrig {

// One member for each entry point, with its C name, signature and threading rules. A table must
// outlive the objects that were made through it.
class Api {
 public:
  Api() = default;
  Api(const Api&) = delete;
  Api& operator=(const Api&) = delete;
  virtual ~Api() = default;

#define CLRIG_DECLARE(Result, name, parameters, arguments) virtual Result name parameters = 0;
  CLRIG_ENTRY_POINTS(CLRIG_DECLARE)
#undef CLRIG_DECLARE
};

}  // namespace clrig

#endif  // CLRIG_RUNTIME_API_H_
