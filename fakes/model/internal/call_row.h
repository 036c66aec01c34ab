// Joins a row of the call table to its line in entry_points.h, at compile time. The line gives the
// parameters' names and handle types, and the row gives what C cannot say.

#ifndef CLRIG_FAKES_MODEL_INTERNAL_CALL_ROW_H_
#define CLRIG_FAKES_MODEL_INTERNAL_CALL_ROW_H_

#include <algorithm>
#include <array>
#include <initializer_list>
#include <span>
#include <stdexcept>
#include <string_view>
#include <type_traits>

#include "clrig/fakes/model/call_table.h"

namespace clrig::internal::call_rows {

using Direction = ParameterInfo::Direction;
using Length = ParameterInfo::Length;

// What a row says of one parameter.
struct Use {
  struct Extent {
    // NOLINTBEGIN(google-explicit-constructor)
    constexpr Extent(Length fixed = Length::kOne) : length(fixed) {}
    constexpr Extent(const char* counted_by) : length(Length::kCounted), count(counted_by) {}
    // NOLINTEND(google-explicit-constructor)

    Length length;
    std::string_view count;
  };

  std::string_view name{};
  Direction direction = Direction::kValue;
  Extent extent{};
  Position CallInfo::* meaning = nullptr;
};

constexpr Use In(std::string_view name, Use::Extent extent = {},
                 Position CallInfo::* meaning = nullptr) {
  return {name, Direction::kIn, extent, meaning};
}
constexpr Use Out(std::string_view name, Use::Extent extent = {}) {
  return {name, Direction::kOut, extent};
}
constexpr Use InOut(std::string_view name, Use::Extent extent) {
  return {name, Direction::kInOut, extent};
}
constexpr Use Value(std::string_view name, Position CallInfo::* meaning = nullptr) {
  return {.name = name, .meaning = meaning};
}

// See CallInfo. Calls that only ask, create or unload are optional without saying so.
inline constexpr int kOptional = 1;
inline constexpr int kOptionalNames = 2;

struct Row {
  CallRole role;
  int since;  // 12 for OpenCL 1.2, and 10 for an extension
  std::array<Use, 3> uses{};
  int traits = 0;
};

template <class T>
constexpr HandleType HandleTypeOf() {
  constexpr std::array kMatches = {
      std::is_same_v<T, cl_platform_id>, std::is_same_v<T, cl_device_id>,
      std::is_same_v<T, cl_context>,     std::is_same_v<T, cl_command_queue>,
      std::is_same_v<T, cl_mem>,         std::is_same_v<T, cl_sampler>,
      std::is_same_v<T, cl_program>,     std::is_same_v<T, cl_kernel>,
      std::is_same_v<T, cl_event>};
  const auto* const match = std::ranges::find(kMatches, true);
  return static_cast<HandleType>(match == kMatches.end() ? 0 : match - kMatches.begin() + 1);
}

struct CType {
  HandleType handle;
  bool points_to_data;
  bool is_const;
};

template <class T, class Pointee = std::remove_pointer_t<T>>
constexpr CType CTypeOf() {
  if (HandleTypeOf<T>() != HandleType::kNone) return {HandleTypeOf<T>(), false, false};
  return {HandleTypeOf<std::remove_const_t<Pointee>>(),
          std::is_pointer_v<T> && !std::is_function_v<Pointee>, std::is_const_v<Pointee>};
}

// The compiler shows the call that has failed.
constexpr void Demand(bool condition, const char* complaint) {
  if (!condition) throw std::logic_error(complaint);
}

// `list` is as in "(command_queue, event)".
constexpr std::array<std::string_view, kNoPosition> NamesIn(std::string_view list) {
  std::array<std::string_view, kNoPosition> names;
  for (size_t i = 0, begin = 1; begin + 1 < list.size(); begin += names.at(i++).size() + 2)
    names.at(i) = list.substr(begin, std::min(list.find(',', begin), list.size() - 1) - begin);
  return names;
}

constexpr const Use* FindUse(std::span<const Use> uses, std::string_view name) {
  for (const Use& use : uses) {
    if (use.name == name) return &use;
  }
  return nullptr;
}

constexpr void NoteHandle(CallInfo& info, Position position) {
  const auto [direction, length, count, handle] = info.slots.at(position);
  if (handle == HandleType::kEvent && direction == Direction::kIn) info.wait_list = position;
  if (handle == HandleType::kEvent && direction == Direction::kOut) info.event = position;
  if (direction != Direction::kValue) return;
  if (handle == HandleType::kQueue) info.queue = position;
  if (handle == HandleType::kKernel) info.kernel = position;
  if (handle == HandleType::kMemory)
    (info.memory == kNoPosition ? info.memory : info.destination) = position;
}

// `common` serves for the parameters that the row does not name.
constexpr void AddParameters(CallInfo& info, const Row& row, std::span<const Use> common,
                             std::string_view list, std::initializer_list<CType> types) {
  const auto names = NamesIn(list);
  const auto position_of = [&names](std::string_view name) {
    const auto* const found = std::ranges::find(names, name);
    Demand(found != names.end(), "the entry point has no parameter of this name");
    return static_cast<Position>(found - names.begin());
  };
  for (const Use& use : row.uses) position_of(use.name);
  for (const CType& type : types) {
    const Position position = info.parameter_count++;
    const Use* use = FindUse(row.uses, names.at(position));
    if (use == nullptr) use = FindUse(common, names.at(position));
    Demand(use != nullptr || !type.points_to_data, "a pointer needs its direction and length");
    const bool applies =
        use != nullptr && (type.points_to_data || use->direction == Direction::kValue);
    const Use stated = applies ? *use : Use();
    Demand(!type.is_const || stated.direction <= Direction::kIn, "the driver cannot write this");
    const auto [length, count] = stated.extent;
    info.slots.at(position) = {stated.direction, length,
                               count.empty() ? kNoPosition : position_of(count), type.handle};
    if (stated.meaning != nullptr) info.*stated.meaning = position;
    NoteHandle(info, position);
  }
}

template <class Result, class... Parameters>
constexpr CallInfo Join(Result (* /*signature*/)(Parameters...), const char* name,
                        std::string_view list, const Row& row, std::span<const Use> common) {
  using enum CallRole;
  const bool can_do_without =
      (row.role >= kList && row.role <= kCreateImage) || row.role == kUnload;
  CallInfo info{
      .name = name,
      .role = row.role,
      .since = static_cast<cl_version>(CL_MAKE_VERSION(row.since / 10, row.since % 10, 0)),
      .makes = HandleTypeOf<Result>(),
      .has_code = std::is_same_v<Result, cl_int> || list.ends_with("errcode_ret)"),
      .is_optional = can_do_without || (row.traits & kOptional) != 0,
      .takes_optional_names = (row.traits & kOptionalNames) != 0};
  AddParameters(info, row, common, list, {CTypeOf<Parameters>()...});
  return info;
}

}  // namespace clrig::internal::call_rows

#endif  // CLRIG_FAKES_MODEL_INTERNAL_CALL_ROW_H_
