// The wrong code is named by: clrig run

#include <stdexcept>

#include "examples/rules/host.h"

namespace {

void Finish(void* /*job*/) { throw std::runtime_error("the disk is full"); }

void Fail(void* job) { *static_cast<bool*>(job) = true; }

void CL_CALLBACK Done(cl_event, cl_int, void* job) try { Finish(job); } catch (...) {
  Fail(job);
}

}  // namespace

void Example() {
  static bool failed = false;
  Check(clSetEventCallback(Fill(queue, buffer, 2), CL_COMPLETE, Done, &failed));
}
