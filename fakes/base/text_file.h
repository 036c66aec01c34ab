// A small file's text, however it was saved.

#ifndef CLRIG_FAKES_BASE_TEXT_FILE_H_
#define CLRIG_FAKES_BASE_TEXT_FILE_H_

#include <string>

namespace clrig::internal {

// As UTF-8, with no byte order mark and with "\n" between lines. Throws std::invalid_argument,
// which begins with the path.
std::string ReadTextFile(const std::string& path);

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_BASE_TEXT_FILE_H_
