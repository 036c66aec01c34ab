// A private folder for copies of the user's files. It outlasts a clrig that is killed, with a
// script that puts back the files which a run was changing.

#ifndef CLRIG_TOOLS_CLI_FILES_FILE_STORE_H_
#define CLRIG_TOOLS_CLI_FILES_FILE_STORE_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "clrig/fakes/base/file.h"

namespace clrig::internal::cli {

// The folder is made when it is first needed. Members throw std::system_error.
class FileStore {
 public:
  // The scripts that killed clrigs have left. Removes the folders in which nothing is owed.
  static std::vector<std::string> Abandoned();

  FileStore() = default;
  FileStore(const FileStore&) = delete;
  FileStore& operator=(const FileStore&) = delete;
  ~FileStore();

  // A path in the folder. Its file is removed with the last owner, unless something is owed.
  std::shared_ptr<const std::string> NewFile();

  // Adds a line of shell to the script, before the change that it undoes.
  void Owe(const std::string& command);

  // Empties the script.
  void Settle();

  // The end of a message, on how to get what is owed.
  std::string Advice() const;

 private:
  void Make();
  std::string script() const;

  std::string folder_;
  File script_;  // locked while this clrig lives
  uint64_t files_ = 0;
  bool owes_ = false;
};

std::string QuotedForShell(const std::string& word);

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_FILES_FILE_STORE_H_
