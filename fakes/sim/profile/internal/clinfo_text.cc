// clinfo's plain and --raw forms. Indentation is ignored, and so is a line with no known label:
// a prompt, a driver's warning, a vendor's own query.

#include <algorithm>
#include <utility>

#include "clrig/fakes/base/words.h"
#include "fakes/sim/profile/internal/clinfo.h"
#include "fakes/sim/profile/internal/clinfo_labels.h"
#include "fakes/sim/profile/internal/input.h"

namespace clrig::internal::profile {
namespace {

struct Line {
  std::string_view label;
  std::string_view value;
  size_t number = 0;
  bool is_amd = false;  // AMD's labels end in a colon.
};

Line SplitLine(std::string_view text, size_t number) {
  // The --raw form starts with "[NV/0]", and mail quotes with ">".
  text.remove_prefix(std::min(text.find_first_not_of("> \t"), text.size()));
  if (text.starts_with('[')) text = Trim(text.substr(text.find(']') + 1));
  const bool is_raw = text.starts_with("CL_") || text.starts_with('#');
  const size_t gap = std::min({text.find(is_raw ? " " : "  "), text.find('\t'), text.size()});
  const std::string_view label = Trim(text.substr(0, gap));
  const bool is_amd = label.ends_with(':');
  return {.label = Trim(label.substr(0, label.size() - (is_amd ? 1 : 0))),
          .value = Trim(text.substr(gap)),
          .number = number,
          .is_amd = is_amd};
}

// The rest of a list of extensions that a terminal wrapped. Labels have capitals or brackets.
bool ContinuesExtensions(std::string_view text) {
  const auto is_name = [](const std::string& word) {
    return word.starts_with("cl_") ||
           word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos;
  };
  return std::ranges::all_of(Split(text), is_name);
}

class TextReader {
 public:
  void Read(std::string_view text, size_t number) {
    const Line line = SplitLine(text, number);
    if (line.label.empty()) {
      if (last_ == CL_DEVICE_EXTENSIONS) last_ = 0;
    } else if (last_ == CL_DEVICE_EXTENSIONS && ContinuesExtensions(text)) {
      devices_.back()[last_].text.append(text.starts_with("cl") ? " " : "").append(text);
    } else if (last_ == CL_DEVICE_OPENCL_C_ALL_VERSIONS && line.label == "OpenCL C") {
      devices_.back()[last_].text.append(" ").append(line.value);
    } else if (!ReadFlag(line)) {
      last_ = 0;
      ReadLabelled(line);
    }
  }

  size_t size() const { return std::max(platforms_.size(), devices_.size()); }
  std::vector<Fields> TakeDevices() { return std::move(devices_); }

 private:
  struct Platform {
    Fields fields;
    bool claimed = false;
  };

  // A bit field may be a heading, with a line for each bit right below it.
  bool ReadFlag(const Line& line) {
    if (last_ == 0 || GetParameter(last_).kind != Kind::kBits) return false;
    const Symbol* flag = FindSymbol(GetParameter(last_), FlagLabel(line.label));
    if (flag == nullptr) return false;
    Field& field = devices_.back()[last_];
    if (IsFailure(line.value)) field = {.text = std::string(line.value), .line = line.number};
    if (IsFailure(field.text) || line.value == "No") return true;
    field.text.append(" | ").append(line.value == "Yes" ? flag->name : line.value);
    return true;
  }

