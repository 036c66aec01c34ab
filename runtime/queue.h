// A command queue, and every command.
//
//   clrig::Queue queue(context, device);
//   queue.Write(x, input);
//   queue.Launch(saxpy.SetArgs(2.0F, x, y), x.size());
//   std::vector<float> result = queue.Read(y);
//
// Each command ends with a Sync: the events to wait for, and where to put its own. A command that
// touches host memory blocks, and its Async twin returns a guard for that memory. No other command
// blocks. Several threads may enqueue at once.

#ifndef CLRIG_RUNTIME_QUEUE_H_
#define CLRIG_RUNTIME_QUEUE_H_

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "clrig/runtime/buffer.h"
#include "clrig/runtime/image.h"
#include "clrig/runtime/internal/queue_commands.h"
#include "clrig/runtime/kernel.h"
#include "clrig/runtime/mapping.h"
#include "clrig/runtime/nd_range.h"
#include "clrig/runtime/svm_buffer.h"

namespace clrig {

class Queue : public Handle<cl_command_queue> {
  template <class Range>
  // NOLINTNEXTLINE(readability-redundant-typename): Clang before 16 needs it
  using Element = typename Range::value_type;

 public:
  using Handle::Handle;

  // Works on every version of OpenCL.
  Queue(const Context& context, const Device& device, cl_command_queue_properties properties = 0);

  // OpenCL 2.0's form: pairs of name and value, without a terminator.
  static Queue WithProperties(const Context& context, const Device& device,
                              std::vector<cl_queue_properties> properties);

  // OpenCL 1.0's call. Returns the properties as they were. Most later platforms refuse it with
  // CL_INVALID_OPERATION.
  cl_command_queue_properties SetProperty(cl_command_queue_properties properties,
                                          bool enable) const;

  void Flush() const;
  void Finish() const;

  // With no events to wait for, both wait for all earlier commands. A barrier also holds back
  // later ones.
  void Marker(const Sync& sync = {}) const;
  void Barrier(const Sync& sync = {}) const;

  // Two overloads, so that the commonest launch does not pay for building an empty Sync.
  void Launch(const Kernel& kernel, const NDRange& range = {}) const {
    EnqueueKernel(kernel, range, 0, nullptr, nullptr);
  }
  void Launch(const Kernel& kernel, const NDRange& range, const Sync& sync) const {
    cl_event event = nullptr;
    EnqueueKernel(kernel, range, sync.after.size(), sync.after.data(),
                  sync.event == nullptr ? nullptr : &event);
    if (sync.event != nullptr) *sync.event = Event(api(), event, Ownership::kAdopt);
  }

  // ---- Buffers, SVM buffers and their slices. Both sides must have the same size.

  template <DeviceRange From>
  std::vector<Element<From>> Read(const From& from, const Sync& sync = {}) const {
    std::vector<Element<From>> values(from.size());
    Read(from, std::span(values), sync);
    return values;
  }
  template <DeviceRange From>
  void Read(const From& from, std::span<Element<From>> to, const Sync& sync = {}) const {
    Blocking(sync).Read(from.bytes(), std::as_writable_bytes(to)).Wait();
  }
  template <DeviceRange From>
  Transfer ReadAsync(const From& from, LastingSpan<Element<From>> to, const Sync& sync = {}) const {
    return Async(sync).Read(from.bytes(), std::as_writable_bytes(to));
  }

  template <DeviceRange To>
  void Write(const To& to, std::span<const Element<To>> from, const Sync& sync = {}) const {
    Blocking(sync).Write(to.bytes(), std::as_bytes(from)).Wait();
  }
  template <DeviceRange To>
  Transfer WriteAsync(const To& to, LastingSpan<const Element<To>> from,
                      const Sync& sync = {}) const {
    return Async(sync).Write(to.bytes(), std::as_bytes(from));
  }

  template <DeviceRange From, DeviceRange To>
    requires std::same_as<Element<From>, Element<To>>
  void Copy(const From& from, const To& to, const Sync& sync = {}) const {
    Async(sync).Copy(from.bytes(), to.bytes());
  }

