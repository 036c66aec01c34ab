// The simulated platform's objects. All of them are guarded by the driver's lock, and are created
// and destroyed under it. Each owns what it was made from.

#ifndef CLRIG_FAKES_SIM_OBJECTS_OBJECTS_H_
#define CLRIG_FAKES_SIM_OBJECTS_OBJECTS_H_

#include <algorithm>
#include <array>
#include <chrono>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "clrig/fakes/device/device_fault.h"
#include "clrig/fakes/engine/engine.h"
#include "clrig/fakes/engine/storage.h"
#include "clrig/fakes/model/memory_flags.h"
#include "clrig/fakes/model/rect.h"
#include "clrig/fakes/report/call_scope.h"
#include "clrig/fakes/sim/history.h"
#include "clrig/fakes/sim/profile/profile.h"
#include "fakes/sim/objects/registry.h"

namespace clrig::internal::sim {

class CallbackThread;
class HostCopy;
class PendingRead;
struct Launch;

// Posts its callbacks when it is destroyed, the latest first.
class Destructors {
 public:
  Destructors() = default;
  Destructors(const Destructors&) = delete;
  Destructors& operator=(const Destructors&) = delete;
  ~Destructors();

  void Add(CallbackThread& thread, std::function<void()> callback);

 private:
  CallbackThread* thread_ = nullptr;
  std::vector<std::function<void()>> callbacks_;
};

struct Platform final : ObjectOf<cl_platform_id, CL_INVALID_PLATFORM> {
  static constexpr const char* kNoun = "platform";
  std::string Describe() const override { return kNoun; }
};

struct Device final : ObjectOf<cl_device_id, CL_INVALID_DEVICE> {
  static constexpr const char* kNoun = "device";
  std::string Describe() const override { return parent ? "sub-device" : kNoun; }

  Device& Root() { return parent ? parent->Root() : *this; }
  bool HasImages() const { return profile.Get<CL_DEVICE_IMAGE_SUPPORT>() == CL_TRUE; }
  bool HasSvm() const { return profile.Get<CL_DEVICE_SVM_CAPABILITIES>() != 0; }
  size_t SubBufferAlignment() const { return profile.Get<CL_DEVICE_MEM_BASE_ADDR_ALIGN>() / 8; }
  cl_uint MaxSubDevices() const {
    return std::min(compute_units, profile.Get<CL_DEVICE_PARTITION_MAX_SUB_DEVICES>());
  }
  bool CanAllocate(size_t size) const {
    return size <= profile.Get<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();
  }

  Profile profile;
  cl_uint compute_units = 0;
  engine::Budget budget;                       // a root device's counts
  bool available = true;                       // and so does this
  std::weak_ptr<const engine::Module> loaded;  // the latest binary that it was given
  std::shared_ptr<Device> parent;
  std::vector<cl_device_partition_property> partition;
  std::vector<cl_device_partition_property_ext> partition_ext;
};

using Devices = std::vector<std::shared_ptr<Device>>;

std::vector<cl_device_id> LendAll(const Devices& devices);

struct Context final : ObjectOf<cl_context, CL_INVALID_CONTEXT> {
  static constexpr const char* kNoun = "context";
  std::string Describe() const override { return kNoun; }

  template <class Predicate>
  bool AnyDevice(const Predicate& predicate) const {
    for (const auto& device : devices) {
      if (std::invoke(predicate, *device)) return true;
    }
    return false;
  }

  // Refuses with CL_INVALID_DEVICE unless it is one of the context's.
  std::shared_ptr<Device> DeviceOf(const Registry& objects, cl_device_id raw) const;

  bool IsZeroCopy() const {
    return !AnyDevice([](const Device& device) { return !device.profile.zero_copy(); });
  }

  // The SVM allocation that holds the `size` bytes at `pointer`, if any.
  std::shared_ptr<engine::Storage> FindSvm(const void* pointer, size_t size) const;

