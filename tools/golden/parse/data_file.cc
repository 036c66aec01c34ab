#include "clrig/tools/golden/parse/data_file.h"

#include <filesystem>
#include <string_view>

#include <fmt/core.h>

#include "clrig/tools/golden/data/case_error.h"
#include "clrig/tools/golden/data/csv_cell.h"
#include "clrig/tools/golden/data/files.h"
#include "clrig/tools/golden/data/npy.h"
#include "clrig/tools/golden/data/npy_header.h"
#include "clrig/tools/golden/data/raw_array.h"
#include "clrig/tools/golden/data/size_limits.h"

namespace clrig::internal::golden {
namespace {

constexpr uint64_t kMaxCsvBytes = 1024 * kMebibyte;

// A .npy file says what it is, so any other name may stand for one.
DataFormat FormatByName(const std::string& name) {
  const std::string extension = std::filesystem::path(name).extension();
  for (const std::string_view raw : {".bin", ".raw"}) {
    if (EqualsIgnoringCase(extension, raw)) return DataFormat::kRaw;
  }
  for (const std::string_view text : {".csv", ".tsv", ".tab", ".txt"}) {
    if (EqualsIgnoringCase(extension, text)) return DataFormat::kCsv;
  }
  return DataFormat::kNpy;
}

DataFormat ParseFormat(const Node& format) {
  if (format.AsString() == "npy") return DataFormat::kNpy;
  if (format.AsString() == "raw") return DataFormat::kRaw;
  if (format.AsString() != "csv") format.FailAsNot(R"("npy", "raw" or "csv")");
  return DataFormat::kCsv;
}

char ParseMark(const Node& mark, std::string_view allowed, std::string_view wanted) {
  const std::string& text = mark.AsString();
  if (text.size() != 1 || allowed.find(text) == std::string_view::npos) mark.FailAsNot(wanted);
  return text.front();
}

CsvColumn ParseColumn(const Node& column) {
  if (column.kind() == Node::Kind::kNumber) return size_t{column.AsWholeNumber(1) - 1};
  if (column.kind() != Node::Kind::kString || column.AsString().empty()) {
    column.FailAsNot("a name in the header, or a number from 1");
  }
  return column.AsString();
}

CsvOptions ParseCsvOptions(const Node& data) {
  CsvOptions options;
  if (const Node* columns = data.Find("column")) {
    for (const Node& column : columns->Items()) options.columns.push_back(ParseColumn(column));
    if (options.columns.empty()) columns->Fail(R"("column" names no column)");
  }
  if (const Node* delimiter = data.Find("delimiter")) {
    options.delimiter = ParseMark(*delimiter, ",;\t|: ", R"(",", ";", "\t", "|", ":" or " ")");
  }
  if (const Node* decimal = data.Find("decimal")) {
    options.decimal = ParseMark(*decimal, ".,", R"("." or ",")");
  }
  if (const Node* skip = data.Find("skip_rows")) options.skip_rows = skip->AsWholeNumber(0);
  if (const Node* rows = data.Find("rows")) options.rows = rows->AsWholeNumber(1);
  return options;
}

}  // namespace

std::optional<DataFile> ParseDataFile(const Node& data) {
  if (data.kind() == Node::Kind::kString) {
    return DataFile{.name = data.AsString(), .format = FormatByName(data.AsString())};
  }
  if (data.kind() != Node::Kind::kTable) return std::nullopt;

  data.AllowOnly({"file", "format", "column", "delimiter", "decimal", "skip_rows", "rows"});
  const std::string& name = data.Require("file", R"("data")").AsString();
  const Node* format = data.Find("format");
  DataFile file = {.name = name,
                   .format = format != nullptr ? ParseFormat(*format) : FormatByName(name),
                   .csv = ParseCsvOptions(data)};
  for (const Node& entry : data.Entries()) {
    if (file.format == DataFormat::kCsv || entry.key() == "file" || &entry == format) continue;
    entry.Fail(
        fmt::format(R"("{}" is for text; if {} is that, give format = "csv")", entry.key(), name));
  }
  return file;
}

Array ReadDataFile(const std::string& path, const DataFile& file, const CsvTarget& target,
                   ArrayBudget& budget) {
  InputFile input = OpenFile(path);
  // Under the name of a raw file, its header would pass for values.
  if (file.format == DataFormat::kNpy || BeginsAsNpy(input.stream)) {
    if (!file.csv.columns.empty()) throw CaseError("this is a .npy file, which has no columns");
    return ReadNpy(input.stream, input.size, target.type, budget);
  }
  if (file.format == DataFormat::kRaw) {
    return ReadRawArray(input.stream, input.size, target.type, target.count, budget);
  }
  CheckSize(input, kMaxCsvBytes);
  return ReadCsv(input.stream, file.csv, target, budget);
}

}  // namespace clrig::internal::golden
