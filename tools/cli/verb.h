// A verb of the command, described without CLI11 so that its file compiles quickly.

#ifndef CLRIG_TOOLS_CLI_VERB_H_
#define CLRIG_TOOLS_CLI_VERB_H_

#include <memory>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

namespace clrig::internal::cli {

// A verb that passes a program's own status on may return others.
inline constexpr int kExitClean = 0;
inline constexpr int kExitFailed = 1;    // an error finding or a failed case
inline constexpr int kExitBadInput = 2;  // wrong usage or unreadable input
inline constexpr int kExitBroken = 3;    // clrig itself failed

// Ends the command with kExitBadInput. Any other exception ends it with kExitBroken.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Option {
  // "--backend" for an option, "PATH" for a positional argument.
  std::string name;
  std::string help;
  // A flag, one value, or many. What it holds beforehand is the default.
  std::variant<bool*, std::string*, std::vector<std::string>*> target;
  std::string value_name{};
  std::vector<std::string> choices{};  // Empty allows any value.
  bool required = false;
};

struct Usage {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<Option> options;
  // Whether all from the first positional argument on is another program's, also without "--".
  bool runs_a_program = false;
  bool passes_status_on = false;
};

class Verb {
 public:
  virtual ~Verb() = default;

  // The options point into this object, and are set before Run.
  virtual Usage Declare() = 0;

  // Returns the exit status.
  virtual int Run() = 0;
};

using Verbs = std::vector<std::unique_ptr<Verb>>;

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_VERB_H_
