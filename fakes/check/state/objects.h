// What the checker knows of the program's objects. All of it is guarded by the checker's lock.

#ifndef CLRIG_FAKES_CHECK_STATE_OBJECTS_H_
#define CLRIG_FAKES_CHECK_STATE_OBJECTS_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "clrig/fakes/model/image_layout.h"
#include "clrig/fakes/model/kernel_signature.h"
#include "clrig/fakes/model/memory_flags.h"
#include "clrig/fakes/model/rect.h"
#include "clrig/fakes/report/call_scope.h"
#include "clrig/fakes/report/name_scope.h"
#include "clrig/fakes/report/sink.h"
#include "fakes/check/state/range_index.h"

namespace clrig::internal::check {

using report::Site;
using Ticket = report::Sink::Ticket;

class AccessMap;
struct Command;
struct Context;
struct HostPointer;
struct TwoCopies;

using CommandPtr = std::shared_ptr<Command>;
using Commands = std::vector<CommandPtr>;

enum class Type { kDevice, kContext, kQueue, kMemory, kSvm, kSampler, kProgram, kKernel, kEvent };

// Counts the objects that one place has made in one context, and that the program still holds.
struct Holdings {
  Ticket leak = 0;
  int64_t count = 0;
  const char* noun = "";
  Site site{};
};

struct Object {
  Object(Type object_type, const char* object_noun) : type(object_type), noun(object_noun) {}
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object() = default;

  // "buffer 2"
  virtual std::string Name() const { return report::NameOrNumber(noun, {}, number); }

  bool IsGone() const { return references == 0 && loans == 0; }

  const Type type;
  const char* const noun;
  const void* handle = nullptr;
  uint64_t number = 0;
  std::shared_ptr<Context> context;  // null for a context or a device
  Site created;
  Site released;

  uint64_t references = 1;
  int loans = 0;  // a query or a callback has handed it out, so it is valid while it exists
  Holdings* holdings = nullptr;
};

struct Context final : Object {
  Context() : Object(Type::kContext, "context") {}

  // Commands came after its release, so that was not the end of a clean-up.
  bool outlived = false;

  // By call stack and noun.
  std::map<std::pair<uintptr_t, const char*>, Holdings> contents;
};

struct Queue final : Object {
  Queue() : Object(Type::kQueue, "queue") {}

  cl_device_id device = nullptr;
  cl_command_queue_properties properties = 0;

  // Order's.
  Commands frontier;  // when these have ended, all its commands have
  size_t pruned_size = 0;
  size_t pending = 0;
  CommandPtr barrier;
  uint64_t calls = 0;  // that enqueued or waited for all of it
  uint64_t flushed_through = 0;
};

struct Mapping;

// The commands that use a memory object, or what was made from it.
class Users {
 public:
  void Add(const CommandPtr& command);
  Commands Pending() const;
  bool IsLatest(const Command& command) const {
    return !commands_.empty() && commands_.back().lock().get() == &command;
  }

 private:
  std::vector<std::weak_ptr<Command>> commands_;
  size_t pruned_size_ = 0;
};

// A buffer, an image or an SVM allocation.
struct Memory final : Object {
  using Object::Object;

  std::string Name() const override { return report::NameOrNumber(noun, name, number); }
  const Memory& Root() const { return parent ? parent->Root() : *this; }
  Memory& Root() { return parent ? parent->Root() : *this; }
  bool IsBuffer() const { return memory_type == CL_MEM_OBJECT_BUFFER; }
  // Any other root lies at the start of a space of its own.
  bool IsOverSvm() const { return type == Type::kMemory && Root().offset != 0; }
  bool HasLastingMaps() const { return copies != Copies::kUnspecified; }
  Range Extent() const { return {offset, offset + size}; }