  // The element's size must be a power of two, up to 128 bytes.
  template <DeviceRange To>
  void Fill(const To& to, const Element<To>& value, const Sync& sync = {}) const {
    Async(sync).Fill(to.bytes(), std::as_bytes(std::span(&value, 1)));
  }

  template <MapAccess kAccess = MapAccess::kReadWrite, DeviceRange Range>
  Mapping<MappedElement<kAccess, Element<Range>>> Map(const Range& range,
                                                      const Sync& sync = {}) const {
    return {Blocking(sync).Map(range.bytes(), kAccess), range.size()};
  }
  template <MapAccess kAccess = MapAccess::kReadWrite, DeviceRange Range>
  Mapping<MappedElement<kAccess, Element<Range>>> MapAsync(const Range& range,
                                                           const Sync& sync = {}) const {
    return {Async(sync).Map(range.bytes(), kAccess), range.size()};
  }

  // ---- Rectangles in buffers.

  template <class T>
  void ReadRect(const Buffer<T>& from, const Placement& from_place,
                std::span<std::type_identity_t<T>> to, const Placement& to_place,
                const Region& region, const Sync& sync = {}) const {
    Blocking(sync)
        .ReadRect(from.get(), from_place, std::as_writable_bytes(to), to_place, {region, sizeof(T)})
        .Wait();
  }
  template <class T>
  Transfer ReadRectAsync(const Buffer<T>& from, const Placement& from_place,
                         LastingSpan<std::type_identity_t<T>> to, const Placement& to_place,
                         const Region& region, const Sync& sync = {}) const {
    return Async(sync).ReadRect(from.get(), from_place, std::as_writable_bytes(to), to_place,
                                {region, sizeof(T)});
  }

  template <class T>
  void WriteRect(const Buffer<T>& to, const Placement& to_place,
                 std::span<const std::type_identity_t<T>> from, const Placement& from_place,
                 const Region& region, const Sync& sync = {}) const {
    Blocking(sync)
        .WriteRect(to.get(), to_place, std::as_bytes(from), from_place, {region, sizeof(T)})
        .Wait();
  }
  template <class T>
  Transfer WriteRectAsync(const Buffer<T>& to, const Placement& to_place,
                          LastingSpan<const std::type_identity_t<T>> from,
                          const Placement& from_place, const Region& region,
                          const Sync& sync = {}) const {
    return Async(sync).WriteRect(to.get(), to_place, std::as_bytes(from), from_place,
                                 {region, sizeof(T)});
  }

  template <class T>
  void CopyRect(const Buffer<T>& from, const Placement& from_place, const Buffer<T>& to,
                const Placement& to_place, const Region& region, const Sync& sync = {}) const {
    Async(sync).CopyRect(from.get(), from_place, to.get(), to_place, {region, sizeof(T)});
  }

  // OpenCL has no such command, so this is a fill for each row; the event covers them all.
  template <class T>
  void FillRect(const Buffer<T>& to, const Placement& place, const Region& region,
                const std::type_identity_t<T>& value, const Sync& sync = {}) const {
    Async(sync).FillRect(to.bytes(), place, region, std::as_bytes(std::span(&value, 1)));
  }

  // ---- Images. Host memory may be larger than the box needs.

  template <HostRange To>
  void ReadImage(const Image& from, const Box& box, To&& to, const Pitches& pitches = {},
                 const Sync& sync = {}) const {
    Blocking(sync).ReadImage(from, box, std::as_writable_bytes(std::span(to)), pitches).Wait();
  }
  template <LastingRange To>
  Transfer ReadImageAsync(const Image& from, const Box& box, To&& to, const Pitches& pitches = {},
                          const Sync& sync = {}) const {
    return Async(sync).ReadImage(from, box, std::as_writable_bytes(std::span(to)), pitches);
  }

  template <HostRange From>
  void WriteImage(const Image& to, const Box& box, const From& from, const Pitches& pitches = {},
                  const Sync& sync = {}) const {
    Blocking(sync).WriteImage(to, box, std::as_bytes(std::span(from)), pitches).Wait();
  }
  template <LastingRange From>
  Transfer WriteImageAsync(const Image& to, const Box& box, From&& from,
                           const Pitches& pitches = {}, const Sync& sync = {}) const {
    return Async(sync).WriteImage(to, box, std::as_bytes(std::span(from)), pitches);
  }

