// Profile::Load: which kind of input a name stands for, and which of a file's devices.

#include <unistd.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "clrig/fakes/base/words.h"
#include "clrig/fakes/sim/profile/device_list.h"
#include "clrig/fakes/sim/profile/profile.h"
#include "clrig/runtime/internal/text.h"
#include "fakes/sim/profile/internal/clinfo.h"
#include "fakes/sim/profile/internal/input.h"
#include "fakes/sim/profile/internal/override.h"

namespace clrig {
namespace internal::profile {
namespace {

struct Location {
  std::string path;
  std::string choice;  // What follows "#".
};

bool Exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

bool IsBuiltIn(const std::string& name) {
  return std::ranges::count(Profile::BuiltInNames(), name) != 0;
}

std::optional<Location> FindFile(const std::string& name) {
  if (Exists(name)) return Location{.path = name, .choice = ""};
  const size_t mark = name.rfind('#');
  if (mark != std::string::npos && Exists(name.substr(0, mark)))
    return Location{.path = name.substr(0, mark), .choice = name.substr(mark + 1)};
  return std::nullopt;
}

// The longest start of the list that is a device, up to a comma or the end. If there is none, what
// comes before the first comma.
size_t FirstDeviceLength(const std::string& list) {
  const auto is_device = [](const std::string& name) { return IsBuiltIn(name) || FindFile(name); };
  size_t length = std::min(list.find(','), list.size());
  for (size_t end = length; end < list.size();) {
    const size_t start = end + 1;
    end = std::min(list.find(',', start), list.size());
    const std::optional<Location> file = FindFile(list.substr(0, end));
    if (!file) continue;
    const std::string piece(Trim(std::string_view(list).substr(start, end - start)));
    if (file->choice.find(',') != std::string::npos && is_device(piece)) break;
    length = end;
  }
  return length;
}

Location Locate(const std::string& name) {
  if (std::optional<Location> file = FindFile(name)) return *std::move(file);
  throw ProfileError('"' + name + "\" is neither a file nor a built-in device (" +
                     Join(Profile::BuiltInNames(), ", ") + ")");
}

std::string TextOf(const Fields& device, cl_uint id) {
  return device.contains(id) ? device.at(id).text : "";
}

std::string List(const std::vector<Fields>& devices) {
  std::vector<std::string> entries;
  entries.reserve(devices.size());
  for (const Fields& device : devices) {
    entries.push_back("#" + std::to_string(entries.size() + 1) + " " +
                      Quote(TextOf(device, CL_DEVICE_NAME)));
  }
  return Join(entries, ", ");
}

size_t Choose(const std::vector<Fields>& devices, const Location& location) {
  if (location.choice.empty()) {
    const auto found = std::ranges::find_if(devices, [](const Fields& device) {
      return TextOf(device, CL_DEVICE_TYPE).find("CPU") == std::string::npos;
    });
    return found == devices.end() ? 0 : found - devices.begin();
  }
  for (size_t i = 0; i < devices.size(); ++i) {
    if (location.choice == std::to_string(i + 1)) return i;
  }
  // "#3090" is part of a name, but "#0" and "#3" are mistakes.
  const bool is_position = location.choice.size() <= 2 &&
                           location.choice.find_first_not_of("0123456789") == std::string::npos;
  std::vector<size_t> matches;
  for (size_t i = 0; i < devices.size() && !is_position; ++i) {
    if (ContainsIgnoringCase(TextOf(devices[i], CL_DEVICE_NAME), location.choice))
      matches.push_back(i);
  }
  if (matches.size() == 1) return matches.front();
  throw ErrorAt(location.path, 0,
                Quote("#" + location.choice) +
                    (matches.empty() ? " is none of " : " is more than one of ") + List(devices));
}

Source ReadClinfo(const Location& location, std::string_view text) {
  std::optional<std::vector<Fields>> devices = ReadClinfoJson(location.path, text);
  if (!devices) devices = ReadClinfoText(location.path, text);
  if (devices->empty() && text.find("Number of platforms") != std::string_view::npos) {
    throw ErrorAt(location.path, 0,
                  "clinfo found no device; run it where the device and its driver are");
  }
  if (devices->empty()) {
    throw ErrorAt(location.path, 0,
                  "no device found; expected the whole output of clinfo (plain, --raw or --json, "
                  "without --list) or a "
                  "TOML override");
  }
  const size_t chosen = Choose(*devices, location);
  Source source = ImportDevice(location.path, (*devices)[chosen]);
  if (location.choice.empty() && devices->size() > 1) {
    source.notes.insert(source.notes.begin(), "chose #" + std::to_string(chosen + 1) + " of " +
                                                  List(*devices) + ": FILE#NUMBER picks another");
  }
  return source;
}

// No override, so that files cannot form a cycle.
Source LoadBase(const std::string& override_path, const std::string& base) {
  if (IsBuiltIn(base)) return BuiltInData(base)->source;
  const std::string folder = override_path.substr(0, override_path.rfind('/') + 1);
  const Location location = Locate(base.starts_with('/') ? base : folder + base);
  const std::string text = ReadText(location.path);
  if (IsOverride(location.path, text))
    throw ProfileError("base must be a built-in device or clinfo's output, not another override");
  return ReadClinfo(location, text);
}

Source LoadFile(const std::string& name) {
  const Location location = Locate(name);
  const std::string text = ReadText(location.path);
  if (!IsOverride(location.path, text)) return ReadClinfo(location, text);
  if (!location.choice.empty())
    throw ErrorAt(location.path, 0, "an override has one device, so \"#\" picks nothing");
  return ReadOverride(location.path, text,
                      [&](const std::string& base) { return LoadBase(location.path, base); });
}

}  // namespace
}  // namespace internal::profile

std::vector<std::string> internal::SplitDevices(const std::string& list) {
  if (list.find(',') == std::string::npos) return {list};
  std::vector<std::string> names;
  for (size_t start = 0; start <= list.size();) {
    std::string name = list.substr(start, profile::FirstDeviceLength(list.substr(start)));
    start += name.size() + 1;
    if (!profile::Exists(name)) name = std::string(Trim(name));
    if (name.empty())
      throw ProfileError(Quote(list) + " needs a device on each side of each comma");
    if (std::ranges::count(names, name) == 0) names.push_back(std::move(name));
  }
  return names;
}

Profile Profile::Load(const std::string& name_or_file) {
  if (internal::profile::IsBuiltIn(name_or_file)) return BuiltIn(name_or_file);
  internal::profile::Source source = internal::profile::LoadFile(name_or_file);
  source.name = name_or_file;
  return Profile(std::make_shared<const internal::ProfileData>(std::move(source)));
}

}  // namespace clrig
