// What each entry point does, and what it does with each parameter. Wrappers ask here, and never
// judge a call by its name.

#ifndef CLRIG_FAKES_MODEL_CALL_TABLE_H_
#define CLRIG_FAKES_MODEL_CALL_TABLE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "clrig/runtime/entry_points.h"

namespace clrig::internal {

// NOLINTBEGIN(readability-identifier-naming)
enum class Function : uint8_t {
#define CLRIG_ENUMERATE(Result, name, parameters, arguments) name,
  CLRIG_ENTRY_POINTS(CLRIG_ENUMERATE)
#undef CLRIG_ENUMERATE
      kAny,  // where a function is to be chosen; its row has only a name
};
// NOLINTEND(readability-identifier-naming)

inline constexpr size_t kFunctionCount = static_cast<size_t>(Function::kAny);

enum class CallRole : uint8_t {
  kOther,
  kList,    // tells of platforms, devices, formats or the time
  kQuery,   // ends in a name, the room for its value, the value and the value's size
  kLookUp,  // gives an extension function's address
  kCreate,
  kCreateBuffer,
  kCreateImage,
  kRetain,
  kRelease,
  kSetCallback,
  kBuild,
  kUnload,
  kFlush,
  kFinish,
  kWait,
  // The rest enqueue a command.
  kLaunch,
  kMemory,
  kMarker,
  kBarrier,
};

enum class HandleType : uint8_t {
  kNone,
  kPlatform,
  kDevice,
  kContext,
  kQueue,
  kMemory,
  kSampler,
  kProgram,
  kKernel,
  kEvent,
};

// A parameter's place in its call, from 0.
using Position = uint8_t;
inline constexpr Position kNoPosition = 15;

struct ParameterInfo {
  // What the driver does with the memory that it points to. kValue if it is no pointer, or one that
  // the call does not follow: a handle, a callback and its data, or SVM that it only names.
  enum class Direction : uint8_t { kValue, kIn, kOut, kInOut };

  // How many elements it points to. Those of a void* are bytes.
  enum class Length : uint8_t {
    kOne,
    kThree,
    kCounted,     // by the parameter at `count`
    kTerminated,  // a string or a list of properties
    kRegion,      // as the call's region and pitches, or its image's description, lay them out
    kSelected,    // by the kind of sub-buffer, or the format of the image
  };

  Direction direction = Direction::kValue;
  Length length = Length::kOne;
  Position count = kNoPosition;
  HandleType handle = HandleType::kNone;  // of the parameter itself, or of its elements
};

struct CallInfo {
  bool Enqueues() const { return role >= CallRole::kLaunch; }
  std::span<const ParameterInfo> parameters() const { return {slots.data(), parameter_count}; }

  const char* name = "";
  CallRole role = CallRole::kOther;
  cl_version since = 0;
  HandleType makes = HandleType::kNone;  // if it returns a handle
  bool has_code = true;                  // as its result, or in errcode_ret

  // CL_INVALID_OPERATION says that the device lacks the function, and a host can do without it.
  bool is_optional = false;

  // CL_INVALID_VALUE may say that the device does not know a name or a flag that it was given.
  bool takes_optional_names = false;

  // The handles that it is given. `memory` is the first such, and `destination` the second.
  Position queue = kNoPosition;
  Position kernel = kNoPosition;
  Position memory = kNoPosition;
  Position destination = kNoPosition;
  Position wait_list = kNoPosition;

  Position event = kNoPosition;  // that it gives back for its command
  Position blocking = kNoPosition;
  Position size = kNoPosition;  // in bytes, of what it allocates or transfers
  Position region = kNoPosition;
  Position global_size = kNoPosition;

  uint8_t parameter_count = 0;
  std::array<ParameterInfo, kNoPosition> slots{};
};

extern const std::array<CallInfo, kFunctionCount + 1> kCallTable;

inline const CallInfo& InfoOf(Function function) {
  return kCallTable[static_cast<size_t>(function)];
}
inline const char* NameOf(Function function) { return InfoOf(function).name; }
inline CallRole RoleOf(Function function) { return InfoOf(function).role; }

// In the order of Function, without kAny.
inline std::span<const CallInfo> AllCalls() { return {kCallTable.data(), kFunctionCount}; }

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_MODEL_CALL_TABLE_H_
