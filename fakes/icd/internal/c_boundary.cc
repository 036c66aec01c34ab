#include "clrig/fakes/icd/internal/c_boundary.h"

#include <cstdio>
#include <exception>
#include <new>
#include <string>

#include "clrig/runtime/error.h"

namespace clrig::internal::icd {
namespace {

cl_int ReportThrown(const char* function, cl_int code, const std::string& what) {
  return ReportFailure(function, code, ("the table threw an exception: " + what).c_str());
}

}  // namespace

cl_int ReportFailure(const char* function, cl_int code, const char* reason) {
  // Unlike std::cerr, this works in any global constructor, and keeps threads' lines apart.
  std::fprintf(stderr, "clrig: %s fails with %s: %s\n", function, ErrorName(code).c_str(), reason);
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
