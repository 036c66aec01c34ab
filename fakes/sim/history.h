// What a Simulator ran.
//
//   clrig::CommandRecord launch = simulator.Launches().at(0);
//   EXPECT_EQ(launch.kernel, "saxpy");
//   EXPECT_EQ(launch.arguments[0].As<float>(), 2.0F);
//   EXPECT_EQ(launch.arguments[1].memory, x.get());

#ifndef CLRIG_FAKES_SIM_HISTORY_H_
#define CLRIG_FAKES_SIM_HISTORY_H_

#include <chrono>
#include <cstddef>
#include <cstring>
#include <iosfwd>
#include <string>
#include <type_traits>
#include <vector>

#include "clrig/runtime/nd_range.h"

namespace clrig {
namespace internal {

void RequireValueOfSize(const std::vector<std::byte>& value, size_t size);

}  // namespace internal

// A kernel's argument as it was when the launch was enqueued.
struct ArgumentRecord {
  // Throws std::invalid_argument unless the argument is a value of this size.
  template <class T>
    requires std::is_trivially_copyable_v<T>
  T As() const {
    internal::RequireValueOfSize(value, sizeof(T));
    T result;
    std::memcpy(&result, value.data(), sizeof(T));
    return result;
  }

  friend bool operator==(const ArgumentRecord&, const ArgumentRecord&) = default;

  // At most one is set; none is for a null pointer.
  std::vector<std::byte> value{};
  cl_mem memory = nullptr;
  const void* svm = nullptr;
  cl_sampler sampler = nullptr;
  size_t local_bytes = 0;
};

// A command that has ended. The handles are for comparing: the record does not keep them valid.
struct CommandRecord {
  std::string function{};  // "clEnqueueWriteBuffer"
  cl_command_type type = 0;
  cl_command_queue queue = nullptr;
  cl_device_id device = nullptr;
  cl_event event = nullptr;  // null unless the host asked for it

  // The buffers and images that it used, a source before its destination.
  std::vector<cl_mem> memory{};

  // For a launch.
  std::string kernel{};
  NDRange range{};
  std::vector<ArgumentRecord> arguments{};

  // CL_COMPLETE, or negative if it failed or was cancelled by an earlier failure.
  cl_int status = CL_COMPLETE;

  // Virtual time.
  std::chrono::nanoseconds start{};
  std::chrono::nanoseconds end{};
};

// "bytes 00 00 80 3f", "memory object 0xc1000000000040"
std::ostream& operator<<(std::ostream& out, const ArgumentRecord& argument);

// `clEnqueueNDRangeKernel "saxpy" over 1024`
std::ostream& operator<<(std::ostream& out, const CommandRecord& record);

}  // namespace clrig

#endif  // CLRIG_FAKES_SIM_HISTORY_H_