  Devices devices;
  std::vector<cl_context_properties> properties;
  raw::ContextCallback notify = nullptr;
  void* notify_data = nullptr;
  std::map<const void*, std::shared_ptr<engine::Storage>> svm;
  bool lost = false;  // with one of its devices
  bool next_source_is_offline = false;

  Destructors destructors;
};

// Has the context's callback, if there is one, told of an error.
void PostNotice(CallbackThread& thread, const std::shared_ptr<Context>& context,
                const std::string& message);

struct Memory;

// Bytes of a memory object or of SVM.
struct Stretch {
  engine::Storage* storage = nullptr;  // null for the host's own
  Rect rect{};                         // in the storage
  const void* handle = nullptr;
  size_t origin = 0;  // where that begins in the storage
};

struct Mapping {
  const Memory* owner;
  void* pointer;
  Rect device;  // in the storage
  Rect host;    // from `pointer`
  bool writes;
  std::shared_ptr<engine::Storage>
      staging;  // null if `pointer` is the host's own memory, or the storage
};

// Where a buffer lies among an FPGA's banks, and why.
struct Placement {
  std::optional<uint32_t> index{};   // in the topology, which a design settles
  std::vector<std::string> banks{};  // otherwise: one, a group, or none if it is unknown
  report::Site call{};
  const char* remedy = "";  // if that is the wrong place
};

// How a command moves bytes between the two copies of a buffer.
struct Sync {
  enum class Kind {
    kToDevice,
    kToHost,
    kArgument,      // to the device, unless the buffer is resident or write-only
    kArrival,       // none, but the buffer counts as resident from then on
    kRefresh,       // to the host before the command, if the buffer is resident
    kWriteThrough,  // to the device after the command, likewise
  };

  Kind kind;
  const Memory* buffer;
  Rect rect;
};

struct Memory final : ObjectOf<cl_mem, CL_INVALID_MEM_OBJECT> {
  static constexpr const char* kNoun = "memory object";
  ~Memory() override;
  std::string Describe() const override;

  Memory& Root() { return parent ? parent->Root() : *this; }
  bool IsBuffer() const { return type == CL_MEM_OBJECT_BUFFER; }
  size_t Origin() const { return parent ? offset - parent->offset : 0; }
  std::byte* data() const { return storage->data() + offset; }
  Stretch At(const Rect& rect) const {
    return {storage.get(), rect.Shifted(offset), raw(), offset};
  }

  // The same in the host's copy, if it has one. The first may allocate that.
  std::byte* HostData() const;
  Stretch HostAt(const Rect& rect) const;
  bool IsResident() const { return !residences.empty() || (parent && parent->IsResident()); }
  bool IsResidentOn(const Device* device) const {
    return residences.contains(device) || (parent && parent->IsResidentOn(device));
  }

  std::shared_ptr<Context> context;
  std::shared_ptr<Memory> parent;
  cl_mem_object_type type = CL_MEM_OBJECT_BUFFER;
  mutable std::optional<DeviceFault> device_fault;  // what befalls its next use by a command
  cl_mem_flags flags = 0;
  std::vector<cl_mem_properties> properties;
  report::Site created = report::CallScope::Current();

  // Shared with the parent.
  std::shared_ptr<engine::Storage> storage;
  size_t offset = 0;
  size_t size = 0;

  // CL_MEM_USE_HOST_PTR's memory, laid out like data().
  std::byte* host = nullptr;
  bool over_svm = false;

  Copies copies = Copies::kUnspecified;
  std::shared_ptr<HostCopy> host_copy;         // if they are separate; shared with the parent
  mutable std::set<const Device*> residences;  // where commands have put it
  bool is_peer_to_peer = false;
  std::optional<Placement> placement;  // a root's

  // A root's: its place in the order of creation.
  uint64_t number = 0;
  bool in_place = false;  // its storage is `host`
  bool used = false;

  ImageLayout image;
  size_t image_row_pitch = 0;

  // The root has its whole family's, from when a map is enqueued until its unmap is.
  std::vector<Mapping> mappings;

