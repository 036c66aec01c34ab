// A whole file of piglit's program tests.

#ifndef CLRIG_TOOLS_GOLDEN_PIGLIT_PARSE_FILE_H_
#define CLRIG_TOOLS_GOLDEN_PIGLIT_PARSE_FILE_H_

#include <string_view>

#include "clrig/tools/golden/piglit/test_file.h"

namespace clrig::internal::golden::piglit {

enum class Form {
  kSource,       // a .cl file with a config comment
  kProgramTest,  // a .program_test file
};

// Throws CaseError with a line. A program in another file is named, but not read. Each test gets a
// name that no other has.
TestFile ParseTestFile(std::string_view text, Form form);

}  // namespace clrig::internal::golden::piglit

#endif  // CLRIG_TOOLS_GOLDEN_PIGLIT_PARSE_FILE_H_
