#include "clrig/fakes/engine/build_options.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "clrig/fakes/model/refusal.h"
#include "clrig/fakes/sim/profile/versions.h"
#include "clrig/runtime/internal/check.h"
#include "clrig/runtime/internal/text.h"

namespace clrig::internal::engine {
namespace {

constexpr std::string_view kCompilerOptions =
    "-cl-single-precision-constant -cl-fp32-correctly-rounded-divide-sqrt -cl-opt-disable "
    "-cl-strict-aliasing -cl-uniform-work-group-size -cl-mad-enable -cl-kernel-arg-info -w -Werror "
    "-g";
constexpr std::string_view kLinkerOptions = "-create-library -enable-link-options";
constexpr std::string_view kSharedOptions =
    "-cl-denorms-are-zero -cl-no-signed-zeros -cl-unsafe-math-optimizations -cl-finite-math-only "
    "-cl-fast-relaxed-math -cl-no-subgroup-ifp";
constexpr std::string_view kVendors = "amd arm ext img intel mali nv qcom ti viv";

// Of the specification's options, those that the compiler has no use for.
constexpr std::string_view kNotForCompiler =
    "-cl-strict-aliasing -cl-uniform-work-group-size -cl-kernel-arg-info -cl-no-subgroup-ifp -g";

// Quotes keep a path or a definition together, as in a shell. Single ones inside a word stay, since
// there they make a character constant.
std::vector<std::string> SplitOptions(std::string_view text, cl_int code) {
  std::vector<std::string> words(1);
  char quote = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    std::string& word = words.back();
    if (c == '\\' && i + 1 < text.size() && (text[i + 1] == '"' || text[i + 1] == ' ')) {
      word += text[++i];
    } else if (quote != 0 && c == quote) {
      quote = 0;
    } else if (quote == 0 &&
               (c == '"' || (c == '\'' && (word.empty() || word == "-I" || word == "-D")))) {
      quote = c;
    } else if (std::isspace(static_cast<unsigned char>(c)) == 0) {
      word += c;
    } else if (quote != 0) {
      word += ' ';
    } else if (!word.empty()) {
      words.emplace_back();
    }
  }
  Require(quote == 0, code, "a quote in the options is not closed");
  if (words.back().empty()) words.pop_back();
  return words;
}

// A vendor's "-cl-NAME-", or what drivers built on Clang take and no result depends on.
bool IsHarmless(std::string_view word) {
  constexpr std::string_view kPrefix = "-cl-";
  if (word.starts_with(kPrefix)) {
    return HasWord(kVendors,
                   word.substr(kPrefix.size(), word.find('-', kPrefix.size()) - kPrefix.size()));
  }
  return HasWord("-O -O0 -O1 -O2 -O3 -O4 -O5 -Os -Oz -g0 -g1 -g2 -g3 -gline-tables-only", word) ||
         (word.starts_with("-W") && word.size() > 2) || word.starts_with("-fno-bin-") ||
         word.starts_with("-fbin-") || word.starts_with("-save-temps") || word.starts_with("-nv-");
}

// 0 unless `word` is -cl-std=CLx.y, in either case.
cl_version LanguageOf(std::string_view word) {
  constexpr std::string_view kPrefix = "-cl-std=CL";
  if (!word.starts_with(kPrefix) && !word.starts_with("-cl-std=cl")) return 0;
  word.remove_prefix(kPrefix.size());
  if (!HasWord("1.0 1.1 1.2 2.0 2.1 2.2 3.0", word)) return 0;
  return CL_MAKE_VERSION(word[0] - '0', word[2] - '0', 0);
}

}  // namespace

BuildOptions::BuildOptions(const char* text, cl_int code) : text_(text == nullptr ? "" : text) {
  const bool links = code == CL_INVALID_LINKER_OPTIONS;
  const std::vector<std::string> words = SplitOptions(text_, code);
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (!links && (word.starts_with("-D") || word.starts_with("-U") || word.starts_with("-I"))) {
      if (word.size() == 2 && ++i == words.size()) Refuse(code, word + " needs a value");
      AddValue(word[1], word.size() == 2 ? words[i] : word.substr(2));
    } else if (!links && LanguageOf(word) != 0) {
      language_ = LanguageOf(word);
    } else if (HasWord(links ? kLinkerOptions : kCompilerOptions, word) ||
               HasWord(kSharedOptions, word)) {
      words_.push_back(word);
    } else if (!IsHarmless(word)) {
      Refuse(code, "the specification has no option " + Quoted(word) + " for this call");
    }
  }
  Require(Has("-create-library") || !Has("-enable-link-options"), code,
          "-enable-link-options needs -create-library");
}

BuildOptions::BuildOptions(std::vector<std::string> folders,
                           const std::vector<std::string>& defines)
    : include_folders_(std::move(folders)) {
  for (const std::string& define : defines) AddValue('D', define);
}

void BuildOptions::AddValue(char option, const std::string& value) {
  const size_t equals = value.find('=');
  if (option == 'I') {
    include_folders_.push_back(value);
  } else if (option == 'U') {
    macros_.push_back({value, std::nullopt});
  } else {
    macros_.push_back(
        {value.substr(0, equals), equals == std::string::npos ? "1" : value.substr(equals + 1)});
  }
}

std::string BuildOptions::CompilerFlags() const {
  std::string flags;
  for (const std::string& word : words_) {
    if (!HasWord(kNotForCompiler, word)) flags.append(" ").append(word);
  }
  return flags;
}

bool BuildOptions::Has(std::string_view option) const {
  return std::ranges::find(words_, option) != words_.end();
}

bool BuildOptions::ListsLanguage(const Profile& profile) const {
  return language_ == 0 || std::ranges::count(profile.Get<CL_DEVICE_OPENCL_C_ALL_VERSIONS>(),
                                              language_, &cl_name_version::version) != 0;
}

std::string BuildOptions::Obstacle(const Profile& profile) const {
  if (Has("-cl-fp32-correctly-rounded-divide-sqrt") &&
      (profile.Get<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) == 0) {
    return "the device's CL_DEVICE_SINGLE_FP_CONFIG lacks CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT\n";
  }
  if (ListsLanguage(profile)) return "";
  const std::vector<cl_name_version> languages = profile.Get<CL_DEVICE_OPENCL_C_ALL_VERSIONS>();
  const cl_version version = profile.Get<CL_DEVICE_NUMERIC_VERSION>();
  // opencl.hpp asks for it by default, and real compilers accept it.
  if (language_ == kOpenCl20 && version >= kOpenCl20 && !profile.refuses_unlisted()) return "";
  const std::string asked = "-cl-std asks for OpenCL C " + VersionName(language_);
  if (version < kOpenCl30)
    return asked + ", but the device has OpenCL " + VersionName(version) + "\n";
  std::string offered;
  for (const cl_name_version& each : languages)
    offered += (offered.empty() ? "" : ", ") + VersionName(each.version);
  return asked + ", but CL_DEVICE_OPENCL_C_ALL_VERSIONS has " + offered + "\n";
}

void BuildOptions::RequireInVersion(cl_version version, cl_int code) const {
  for (const Addition& addition : Additions()) {
    if (addition.since > version && addition.kind == Addition::Kind::kOption && Has(addition.name))
      Refuse(code, NeedsVersion(addition.name, addition.since, version));
  }
}

bool BuildOptions::NeedsUniformGroups() const {
  return language_ < kOpenCl20 || Has("-cl-uniform-work-group-size");
}

}  // namespace clrig::internal::engine
