// The one list of rules. Their names are stable, since users' suppressions hold them.

#ifndef CLRIG_FAKES_REPORT_RULES_H_
#define CLRIG_FAKES_REPORT_RULES_H_

#include <string>

#include "clrig/fakes/report/finding.h"

// clang-format off
#define CLRIG_RULES(X)                                                  \
  X(kReadWriteRace,          "read-write-race",           "ordering")   \
  X(kWriteWriteRace,         "write-write-race",          "ordering")   \
  X(kConcurrentUse,          "concurrent-use",            "ordering")   \
  X(kOrderedByPoll,          "ordered-by-poll",           "ordering")   \
  X(kProfilingTooEarly,      "profiling-too-early",       "ordering")   \
  X(kKernelSharedByThreads,  "kernel-shared-by-threads",  "ordering")   \
  X(kDependsOnSchedule,      "depends-on-schedule",       "ordering")   \
  X(kReadNotWaited,          "read-not-waited",           "copy-back")  \
  X(kMapNotWaited,           "map-not-waited",            "copy-back")  \
  X(kWriteSourceChanged,     "write-source-changed",      "copy-back")  \
  X(kHostPtrNotMapped,       "host-ptr-not-mapped",       "copy-back")  \
  X(kHostPtrOverlap,         "host-ptr-overlap",          "copy-back")  \
  X(kMissingMigration,       "missing-migration",         "copy-back")  \
  X(kSvmNotMapped,           "svm-not-mapped",            "copy-back")  \
  X(kUsedWhileMapped,        "used-while-mapped",         "copy-back")  \
  X(kUseAfterUnmap,          "use-after-unmap",           "copy-back")  \
  X(kMapOverrun,             "map-overrun",               "copy-back")  \
  X(kWriteThroughReadMap,    "write-through-read-map",    "copy-back")  \
  X(kUninitializedMemory,    "uninitialized-memory",      "copy-back")  \
  X(kArgumentIndex,          "argument-index",            "binding")    \
  X(kArgumentSize,           "argument-size",             "binding")    \
  X(kArgumentKind,           "argument-kind",             "binding")    \
  X(kArgumentUnset,          "argument-unset",            "binding")    \
  X(kArgumentReleased,       "argument-released",         "binding")    \
  X(kArgumentAliased,        "argument-aliased",          "binding")    \
  X(kWrongBank,              "wrong-bank",                "binding")    \
  X(kInvalidSvmPointer,      "invalid-svm-pointer",       "binding")    \
  X(kMisalignedPointer,      "misaligned-pointer",        "binding")    \
  X(kEventInOwnWaitList,     "event-in-own-wait-list",    "binding")    \
  X(kReadOnlyWritten,        "read-only-written",         "binding")    \
  X(kKernelOutOfBounds,      "kernel-out-of-bounds",      "binding")    \
  X(kKernelFailed,           "kernel-failed",             "binding")    \
  X(kUnmetNanOrInfinity,     "unmet-nan-or-infinity",     "binding")    \
  X(kCallbackThrew,          "callback-threw",            "binding")    \
  X(kRefusedCall,            "refused-call",              "binding")    \
  X(kBuildFailed,            "build-failed",              "binding")    \
  X(kWorkItemRace,           "work-item-race",            "kernel")     \
  X(kBarrierDivergence,      "barrier-divergence",        "kernel")     \
  X(kAsyncCopyNotWaited,     "async-copy-not-waited",     "kernel")     \
  X(kKernelMisaligned,       "kernel-misaligned",         "kernel")     \
  X(kWriteOnlyRead,          "write-only-read",           "kernel")     \
  X(kLeak,                   "leak",                      "lifetime")   \
  X(kDoubleRelease,          "double-release",            "lifetime")   \
  X(kInvalidRelease,         "invalid-release",           "lifetime")   \
  X(kUseAfterRelease,        "use-after-release",         "lifetime")   \
  X(kReleaseBeforeUserEvent, "release-before-user-event", "lifetime")   \
  X(kReleasedWhileMapped,    "released-while-mapped",     "lifetime")   \
  X(kUserEventNeverSet,      "user-event-never-set",      "deadlock")   \
  X(kMissingFlush,           "missing-flush",             "deadlock")   \
  X(kBlockingInCallback,     "blocking-in-callback",      "deadlock")   \
  X(kStreamDeadlock,         "stream-deadlock",           "deadlock")   \
  X(kWorkGroupSize,          "work-group-size",           "limits")     \
  X(kLocalMemorySize,        "local-memory-size",         "limits")     \
  X(kKernelResources,        "kernel-resources",          "limits")     \
  X(kBuildOption,            "build-option",              "limits")     \
  X(kAllocationSize,         "allocation-size",           "limits")     \
  X(kSubBufferAlignment,     "sub-buffer-alignment",      "limits")     \
  X(kUnlistedFeature,        "unlisted-feature",          "limits")     \
  X(kNotChecked,             "not-checked",               "limits")     \
  X(kCrashOnError,           "crash-on-error",            "error-path") \
  X(kHangOnError,            "hang-on-error",             "error-path") \
  X(kSwallowedError,         "swallowed-error",           "error-path")
// clang-format on

// The files of fakes/check/rules that need only hear of commands, each by its Make function.
#define CLRIG_RULE_FAMILIES(X) X(Races) X(ConcurrentUse) X(Aliases) X(Profiling)

namespace clrig::internal::report {

enum class Rule {
#define CLRIG_ENUMERATE(constant, name, kind) constant,
  CLRIG_RULES(CLRIG_ENUMERATE)
#undef CLRIG_ENUMERATE
};

// A finding with the rule's name and kind.
Finding NewFinding(Rule rule, Severity severity, std::string message);

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_RULES_H_
