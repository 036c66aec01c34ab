// What the text of one cell means.

#ifndef CLRIG_TOOLS_GOLDEN_DATA_CSV_CELL_H_
#define CLRIG_TOOLS_GOLDEN_DATA_CSV_CELL_H_

#include <optional>
#include <string_view>

#include "clrig/tools/golden/data/number.h"

namespace clrig::internal::golden {

// `decimal` is '.' or ','. The other of the two, a space or an apostrophe may group thousands.
// Also reads nan, inf, true, false and hexadecimal integers.
std::optional<Number> ParseCell(std::string_view cell, char decimal);

// With either decimal mark.
bool IsNumberCell(std::string_view cell);

// A number, or what stands where one was meant, such as "1.5x", "$3" or "#DIV/0!". It is never
// taken for a column's name.
bool IsValueCell(std::string_view cell);

bool EqualsIgnoringCase(std::string_view a, std::string_view b);

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_DATA_CSV_CELL_H_
