#include "fakes/report/internal/rule_summaries.h"

#include <map>

#include "clrig/fakes/report/rules.h"

namespace clrig::internal::report {
namespace {
namespace summary {

constexpr std::string_view kReadWriteRace =
    "Nothing orders two commands, and one writes bytes that the other reads.";
constexpr std::string_view kWriteWriteRace =
    "Nothing orders two commands that write the same bytes.";
constexpr std::string_view kConcurrentUse =
    "Unordered commands use overlapping memory objects, and one writes.";
constexpr std::string_view kOrderedByPoll = "Only a poll of an event's status orders two commands.";
constexpr std::string_view kProfilingTooEarly = "A command's times are read before it is complete.";
constexpr std::string_view kKernelSharedByThreads =
    "Two threads use one kernel object, and one changes it.";
constexpr std::string_view kDependsOnSchedule =
    "The outcome depends on when a command or a work-item runs.";
constexpr std::string_view kReadNotWaited =
    "The destination of a read is used before the read is complete.";
constexpr std::string_view kMapNotWaited =
    "The pointer from a map is used before the map is complete.";
constexpr std::string_view kWriteSourceChanged =
    "The source of a pending write is changed or freed.";
constexpr std::string_view kHostPtrNotMapped =
    "The host's memory behind a buffer is used without a map.";
constexpr std::string_view kHostPtrOverlap =
    "Commands use two buffers that lie over the same host memory.";
constexpr std::string_view kMissingMigration = "The copy of a buffer that is out of date is used.";
constexpr std::string_view kSvmNotMapped =
    "The host touches coarse-grained SVM that is not mapped.";
constexpr std::string_view kUsedWhileMapped = "A command uses an object that is mapped.";
constexpr std::string_view kUseAfterUnmap = "A mapped pointer is used after its unmap.";
constexpr std::string_view kMapOverrun = "An access goes past an end of a mapped region.";
constexpr std::string_view kWriteThroughReadMap = "The host writes through a mapping for reading.";
constexpr std::string_view kUninitializedMemory = "A value that nothing has written is used.";
constexpr std::string_view kArgumentIndex = "An argument is set that the kernel does not have.";
constexpr std::string_view kArgumentSize = "An argument's size does not fit its parameter.";
constexpr std::string_view kArgumentKind = "An argument is of the wrong kind for its parameter.";
constexpr std::string_view kArgumentUnset =
    "A kernel is launched with an argument that was never set.";
constexpr std::string_view kArgumentReleased =
    "A kernel is launched with an argument that has been released.";
constexpr std::string_view kArgumentAliased = "Two arguments that must be apart share memory.";
constexpr std::string_view kWrongBank =
    "A buffer is in a memory bank that its argument is not connected to.";
constexpr std::string_view kInvalidSvmPointer =
    "A pointer given as SVM is not within an allocation.";
constexpr std::string_view kMisalignedPointer = "A pointer is not aligned as its use requires.";
constexpr std::string_view kEventInOwnWaitList = "A command's event overwrites its own wait list.";
constexpr std::string_view kReadOnlyWritten = "A kernel writes memory that is read-only.";
constexpr std::string_view kKernelOutOfBounds = "A kernel reads or writes outside its memory.";
constexpr std::string_view kKernelFailed = "A kernel has crashed, or has not ended.";
constexpr std::string_view kUnmetNanOrInfinity =
    "A NaN or an infinity is expected of a build that need not give one.";
constexpr std::string_view kCallbackThrew = "An exception has left a callback.";
constexpr std::string_view kRefusedCall = "The device refused a call as invalid.";
constexpr std::string_view kBuildFailed = "A program's source does not build.";
constexpr std::string_view kWorkItemRace =
    "Work-items touch the same memory with nothing to order them, and one writes.";
constexpr std::string_view kBarrierDivergence =
    "The work-items of a group do not all reach the same barrier.";
constexpr std::string_view kAsyncCopyNotWaited = "A kernel does not wait for an asynchronous copy.";
constexpr std::string_view kKernelMisaligned =
    "A kernel accesses memory through a misaligned pointer.";
constexpr std::string_view kWriteOnlyRead = "A kernel reads memory that is write-only.";
constexpr std::string_view kLeak = "An object is never released.";
constexpr std::string_view kDoubleRelease =
    "An object is released more often than it was made and retained.";
constexpr std::string_view kInvalidRelease = "What is released is not an object of that type.";
constexpr std::string_view kUseAfterRelease = "A handle is used after its last release.";
constexpr std::string_view kReleaseBeforeUserEvent =
    "An object is released while commands wait for a user event.";
constexpr std::string_view kReleasedWhileMapped = "An object is released while it is mapped.";
constexpr std::string_view kUserEventNeverSet =
    "Something waits for a user event that is never set.";
constexpr std::string_view kMissingFlush =
    "Something waits for a command whose queue was never flushed.";
constexpr std::string_view kBlockingInCallback = "A callback makes a call that may block.";
constexpr std::string_view kStreamDeadlock = "Kernels wait on streams for ever.";
constexpr std::string_view kWorkGroupSize =
    "A work-group's size does not suit the device, the kernel or the range.";
constexpr std::string_view kLocalMemorySize =
    "A kernel needs more local memory than the device has.";
constexpr std::string_view kKernelResources =
    "A kernel needs more of a resource than the device has.";
constexpr std::string_view kBuildOption = "A build option is not one that every device takes.";
constexpr std::string_view kAllocationSize = "An allocation is larger than the device allows.";
constexpr std::string_view kSubBufferAlignment =
    "A sub-buffer's origin is not aligned for the device.";
constexpr std::string_view kUnlistedFeature =
    "A kernel uses a version or a feature that its device does not list.";
constexpr std::string_view kNotChecked = "clrig had to leave something unchecked.";
constexpr std::string_view kCrashOnError = "The program crashes when a call fails.";
constexpr std::string_view kHangOnError = "The program hangs when a call fails.";
constexpr std::string_view kSwallowedError =
    "The program reports success though a call has failed.";

}  // namespace summary
}  // namespace

std::string_view SummaryOfRule(std::string_view name) {
#define CLRIG_SUMMARY(constant, name, kind) {name, summary::constant},
  const std::map<std::string_view, std::string_view> summaries = {CLRIG_RULES(CLRIG_SUMMARY)};
#undef CLRIG_SUMMARY
  const auto found = summaries.find(name);
  return found == summaries.end() ? name : found->second;
}

}  // namespace clrig::internal::report
