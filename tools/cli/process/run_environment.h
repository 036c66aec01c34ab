// The temporary folder of one run, and the environment that leads a program's loader to clrig.

#ifndef CLRIG_TOOLS_CLI_PROCESS_RUN_ENVIRONMENT_H_
#define CLRIG_TOOLS_CLI_PROCESS_RUN_ENVIRONMENT_H_

#include <map>
#include <string>

namespace clrig::internal::cli {

using Environment = std::map<std::string, std::string>;

class RunEnvironment {
 public:
  // `backend` is "sim", "pocl" or "system". Throws if something that it needs is missing.
  explicit RunEnvironment(const std::string& backend);
  RunEnvironment(const RunEnvironment&) = delete;
  RunEnvironment& operator=(const RunEnvironment&) = delete;
  ~RunEnvironment();

  // Absolute. The run's run directory belongs here.
  const std::string& path() const { return path_; }

  // This process's own, with the loaders' variables changed.
  const Environment& environment() const { return environment_; }

 private:
  void LeaveOuterRun();
  void ShowOnly(const std::string& driver);
  void AddLayer(const std::string& library);
  void Remove() const;

  std::string path_;
  Environment environment_;
};

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_PROCESS_RUN_ENVIRONMENT_H_
