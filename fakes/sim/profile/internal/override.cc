#include "fakes/sim/profile/internal/override.h"

#include <algorithm>
#include <charconv>
#include <utility>
#include <vector>

#include <toml++/toml.h>

#include "clrig/fakes/base/spelling.h"
#include "clrig/fakes/base/words.h"
#include "fakes/sim/profile/internal/input.h"
#include "fakes/sim/profile/internal/parameters.h"

namespace clrig::internal::profile {
namespace {

// Far more than every key takes, and too little for nesting that would overflow the stack.
constexpr size_t kLargestOverride = 16 * kKiB;

constexpr std::string_view kTopKeys[] = {"version",
                                         "base",
                                         "zero_copy",
                                         "lockstep_width",
                                         "sub_group_size",
                                         "refuses_unlisted",
                                         "kernel_work_group_size",
                                         "hide_vendor",
                                         "add_extensions",
                                         "remove_extensions",
                                         "device",
                                         "platform",
                                         "fpga"};
constexpr int kTables = 3;  // the last of those

// "device.local_mem_size" for CL_DEVICE_LOCAL_MEM_SIZE.
std::string KeyOf(const Parameter& parameter) {
  if (parameter.id == CL_DRIVER_VERSION) return "device.driver_version";
  std::string key = Lower(parameter.name.substr(3));
  key[key.find('_')] = '.';
  return key;
}

// "64 KiB" or "1.5 GiB", rounded down to whole bytes.
std::optional<uint64_t> ParseSize(std::string_view text) {
  constexpr std::pair<std::string_view, uint64_t> kUnits[] = {
      {"KiB", kKiB}, {"MiB", kMiB}, {"GiB", kGiB}, {"TiB", kKiB * kGiB}};
  double count = 0;
  const auto [end, error] =
      std::from_chars(text.data(), text.data() + text.size(), count, std::chars_format::fixed);
  for (const auto& [name, bytes] : kUnits) {
    const double size = count * static_cast<double>(bytes);
    if (error == std::errc() && Trim(text.substr(end - text.data())) == name && size >= 0 &&
        size < 0x1p64)
      return static_cast<uint64_t>(size);
  }
  return std::nullopt;
}

bool CountsBytes(const Parameter& parameter) {
  const auto has = [&](std::string_view part) {
    return parameter.name.find(part) != std::string_view::npos;
  };
  return has("_SIZE") && !has("_WORK_") && !has("_IMAGE");
}

class OverrideReader {
 public:
  OverrideReader(const std::string& path, const toml::table& root) : path_(path), root_(root) {}

  Source Run(const std::function<Source(const std::string&)>& load_base) && {
    if (root_.empty()) throw ErrorAt(path_, 0, "the override is empty");
    // First, since a later version may have other keys.
    if (const toml::node* version = root_.get("version");
        version != nullptr && version->value_exact<int64_t>() != 1) {
      throw Error(*version, "version must be the number 1: this clrig reads no other");
    }
    for (const auto& [key, node] : root_) {
      if (std::ranges::count(kTopKeys, key.str()) == 0)
        throw UnknownKey(node, std::string(key.str()));
    }
    ReadBase(load_base);
    if (const toml::node* node = root_.get("zero_copy"))
      source_.zero_copy = As<bool>(*node, "zero_copy", "true or false");
    if (const toml::node* node = root_.get("refuses_unlisted"))
      source_.refuses_unlisted = As<bool>(*node, "refuses_unlisted", "true or false");
    if (const toml::node* node = root_.get("kernel_work_group_size")) {
      constexpr const char* kSizes = "a number of work-items, or 0 for the device's limit";
      const auto size = As<int64_t>(*node, "kernel_work_group_size", kSizes);
      if (!std::in_range<cl_uint>(size))
        throw Error(*node, std::string("kernel_work_group_size must be ") + kSizes);
      source_.kernel_work_group_size = static_cast<cl_uint>(size);
    }
    ReadWidth("lockstep_width", source_.lockstep_width);
    ReadWidth("sub_group_size", source_.sub_group_size);
    if (const toml::node* node = root_.get("hide_vendor");
        node != nullptr && As<bool>(*node, "hide_vendor", "true or false")) {
      RemoveVendor(source_.stated);
    }
    // In this order, so that the file's platform version outlasts the one that follows the device.
    ReadTable("device");
    ReadTable("platform");
    ReadFpga();
    ReadExtensions("add_extensions", true);
    ReadExtensions("remove_extensions", false);
    CheckAgreement();
    return std::move(source_);
  }

 private:
  struct Setting {
    const toml::node* node;
    const Parameter* parameter;
    Value value;
  };

