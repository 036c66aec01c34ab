// What the runtime throws.
//
//   try {
//     program.Build();
//   } catch (const clrig::BuildError& error) {
//     std::cerr << error.log();
//   }

#ifndef CLRIG_RUNTIME_ERROR_H_
#define CLRIG_RUNTIME_ERROR_H_

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "clrig/runtime/error_codes.h"
#include "clrig/runtime/opencl.h"

namespace clrig {

// A call that failed, or that the runtime refused to make. what() reads:
//   clSetKernelArg failed with CL_INVALID_ARG_SIZE: argument 2 of kernel "saxpy", 8 bytes
class Error : public std::runtime_error {
 public:
  // `subject` says what the call concerned, and the cause where that is known.
  Error(std::string_view call, cl_int code, std::string_view subject);

  // The OpenCL entry point, or the runtime's own function if it found the fault itself.
  const std::string& call() const { return call_; }
  cl_int code() const { return code_; }

 private:
  std::string call_;
  cl_int code_;
};

// A build, compilation or link that failed. what() ends with the log.
class BuildError : public Error {
 public:
  BuildError(std::string_view call, cl_int code, std::string_view subject, std::string log);

  const std::string& log() const { return log_; }

 private:
  std::string log_;
};

// A program binary that a device did not accept.
class BinaryError : public Error {
 public:
  BinaryError(cl_int code, std::string_view subject, std::vector<cl_int> statuses);

  // One code for each device, in the order in which the devices were given. A device that the
  // driver said nothing of has the call's own code.
  const std::vector<cl_int>& statuses() const { return statuses_; }

 private:
  std::vector<cl_int> statuses_;
};

// A call of an extension that is not advertised. Its code is CL_INVALID_OPERATION.
class MissingExtensionError : public Error {
 public:
  MissingExtensionError(std::string_view call, std::string_view extension);

  const std::string& extension() const { return extension_; }

 private:
  std::string extension_;
};

}  // namespace clrig

#endif  // CLRIG_RUNTIME_ERROR_H_
