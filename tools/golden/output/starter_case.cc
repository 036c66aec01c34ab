#include "clrig/tools/golden/output/starter_case.h"

#include <algorithm>
#include <cctype>
#include <string_view>
#include <system_error>
#include <vector>

#include <fmt/format.h>

#include "clrig/tools/golden/data/case_error.h"
#include "clrig/tools/golden/data/files.h"
#include "clrig/tools/golden/parse/parse.h"

namespace clrig::internal::golden {
namespace {

using Kind = Parameter::Kind;

struct ImageKind {
  std::string_view type_name;
  std::string_view word;
  size_t axes;
};
constexpr std::array<ImageKind, 7> kImageKinds = {{{"image1d_t", "1d", 1},
                                                   {"image2d_t", "2d", 2},
                                                   {"image3d_t", "3d", 3},
                                                   {"image1d_array_t", "1d_array", 2},
                                                   {"image2d_array_t", "2d_array", 3},
                                                   {"image2d_depth_t", "2d_depth", 2},
                                                   {"image2d_array_depth_t", "2d_array_depth", 3}}};

const ImageKind* FindImageKind(const Parameter& parameter) {
  const auto* kind = std::ranges::find(kImageKinds, parameter.type_name, &ImageKind::type_name);
  return kind == kImageKinds.end() ? nullptr : kind;
}

bool IsMemory(const Parameter& parameter) {
  return parameter.kind == Kind::kBuffer || parameter.kind == Kind::kImage;
}

bool IsOutput(const Parameter& parameter) { return IsMemory(parameter) && !parameter.is_const; }

std::string Quoted(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    const bool is_plain = c != '"' && c != '\\' && std::iscntrl(static_cast<unsigned char>(c)) == 0;
    quoted += is_plain ? std::string(1, c) : fmt::format("\\u{:04X}", static_cast<int>(c));
  }
  return quoted + '"';
}

std::string Key(const std::string& name) {
  const auto is_bare = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return std::ranges::all_of(name, is_bare) ? name : Quoted(name);
}

bool SoundsLikeSize(std::string name) {
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
  constexpr std::array kLetters = {"n", "m", "k", "w", "h", "nx", "ny", "nz", "lda", "ldb", "ldc"};
  constexpr std::array kWords = {"size", "count", "len", "num",   "width",  "height", "depth",
                                 "rows", "cols",  "dim", "pitch", "stride", "columns"};
  return std::ranges::count(kLetters, name) != 0 || name.starts_with("n_") ||
         std::ranges::any_of(kWords,
                             [&](auto word) { return name.find(word) != std::string::npos; });
}

class CaseWriter {
 public:
  explicit CaseWriter(const Starter& starter) : kernel_(*starter.kernel), room_(starter.room) {
    constexpr std::array<size_t, 3> kSides = {64, 16, 4};
    size_t dimensions = kernel_.hints.dimensions;
    for (size_t i = dimensions; i < kernel_.required_group.size(); ++i) {
      if (kernel_.required_group[i] > 1) dimensions = i + 1;
    }
    for (size_t i = 0; i < dimensions; ++i) {
      const size_t wanted = kSides.at(dimensions - 1);
      const size_t group = kernel_.required_group[i] != 0 ? kernel_.required_group[i] : wanted;
      local_.push_back(group);
      global_.push_back((wanted + group - 1) / group * group);
    }
    side_ = std::ranges::max(global_);
    for (size_t i = 0; i < dimensions; ++i) count_ *= side_;
    count_ *= room_.factor;
  }

  // `table` starts each table's name, and `stem` each expected file's.
  std::string Text(std::string_view table, const std::filesystem::path& stem) const {
    std::string text = fmt::format("[{}buffers]\n", table);
    size_t seed = 0;
    for (const Parameter& parameter : kernel_.signature) {
      if (IsMemory(parameter)) text += Line(parameter, Memory(parameter, ++seed));
    }
    text += fmt::format("\n[[{}steps]]\nkernel = {}\nglobal = [{}]\n", table, Quoted(kernel_.name),
                        fmt::join(global_, ", "));
    if (kernel_.hints.uses_groups || kernel_.required_group[0] != 0)
      text += fmt::format("local = [{}]\n", fmt::join(local_, ", "));
    if (room_.offset)
      text += fmt::format("offset = [{}]\n", fmt::join(std::vector(global_.size(), 1), ", "));
    text += fmt::format("\n[{}steps.args]\n", table);
    for (const Parameter& parameter : kernel_.signature)
      text += Line(parameter, Argument(parameter));
    text += fmt::format("\n[{}expect]\n", table);
    const bool has_output = std::ranges::any_of(kernel_.signature, IsOutput);
    for (const Parameter& parameter : kernel_.signature) {
      if (has_output ? !IsOutput(parameter) : !IsMemory(parameter)) continue;
      text += fmt::format("{} = {{ data = {} }}\n", Key(parameter.name),
                          Quoted(UnusedName(stem, parameter.name)));
    }
    return text;
  }

 private:
  // Or the first update would overwrite somebody's file.
  static std::string UnusedName(const std::filesystem::path& stem, const std::string& buffer) {
    std::filesystem::path path = fmt::format("{}.{}.npy", stem.string(), buffer);
    std::error_code ignored;
    for (int n = 2; exists(symlink_status(path, ignored)); ++n)
      path = fmt::format("{}.{}.{}.npy", stem.string(), buffer, n);
    return path.filename();
  }

