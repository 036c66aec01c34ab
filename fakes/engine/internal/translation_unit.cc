#include "fakes/engine/internal/translation_unit.h"

#include <algorithm>
#include <sstream>

#include "clrig/fakes/engine/common/language_features.h"
#include "clrig/fakes/sim/profile/versions.h"
#include "fakes/engine/internal/includes.h"

namespace clrig::internal::engine {
namespace {

void Define(std::string& text, std::string_view name, std::string_view value = "1") {
  text.append("#define ").append(name).append(" ").append(value).append("\n");
}

void Redefine(std::string& text, std::string_view name, std::string_view value) {
  text.append("#undef ").append(name.substr(0, name.find('('))).append("\n");
  Define(text, name, value);
}

std::string AsMacro(cl_version version) {
  return std::to_string(CL_VERSION_MAJOR(version) * 100 + CL_VERSION_MINOR(version) * 10);
}

// The specification's default: the highest 1.x that the device has.
cl_version DefaultLanguage(const Profile& profile) {
  cl_version language = kOpenCl10;
  for (const cl_name_version& known : profile.Get<CL_DEVICE_OPENCL_C_ALL_VERSIONS>()) {
    if (known.version < kOpenCl20) language = std::max(language, known.version);
  }
  return language;
}

// The helper has removed the compiler's own.
std::string DeviceMacros(const Profile& profile, cl_version version, bool with_features) {
  std::string text;
  Define(text, "__OPENCL_VERSION__", AsMacro(version));
  if (profile.Get<CL_DEVICE_IMAGE_SUPPORT>() == CL_TRUE) Define(text, "__IMAGE_SUPPORT__");
  if (profile.Get<CL_DEVICE_PROFILE>() == "EMBEDDED_PROFILE") Define(text, "__EMBEDDED_PROFILE__");
  for (const cl_name_version& extension : profile.Get<CL_DEVICE_EXTENSIONS_WITH_VERSION>())
    Define(text, extension.name);
  if (with_features) {
    for (const cl_name_version& feature : profile.Get<CL_DEVICE_OPENCL_C_FEATURES>())
      Define(text, feature.name);
  }
  // The compiler always has the type, so its name must fail instead.
  if (!profile.HasExtension("cl_khr_fp64")) {
    for (const char* type : {"double", "double2", "double3", "double4", "double8", "double16"})
      Define(text, type, std::string(type) + "_needs_cl_khr_fp64");
  }
  return text;
}

bool Lists(const Profile& profile, std::string_view feature) {
  const std::vector<cl_name_version> features = profile.Get<CL_DEVICE_OPENCL_C_FEATURES>();
  return profile.HasExtension(feature) ||
         std::ranges::any_of(
             features, [feature](const cl_name_version& each) { return each.name == feature; });
}

std::string FeatureFlags(const Profile& profile, cl_version language) {
  const bool has_images = Lists(profile, "__opencl_c_images");
  std::string flags = ' ' + std::string(kKnowsFeaturesFlag);
  for (const LanguageFeature& feature : kLanguageFeatures) {
    if (Lists(profile, feature.name)) continue;
    const bool is_of_language = language >= kOpenCl20 || feature.name.starts_with("cl_");
    const bool builds = feature.unlisted == kBuilds && is_of_language &&
                        !profile.refuses_unlisted() &&
                        (has_images || feature.name.find("image") == std::string_view::npos);
    flags.append(" ").append(builds ? kUnlistedFlag : kRefusedFlag) += feature.name;
  }
  return flags;
}

// As directives, since flags are split at spaces.
std::string OptionMacros(const BuildOptions& options) {
  std::string text;
  for (const BuildOptions::Macro& macro : options.macros()) {
    if (macro.value) {
      Redefine(text, macro.name, *macro.value);
    } else {
      text.append("#undef ").append(macro.name).append("\n");
    }
  }
  return text;
}

}  // namespace

Unit MakeUnit(std::span<const Source> sources, const BuildOptions& options,
              const Profile& profile) {
  const cl_version language =
      options.language() != 0 ? options.language() : DefaultLanguage(profile);
  Unit unit{.prelude = DeviceMacros(profile, profile.Get<CL_DEVICE_NUMERIC_VERSION>(),
                                    language >= kOpenCl20)};
  // OpenCL C 1.1 is a superset of 1.0, and only in 3.0 can features of 2.0 be left out.
  const cl_version compiled = language == kOpenCl20 ? kOpenCl30 : std::max(language, kOpenCl11);
  if (compiled != language) Redefine(unit.prelude, "__OPENCL_C_VERSION__", AsMacro(language));
  unit.flags = "-cl-std=CL" + VersionName(compiled) + options.CompilerFlags() +
               FeatureFlags(profile, language);

  unit.prelude += OptionMacros(options);

  std::vector<std::string> folders = options.include_folders();
  if (InlineIncludes(sources, folders, unit.text)) return unit;
  unit.directory = WorkingDirectory();
  for (const std::string& folder : folders) {
    if (folder.find_first_of(" \t\"") == std::string::npos) unit.flags += " -I" + folder;
  }
  for (const Source& header : sources.subspan(1))
    unit.headers.push_back({header.name, header.text});
  return unit;
}

Unit MakeHlsUnit(const Source& source, const BuildOptions& options) {
  Unit unit{.prelude = OptionMacros(options),
            .directory = WorkingDirectory(),
            .headers = {{source.name, source.text}},
            .language = source.name.ends_with(".c") ? Language::kHlsC : Language::kHlsCxx};
  for (const std::string& folder : options.include_folders()) unit.flags += folder + '\n';
  return unit;
}

std::string DescribeCompilerTarget(const Profile& profile) {
  // Stored binaries hold this text, with these two versions whatever the device's are.
  return DeviceMacros(profile, kOpenCl30, /*with_features=*/true) + AsMacro(kOpenCl12);
}

bool FitsCompilerTarget(const std::string& target, const Profile& profile) {
  const std::string own = '\n' + DescribeCompilerTarget(profile) + '\n';
  std::istringstream lines(target);
  for (std::string line; std::getline(lines, line);) {
    if (own.find('\n' + line + '\n') == std::string::npos) return false;
  }
  return !target.empty();
}

}  // namespace clrig::internal::engine
