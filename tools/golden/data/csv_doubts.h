// Finds the slips that look like a sound file of one row or one column, but for one value.

#ifndef CLRIG_TOOLS_GOLDEN_DATA_CSV_DOUBTS_H_
#define CLRIG_TOOLS_GOLDEN_DATA_CSV_DOUBTS_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "clrig/tools/golden/data/csv_layout.h"

namespace clrig::internal::golden {

class CsvDoubts {
 public:
  // For each value in turn.
  void Observe(std::string_view text, size_t line) {
    if (count_ == 0) begins_with_zero_ = text == "0";
    if (count_ == 1) has_decimals_ = text.find_first_of(".,") != std::string_view::npos;
    if (count_ > 0 && line == line_ + 1) ++neighbours_;
    if (count_ > 0 && line > line_ + 1 && gaps_++ == 0) first_gap_ = line_ + 1;
    line_ = line;
    ++count_;
  }

  void Tell(const CsvLayout& layout, const CsvOptions& options,
            std::vector<std::string>& doubts) const;

 private:
  size_t count_ = 0;
  size_t line_ = 0;
  size_t neighbours_ = 0;
  size_t gaps_ = 0;
  size_t first_gap_ = 0;
  bool begins_with_zero_ = false;
  bool has_decimals_ = false;
};

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_DATA_CSV_DOUBTS_H_
