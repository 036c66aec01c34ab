// From one device's fields to a profile, with a note for all that differs from the file.

#include <algorithm>
#include <utility>

#include "clrig/fakes/base/words.h"
#include "clrig/fakes/sim/profile/binary_version.h"
#include "clrig/fakes/sim/profile/versions.h"
#include "fakes/sim/profile/internal/clinfo.h"
#include "fakes/sim/profile/internal/input.h"

namespace clrig::internal::profile {
namespace {

// Every version of clinfo prints these, the extensions last: a file without one is incomplete.
constexpr cl_uint kEssential[] = {
    CL_DEVICE_NAME,
    CL_DEVICE_TYPE,
    CL_DEVICE_MAX_COMPUTE_UNITS,
    CL_DEVICE_MAX_WORK_ITEM_SIZES,
    CL_DEVICE_MAX_WORK_GROUP_SIZE,
    CL_DEVICE_GLOBAL_MEM_SIZE,
    CL_DEVICE_MAX_MEM_ALLOC_SIZE,
    CL_DEVICE_MEM_BASE_ADDR_ALIGN,
    CL_DEVICE_IMAGE_SUPPORT,
    CL_DEVICE_LOCAL_MEM_SIZE,
    CL_DEVICE_EXTENSIONS,
};

// They describe the driver or follow from other values, so that a change to them is no news.
constexpr cl_uint kUnread[] = {
    CL_PLATFORM_PROFILE,
    CL_PLATFORM_NUMERIC_VERSION,
    CL_PLATFORM_EXTENSIONS,
    CL_PLATFORM_ICD_SUFFIX_KHR,
    CL_DEVICE_NUMERIC_VERSION,
    CL_DEVICE_OPENCL_C_VERSION,
    CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED,
    CL_DEVICE_PARTITION_TYPES_EXT,
    CL_DEVICE_AFFINITY_DOMAINS_EXT,
};

bool IsNothing(const Value& value) {
  return value == Number(0) || value == Value("") || value == Value(Numbers{0}) ||
         value == Value(Numbers{0, 0, 0});
}

class Importer {
 public:
  Importer(const std::string& path, const Fields& fields) : path_(path), fields_(fields) {}

  Source Run() && {
    for (const cl_uint id : kEssential) {
      // clinfo leaves the size out unless the type says that there is local memory.
      if (fields_.contains(id) || id == CL_DEVICE_LOCAL_MEM_SIZE) continue;
      throw ErrorAt(path_, 0,
                    "the device has no " + std::string(GetParameter(id).name) +
                        "; save the whole of clinfo's output");
    }
    for (const auto& [id, field] : fields_) {
      if (id == kWarpSize) continue;
      const Parameter& parameter = GetParameter(id);
      if (parameter.kind != Kind::kVersionedNames && std::ranges::count(kUnread, id) == 0)
        Read(parameter, field);
    }
    for (const auto& [id, value] : read_) {
      if (Defaults().contains(id)) source_.stated[id] = value;
    }
    // Clients cache program binaries by device name and driver version. The simulator's binaries
    // and the real device's must not meet there.
    if (read_.contains(CL_DRIVER_VERSION)) {
      auto& version = std::get<std::string>(source_.stated[CL_DRIVER_VERSION]);
      if (!version.ends_with(DriverVersion(""))) version = DriverVersion(version);
    }
    ReadLanguage();
    RaiseFpgaVersion();
    source_.lockstep_width = LockstepWidth();
    source_.sub_group_size = SubGroupSize();

    const Resolution resolution = Resolve(source_.stated, source_.sub_group_size);
    NoteLanguage(resolution);
    NoteDefaults(resolution);
    NoteChanges(resolution);
    NoteExtensions(resolution);
    return std::move(source_);
  }

 private:
  void Read(const Parameter& parameter, const Field& field) {
    const std::string name(parameter.name);
    const bool essential = std::ranges::count(kEssential, parameter.id) != 0;
    std::vector<std::string> unknown;
    std::optional<Value> value;
    if (!IsFailure(field.text)) value = ParseField(parameter, field.text, unknown);
    const std::optional<std::string> objection =
        value ? Objection(parameter, *value) : "clinfo prints no such value";
    if (!objection) {
      read_[parameter.id] = *value;
      if (!unknown.empty())
        source_.notes.push_back("dropped " + Quote(Join(unknown, ", ")) + " from " + name +
                                ": clrig does not know it");
      return;
    }

    // An FPGA that holds no program reports zeros.
    const bool unanswered = IsFailure(field.text) || (value && IsNothing(*value));
    if (essential && !unanswered) {
      throw ErrorAt(path_, field.line,
                    name + " cannot be " + Quote(field.text) + ": " + *objection);
    }
    // The defaults of these are the specification's minimums, which would refuse sound programs.
    const Values& strict = BuiltInData("strict")->source.stated;
    if (essential && strict.contains(parameter.id))
      source_.stated[parameter.id] = strict.at(parameter.id);
    if (!Defaults().contains(parameter.id)) return;
    source_.notes.push_back("took " + name + " from " + (essential ? "strict" : "the defaults") +
                            ": the file has " + Quote(field.text));
  }