  struct ExtensionChange {
    const toml::node* node;
    std::string name;
    bool present;
  };

  ProfileError Error(const toml::node& node, const std::string& message) const {
    return ErrorAt(path_, node.source().begin.line, message);
  }

  ProfileError UnknownKey(const toml::node& node, const std::string& key) const {
    std::vector<std::string> known(std::begin(kTopKeys), std::end(kTopKeys) - kTables);
    for (const auto& [name, member] : kFpgaSwitches) known.push_back("fpga." + std::string(name));
    known.emplace_back("fpga.banks");
    for (const auto& [id, value] : Defaults()) known.push_back(KeyOf(GetParameter(id)));
    // A table is likelier a misspelt table than a key, and "CL_DEVICE_NAME" is "device.name".
    if (node.is_table() && key.find('.') == std::string::npos)
      known.assign(std::end(kTopKeys) - kTables, std::end(kTopKeys));
    const Parameter* parameter = FindParameter(key.substr(key.find('.') + 1));
    return Error(node, "unknown key " + Quote(key) + "; the nearest is " +
                           Quote(parameter != nullptr ? KeyOf(*parameter)
                                                      : FindNearestName(key, known).name));
  }

  ProfileError Refused(const Setting& setting, const std::string& reason) const {
    return Error(*setting.node, KeyOf(*setting.parameter) + " cannot be " +
                                    Quote(ToText(*setting.parameter, setting.value)) + ": " +
                                    reason);
  }

  template <class T>
  T As(const toml::node& node, const std::string& key, const std::string& expected) const {
    if (const std::optional<T> value = node.value_exact<T>()) return *value;
    throw Error(node, key + " must be " + expected);
  }

  // A value alone stands for a list of one.
  static std::vector<const toml::node*> Elements(const toml::node& node) {
    if (!node.is_array()) return {&node};
    std::vector<const toml::node*> elements;
    for (const toml::node& element : *node.as_array()) elements.push_back(&element);
    return elements;
  }

  void ReadBase(const std::function<Source(const std::string&)>& load_base) {
    const toml::node* node = root_.get("base");
    const std::string base =
        node == nullptr ? "strict" : As<std::string>(*node, "base", "a string");
    try {
      source_ = load_base(base);
    } catch (const ProfileError& error) {
      throw Error(node == nullptr ? root_ : *node, error.what());
    }
  }

  // Empty if the file has none.
  const toml::table& Table(std::string_view name) const {
    const toml::node* table = root_.get(name);
    if (table == nullptr) return none_;
    if (!table->is_table())
      throw Error(*table,
                  std::string(name) + " must be a table: write [" + std::string(name) + "]");
    return *table->as_table();
  }

  ProfileError UnknownIn(const std::string& table, std::string_view key,
                         const toml::node& node) const {
    if (std::ranges::count(kTopKeys, key) != 0)
      return Error(node, std::string(key) + " belongs above the first table");
    return UnknownKey(node, table + "." + std::string(key));
  }

  void ReadWidth(const std::string& key, cl_uint& width) {
    const toml::node* const node = root_.get(key);
    if (node == nullptr) return;
    const auto given = static_cast<uint64_t>(As<int64_t>(*node, key, kWidths));
    if (!IsWidth(given)) throw Error(*node, key + " must be " + kWidths);
    width = static_cast<cl_uint>(given);
  }

  void ReadFpga() {
    for (const auto& [short_key, node] : Table("fpga")) {
      const std::string_view name = short_key.str();
      const std::string key = "fpga." + std::string(name);
      const auto* found =
          std::ranges::find(kFpgaSwitches, name, [](const auto& each) { return each.first; });
      if (found != std::end(kFpgaSwitches)) {
        source_.fpga.*found->second = As<bool>(node, key, "true or false");
      } else if (name == "banks") {
        source_.fpga.banks.clear();
        for (const toml::node* bank : Elements(node))
          source_.fpga.banks.push_back(As<std::string>(*bank, key, "a list of strings"));
        if (const auto objection = ObjectionToBanks(source_.fpga.banks))
          throw Error(node, *objection);
      } else {
        throw UnknownIn("fpga", name, node);
      }
    }
  }

  void ReadTable(const std::string& name) {
    for (const auto& [short_key, node] : Table(name)) {
      const std::string key = name + "." + std::string(short_key.str());
      const std::span<const Parameter> all = Parameters();
      const auto parameter = std::ranges::find(all, key, KeyOf);
      if (parameter == all.end()) throw UnknownIn(name, short_key.str(), node);
      const Setting& setting =
          settings_.emplace_back(Setting{&node, &*parameter, ReadValue(node, key, *parameter)});
      if (const auto objection = Objection(*parameter, setting.value))
        throw Refused(setting, *objection);
      State(source_.stated, parameter->id, setting.value);
    }
  }

