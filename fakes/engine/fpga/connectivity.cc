#include "fakes/engine/fpga/connectivity.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <map>
#include <set>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "clrig/fakes/base/spelling.h"
#include "clrig/fakes/base/words.h"
#include "clrig/runtime/opencl.h"

namespace clrig::internal::engine {
namespace {

using Names = std::vector<std::string>;

// XRT addresses no more compute units than this, and no card comes near the banks.
constexpr uint64_t kMostComputeUnits = 128;
constexpr uint64_t kLastBank = 255;

[[noreturn]] void RejectSetting(const std::string& cause) { throw std::invalid_argument(cause); }

[[noreturn]] void RejectName(const std::string& complaint, std::string_view typed,
                             const Names& valid) {
  const std::string text = complaint + " " + Quote(typed);
  if (valid.empty()) RejectSetting(text + ", nor any other");
  const NearestName nearest = FindNearestName(typed, valid);
  RejectSetting(nearest.is_close ? text + "; did you mean " + Quote(nearest.name) + "?"
                                 : text + "; the nearest is " + Quote(nearest.name));
}

uint64_t SettingNumber(std::string_view text, const std::string& noun, uint64_t least,
                       uint64_t most) {
  text = Trim(text);
  uint64_t number = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || stop != text.data() + text.size() || number < least ||
      number > most) {
    RejectSetting(noun + " is a whole number from " + std::to_string(least) + " to " +
                  std::to_string(most) + ", not " + Quote(text));
  }
  return number;
}

// What is before and after the first `separator`, trimmed.
std::pair<std::string, std::string> CutAt(std::string_view text, char separator) {
  const size_t at = std::min(text.find(separator), text.size());
  return {std::string(Trim(text.substr(0, at))),
          std::string(Trim(text.substr(std::min(at + 1, text.size()))))};
}

bool IsPlainName(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, IsWordCharacter);
}

// Of "DDR[1]", "HBM[0:3]" or "HP0". A suffix such as ".2.RAMA" only chooses the way there.
Names BanksNamed(const std::string& text) {
  const std::string plain = CutAt(text, '.').first;
  auto [tag, range] = CutAt(plain, '[');
  const bool has_range = plain.find('[') != std::string::npos;
  if (!IsPlainName(tag) || (has_range && !range.ends_with(']')))
    RejectSetting("a bank is written as DDR[1] or HBM[0:3], not " + Quote(text));
  for (char& c : tag) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  if (has_range) {
    range.pop_back();
  } else if (tag.starts_with("BANK") && tag.size() > 4) {
    // The older name of a bank of DDR.
    range = std::exchange(tag, "DDR").substr(4);
  } else {
    return {tag};
  }
  const auto [from, to] = CutAt(range, ':');
  const uint64_t first = SettingNumber(from, "a bank's index", 0, kLastBank);
  const uint64_t last = range.find(':') == std::string::npos
                            ? first
                            : SettingNumber(to, "the end of the range", first, kLastBank);
  Names banks;
  for (uint64_t i = first; i <= last; ++i) banks.push_back(tag + "[" + std::to_string(i) + "]");
  return banks;
}

void AddBanks(const Names& banks, Names& to) {
  for (const std::string& bank : banks) {
    if (std::ranges::count(to, bank) == 0) to.push_back(bank);
  }
}

bool ReachesBanks(const ParameterInfo& parameter) {
  return parameter.address == CL_KERNEL_ARG_ADDRESS_GLOBAL ||
         parameter.address == CL_KERNEL_ARG_ADDRESS_CONSTANT;
}

constexpr std::string_view kDefaultPort = "m_axi_gmem";

std::string PortOf(const ParameterInfo& pointer) {
  return pointer.bundle.empty() ? std::string(kDefaultPort) : "m_axi_" + pointer.bundle;
}

// Makes a design a setting at a time: all `nk` first, since the others name their units.
class Planner {
 public:
  explicit Planner(const std::vector<KernelInfo>& kernels) : kernels_(kernels) {}

  // KERNEL:COUNT[:NAME.NAME...]
  void NameUnits(const std::string& value) {
    const auto [kernel, rest] = CutAt(value, ':');
    const auto [count_text, list] = CutAt(rest, ':');
    if (rest.empty()) RejectSetting("nk takes KERNEL:COUNT[:NAME.NAME...], not " + Quote(value));
    Names known;
    for (const KernelInfo& each : kernels_) known.push_back(each.name);
    if (std::ranges::count(known, kernel) == 0)
      RejectName("the sources have no kernel", kernel, known);
    if (unit_names_.contains(kernel))
      RejectSetting("kernel " + Quote(kernel) + " has an nk already");

    const uint64_t count =
        SettingNumber(count_text, "a count of compute units", 1, kMostComputeUnits);
    Names names = Split(list, ".,");
    for (uint64_t i = 1; list.empty() && i <= count; ++i)
      names.push_back(kernel + "_" + std::to_string(i));
    if (names.size() != count) {
      RejectSetting("the count of compute units is " + std::to_string(count) +
                    ", but that of their names is " + std::to_string(names.size()));
    }
    for (const std::string& name : names) {
      if (!IsPlainName(name)) RejectSetting(Quote(name) + " cannot name a compute unit");
      Claim(name);
    }
    unit_names_[kernel] = std::move(names);
  }

