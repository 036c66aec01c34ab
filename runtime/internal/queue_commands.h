// Queue's commands on memory, in bytes and without templates.

#ifndef CLRIG_RUNTIME_INTERNAL_QUEUE_COMMANDS_H_
#define CLRIG_RUNTIME_INTERNAL_QUEUE_COMMANDS_H_

#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include "clrig/runtime/image.h"
#include "clrig/runtime/mapping.h"
#include "clrig/runtime/slice.h"

namespace clrig::internal {

struct ElementRegion {
  Region region;
  size_t element_size;
};

template <class Channel>
constexpr std::string_view kColorType = std::is_floating_point_v<Channel> ? "cl_float"
                                        : std::is_signed_v<Channel>       ? "cl_int"
                                                                          : "cl_uint";

// Lives for one command.
class QueueCommands {
 public:
  QueueCommands(const Handle<cl_command_queue>& queue, cl_bool blocking, const Sync& sync)
      : api_(queue.api()), queue_(queue), blocking_(blocking), sync_(sync) {}

  // buffer_commands.cc
  Transfer Read(BufferBytes from, std::span<std::byte> to) const;
  Transfer Write(BufferBytes to, std::span<const std::byte> from) const;
  void Copy(BufferBytes from, BufferBytes to) const;
  void Fill(BufferBytes to, std::span<const std::byte> pattern) const;
  MappedBytes Map(BufferBytes bytes, MapAccess access) const;

  // rect_commands.cc
  Transfer ReadRect(cl_mem from, const Placement& from_place, std::span<std::byte> to,
                    const Placement& to_place, const ElementRegion& region) const;
  Transfer WriteRect(cl_mem to, const Placement& to_place, std::span<const std::byte> from,
                     const Placement& from_place, const ElementRegion& region) const;
  void CopyRect(cl_mem from, const Placement& from_place, cl_mem to, const Placement& to_place,
                const ElementRegion& region) const;
  void FillRect(BufferBytes to, const Placement& place, const Region& region,
                std::span<const std::byte> pattern) const;

  // image_commands.cc
  Transfer ReadImage(const Image& from, const Box& box, std::span<std::byte> to,
                     const Pitches& pitches) const;
  Transfer WriteImage(const Image& to, const Box& box, std::span<const std::byte> from,
                      const Pitches& pitches) const;
  void CopyImage(const Image& from, const Box& box, const Image& to, const Origin& origin) const;
  void FillImage(const Image& to, const Box& box, const void* color,
                 std::string_view color_type) const;
  void CopyImageToBuffer(const Image& from, const Box& box, BufferBytes to) const;
  void CopyBufferToImage(BufferBytes from, const Image& to, const Box& box) const;
  std::pair<MappedBytes, Pitches> MapImage(const Image& image, const Box& box, MapAccess access,
                                           size_t pixel_size) const;

  // svm_commands.cc
  Transfer Read(SvmBytes from, std::span<std::byte> to) const;
  Transfer Write(SvmBytes to, std::span<const std::byte> from) const;
  void Copy(SvmBytes from, SvmBytes to) const;
  void Fill(SvmBytes to, std::span<const std::byte> pattern) const;
  MappedBytes Map(SvmBytes bytes, MapAccess access) const;
  void Migrate(SvmBytes bytes, cl_mem_migration_flags flags) const;
  void Free(void* pointer) const;

 private:
  static void CheckSameSize(size_t from, size_t to, std::string_view call);
  Transfer CopySvm(void* to, size_t to_size, const void* from, size_t from_size) const;

  Api& api_;
  const Handle<cl_command_queue>& queue_;
  cl_bool blocking_;
  const Sync& sync_;
};

}  // namespace clrig::internal

#endif  // CLRIG_RUNTIME_INTERNAL_QUEUE_COMMANDS_H_