  // The latest unwatched region to be unmapped, so that a use after unmap reads nonsense.
  std::shared_ptr<engine::Storage> unmapped;

  Destructors destructors;
};

struct Sampler final : ObjectOf<cl_sampler, CL_INVALID_SAMPLER> {
  static constexpr const char* kNoun = "sampler";
  std::string Describe() const override { return kNoun; }

  std::shared_ptr<Context> context;
  SamplerState state;
  std::vector<cl_sampler_properties> properties;
};

class VariableBlock;

struct Program final : ObjectOf<cl_program, CL_INVALID_PROGRAM> {
  static constexpr const char* kNoun = "program";
  std::string Describe() const override { return kNoun; }

  enum class Origin { kSource, kBinary, kLink };

  struct Build {
    bool IsExecutable() const {
      return status == CL_BUILD_SUCCESS && module &&
             module->type() == CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    }

    // The module must have variables. Throws std::bad_alloc.
    const std::shared_ptr<VariableBlock>& Variables(engine::Poison& poison) const;

    std::shared_ptr<Device> device;
    cl_build_status status = CL_BUILD_NONE;
    std::string options{};
    std::string log{};
    std::shared_ptr<const engine::Module> module{};
    bool uniform_groups = true;
    bool has_argument_info = false;
    mutable std::shared_ptr<VariableBlock> variables{};  // from when they are first needed
  };

  // Null if the program does not have the device.
  Build* BuildFor(const Device& device);
  Build& RequireBuildFor(const Device& device);

  // The executable for the device, or else for its nearest ancestor. Null if there is none.
  const Build* ExecutableFor(const Device& device);

  // Refuses with CL_INVALID_PROGRAM_EXECUTABLE if no device has one.
  const engine::Module& AnyExecutable() const;

  std::shared_ptr<Context> context;
  Origin origin = Origin::kSource;
  std::string source;
  bool is_offline = false;    // see DeviceControl::CompileOffline
  std::vector<Build> builds;  // one for each device
  size_t kernel_count = 0;
  std::map<const engine::ComputeUnit*, uint64_t> unit_launches;  // how many each has been given
};

struct Kernel final : ObjectOf<cl_kernel, CL_INVALID_KERNEL> {
  static constexpr const char* kNoun = "kernel";

  // One for each of the program's builds, null where that is no executable.
  using Codes = std::vector<std::shared_ptr<const engine::KernelCode>>;

  // At least one of `all_codes` must be there.
  Kernel(std::shared_ptr<Program> owner, Codes all_codes);
  ~Kernel() override;
  std::string Describe() const override;

  // Refuses with CL_INVALID_ARG_INDEX.
  const KernelParameter& ParameterAt(cl_uint index) const;

  // One of the context's devices, which need not be named if it is the only one.
  std::shared_ptr<Device> DeviceOf(const Registry& objects, cl_device_id raw) const;

  // Options and macros may differ between devices. `code` for a device without an executable.
  const std::shared_ptr<const engine::KernelCode>& CodeFor(const Device& device) const;

  // Its own and its arguments'. Saturates.
  cl_ulong LocalBytes(const Device& device) const;

  const std::shared_ptr<Program> program;
  const Codes codes;
  const std::shared_ptr<const engine::KernelCode>
      code;  // the first, for the signature that all share

  // Those of its builds' designs that may run it; none unless the binary is a stand-in. A name in
  // clCreateKernel narrows them, and so does the bank of each buffer that it is given. One must
  // stay.
  std::vector<const engine::ComputeUnit*> units;

  // Handles only: a kernel must not keep its arguments alive.
  std::vector<std::optional<ArgumentRecord>> arguments;
  std::vector<const void*> indirect_svm;  // from clSetKernelExecInfo
};

// Runs `function`, and names the argument in its refusal.
template <class Function>
void AboutArgument(const engine::KernelCode& code, size_t index, const Function& function) {
  try {
    function();
  } catch (Refusal& refusal) {
    refusal.cause = engine::DescribeArgument(code, index) + ": " + refusal.cause;
    throw;
  }
}

struct Event;

struct Queue final : ObjectOf<cl_command_queue, CL_INVALID_COMMAND_QUEUE> {
  static constexpr const char* kNoun = "queue";
  std::string Describe() const override { return kNoun; }