  void MakeUnits() {
    for (const KernelInfo& kernel : kernels_) {
      const auto [names, is_default] = unit_names_.try_emplace(kernel.name, 1, kernel.name + "_1");
      if (is_default) Claim(names->second.front());
      for (const std::string& name : names->second)
        design_.units.push_back({name, kernel.name, std::vector<Names>(kernel.parameters.size())});
    }
  }

  // UNIT.ARGUMENT:BANK, or UNIT.PORT:BANK
  void ConnectBanks(const std::string& value) {
    const auto [end, bank] = CutAt(value, ':');
    const auto [unit_name, name] = CutAt(end, '.');
    if (name.empty() || bank.empty())
      RejectSetting("sp takes UNIT.ARGUMENT:BANK, not " + Quote(value));
    const uint32_t unit = UnitNamed(unit_name);
    const Names banks = BanksNamed(bank);
    for (const uint32_t pointer : PointersNamed(unit, name))
      AddBanks(banks, design_.units[unit].banks[pointer]);
  }

  // UNIT.OUTPUT:UNIT.INPUT[:DEPTH]
  void ConnectStream(const std::string& value) {
    const auto [from, rest] = CutAt(value, ':');
    const auto [to, depth] = CutAt(rest, ':');
    if (CutAt(from, '.').second.empty() || CutAt(to, '.').second.empty())
      RejectSetting("stream_connect takes UNIT.OUTPUT:UNIT.INPUT[:DEPTH], not " + Quote(value));
    design_.streams.push_back(
        {ClaimEnd(from), ClaimEnd(to),
         depth.empty() ? 0 : SettingNumber(depth, "a stream's depth", 0, UINT32_MAX)});
  }

  Design Finish() && {
    Names open_ends;
    for (uint32_t unit = 0; unit < design_.units.size(); ++unit) {
      SharePorts(unit);
      const std::vector<ParameterInfo>& parameters = ParametersOf(unit);
      for (uint32_t i = 0; i < parameters.size(); ++i) {
        if (parameters[i].is_stream && !connected_.contains({unit, i}))
          open_ends.push_back(design_.units[unit].name + "." + parameters[i].name);
      }
    }
    if (!open_ends.empty()) {
      RejectSetting("nothing is connected to the stream " + Join(open_ends, ", nor to ") +
                    "; each needs a stream_connect=UNIT.OUTPUT:UNIT.INPUT in the [connectivity] of "
                    "a file given to --config");
    }
    return std::move(design_);
  }

 private:
  void Claim(const std::string& unit_name) {
    if (!claimed_.insert(unit_name).second)
      RejectSetting("two compute units are named " + Quote(unit_name));
  }

  const std::vector<ParameterInfo>& ParametersOf(uint32_t unit) const {
    return std::ranges::find(kernels_, design_.units[unit].kernel, &KernelInfo::name)->parameters;
  }

  uint32_t UnitNamed(const std::string& name) const {
    const auto unit = std::ranges::find(design_.units, name, &ComputeUnit::name);
    if (unit == design_.units.end())
      RejectName("there is no compute unit", name, Names(claimed_.begin(), claimed_.end()));
    return static_cast<uint32_t>(unit - design_.units.begin());
  }

  // The number of parameters if there is none. A name of the source's comes before one of Vitis's.
  uint32_t ParameterNamed(uint32_t unit, const std::string& name) const {
    const std::vector<ParameterInfo>& parameters = ParametersOf(unit);
    auto found = std::ranges::find(parameters, name, &ParameterInfo::name);
    if (found == parameters.end()) {
      found = std::ranges::find_if(
          parameters, [&](const ParameterInfo& each) { return IsVitisNameOf(name, each); });
    }
    return static_cast<uint32_t>(found - parameters.begin());
  }

  std::vector<uint32_t> PointersNamed(uint32_t unit, const std::string& name) {
    const std::vector<ParameterInfo>& parameters = ParametersOf(unit);
    const uint32_t named = ParameterNamed(unit, name);
    std::vector<uint32_t> on_port;
    std::vector<uint32_t> unbundled;
    Names valid;
    for (uint32_t i = 0; i < parameters.size(); ++i) {
      if (!ReachesBanks(parameters[i])) continue;
      if (i == named) return {i};
      const std::string port = PortOf(parameters[i]);
      if (Lower(port) == Lower(name)) on_port.push_back(i);
      if (port == kDefaultPort) unbundled.push_back(i);
      valid.insert(valid.end(), {parameters[i].name, port});
    }
    if (!on_port.empty()) return on_port;

    // An option of the synthesis, which clrig does not see, gives each of these a port of its own.
    for (size_t rank = 0; rank < unbundled.size(); ++rank) {
      if (Lower(name) != std::string(kDefaultPort) + std::to_string(rank)) continue;
      has_numbered_ports_.insert(unit);
      return {unbundled[rank]};
    }
    RejectName(Quote(design_.units[unit].name) + " has no pointer or port", name, valid);
  }

