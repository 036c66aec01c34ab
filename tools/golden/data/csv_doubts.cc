#include "clrig/tools/golden/data/csv_doubts.h"

#include <algorithm>

#include <fmt/core.h>

namespace clrig::internal::golden {

void CsvDoubts::Tell(const CsvLayout& layout, const CsvOptions& options,
                     std::vector<std::string>& doubts) const {
  const std::vector<size_t>& columns = layout.columns;
  const size_t first_line = layout.skipped_lines + 1;
  const auto hole =
      std::ranges::adjacent_find(columns, [](size_t a, size_t b) { return b != a + 1; });
  if (line_ == first_line && options.columns.empty() && hole != columns.end()) {
    doubts.push_back(fmt::format(
        "line {}, column {} is empty, and was skipped although it may be a missing value", line_,
        *hole + 2));
  }
  if (columns.size() > 1 || layout.names.size() > 1 || options.rows) return;
  // An empty line after every value is only spacing.
  if (gaps_ == 1 || (gaps_ > 1 && neighbours_ > 0)) {
    doubts.push_back(
        fmt::format("line {} was skipped, although it may be a missing value", first_gap_));
  }
  if (begins_with_zero_ && has_decimals_ && first_line == 1 && !options.skip_rows)
    doubts.emplace_back("the 0 on line 1 was read as a value, although it may be pandas' header");
}

}  // namespace clrig::internal::golden