  // The runtimes of FPGAs say 1.0, and their vendors' own examples make the calls of 1.2.
  void RaiseFpgaVersion() {
    const auto type = read_.find(CL_DEVICE_TYPE);
    const auto version = read_.find(CL_DEVICE_VERSION);
    if (type == read_.end() || version == read_.end() ||
        (std::get<uint64_t>(type->second) & CL_DEVICE_TYPE_ACCELERATOR) == 0)
      return;
    const auto& text = std::get<std::string>(version->second);
    if (VersionIn(text) != kOpenCl10) return;
    State(source_.stated, CL_DEVICE_VERSION, Renumbered(text, kOpenCl12));
    source_.notes.emplace_back(
        "changed the version from 1.0 to 1.2: an FPGA's runtime serves more than it says");
  }

  uint64_t NumberRead(cl_uint id) const {
    return read_.contains(id) ? std::get<uint64_t>(read_.at(id)) : 0;
  }

  // No query tells it without a kernel. The most sub-groups in a work-group are of the least size.
  cl_uint SubGroupSize() const {
    const uint64_t count = NumberRead(CL_DEVICE_MAX_NUM_SUB_GROUPS);
    if (source_.lockstep_width != 0 || count == 0) return source_.lockstep_width;
    const uint64_t size = NumberRead(CL_DEVICE_MAX_WORK_GROUP_SIZE) / count;
    return IsWidth(size) ? static_cast<cl_uint>(size) : 0;
  }

  // AMD's program prints no such width, and Mesa's drivers have no query for it. On these vendors'
  // GPUs it is the preferred multiple. Intel's width changes from kernel to kernel.
  cl_uint LockstepWidth() const {
    constexpr uint64_t kNvidia = 0x10de;
    constexpr uint64_t kAmd = 0x1002;
    uint64_t width =
        fields_.contains(kWarpSize) ? ParseNumber(fields_.at(kWarpSize).text).value_or(0) : 0;
    const uint64_t vendor = NumberRead(CL_DEVICE_VENDOR_ID);
    if (width == 0 && (vendor == kNvidia || vendor == kAmd) &&
        (NumberRead(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0)
      width = NumberRead(CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
    return IsWidth(width) ? static_cast<cl_uint>(width) : 0;
  }

  std::string TextOf(cl_uint id) const { return fields_.contains(id) ? fields_.at(id).text : ""; }

  void ReadLanguage() {
    const std::string versions = TextOf(CL_DEVICE_OPENCL_C_ALL_VERSIONS);
    const std::string version = TextOf(CL_DEVICE_OPENCL_C_VERSION);
    if (versions.find("0x800000") != std::string::npos) {
      source_.stated[CL_DEVICE_OPENCL_C_VERSION] = "OpenCL C 2.0";
    } else if (version.starts_with("OpenCL C ")) {
      source_.stated[CL_DEVICE_OPENCL_C_VERSION] = version;
    }
  }

  void NoteLanguage(const Resolution& resolution) {
    if (std::get<std::string>(resolution.answers.at(CL_DEVICE_OPENCL_C_VERSION))
            .starts_with("OpenCL C 2"))
      source_.notes.emplace_back(
          "kept OpenCL C 2.0, of which clrig lacks pipes, blocks and device-side queues");
  }

  void NoteDefaults(const Resolution& resolution) {
    std::vector<std::string> names;
    for (const auto& [id, value] : Defaults()) {
      if (!fields_.contains(id) && std::ranges::count(kUnread, id) == 0 &&
          !IsNothing(resolution.answers.at(id)) && !TooNew(resolution, id))
        names.emplace_back(GetParameter(id).name);
    }
    if (!names.empty())
      source_.notes.push_back("took " + Join(names, ", ") + " from the defaults: not in the file");
  }

  void NoteChanges(const Resolution& resolution) {
    std::map<std::string_view, std::vector<std::string>> names_by_reason;
    for (const auto& [id, reason] : resolution.reasons) {
      const auto value = read_.find(id);
      if (value == read_.end() || value->second == resolution.answers.at(id)) continue;
      names_by_reason[reason].emplace_back(GetParameter(id).name);
    }
    for (const auto& [reason, names] : names_by_reason) {
      source_.notes.push_back("changed " + Join(names, ", ") + ": " + std::string(reason));
    }
  }

  void NoteExtensions(const Resolution& resolution) {
    if (!read_.contains(CL_DEVICE_EXTENSIONS)) return;
    std::map<std::string, std::vector<std::string>> names_by_reason;
    for (const std::string& extension :
         Split(std::get<std::string>(read_.at(CL_DEVICE_EXTENSIONS)))) {
      if (const auto refusal = ExtensionRefusal(resolution, extension, true))
        names_by_reason[*refusal].push_back(extension);
    }
    for (const auto& [reason, names] : names_by_reason) {
      source_.notes.push_back("dropped " + Join(names, ", ") + ": " + reason);
    }
  }

  const std::string& path_;
  const Fields& fields_;
  Values read_;
  Source source_;
};

}  // namespace

Source ImportDevice(const std::string& path, const Fields& fields) {
  return Importer(path, fields).Run();
}

}  // namespace clrig::internal::profile