  void CopyImage(const Image& from, const Box& box, const Image& to, const Origin& origin = {},
                 const Sync& sync = {}) const {
    Async(sync).CopyImage(from, box, to, origin);
  }

  // `color` is RGBA: cl_int or cl_uint for the formats of such integers, and else cl_float. Another
  // type is refused, since the driver would take its bits for a color.
  template <class Channel>
    requires std::same_as<Channel, cl_float> || std::same_as<Channel, cl_int> ||
             std::same_as<Channel, cl_uint>
  void FillImage(const Image& to, const Box& box, const std::array<Channel, 4>& color,
                 const Sync& sync = {}) const {
    Async(sync).FillImage(to, box, color.data(), internal::kColorType<Channel>);
  }

  template <DeviceRange To>
  void CopyImageToBuffer(const Image& from, const Box& box, const To& to,
                         const Sync& sync = {}) const {
    Async(sync).CopyImageToBuffer(from, box, to.bytes());
  }
  template <DeviceRange From>
  void CopyBufferToImage(const From& from, const Image& to, const Box& box,
                         const Sync& sync = {}) const {
    Async(sync).CopyBufferToImage(from.bytes(), to, box);
  }

  template <class Pixel, MapAccess kAccess = MapAccess::kReadWrite>
  ImageMapping<MappedElement<kAccess, Pixel>> MapImage(const Image& image, const Box& box,
                                                       const Sync& sync = {}) const {
    auto [bytes, pitches] = Blocking(sync).MapImage(image, box, kAccess, sizeof(Pixel));
    return {std::move(bytes), box.region, pitches};
  }
  template <class Pixel, MapAccess kAccess = MapAccess::kReadWrite>
  ImageMapping<MappedElement<kAccess, Pixel>> MapImageAsync(const Image& image, const Box& box,
                                                            const Sync& sync = {}) const {
    auto [bytes, pitches] = Async(sync).MapImage(image, box, kAccess, sizeof(Pixel));
    return {std::move(bytes), box.region, pitches};
  }

  // ---- Moving and freeing memory.

  // Moves memory to this queue's device, or with CL_MIGRATE_MEM_OBJECT_HOST to the host.
  void Migrate(const std::vector<std::reference_wrapper<const Memory>>& objects,
               cl_mem_migration_flags flags = 0, const Sync& sync = {}) const;

  // The same through cl_ext_migrate_memobject. Throws MissingExtensionError.
  void MigrateExt(const std::vector<std::reference_wrapper<const Memory>>& objects,
                  cl_mem_migration_flags_ext flags = 0, const Sync& sync = {}) const;

  template <DeviceRange Svm>
  void MigrateSvm(const Svm& svm, cl_mem_migration_flags flags = 0, const Sync& sync = {}) const {
    Async(sync).Migrate(svm.bytes(), flags);
  }

  // Frees the memory as a command. `svm` keeps it if the command is refused.
  template <class T>
  void Free(SvmBuffer<T>&& svm, const Sync& sync = {}) const {
    Async(sync).Free(svm.get());
    static_cast<void>(svm.Detach());
  }

 private:
  void EnqueueKernel(const Kernel& kernel, const NDRange& range, cl_uint wait_count,
                     const cl_event* wait_list, cl_event* event) const {
    const cl_int code = api().clEnqueueNDRangeKernel(
        get(), kernel.get(), range.dimensions(),
        range.has_offset() ? range.offset().data() : nullptr, range.global().data(),
        range.has_local() ? range.local().data() : nullptr, wait_count, wait_list, event);
    if (code != CL_SUCCESS) [[unlikely]]
      ThrowBadLaunch(code, kernel, range);
  }
  [[noreturn]] void ThrowBadLaunch(cl_int code, const Kernel& kernel, const NDRange& range) const;

  internal::QueueCommands Blocking(const Sync& sync) const { return {*this, CL_TRUE, sync}; }
  internal::QueueCommands Async(const Sync& sync) const { return {*this, CL_FALSE, sync}; }
};

}  // namespace clrig

#endif  // CLRIG_RUNTIME_QUEUE_H_
