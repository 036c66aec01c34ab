// What the contract tests share: a context with a queue, owners for the handles that a test makes,
// and checks of raw calls.
//
//   cl_mem buffer = Own(cl->clCreateBuffer(context, 0, 64, nullptr, &error));
//   ExpectInfo(buffer, CL_MEM_SIZE, size_t{64});
//   Expect(CL_INVALID_BUFFER_SIZE, cl->clCreateBuffer(context, 0, 0, nullptr, &error));
//
// Expectations come from the specification. OrPocl and UnlessPocl mark where POCL departs from it.

#ifndef CLRIG_TESTS_CONTRACT_HOST_H_
#define CLRIG_TESTS_CONTRACT_HOST_H_

#include <condition_variable>
#include <cstdint>
#include <cstring>
#include <deque>
#include <memory>
#include <mutex>
#include <source_location>
#include <span>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "clrig/fakes/gtest/fixture.h"

// The last three arguments of a clEnqueue* call.
#define NO_EVENTS 0, nullptr, nullptr

// Skips a test of an optional feature. The simulator's default device must have them all.
#define NEEDS(feature) \
  if (Lacks(feature)) GTEST_SKIP() << "the device lacks " #feature

namespace clrig::contract {

using Bytes = std::vector<uint8_t>;
using Ints = std::vector<cl_int>;
using Where = std::source_location;

// No query, flag or property has this value.
constexpr cl_uint kUnknown = 0x7FFF0000;

// first, first + 1, ...
Bytes Ramp(size_t size, uint8_t first = 1);

// An origin, region or range, to be passed in the same expression or kept in a variable.
struct Xyz {
  operator const size_t*() const { return &x; }  // NOLINT(google-explicit-constructor)
  size_t x = 0;
  size_t y = 0;
  size_t z = 0;
};

// The code that the specification gives, and the one that POCL may give instead.
struct Code {
  Code(cl_int code) : specified(code), pocl(code) {}  // NOLINT(google-explicit-constructor)
  cl_int specified;
  cl_int pocl;
};
Code OrPocl(cl_int specified, cl_int pocl);

// What a clGet*Info call asks about. The query's name tells which call that is.
struct Subject {
  // NOLINTNEXTLINE(google-explicit-constructor)
  Subject(void* object, cl_device_id on = nullptr, cl_uint argument = 0)
      : handle(object), device(on), index(argument) {}
  void* handle;
  cl_device_id device;
  cl_uint index;
};

// Collects what callbacks report, on any thread.
class Log {
 public:
  void Add(cl_int entry);
  Ints Now() const { return Await(0); }

  // The entries, once there are `count` or after a long wait.
  Ints Await(size_t count) const;

 private:
  mutable std::mutex mutex_;
  mutable std::condition_variable added_;
  Ints entries_;  // guarded by mutex_
};

class Host {
 public:
  // Makes `context` for all of the platform's devices, and `queue` for the first.
  void Open(Rig& rig);

  // Releases what is owned, and fails if the simulator then holds anything.
  void Close();

  // False on POCL, where the test must leave out what follows for the reason given.
  bool UnlessPocl(const char* departure) const;

  bool Lacks(bool present) const;
  bool HasImages() const;
  bool HasSvm() const;
  bool HasCompiler() const;
  bool HasOutOfOrderQueues() const;
  bool HasNativeKernels() const;
  bool HasSubDevices() const;
  bool HasExtension(const std::string& name) const;
  size_t SubBufferAlignment() const;

  void Ok(cl_int code, Where where = Where::current()) const { Expect(CL_SUCCESS, code, where); }
  void Expect(Code expected, cl_int code, Where where = Where::current()) const;

  // For a call that was given `&error`. It must return null exactly when it fails.
  void Expect(Code expected, const void* result, Where where = Where::current());

  // The same for a call that must succeed. Ends the test if it did not.
  template <class T>
  T* Must(T* result, Where where = Where::current()) {
    RequireResult(result, where);
    return result;
  }

  // Must, and Close releases the object unless Release has.
  template <class T>
  T* Own(T* handle, Where where = Where::current()) {
    return Adopt(Must(handle, where));
  }
  template <class T>
  T* Adopt(T* handle) {
    owned_.push_back({handle, ReleaserOf(handle)});
    return handle;
  }
  void Release(void* handle);

  // A place for a command's event, which Close releases.
  cl_event& EventSlot() { return events_.emplace_back(); }