  std::shared_ptr<Context> context;
  std::shared_ptr<Device> device;
  cl_command_queue_properties properties = 0;
  std::vector<cl_queue_properties> property_list;

  // The scheduler's.
  std::list<std::shared_ptr<Event>> pending;  // oldest first
  Event* barrier = nullptr;                   // the latest that is pending
  uint64_t flushed_through = 0;               // a sequence number
  bool has_unseen_failure = false;
  bool has_unseen_failed_barrier = false;
  bool owes_an_error = false;  // a planned failure that no wait or poll has shown
};

// A command, or a user event.
struct Event final : ObjectOf<cl_event, CL_INVALID_EVENT> {
  static constexpr const char* kNoun = "event";
  std::string Describe() const override {
    return queue ? std::string("event of ") + function : "user event";
  }

  bool Ended() const { return status <= CL_COMPLETE; }

  // `kernel "blur"` or "clEnqueueCopyBuffer", until the command has ended.
  std::string Subject() const;

  // For a blocking call, once the event has ended.
  void RequireSuccess() const;

  struct Callback {
    cl_int status;
    raw::EventCallback function;
    void* data;
  };

  // What a command needs until it has ended.
  struct Work {
    CommandRecord record;
    report::Site site;             // of the call that enqueued it, if a wrapper has opened a scope
    std::function<void()> action;  // empty for a command that only orders others
    bool runs_host_code = false;   // so `action` runs outside the lock
    uint64_t duration = 0;
    std::vector<std::shared_ptr<Memory>> memory;
    std::vector<std::shared_ptr<engine::Storage>> svm;
    std::shared_ptr<Launch> launch;     // what `action` runs, for a kernel
    std::span<const std::byte> source;  // the bounds of what a transfer or a fill touches
    std::span<const std::byte> destination;
    bool fills_destination = false;  // with no gaps between rows
    std::shared_ptr<PendingRead> pending_read;
    Stretch from;  // the device's bytes that a command other than a kernel reads, and writes
    Stretch to;
    std::vector<Sync> syncs;

    cl_int planned_failure = CL_COMPLETE;           // the status that it gets in place of running
    std::optional<std::chrono::milliseconds> hang;  // before that; zero for ever

    std::list<std::shared_ptr<Event>>::iterator place;  // in the queue's `pending`
    std::vector<std::shared_ptr<Event>> prerequisites;
    size_t unmet_commands = 0;
    size_t unmet_user_events = 0;
    bool covers_queue = false;         // it comes after every earlier command of its queue
    bool doomed = false;               // a prerequisite has failed
    bool wanted = false;               // something waits for it
    bool rushed = false;               // the schedule runs it as soon as it may
    bool awaited = false;              // a blocking call does
    bool is_past_user_events = false;  // known to wait for none, also through other commands
    std::weak_ptr<const Event> gated;  // an earlier command that was seen to wait for one
    unsigned polls = 0;
    unsigned ticks_watched = 0;
  };

  std::shared_ptr<Context> context;
  std::shared_ptr<Queue> queue;  // null for a user event
  const char* function = nullptr;
  cl_command_type type = CL_COMMAND_USER;
  cl_int status = CL_SUBMITTED;
  bool fails_on_purpose = false;  // by a planned fault, or after a command that does
  std::vector<Callback> callbacks;

  bool profiled = false;
  uint64_t queued = 0;
  uint64_t submitted = 0;
  uint64_t start = 0;
  uint64_t end = 0;

  uint64_t sequence = 0;
  std::vector<std::shared_ptr<Event>> dependants;  // until it has ended
  std::unique_ptr<Work> work;  // null for a user event, and once the command has ended
};

using Events = std::vector<std::shared_ptr<Event>>;

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_OBJECTS_OBJECTS_H_
