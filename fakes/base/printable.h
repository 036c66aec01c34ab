// Text from outside, made safe for a terminal.

#ifndef CLRIG_FAKES_BASE_PRINTABLE_H_
#define CLRIG_FAKES_BASE_PRINTABLE_H_

#include <string>
#include <string_view>

namespace clrig::internal {

// Writes as \xNN each byte that is not UTF-8, or could steer a terminal or reorder its text. Lines
// after the first are indented, so that none passes for clrig's own.
std::string Printable(std::string_view text);

// The same without indenting, for text that is laid out already.
std::string PrintableLines(std::string_view text);

bool IsUnderGitHubActions();

// Under GitHub Actions, writes as \xNN what would make the runner take a line for a command: a
// colon that begins it, and the bracket of "##[". Elsewhere the text stays as it is.
std::string WithoutCommands(std::string_view text);

// Writes "clrig: TEXT" as a line to standard error, which may be closed or full. Unlike std::cerr,
// it works in any global constructor, and keeps threads' lines apart.
void Say(std::string_view text);

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_BASE_PRINTABLE_H_