  StreamEnd ClaimEnd(const std::string& text) {
    const auto [unit_name, name] = CutAt(text, '.');
    const uint32_t unit = UnitNamed(unit_name);
    const std::vector<ParameterInfo>& parameters = ParametersOf(unit);
    const uint32_t named = ParameterNamed(unit, name);
    if (named == parameters.size() || !parameters[named].is_stream) {
      Names valid;
      for (const ParameterInfo& each : parameters) {
        if (each.is_stream) valid.push_back(each.name);
      }
      RejectName(Quote(unit_name) + " has no stream", name, valid);
    }
    if (!connected_.emplace(unit, named).second)
      RejectSetting("the stream " + Quote(text) + " is connected already");
    return {unit, named};
  }

  // A pointer that has no `sp` of its own reaches what its port is wired to.
  void SharePorts(uint32_t unit) {
    const std::vector<ParameterInfo>& parameters = ParametersOf(unit);
    std::vector<Names>& banks = design_.units[unit].banks;
    std::map<std::string, Names> of_port;
    for (size_t i = 0; i < banks.size(); ++i) AddBanks(banks[i], of_port[PortOf(parameters[i])]);
    if (has_numbered_ports_.contains(unit)) of_port.erase(std::string(kDefaultPort));
    for (size_t i = 0; i < banks.size(); ++i) {
      if (banks[i].empty() && ReachesBanks(parameters[i]))
        banks[i] = of_port[PortOf(parameters[i])];
    }
  }

  const std::vector<KernelInfo>& kernels_;
  std::map<std::string, Names> unit_names_;  // by kernel
  std::set<std::string> claimed_;
  std::set<std::pair<uint32_t, uint32_t>> connected_;
  std::set<uint32_t> has_numbered_ports_;
  Design design_;
};

}  // namespace

bool IsVitisNameOf(std::string_view name, const ParameterInfo& parameter) {
  constexpr std::array<std::string_view, 4> kEndings = {"", "_r", "_V", "_V_V"};
  return name.starts_with(parameter.name) &&
         std::ranges::count(kEndings, name.substr(parameter.name.size())) > 0;
}

void Connectivity::Read(const std::string& path, std::string_view text) {
  const std::string wanted = "connectivity";
  std::string section;
  std::istringstream lines{std::string(text)};
  size_t number = 0;
  for (std::string whole; std::getline(lines, whole);) {
    const std::string place = path + ":" + std::to_string(++number);
    const std::string line = CutAt(whole, '#').first;
    if (line.empty() || line.starts_with(';')) continue;
    if (line.starts_with('[')) {
      if (!line.ends_with(']')) RejectSetting(place + ": a section's name ends with ]");
      section = Lower(Trim(line.substr(1, line.size() - 2)));
      continue;
    }
    auto [key, value] = CutAt(line, '=');
    key = Lower(key);
    const bool has_prefix = key.starts_with(wanted + ".");
    if (has_prefix) key.erase(0, wanted.size() + 1);
    const bool is_wanted = has_prefix || section == wanted;
    if (is_wanted && line.find('=') == std::string::npos)
      RejectSetting(place + ": a setting is KEY=VALUE, not " + Quote(line));
    if (key != "nk" && key != "sp" && key != "sc" && key != "stream_connect") continue;
    if (is_wanted || section.empty()) {
      std::erase(value, '"');  // as copied from a command line
      settings_.push_back({place, key, value});
    } else if (FindNearestName(section, {&wanted, 1}).is_close) {
      RejectSetting(place + ": its section is " + Quote(section) +
                    "; did you mean [connectivity]?");
    }
  }
}

Design Connectivity::Apply(const std::vector<KernelInfo>& kernels) const {
  Planner planner(kernels);
  const auto follow = [&planner](const Setting& setting,
                                 void (Planner::*step)(const std::string&)) {
    try {
      (planner.*step)(setting.value);
    } catch (const std::invalid_argument& error) {
      RejectSetting(setting.place + ": " + error.what());
    }
  };
  for (const Setting& setting : settings_) {
    if (setting.key == "nk") follow(setting, &Planner::NameUnits);
  }
  planner.MakeUnits();
  for (const Setting& setting : settings_) {
    if (setting.key != "nk")
      follow(setting, setting.key == "sp" ? &Planner::ConnectBanks : &Planner::ConnectStream);
  }
  return std::move(planner).Finish();
}

}  // namespace clrig::internal::engine