  Value ReadValue(const toml::node& node, const std::string& key,
                  const Parameter& parameter) const {
    if (parameter.kind == Kind::kVersionedNames)
      throw Error(node, key + " cannot be set: it follows from the other values");
    if (parameter.kind == Kind::kText) return As<std::string>(node, key, "a string");
    if (parameter.kind == Kind::kBool) return Number(As<bool>(node, key, "true or false") ? 1 : 0);
    if (parameter.kind == Kind::kNumber) return ReadNumber(node, key, parameter);
    Numbers numbers;
    for (const toml::node* element : Elements(node)) {
      numbers.push_back(parameter.kind == Kind::kNumbers ? ReadNumber(*element, key, parameter)
                                                         : ReadSymbol(*element, key, parameter));
    }
    if (std::optional<Value> value = Combine(parameter, numbers)) return *value;
    throw Error(node, key + " must be one name");
  }

  uint64_t ReadNumber(const toml::node& node, const std::string& key,
                      const Parameter& parameter) const {
    const int64_t number = node.value_exact<int64_t>().value_or(-1);
    if (number >= 0) return number;
    if (!CountsBytes(parameter)) throw Error(node, key + " must be a whole number, not below 0");
    if (const auto size = ParseSize(node.value_or(std::string_view()))) return *size;
    throw Error(
        node,
        key + R"( must be a number of bytes, or a size such as "64 KiB", "8 MiB" or "2 GiB")");
  }

  uint64_t ReadSymbol(const toml::node& node, const std::string& key,
                      const Parameter& parameter) const {
    if (const Symbol* symbol = FindSymbol(parameter, node.value_or(std::string_view())))
      return symbol->value;
    throw Error(node, key + " takes only " + SymbolNames(parameter));
  }

  void ReadExtensions(const std::string& key, bool present) {
    const toml::node* list = root_.get(key);
    if (list == nullptr) return;
    for (const toml::node* node : Elements(*list)) {
      const std::string name = As<std::string>(*node, key, "a list of strings");
      const std::vector<std::string> served(ServedExtensions().begin(), ServedExtensions().end());
      if (std::ranges::count(served, name) == 0) {
        throw Error(*node, "clrig serves no extension " + Quote(name) + "; the nearest is " +
                               Quote(FindNearestName(name, served).name));
      }
      SetExtension(source_.stated, name, present);
      extension_changes_.push_back({node, name, present});
    }
  }

  // The base's values give way to the file's, but the file's must all hold.
  void CheckAgreement() {
    const Resolution resolution = Resolve(source_.stated, source_.sub_group_size);
    for (const Setting& setting : settings_) {
      const cl_uint id = setting.parameter->id;
      if (const auto reason = TooNew(resolution, id)) {
        source_.notes.push_back("no host sees " + KeyOf(*setting.parameter) + ": " + *reason);
      } else if (const auto refusal = Refusal(resolution, id, setting.value)) {
        throw Refused(setting, *refusal);
      }
    }
    for (const auto& [node, name, present] : extension_changes_) {
      if (const auto refusal = ExtensionRefusal(resolution, name, present)) {
        throw Error(*node, Quote(name) + (present ? " cannot be added: " : " cannot be removed: ") +
                               *refusal);
      }
    }
  }

  const std::string& path_;
  const toml::table& root_;
  const toml::table none_;
  Source source_;
  std::vector<Setting> settings_;
  std::vector<ExtensionChange> extension_changes_;
};

}  // namespace

bool IsOverride(std::string_view path, std::string_view text) {
  return Lower(path).ends_with(".toml") ||
         std::ranges::any_of(
             Split(text.substr(0, kLargestOverride), "\n"), [](std::string_view line) {
               const size_t equals = line.find('=');
               return line == "[device]" || line == "[platform]" || line == "[fpga]" ||
                      (equals != std::string_view::npos &&
                       std::ranges::count(kTopKeys, Trim(line.substr(0, equals))) != 0);
             });
}

Source ReadOverride(const std::string& path, std::string_view text,
                    const std::function<Source(const std::string&)>& load_base) {
  if (text.size() > kLargestOverride) throw ErrorAt(path, 0, "an override's limit is 16 KiB");
  try {
    const toml::table root = toml::parse(text);
    return OverrideReader(path, root).Run(load_base);
  } catch (const toml::parse_error& error) {
    throw ErrorAt(path, error.source().begin.line,
                  "not valid TOML: " + std::string(error.description()));
  }
}

}  // namespace clrig::internal::profile
