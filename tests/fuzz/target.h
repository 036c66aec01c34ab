// What a fuzz target defines, and what it may use. It runs in the root of the checkout.

#ifndef CLRIG_TESTS_FUZZ_TARGET_H_
#define CLRIG_TESTS_FUZZ_TARGET_H_

#include <string>
#include <string_view>
#include <vector>

namespace clrig::fuzz {

// Defined by each target: inputs that the reader accepts.
std::vector<std::string> Seeds();

// Defined by each target: whether the reader accepts `input`. A refusal must be the reader's own
// kind of error; any other exception is a fault.
bool Accepts(std::string_view input);

// Aborts unless the property holds.
void Require(bool holds, const char* property);

// The contents of the files below `folder` whose names end so, in sorted order.
std::vector<std::string> FilesBelow(const std::string& folder, std::string_view ending);

// Writes a file in a folder of this process's own, and returns its path.
std::string WriteScratch(const std::string& name, std::string_view contents);

// `input` with no way left for a TOML string in it to name a file in another folder.
std::string WithoutFolders(std::string_view input);

}  // namespace clrig::fuzz

#endif  // CLRIG_TESTS_FUZZ_TARGET_H_
