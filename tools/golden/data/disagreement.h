// A buffer or an image whose values are not the expected ones.

#ifndef CLRIG_TOOLS_GOLDEN_DATA_DISAGREEMENT_H_
#define CLRIG_TOOLS_GOLDEN_DATA_DISAGREEMENT_H_

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "clrig/tools/golden/data/array.h"

namespace clrig::internal::golden {

struct Disagreement {
  std::string buffer;
  int line = 0;  // of its expectation

  // The file of the expected values, as seen from the current folder. Empty if the case file has
  // them.
  std::string expected_path{};

  // Null if that file does not exist yet.
  std::shared_ptr<const Array> expected{};
  std::shared_ptr<const Array> actual{};

  // In elements, outermost first, as {height, width}. Empty unless the case gives it.
  std::vector<size_t> shape{};
};

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_DATA_DISAGREEMENT_H_
