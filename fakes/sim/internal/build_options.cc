#include "clrig/fakes/sim/internal/build_options.h"

#include <algorithm>
#include <cctype>

#include "clrig/fakes/sim/internal/refusal.h"
#include "clrig/runtime/internal/check.h"
#include "clrig/runtime/internal/text.h"

namespace clrig::internal::sim {
namespace {

constexpr std::string_view kCompilerOptions =
    "-cl-single-precision-constant -cl-fp32-correctly-rounded-divide-sqrt -cl-opt-disable "
    "-cl-strict-aliasing -cl-uniform-work-group-size -cl-mad-enable -cl-kernel-arg-info -w -Werror "
    "-g";
constexpr std::string_view kLinkerOptions = "-create-library -enable-link-options";
constexpr std::string_view kSharedOptions =
    "-cl-denorms-are-zero -cl-no-signed-zeros -cl-unsafe-math-optimizations -cl-finite-math-only "
    "-cl-fast-relaxed-math -cl-no-subgroup-ifp";
constexpr std::string_view kVendors = "amd arm img intel nv qcom";

// Double quotes keep a path or a definition together.
std::vector<std::string> Split(std::string_view text) {
  std::vector<std::string> words(1);
  bool quoted = false;
  for (const char c : text) {
    quoted ^= c == '"';
    if (quoted || std::isspace(static_cast<unsigned char>(c)) == 0) {
      words.back() += c;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

bool IsVendors(std::string_view word) {
  constexpr std::string_view kPrefix = "-cl-";
  return word.starts_with(kPrefix) &&
         HasWord(kVendors,
                 word.substr(kPrefix.size(), word.find('-', kPrefix.size()) - kPrefix.size()));
}

// 0 unless `word` is -cl-std=CLx.y.
cl_version LanguageOf(std::string_view word) {
  constexpr std::string_view kPrefix = "-cl-std=CL";
  if (!word.starts_with(kPrefix)) return 0;
  word.remove_prefix(kPrefix.size());
  if (!HasWord("1.0 1.1 1.2 2.0 3.0", word)) return 0;
  return CL_MAKE_VERSION(word[0] - '0', word[2] - '0', 0);
}

}  // namespace

BuildOptions::BuildOptions(const char* text, cl_int code) : text_(text == nullptr ? "" : text) {
  const bool links = code == CL_INVALID_LINKER_OPTIONS;
  const std::vector<std::string> words = Split(text_);
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (!links && (word.starts_with("-D") || word.starts_with("-I"))) {
      if (word.size() == 2 && ++i == words.size()) Refuse(code, word + " needs a value");
    } else if (!links && LanguageOf(word) != 0) {
      language_ = LanguageOf(word);
    } else if (HasWord(links ? kLinkerOptions : kCompilerOptions, word) ||
               HasWord(kSharedOptions, word) || IsVendors(word)) {
      words_.push_back(word);
    } else {
      Refuse(code, "the specification has no option " + Quoted(word) + " for this call");
    }
  }
  Require(Has("-create-library") || !Has("-enable-link-options"), code,
          "-enable-link-options needs -create-library");
}

bool BuildOptions::Has(std::string_view option) const {
  return std::ranges::find(words_, option) != words_.end();
}

std::string BuildOptions::Obstacle(const Profile& profile) const {
  if (Has("-cl-fp32-correctly-rounded-divide-sqrt") &&
      (profile.Get<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) == 0) {
    return "the device's CL_DEVICE_SINGLE_FP_CONFIG lacks CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT\n";
  }
  if (language_ != 0 && std::ranges::count(profile.Get<CL_DEVICE_OPENCL_C_ALL_VERSIONS>(),
                                           language_, &cl_name_version::version) == 0) {
    return "the version in -cl-std is not among the device's CL_DEVICE_OPENCL_C_ALL_VERSIONS\n";
  }
  return "";
}

bool BuildOptions::NeedsUniformGroups() const {
  return language_ < CL_MAKE_VERSION(2, 0, 0) || Has("-cl-uniform-work-group-size");
}

}  // namespace clrig::internal::sim
