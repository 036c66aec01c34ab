// Mono walks its own stack for whoever embeds it. It knows lines only under --debug, which the
// command asks for in the program's environment.

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "clrig/fakes/report/lasting_table.h"
#include "fakes/scripts/runtimes/runtimes.h"

namespace clrig::internal::scripts {
namespace {

constinit report::LastingTable<Finding::Frame> mono_frames;

class Mono final : public Runtime {
 public:
  bool LookUpFunctions() {
    return LookUp("mono_domain_get", domain_) && LookUp("mono_stack_walk_no_il", walk_) &&
           LookUp("mono_threads_enter_gc_unsafe_region", enter_) &&
           LookUp("mono_threads_exit_gc_unsafe_region", leave_) &&
           LookUp("mono_method_get_name", method_name_) &&
           LookUp("mono_method_get_class", class_of_) &&
           LookUp("mono_method_get_header", header_of_) &&
           LookUp("mono_method_header_get_code", code_of_) &&
           LookUp("mono_metadata_free_mh", free_header_) &&
           LookUp("mono_class_get_name", class_name_) &&
           LookUp("mono_class_get_namespace", namespace_of_) &&
           LookUp("mono_class_get_nesting_type", outer_class_of_) &&
           LookUp("mono_class_get_image", image_of_) &&
           LookUp("mono_image_get_filename", path_of_) &&
           LookUp("mono_debug_lookup_source_location", locate_) &&
           LookUp("mono_debug_free_source_location", free_location_);
  }

  void Walk(std::span<const uintptr_t> native, report::ScriptFrames& frames) const override {
    if (!IsCalledByGeneratedCode(native) || domain_() == nullptr) return;
    // A thread that has left for native code must say that it is back, or Mono's locks abort.
    void* mark = nullptr;
    void* const cookie = enter_(&mark);
    Walker walker{*this, frames};
    walk_(Visit, &walker);
    leave_(cookie, &mark);
  }

 private:
  using Handle = void*;

  struct Location {
    const char* file;
    uint32_t line, column, il_offset;
  };

  struct Walker {
    const Mono& mono;
    report::ScriptFrames& frames;
  };

  // Returns whether to stop.
  static int32_t Visit(Handle method, int32_t offset, int32_t /*il_offset*/, int32_t is_managed,
                       void* argument) {
    if (is_managed == 0) return 0;
    const auto& [mono, frames] = *static_cast<Walker*>(argument);
    // A domain that is unloaded leaves its addresses to other methods.
    uint64_t key = std::hash<std::string_view>()(mono.method_name_(method));
    key = report::Mix(key, reinterpret_cast<uintptr_t>(method));
    key = report::Mix(key, static_cast<uint32_t>(offset));
    const auto describe = [&] { return FrameOf(mono.Describe(method, offset)); };
    return frames.Add(mono_frames.FindOrMake(key, describe)) ? 0 : 1;
  }

  std::string FullNameOf(Handle type) const {
    Handle outer = outer_class_of_(type);
    const std::string scope = outer != nullptr ? FullNameOf(outer) : namespace_of_(type);
    return (scope.empty() ? "" : scope + '.') + class_name_(type);
  }

  ManagedCall Describe(Handle method, int32_t offset) const {
    Handle type = class_of_(method);
    const char* const path = path_of_(image_of_(type));
    ManagedCall call{.method = FullNameOf(type) + '.' + method_name_(method),
                     .assembly = path != nullptr ? path : "",
                     .offset = static_cast<uint32_t>(offset)};
    if (Handle header = header_of_(method)) {
      code_of_(header, &call.code_size, nullptr);
      free_header_(header);
    }
    if (Location* const location = locate_(method, call.offset, domain_())) {
      call.file = location->file != nullptr ? location->file : "";
      call.line = static_cast<int>(location->line);
      call.offset = location->il_offset;
      free_location_(location);
    }
    return call;
  }

  Handle (*domain_)() = nullptr;
  void (*walk_)(decltype(&Visit) visit, void* argument) = nullptr;
  void* (*enter_)(void** mark) = nullptr;
  void (*leave_)(void* cookie, void** mark) = nullptr;
  const char* (*method_name_)(Handle method) = nullptr;
  Handle (*class_of_)(Handle method) = nullptr;
  Handle (*header_of_)(Handle method) = nullptr;
  const void* (*code_of_)(Handle header, uint32_t* size, uint32_t* stack_size) = nullptr;
  void (*free_header_)(Handle header) = nullptr;
  const char* (*class_name_)(Handle type) = nullptr;
  const char* (*namespace_of_)(Handle type) = nullptr;
  Handle (*outer_class_of_)(Handle type) = nullptr;
  Handle (*image_of_)(Handle type) = nullptr;
  const char* (*path_of_)(Handle image) = nullptr;
  Location* (*locate_)(Handle method, uint32_t offset, Handle domain) = nullptr;
  void (*free_location_)(Location* location) = nullptr;
};

}  // namespace

void FindMono(Runtimes& runtimes) {
  if (auto mono = std::make_unique<Mono>(); mono->LookUpFunctions())
    runtimes.known.push_back(std::move(mono));
}

}  // namespace clrig::internal::scripts
