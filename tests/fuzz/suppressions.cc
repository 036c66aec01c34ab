// Files of suppressions, and the entries that are written for a finding with any text.

#include "clrig/fakes/report/suppressions.h"

#include <stdexcept>

#include "clrig/tests/fuzz/target.h"

namespace clrig::fuzz {

std::vector<std::string> Seeds() { return FilesBelow("testdata/formats", ".supp"); }

bool Accepts(std::string_view input) {
  using internal::report::Suppressions;
  const std::string text(input.substr(0, 300));
  const Finding finding = {
      .rule = "leak",
      .message = text,
      .calls = {{.stack = {{.function = text, .file = "<" + text, .line = 1}}}}};
  Suppressions written;
  written.Load(WriteScratch("written", "version 2\n" + internal::report::EntryFor(finding)));
  Require(written.Covers(finding) && written.Notes().empty(), "a finding gets one entry that fits");

  Suppressions suppressions;
  try {
    suppressions.Load(WriteScratch("given", input));
  } catch (const std::invalid_argument&) {
    return false;
  }
  const bool covers = suppressions.Covers(finding);
  Require(suppressions.Covers(finding) == covers, "the answer for a finding never changes");
  return true;
}

}  // namespace clrig::fuzz
