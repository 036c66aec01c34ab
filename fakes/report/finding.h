// What clrig has found wrong with a host program.
//
//   for (const clrig::Finding& finding : checker.TakeFindings()) {
//     if (finding.severity == clrig::Severity::kError) std::cerr << finding;
//   }

#ifndef CLRIG_FAKES_REPORT_FINDING_H_
#define CLRIG_FAKES_REPORT_FINDING_H_

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace clrig {

// An error is certain: the specification leaves the behaviour undefined, or the outcome was shown
// to depend on the device. A warning may be legal.
enum class Severity { kWarning, kError };

struct Finding {
  // Each Fields lists the members that pass from one of clrig's processes to another.
  static auto Fields(auto& self) {
    return std::tie(self.rule, self.kind, self.severity, self.message, self.objects, self.calls,
                    self.fix, self.repeat, self.count, self.process, self.sites, self.subject,
                    self.tests, self.devices);
  }

  // A function on a call stack. Without debug information, `file` is empty.
  struct Frame {
    // A script is whatever a language's runtime runs, C# included. Its binding is the code that
    // offers it OpenCL, together with the language's own library.
    enum class Origin : uint8_t { kNative, kScript, kBinding };

    static auto Fields(auto& self) {
      return std::tie(self.function, self.file, self.line, self.module, self.address,
                      self.is_wrapper, self.origin);
    }

    std::string function{};
    std::string file{};
    int line = 0;
    std::string module{};     // the executable or library
    uint64_t address = 0;     // from the start of `module`, or in this process while that is empty
    bool is_wrapper = false;  // it does little but make the call, so its caller's line matters too
    Origin origin = Origin::kNative;
  };

  // One of the calls at fault.
  struct Call {
    static auto Fields(auto& self) {
      return std::tie(self.role, self.function, self.queue, self.serial, self.stack, self.kernel,
                      self.hidden, self.test);
    }

    std::string role{};      // "written by"
    std::string function{};  // "clEnqueueWriteBuffer"; empty for the host's own load or store
    std::string queue{};     // "queue 1", if it is a command
    uint64_t serial = 0;     // tells the call from all others of its process

    // Innermost first. In a finding that a user gets, it begins at the user's own line.
    std::vector<Frame> stack{};

    // The kernel that it launches, if that is at fault. One place may launch many.
    std::string kernel{};

    // Frames that are left out of `stack`, but which a suppression may name: those of a script's
    // binding, and the inner workings of a dependency.
    std::vector<Frame> hidden{};

    uint32_t test = 0;  // the number, within its run, of the test that made it; 0 for none
  };

  // A line of a kernel's code.
  struct Site {
    static auto Fields(auto& self) {
      return std::tie(self.kernel, self.file, self.line, self.text, self.role, self.work_item);
    }

    std::string kernel{};  // empty in a build's finding
    std::string file{};    // empty for a source that came as a string, in which `line` then counts
    int line = 0;
    std::string text{};                 // of the line, without its indentation
    std::string role{};                 // "written by", or "called from" for the site before
    std::vector<uint64_t> work_item{};  // its global ID, if the role names one
  };

  struct Bytes {
    friend bool operator==(const Bytes&, const Bytes&) = default;

    uint64_t begin = 0;
    uint64_t end = 0;
  };

  struct Object {
    static auto Fields(auto& self) { return std::tie(self.name, self.bytes); }

    std::string name{};  // "buffer 2"
    std::optional<Bytes> bytes{};
  };

  std::string rule{};  // "read-write-race"; docs/rules.md has them all
  std::string kind{};  // "ordering", "copy-back" and so on
  Severity severity = Severity::kError;
  std::string message{};
  std::vector<Object> objects{};
  std::vector<Call> calls{};
  std::string fix{};
  std::string repeat{};  // the options that repeat it, if it depends on them
  uint64_t count = 1;    // how often it happened at these places
  int process = 0;       // the ID of the process that made the calls, or 0 for this one
  std::vector<Site> sites{};

  // The kernel's argument or variable, if findings at the same sites stay apart for each.
  std::string subject{};

  // The names of the tests in which it happened, where they are known.
  std::vector<std::string> tests{};

  // The devices on which it happened, if several were tried.
  std::vector<std::string> devices{};
};

// As a compiler would print it, without colour.
std::ostream& operator<<(std::ostream& out, const Finding& finding);

namespace internal::report {

// What stands for the file of a source that came as a string, in a build log too.
inline constexpr const char* kStringSource = "<source>";

// The role of the site at which an undefined value has come from outside a kernel's memory.
inline constexpr const char* kReadOutsideRole = "read out of bounds by";

}  // namespace internal::report
}  // namespace clrig

#endif  // CLRIG_FAKES_REPORT_FINDING_H_