  const std::string name{report::NameScope::Current()};
  std::shared_ptr<Memory> parent;
  cl_mem_flags flags = 0;
  cl_mem_object_type memory_type = CL_MEM_OBJECT_BUFFER;
  Copies copies = Copies::kUnspecified;
  bool is_resident = false;  // if those are separate: an issued command puts it on the device
  std::vector<cl_device_id> residences;  // on which of them
  std::weak_ptr<Command> bringer;        // that command
  ImageLayout image;
  Users users;
  bool is_being_freed = false;  // by the function of a clEnqueueSVMFree

  // Where its bytes lie: in the root's own space, or for SVM at their address in the host's.
  std::shared_ptr<AccessMap> space;
  size_t offset = 0;
  size_t size = 0;

  // The root has these for the whole family.
  std::vector<std::shared_ptr<Mapping>> mappings;
  std::shared_ptr<HostPointer> host_pointer;  // also for what a lasting map has returned
  std::shared_ptr<TwoCopies> two_copies;
};

struct Mapping {
  std::string name{};
  size_t start = 0;                     // of the object, in its space
  std::vector<const Memory*> family{};  // the object and what it was made from, for comparing only
  Rect rect{};
  bool writes = false;
  bool invalidates = false;
  Site site{};
  std::string queue{};

  Rect host{};  // from when the call has returned

  bool active = false;     // the map has been issued, and the unmap has not
  bool closing = false;    // the unmap has been enqueued
  bool disturbed = false;  // a command may have changed what the host sees there
  std::optional<uint64_t> checksum{};
  unsigned looks = 0;

  // Where the host's own memory is mapped: the object's addresses, and a checksum of those near the
  // region for as long as only the host could change them.
  std::optional<Range> backing{};
  bool watches_surroundings = false;
  std::optional<uint64_t> surroundings{};
};

struct Parameter {
  enum class Kind { kUnknown, kValue, kObject };

  Kind kind = Kind::kUnknown;
  bool may_write = true;
  std::string name{};
  cl_kernel_arg_access_qualifier access = 0;  // an image's, if it is known
  bool is_exclusive = false;                  // constant, or restrict where no engine sees to that
  size_t alignment = 1;                       // of what it points to
  bool is_stream = false;
};

// A call that asked for so many work-items or bytes.
struct Attempt {
  Site site{};
  size_t size = 0;
  size_t group_size = 0;  // of a launch that gives one
};

// The variables that a program has on one device.
using Variables = std::vector<std::shared_ptr<Memory>>;

struct Kernel final : Object {
  struct Argument {
    std::shared_ptr<Object> object{};
    size_t address = 0;               // of a pointer into SVM
    Site site{};                      // of no call while it is unset
    std::optional<Ticket> refusal{};  // since the latest launch

    // KernelThreads'.
    std::thread::id setter{};
    bool launched = false;
    std::thread::id overruled{};  // whose value was replaced before a launch had used it
  };

  Kernel() : Object(Type::kKernel, "kernel") {}
  std::string Name() const override { return "kernel \"" + name + "\""; }

  // `argument 1 ("out")`
  std::string NameArgument(size_t index) const {
    const bool is_named = index < parameters.size() && !parameters[index].name.empty();
    return "argument " + std::to_string(index) +
           (is_named ? " (\"" + parameters[index].name + "\")" : "");
  }

  std::string name;
  bool is_observed = false;  // its footprints are exact
  bool has_streams = false;
  bool may_be_atomic = false;  // it is a C++ body for a source that speaks of atomics
  std::vector<Parameter> parameters;
  std::vector<Argument> arguments;
  std::vector<std::shared_ptr<Memory>> indirect_svm;  // from clSetKernelExecInfo

  // Its program's, on each device that it has been launched on.
  bool has_variables = false;
  std::map<cl_device_id, std::shared_ptr<const Variables>> variables;

  // KernelThreads'.
  std::thread::id creator = std::this_thread::get_id();
  std::vector<std::thread::id> threads;
  std::thread::id launcher;
  bool has_several_launchers = false;
  Site being_set;

  // Limits'.
  Attempt last_launch;
};

struct Event final : Object {
  using Object::Object;

  CommandPtr command;
  bool is_held_back = false;  // the driver has not been told of the last release
};

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_STATE_OBJECTS_H_
