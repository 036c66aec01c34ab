#include "fakes/check/rules/svm_pointers.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "fakes/check/state/host_bytes.h"

namespace clrig::internal::check {
namespace {

constexpr const char* kInsideFix = "keep the range inside the allocation; both sizes are in bytes";

}  // namespace

bool IsSvmFree(const Command& command) {
  return command.kind == Command::Kind::kOther &&
         std::string_view(command.site.function) == "clEnqueueSVMFree";
}

void SvmPointers::Allocated(const std::shared_ptr<Memory>& allocation) {
  const Range extent = allocation->Extent();
  auto first = graves_.lower_bound(extent.begin);
  if (first != graves_.begin() && std::prev(first)->second.end > extent.begin) --first;
  graves_.erase(first, graves_.lower_bound(extent.end));
  frees_.erase(extent.begin);
  live_[extent.begin] = allocation;
}

void SvmPointers::Overlay(const std::shared_ptr<Memory>& buffer) {
  if (buffer->size == 0) return;
  Buffer& entry = buffers_[buffer.get()];
  entry = {buffer, buffer_extents_.Insert(buffer->Extent(), &entry)};
}

void SvmPointers::Released(Object& object) {
  if (object.type != Type::kMemory) return;
  auto& memory = static_cast<Memory&>(object);
  if (const auto entry = buffers_.extract(&memory)) buffer_extents_.Erase(entry.mapped().place);
}

void SvmPointers::Freed(const Memory& allocation, const CommandPtr& command) {
  if (!command) {
    frees_.erase(allocation.offset);
    return Bury(allocation, report::CallScope::Current());
  }
  frees_[allocation.offset] = {command, failures_seen_};
  if (command->was_issued) Bury(allocation, command->site);
}

bool SvmPointers::FreeMayHaveFailed(size_t address) const {
  const auto found = frees_.find(address);
  if (found == frees_.end()) return false;
  const auto& [command, failures_before] = found->second;
  if (command->cancelled) return true;
  // On a real device, a failure may end any command of its context.
  return failures_before < failures_seen_ &&
         (!simulated_ || (command->IsKnownComplete() && command->run == Command::Run::kNotYet));
}

// From now on it may be freed at any moment.
void SvmPointers::Bury(const Memory& allocation, const Site& site) {
  buffer_extents_.ForEach(allocation.Extent(), [&](const Buffer* entry) {
    const Memory& buffer = *entry->memory;
    reporter_.Report(
        {Rule::kUseAfterRelease, Severity::kWarning, site.stack.id(), buffer.created.stack.id()},
        [&](Finding& finding) {
          finding.message =
              allocation.Name() + " is freed while " + buffer.Name() + " still lies over it";
          finding.objects = {{allocation.Name()}, {buffer.Name()}};
          finding.calls = {site.As("freed by"), buffer.created.As(buffer.Name() + " made by")};
          finding.fix = "release the buffer first";
        });
    return true;
  });
  graves_[allocation.offset] = {allocation.Extent().end, allocation.Name(), allocation.created,
                                site};
  live_.erase(allocation.offset);
}

std::shared_ptr<Memory> SvmPointers::Find(size_t address) const {
  const auto after = live_.upper_bound(address);
  if (after == live_.begin()) return nullptr;
  const std::shared_ptr<Memory>& allocation = std::prev(after)->second;
  return address < allocation->Extent().end ? allocation : nullptr;
}

bool SvmPointers::Check(size_t address, size_t size, Need need, const Context* context) {
  if (address == 0) return true;
  // A kernel may be given the end of an allocation.
  std::shared_ptr<Memory> allocation = Find(address);
  if (!allocation && size == 0 && need == Need::kSvm) allocation = Find(address - 1);
  if (!allocation) {
    if (FindGrave(address) != graves_.end()) return CheckNotFreed(address, nullptr);
    if (const auto next = live_.upper_bound(address);
        next != live_.end() && next->first - address < size) {
      Report(Severity::kError, next->second.get(),
             "a range of size " + std::to_string(size) + " begins at byte -" +
                 std::to_string(next->first - address) + " of " + next->second->Name(),
             kInsideFix);
      return false;
    }
    // A real device may take any of the host's memory, or what an extension has allocated.
    if (need < Need::kSvm || !simulated_) return true;
    const bool is_free = need == Need::kAllocation;
    Report(is_free ? Severity::kError : Severity::kWarning, nullptr,
           "the pointer does not come from clSVMAlloc",
           is_free ? "free only what clSVMAlloc has returned"
                   : "allocate it with clSVMAlloc, since few devices share all the host's memory");
    return !is_free;
  }
  const size_t offset = address - allocation->offset;
  if (need != Need::kAnyMemory && context != nullptr && allocation->context &&
      allocation->context.get() != context) {
    Report(Severity::kError, allocation.get(),
           allocation->Name() + " belongs to " + allocation->context->Name() + ", but is used in " +
               context->Name(),
           "allocate it in the context that uses it, or go through the host's memory");
  } else if (need == Need::kAllocation && offset != 0) {
    Report(Severity::kError, allocation.get(),
           "the pointer to free is byte " + std::to_string(offset) + " of " + allocation->Name(),
           "free the pointer that clSVMAlloc has returned");
  } else if (size > allocation->size - offset) {
    Report(Severity::kError, allocation.get(),
           "a range of size " + std::to_string(size) + " from byte " + std::to_string(offset) +
               " overruns " + allocation->Name() + ", of size " + std::to_string(allocation->size),
           kInsideFix);
  } else {
    return true;
  }
  return false;
}

SvmPointers::Graves::const_iterator SvmPointers::FindGrave(size_t address) const {
  const auto after = graves_.upper_bound(address);
  return after != graves_.begin() && address < std::prev(after)->second.end ? std::prev(after)
                                                                            : graves_.end();
}

// `user` is null for the current call.
bool SvmPointers::CheckNotFreed(size_t address, const Command* user) {
  const auto found = FindGrave(address);
  if (found == graves_.end() || FreeMayHaveFailed(found->first)) return true;
  const Grave& grave = found->second;
  // Otherwise the addresses may be the program's by now.
  const auto free = frees_.find(found->first);
  const bool is_pending =
      free != frees_.end() && free->second.command->state != Command::State::kDone;
  const bool is_certain = is_pending && (simulated_ || (user != nullptr && user->accepted));
  if (!is_certain && !ReadableBytes({address, address + 1}).empty()) return true;
  const Site site = user != nullptr ? user->site : report::CallScope::Current();
  reporter_.Report({Rule::kUseAfterRelease, simulated_ ? Severity::kError : Severity::kWarning,
                    site.stack.id(), grave.freed.stack.id()},
                   [&](Finding& finding) {
                     finding.message = grave.name + " is used after it is freed";
                     finding.objects = {{grave.name}};
                     finding.calls = {site.As("used by"), grave.freed.As("freed by"),
                                      grave.created.As("made by")};
                     finding.fix = "free it after its last use";
                   });
  return !simulated_;
}

void SvmPointers::Enqueued(const Command& command) {
  for (const Access& access : command.accesses) {
    if (access.memory && access.memory->IsOverSvm()) CheckOverlap(access);
  }
}

void SvmPointers::Issued(Command& command) {
  for (const Access& access : command.accesses) {
    const Memory* const memory = access.memory.get();
    if (memory == nullptr || (memory->type != Type::kSvm && !memory->IsOverSvm())) continue;
    if (IsSvmFree(command)) {
      command.is_followed = true;
      // Otherwise its call may yet be refused.
      if (command.accepted) Bury(*memory, command.site);
      continue;
    }
    // A kernel need not follow each pointer that it may, and the launch names a freed argument.
    const bool is_indirect = command.kernel && access.argument >= command.kernel->parameters.size();
    if (!is_indirect && (command.accepted || !memory->IsGone()))
      CheckNotFreed(access.range.begin, &command);
  }
}

void SvmPointers::CheckOverlap(const Access& access) {
  const auto found = buffers_.find(&access.memory->Root());
  if (found == buffers_.end()) return;
  Buffer& own = found->second;
  const Command& user = *access.command;
  own.last_use = user.site.serial;
  own.was_written |= access.writes;
  buffer_extents_.ForEach(own.memory->Extent(), [&](const Buffer* other) {
    const Memory& first = *other->memory;
    const Memory& second = *own.memory;
    // One that is not used once the other is made has merely not been released yet. Images may
    // interleave their rows.
    if (other == &own || other->last_use < second.created.serial || !first.IsBuffer() ||
        !second.IsBuffer())
      return true;
    const bool is_certain =
        own.was_written || other->was_written || other->last_use == own.last_use;
    const uintptr_t one = first.created.stack.id();
    const uintptr_t another = second.created.stack.id();
    reporter_.Report({Rule::kHostPtrOverlap, is_certain ? Severity::kError : Severity::kWarning,
                      std::min(one, another), std::max(one, another)},
                     [&](Finding& finding) {
                       finding.message = "commands use " + first.Name() + " and " + second.Name() +
                                         ", which lie over the same SVM";
                       finding.objects = {{first.Name()}, {second.Name()}};
                       finding.calls = {user.As("used by"),
                                        first.created.As(first.Name() + " made by"),
                                        second.created.As(second.Name() + " made by")};
                       finding.fix = "make one buffer over the memory, and sub-buffers of it";
                     });
    return false;
  });
}

void SvmPointers::UnmapHasNoMap(const Memory& allocation) {
  if ((allocation.flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0) return;
  Report(Severity::kWarning, &allocation,
         "no map of " + allocation.Name() + " is open at the pointer that is unmapped",
         "unmap once for each map, with the pointer that the map was given");
}

void SvmPointers::Report(Severity severity, const Memory* allocation, const std::string& message,
                         const char* fix) {
  const Site site = report::CallScope::Current();
  reporter_.Report({Rule::kInvalidSvmPointer, severity, site.stack.id()}, [&](Finding& finding) {
    finding.message = message;
    finding.calls = {site.As("used by")};
    finding.fix = fix;
    if (allocation == nullptr) return;
    finding.objects = {{allocation->Name()}};
    finding.calls.push_back(allocation->created.As("made by"));
  });
}

}  // namespace clrig::internal::check