  // Each also checks the size that the query reports, and that it refuses too little room.
  Bytes InfoBytes(Subject subject, cl_uint query, Where where = Where::current()) const;
  std::string Text(Subject subject, cl_uint query, Where where = Where::current()) const;
  template <class T>
  T Info(Subject subject, cl_uint query, Where where = Where::current()) const {
    T value{};
    ReadInfo(subject, query, &value, sizeof(T), where);
    return value;
  }
  template <class T>
  void ExpectInfo(Subject subject, cl_uint query, T value, Where where = Where::current()) const {
    CompareInfo(subject, query, &value, sizeof(T), where);
  }
  template <class T>
  void ExpectList(Subject subject, cl_uint query, std::initializer_list<T> values,
                  Where where = Where::current()) const {
    CompareInfo(subject, query, values.begin(), values.size() * sizeof(T), where);
  }

  // The code of a query that is given ample room.
  cl_int Ask(Subject subject, cl_uint query) const;

  cl_context NewContext();
  cl_command_queue NewQueue(cl_command_queue_properties properties = 0);
  cl_event NewUserEvent();
  cl_mem NewBuffer(size_t size, cl_mem_flags flags = 0);
  cl_mem BufferOf(Bytes bytes, cl_mem_flags flags = 0);
  cl_mem BufferOfInts(Ints values);
  cl_mem SubBuffer(cl_mem parent, size_t origin, size_t size, cl_mem_flags flags = 0);
  cl_mem NewImage(const cl_image_desc& desc, cl_mem_flags flags = 0, void* host = nullptr,
                  const cl_image_format& format = kRgba8);
  Bytes Read(cl_mem buffer) const;
  Ints ReadInts(cl_mem buffer) const;
  Bytes ReadImage(cl_mem image, Xyz region) const;
  std::vector<cl_image_format> SupportedFormats(cl_mem_flags flags, cl_mem_object_type type) const;

  cl_program FromSource(const char* source);

  // A device without a compiler gets a binary that stands for the source.
  cl_program Build(const char* source, const char* options = nullptr);
  cl_kernel NewKernel(cl_program program, const char* name);

  template <class... Arguments>
  void SetArguments(cl_kernel kernel, Arguments... arguments) const {
    cl_uint index = 0;
    (Ok(cl->clSetKernelArg(kernel, index++, sizeof(arguments), &arguments)), ...);
  }
  cl_int Launch(cl_kernel kernel, size_t items) const;

  // A new kernel of kScaleSource, with its arguments set.
  cl_kernel Scale(cl_mem in, cl_mem out, cl_int factor);

  static constexpr cl_image_format kRgba8 = {CL_RGBA, CL_UNSIGNED_INT8};
  static constexpr const char* kScaleSource =
      "kernel void scale(global const int* in, global int* out, int factor) {\n"
      "  out[get_global_id(0)] = in[get_global_id(0)] * factor;\n"
      "}\n";

  Api* cl = nullptr;
  cl_platform_id platform = nullptr;
  std::vector<cl_device_id> devices;
  cl_device_id device = nullptr;
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;
  cl_int error = kUnknown;

 private:
  using Releaser = cl_int (*)(Api&, void*);
  struct Owned {
    void* handle;
    Releaser release;
  };

  static Releaser ReleaserOf(cl_device_id handle);
  static Releaser ReleaserOf(cl_context handle);
  static Releaser ReleaserOf(cl_command_queue handle);
  static Releaser ReleaserOf(cl_mem handle);
  static Releaser ReleaserOf(cl_sampler handle);
  static Releaser ReleaserOf(cl_program handle);
  static Releaser ReleaserOf(cl_kernel handle);
  static Releaser ReleaserOf(cl_event handle);

  void RequireResult(const void* result, Where where);
  void ReadInfo(Subject subject, cl_uint query, void* value, size_t size, Where where) const;
  void CompareInfo(Subject subject, cl_uint query, const void* value, size_t size,
                   Where where) const;

  Rig* opened_ = nullptr;
  std::vector<Owned> owned_;
  std::deque<cl_event> events_;
};

// An image whose height or depth is its array's size, as in a region.
cl_image_desc Describe(cl_mem_object_type type, Xyz extent, size_t row_pitch = 0,
                       size_t slice_pitch = 0, cl_mem parent = nullptr);

// Runs on the simulator and on POCL.
class ContractTest : public BackendTest, public Host {
 protected:
  void SetUp() override;
  void TearDown() override { Close(); }

  // The subject is the table, and many tests misuse it on purpose.
  CheckOptions Checks() const override { return {.enabled = false}; }
};

// Skips its tests on a device without images.
class ImageTest : public ContractTest {
 protected:
  void SetUp() override;
};

// For what only chosen devices can show, and POCL's therefore cannot.
class SimulatedTest : public testing::Test, public Host {
 protected:
  void TearDown() override { Close(); }
  Rig& Simulate(std::vector<Profile> profiles);

 private:
  std::unique_ptr<Rig> rig_;
};

}  // namespace clrig::contract

#endif  // CLRIG_TESTS_CONTRACT_HOST_H_
