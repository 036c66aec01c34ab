// A table that passes every call on to another. Derive from it to change a few calls:
//
//   class CountingApi : public clrig::ForwardingApi {
//    public:
//     using ForwardingApi::ForwardingApi;
//     cl_int clFlush(cl_command_queue queue) override {
//       ++flushes;
//       return target().clFlush(queue);
//     }
//     int flushes = 0;
//   };

#ifndef CLRIG_RUNTIME_FORWARDING_API_H_
#define CLRIG_RUNTIME_FORWARDING_API_H_

#include "clrig/runtime/api.h"

namespace clrig {

class ForwardingApi : public Api {
 public:
  // `target` must outlive this table.
  explicit ForwardingApi(Api& target) : target_(target) {}

  Api& target() const { return target_; }

#define CLRIG_DECLARE(Result, name, parameters, arguments) Result name parameters override;
  CLRIG_ENTRY_POINTS(CLRIG_DECLARE)
#undef CLRIG_DECLARE

 private:
  Api& target_;
};

}  // namespace clrig

#endif  // CLRIG_RUNTIME_FORWARDING_API_H_
