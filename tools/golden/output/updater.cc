#include "clrig/tools/golden/output/updater.h"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iterator>
#include <stdexcept>
#include <system_error>

#include <fmt/core.h>

#include "clrig/tools/golden/data/compare.h"
#include "clrig/tools/golden/output/array_writer.h"

namespace clrig::internal::golden {
namespace {

std::string OwnerName(const CaseId& id, const std::string& buffer) {
  return fmt::format(R"("{}" of {})", buffer, id.Label());
}

// Vectors of three keep their padding if the file has it.
void WriteRaw(const Array& actual, const std::filesystem::path& old, DraftFile& draft) {
  std::error_code ignored;
  if (file_size(old, ignored) == actual.bytes().size()) {
    draft.Write(actual.bytes());
  } else {
    WriteValues(actual, actual.type().scalar, draft);
  }
}

// Returns a remark if the file's type of number had to change.
std::string WriteExpected(const Disagreement& disagreement, const NamedFile& file,
                          DraftFile& draft) {
  const Array& actual = *disagreement.actual;
  const Scalar own = actual.type().scalar;
  // Whatever its name, a .npy file is read as one.
  const std::optional<NpyHeader> old = FindNpyHeader(file.real_path);
  if (!old && file.format == DataFormat::kRaw) {
    WriteRaw(actual, file.real_path, draft);
    return "";
  }
  const Scalar scalar = old && HoldsExactly(old->scalar, actual) ? old->scalar : own;
  WriteNpy(actual, scalar, ShapeToWrite(disagreement), draft);
  if (!old || old->scalar == scalar) return "";
  return fmt::format("; the file now holds {}, since {} would not be exact", NameOf(scalar),
                     NameOf(old->scalar));
}

bool HaveSameBytes(const std::filesystem::path& one, const std::filesystem::path& other) {
  using Bytes = std::istreambuf_iterator<char>;
  std::ifstream first(one, std::ios::binary);
  std::ifstream second(other, std::ios::binary);
  return std::equal(Bytes(first), Bytes(), Bytes(second), Bytes());
}

// A NaN is seldom the value that was meant, so nobody should accept one unawares.
std::string MentionNewNans(const Disagreement& disagreement) {
  const Array& actual = *disagreement.actual;
  size_t count = 0;
  for (size_t i = 0; IsFloating(actual.type().scalar) && i < actual.value_count(); ++i) {
    if (!std::isnan(actual.Get(i))) continue;
    if (!disagreement.expected || !std::isnan(disagreement.expected->Get(i))) ++count;
  }
  return count == 0 ? "" : fmt::format("; {} became NaN", count);
}

std::string DescribeChange(const Disagreement& disagreement) {
  const Array& actual = *disagreement.actual;
  const ElementType type = actual.type();
  const std::optional<Mismatch> change =
      disagreement.expected ? Compare(*disagreement.expected, actual, {.signed_zeros = true})
                            : std::nullopt;
  if (!change) {
    return fmt::format(R"({} elements of {} from "{}")", actual.count(), type.name(),
                       disagreement.buffer);
  }
  const Difference& worst = change->worst;
  return fmt::format("{} of {} values changed, most of all {}[{}]{} from {} to {}", change->count,
                     actual.value_count(), disagreement.buffer, worst.index / type.width,
                     type.width == 1 ? "" : fmt::format(".s{:x}", worst.index % type.width),
                     FormatNumber(worst.expected, type.scalar),
                     FormatNumber(worst.actual, type.scalar));
}

}  // namespace

void Updater::SpareInputsOf(const CaseId& id) {
  const DataFiles files = finder_.Find(id);
  for (const std::filesystem::path& input : files.inputs) readers_.try_emplace(input, id.Label());
}

Updater::Outcome Updater::Update(const CaseId& id, const std::vector<Disagreement>& disagreements) {
  Outcome outcome;
  const DataFiles files = finder_.Find(id);
  for (const auto& [buffer, file] : files.expected) {
    if (std::ranges::count(disagreements, buffer, &Disagreement::buffer) == 0)
      owners_.try_emplace(file.real_path, OwnerName(id, buffer));
  }
  for (const Disagreement& disagreement : disagreements) {
    try {
      outcome.lines.push_back(Rewrite(id, disagreement, files));
    } catch (const std::runtime_error& error) {
      const std::string& path = disagreement.expected_path;
      outcome.lines.push_back(fmt::format("cannot update {}: {}",
                                          path.empty() ? '"' + disagreement.buffer + '"' : path,
                                          error.what()));
      outcome.refused.push_back(&disagreement);
    }
  }
  return outcome;
}

std::string Updater::Rewrite(const CaseId& id, const Disagreement& disagreement,
                             const DataFiles& files) {
  const std::string& path = disagreement.expected_path;
  const auto named = files.expected.find(disagreement.buffer);
  if (named == files.expected.end()) {
    throw std::runtime_error(fmt::format(
        R"(line {} of the case gives its values; with data = "NAME.npy" there, they can be updated)",
        disagreement.line));
  }
  const auto& [real, format] = named->second;
  if (format == DataFormat::kCsv) {
    throw std::runtime_error(
        "a text file would lose its layout and its other columns; name a .npy file in the case");
  }
  if (files.inputs.contains(real)) throw std::runtime_error("it is also an input of the case");

  std::error_code ignored;  // The draft then says what is wrong.
  const bool existed = exists(real, ignored);
  if (const auto reader = readers_.find(real); existed && reader != readers_.end()) {
    throw std::runtime_error(fmt::format(
        "it is also an input of {}; delete it to have it written anew", reader->second));
  }
  create_directories(real.parent_path(), ignored);
  DraftFile draft(real);
  const std::string remark = WriteExpected(disagreement, named->second, draft);
  if (const auto owner = owners_.find(real); owner != owners_.end()) {
    if (HaveSameBytes(draft.path(), real)) {
      return fmt::format("{} has these values already, from {}", path, owner->second);
    }
    throw std::runtime_error(
        fmt::format("{} needs other values in it; give each a file of its own", owner->second));
  }
  draft.Replace();
  owners_[real] = OwnerName(id, disagreement.buffer);
  return fmt::format("{} {}: {}{}{}", existed ? "updated" : "created", path,
                     DescribeChange(disagreement), MentionNewNans(disagreement), remark);
}

}  // namespace clrig::internal::golden
