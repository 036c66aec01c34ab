#ifndef CLRIG_TOOLS_GOLDEN_PARSE_CONTENTS_READER_H_
#define CLRIG_TOOLS_GOLDEN_PARSE_CONTENTS_READER_H_

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "clrig/tools/golden/data/array.h"
#include "clrig/tools/golden/parse/node.h"
#include "clrig/tools/golden/result.h"

namespace clrig::internal::golden {

// Reads the keys `data`, `fill` and `random`, which buffers, writes and expectations share. Throws
// CaseError.
class ContentsReader {
 public:
  // Paths are relative to the folder of `case_path`.
  explicit ContentsReader(std::string case_path) : case_path_(std::move(case_path)) {}

  // The contents that `table` gives, if any. With a `count`, they must have that many elements.
  std::optional<Array> Read(const Node& table, ElementType type, std::optional<size_t> count);

  // The value of a `data` key: a path, a table with `file`, or numbers.
  Array ReadData(const Node& data, ElementType type, std::optional<size_t> count);

  // The path of the file that the value of a `data` key names, or "" if it holds numbers.
  // ParseDataFile tells the file's format.
  std::string PathOf(const Node& data) const;

  Array Zeros(const Node& blamed, ElementType type, size_t count);

  // What was guessed in the files that have been read.
  const std::vector<GoldenProblem>& doubts() const { return doubts_; }

 private:
  Array ReadInline(const Node& data, ElementType type);

  std::string case_path_;
  ArrayBudget budget_;
  std::vector<GoldenProblem> doubts_;
};

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_PARSE_CONTENTS_READER_H_
