// Which of the files that a run changes are put back, and which are compared.

#ifndef CLRIG_TOOLS_CLI_FILES_FILE_ROLES_H_
#define CLRIG_TOOLS_CLI_FILES_FILE_ROLES_H_

#include <map>
#include <string>
#include <vector>

namespace clrig::internal::cli {

enum class FileRole {
  kResult,  // put back, and compared
  kCache,   // put back to what the first run made of it
  kFree,    // left alone: no file of the user's, or one that is made to be shared by many runs
};

class FileRoles {
 public:
  // `named` are the real paths of results.
  explicit FileRoles(std::vector<std::string> named);

  FileRole Of(const std::string& real_path) const;
  FileRole IfNotNamed(const std::string& real_path) const;
  bool IsNamed(const std::string& real_path) const;

 private:
  std::vector<std::string> named_;
  std::map<std::string, FileRole> folders_;  // the innermost decides
};

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_FILES_FILE_ROLES_H_