  std::string Line(const Parameter& parameter, const std::string& value) const {
    const auto size = kernel_.type_sizes.find(parameter.type_name);
    const bool is_opaque = size != kernel_.type_sizes.end() && !value.starts_with('"');
    return fmt::format(
        "{} = {}{}\n", Key(parameter.name), value,
        is_opaque ? fmt::format("  # {}: {} bytes", parameter.type_name, size->second) : "");
  }

  size_t BytesOfUnknown(const Parameter& parameter) const {
    const auto size = kernel_.type_sizes.find(parameter.type_name);
    return size == kernel_.type_sizes.end() ? sizeof(cl_float4) : size->second;
  }

  // Integers are good as indices and as divisors.
  std::string Random(Scalar scalar, size_t seed) const {
    if (IsFloating(scalar)) return fmt::format("random = {{ seed = {} }}", seed);
    return fmt::format("random = {{ seed = {}, min = 1, max = {} }}", seed,
                       std::min<size_t>(side_ - 1, INT8_MAX));
  }

  std::string Memory(const Parameter& parameter, size_t seed) const {
    if (parameter.kind == Kind::kImage) {
      const ImageKind& kind = *FindImageKind(parameter);
      const auto hint = kernel_.hints.pixels.find(parameter.name);
      const Scalar scalar = hint == kernel_.hints.pixels.end() ? Scalar::kFloat : hint->second;
      const std::vector shape(kind.axes, room_.factor == 1 ? side_ : 2 * side_);
      return fmt::format(R"({{ image = "{}", type = "{}{}", shape = [{}], {} }})", kind.word,
                         NameOf(scalar), kind.word.ends_with("_depth") ? "" : "4",
                         fmt::join(shape, ", "), Random(scalar, seed));
    }
    if (!parameter.type)
      return fmt::format(R"({{ type = "uchar", count = {} }})", count_ * BytesOfUnknown(parameter));
    const std::string extent = global_.size() == 2
                                   ? fmt::format("shape = [{}, {}]", count_ / side_, side_)
                                   : fmt::format("count = {}", count_);
    return fmt::format(R"({{ type = "{}", {}, {} }})", parameter.type->name(), extent,
                       Random(parameter.type->scalar, seed));
  }

  // Zeros of the right size, in fields as wide as go into it.
  std::string Struct(const Parameter& parameter) const {
    const size_t bytes = BytesOfUnknown(parameter);
    ElementType field{bytes % sizeof(cl_int) == 0 ? Scalar::kInt : Scalar::kUchar};
    constexpr size_t kFewFields = 8;
    constexpr size_t kWidest = 16;
    while (bytes / field.size() > kFewFields && field.width < kWidest &&
           bytes % (2 * field.size()) == 0) {
      field.width *= 2;
    }
    const std::vector fields(bytes / field.size(),
                             fmt::format("  {{ type = \"{}\", value = 0 }},\n", field.name()));
    return fmt::format("{{ struct = [\n{}] }}", fmt::join(fields, ""));
  }

  std::string Argument(const Parameter& parameter) const {
    if (IsMemory(parameter)) return Quoted(parameter.name);
    if (parameter.kind == Kind::kSampler) {
      return R"({ sampler = { filter = "nearest", addressing = "clamp_to_edge", )"
             "normalized = false } }";
    }
    if (parameter.kind == Kind::kLocal) {
      size_t count = std::min<size_t>(room_.factor, 4);
      for (const size_t size : local_) count *= size;
      return parameter.type
                 ? fmt::format("{{ local_count = {} }}", count)
                 : fmt::format("{{ local_bytes = {} }}", count * BytesOfUnknown(parameter));
    }
    if (!parameter.type) return Struct(parameter);
    if (IsFloating(parameter.type->scalar)) return "2.0";
    const bool is_size = SizeOf(parameter.type->scalar) > 1 && SoundsLikeSize(parameter.name);
    return std::to_string(is_size ? side_ : 1);
  }

  const KernelOutline& kernel_;
  const Room room_;
  std::vector<size_t> global_;
  std::vector<size_t> local_;
  size_t side_ = 1;   // the largest global size
  size_t count_ = 1;  // elements in each buffer
};

}  // namespace

ProgramFile ReadSource(const std::filesystem::path& source) {
  if (ReadTextFile(source).empty()) throw CaseError("the file is empty");
  Case golden;
  ParseProgram(Node::ParseToml("source = " + Quoted(source.filename().string())), source, golden);
  return *golden.source;
}

std::string WhyNoStarter(const KernelOutline& kernel) {
  for (const Parameter& parameter : kernel.signature) {
    if (parameter.kind == Kind::kUnknown) return "the driver does not describe its parameters";
    if (parameter.kind == Kind::kUnsupported ||
        (parameter.kind == Kind::kImage && FindImageKind(parameter) == nullptr)) {
      return fmt::format(R"(a case cannot pass its argument "{}", of type {})", parameter.name,
                         parameter.type_name);
    }
  }
  return std::ranges::any_of(kernel.signature, IsMemory) ? "" : "it takes no buffer or image";
}

std::string StarterText(const std::filesystem::path& source, std::span<const Starter> starters) {
  std::string text = fmt::format(
      "# Sizes and inputs are guesses. `clrig golden --update` writes the expected files.\n"
      "source = {}\n",
      Quoted(source.filename().string()));
  const std::filesystem::path stem = source.parent_path() / source.stem();
  if (starters.size() == 1) return text + '\n' + CaseWriter(starters.front()).Text("", stem);
  for (const Starter& starter : starters) {
    const std::string& name = starter.kernel->name;
    text += fmt::format("\n[[cases]]\nname = {}\n\n{}", Quoted(name),
                        CaseWriter(starter).Text("cases.", stem.string() + '.' + name));
  }
  return text;
}

}  // namespace clrig::internal::golden