  void ReadLabelled(const Line& line) {
    if (line.label == "Number of platforms" || line.label == "#PLATFORMS") {
      platforms_.clear();
      in_appendix_ = false;
    }
    // It names the platforms and devices once more.
    if (line.label == "NULL platform behavior") in_appendix_ = true;
    if (in_appendix_) return;
    if (line.label == "Number of devices" || line.label == "#DEVICES") ClaimPlatform();

    const cl_uint raw = line.label.starts_with("CL_") ? FieldOfKey(line.label) : 0;
    const std::array<cl_uint, 3> ids =
        raw != 0 ? std::array<cl_uint, 3>{raw} : LabelledParameters(line.label);
    if (ids[0] == 0) return;
    if (ProfileQuery(ids[0]) == Query::kPlatform) {
      AddPlatformField(ids[0], line);
      return;
    }
    const cl_uint first_of_device = line.is_amd ? CL_DEVICE_TYPE : CL_DEVICE_NAME;
    if (ids[0] == first_of_device) {
      devices_.push_back(platforms_.empty() ? Fields() : platforms_[platform_].fields);
    }
    if (!devices_.empty()) AddDeviceFields(ids, line);
  }

  void AddPlatformField(cl_uint id, const Line& line) {
    if (platforms_.empty() || platforms_.back().fields.contains(id)) platforms_.emplace_back();
    platform_ = platforms_.size() - 1;
    platforms_.back().fields[id] = {.text = std::string(line.value), .line = line.number};
  }

  // All platforms are described first. Then each is named again, above its devices.
  void ClaimPlatform() {
    if (platforms_.empty() || !platforms_.back().fields.contains(CL_PLATFORM_NAME)) return;
    const std::string& name = platforms_.back().fields.at(CL_PLATFORM_NAME).text;
    const auto found = std::ranges::find_if(platforms_, [&](const Platform& platform) {
      const auto field = platform.fields.find(CL_PLATFORM_NAME);
      return !platform.claimed && field != platform.fields.end() && field->second.text == name;
    });
    if (found == platforms_.end()) return;
    found->claimed = true;
    platform_ = found - platforms_.begin();
  }

  void AddDeviceFields(const std::array<cl_uint, 3>& ids, const Line& line) {
    Fields& device = devices_.back();
    if (ids[0] == kWarpSize) {
      AddField(device, kWarpSize, {.text = std::string(line.value), .line = line.number});
      return;
    }
    last_ = ids[0];
    std::string_view value = line.value;
    if (ids[0] == CL_DEVICE_MAX_WORK_ITEM_SIZES && device.contains(ids[0]) && line.is_amd) {
      device[ids[0]].text.append(" ").append(value);
      return;
    }
    if (ids[0] == CL_DEVICE_ADDRESS_BITS && !IsFailure(value)) {
      if (value.ends_with("Big-Endian")) device[CL_DEVICE_ENDIAN_LITTLE] = {"No", line.number};
      value = value.substr(0, value.find(", "));
    }
    // A heading's "(core)" or "(cl_khr_fp64)" says where the feature comes from.
    if (GetParameter(ids[0]).kind == Kind::kBits && value.starts_with('(')) value = "";

    // "16384x16384 pixels", "1 / 1 (cl_khr_fp64)". Each gets the whole if it does not split.
    const size_t count = ids.size() - std::ranges::count(ids, 0);
    std::vector<std::string> parts =
        Split(value.substr(0, std::min(value.find('('), value.find("pixels"))), "x/");
    if (count == 1 || parts.size() != count) parts.assign(count, std::string(value));
    for (size_t i = 0; i < count; ++i)
      AddField(device, ids[i], {.text = parts[i], .line = line.number});
  }

  std::vector<Platform> platforms_;
  size_t platform_ = 0;  // That of the next device.
  std::vector<Fields> devices_;
  cl_uint last_ = 0;  // The device parameter that the next line may continue.
  bool in_appendix_ = false;
};

}  // namespace

std::vector<Fields> ReadClinfoText(const std::string& path, std::string_view text) {
  TextReader reader;
  for (size_t number = 1; !text.empty(); ++number) {
    const size_t end = std::min(text.find('\n'), text.size());
    if (end > kLongestLine) throw ErrorAt(path, number, "the line is over the limit of 16 KiB");
    reader.Read(text.substr(0, end), number);
    if (reader.size() > kMostDevices) throw ErrorAt(path, number, kTooManyDevices);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return reader.TakeDevices();
}

}  // namespace clrig::internal::profile
