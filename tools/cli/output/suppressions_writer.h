// What --write-suppressions does. It only ever adds to the file, which people and other runs share.

#ifndef CLRIG_TOOLS_CLI_OUTPUT_SUPPRESSIONS_WRITER_H_
#define CLRIG_TOOLS_CLI_OUTPUT_SUPPRESSIONS_WRITER_H_

#include <map>
#include <string>

#include "clrig/fakes/report/finding.h"

namespace clrig::internal::cli {

class SuppressionsWriter {
 public:
  // Throws UsageError if the file cannot be written.
  explicit SuppressionsWriter(std::string path);

  // False for one that says that a run went unchecked, which a later run must say again.
  bool Take(const Finding& finding);

  // Returns what to tell the user. Throws std::runtime_error.
  std::string Write() const;

 private:
  std::string CannotWrite(const std::string& cause) const;

  const std::string path_;
  std::map<std::string, std::string> entries_;  // by their identities' places
  bool lacks_sources_ = false;
};

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_OUTPUT_SUPPRESSIONS_WRITER_H_
