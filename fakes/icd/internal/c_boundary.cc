#include "fakes/icd/internal/c_boundary.h"

#include <exception>
#include <new>
#include <string>

#include "clrig/fakes/base/printable.h"
#include "clrig/runtime/error.h"

namespace clrig::internal::icd {
namespace {

cl_int ReportThrown(const char* function, cl_int code, const std::string& what) {
  return ReportFailure(function, code, ("the table threw an exception: " + what).c_str());
}

}  // namespace

cl_int ReportFailure(const char* function, cl_int code, const char* reason) {
  Say(std::string(function) + " fails with " + ErrorName(code) + ": " + reason);
  return code;
}

cl_int ReportException(const char* function) {
  try {
    throw;
  } catch (const Error& error) {
    return ReportThrown(function, error.code() < 0 ? error.code() : CL_OUT_OF_RESOURCES,
                        error.what());
  } catch (const std::bad_alloc& error) {
    return ReportThrown(function, CL_OUT_OF_HOST_MEMORY, error.what());
  } catch (const std::exception& error) {
    return ReportThrown(function, CL_OUT_OF_RESOURCES, error.what());
  } catch (...) {
    return ReportThrown(function, CL_OUT_OF_RESOURCES, "not a std::exception");
  }
}

}  // namespace clrig::internal::icd
