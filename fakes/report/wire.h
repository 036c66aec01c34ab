// Findings as text, on their way from one of clrig's processes to another. Another class can be
// passed once it has a function `Fields` in its own namespace.

#ifndef CLRIG_FAKES_REPORT_WIRE_H_
#define CLRIG_FAKES_REPORT_WIRE_H_

#include <cstdint>
#include <iomanip>
#include <locale>
#include <optional>
#include <sstream>
#include <string>
#include <type_traits>
#include <vector>

#include "clrig/fakes/report/finding.h"

namespace clrig::internal::report {

// Each type lists its fields once, for writing and for reading.
void Fields(auto& wire, Finding::Frame& frame) {
  wire(frame.function, frame.file, frame.line, frame.module, frame.address, frame.is_wrapper);
}
void Fields(auto& wire, Finding::Bytes& bytes) { wire(bytes.begin, bytes.end); }
void Fields(auto& wire, Finding::Object& object) { wire(object.name, object.bytes); }
void Fields(auto& wire, Finding::Call& call) {
  wire(call.role, call.function, call.queue, call.serial, call.stack);
}
void Fields(auto& wire, Finding& finding) {
  wire(finding.rule, finding.kind, finding.severity, finding.message, finding.objects,
       finding.calls, finding.fix, finding.repeat, finding.count, finding.process);
}

template <class Stream>
class Wire {
 public:
  explicit Wire(const std::string& text = "") : stream_(text) {
    stream_.imbue(std::locale::classic());
  }

  void operator()(auto&... values) { (Pass(values), ...); }

  bool failed() const { return stream_.fail(); }
  std::string text() const { return stream_.str(); }

 private:
  void PassWord(auto&& word) {
    if constexpr (std::is_same_v<Stream, std::istringstream>) {
      stream_ >> word;
    } else {
      stream_ << word << ' ';
    }
  }

  void Pass(std::string& text) { PassWord(std::quoted(text)); }

  template <class Value>
  void Pass(Value& value) {
    if constexpr (std::is_class_v<Value>) {
      Fields(*this, value);
    } else {
      auto number = static_cast<uint64_t>(value);
      PassWord(number);
      value = static_cast<Value>(number);
    }
  }

  template <class Value>
  void Pass(std::optional<Value>& value) {
    bool present = value.has_value();
    Pass(present);
    if (present) Pass(value ? *value : value.emplace());
  }

  template <class Value>
  void Pass(std::vector<Value>& values) {
    size_t size = values.size();
    Pass(size);
    for (size_t i = 0; i < size && !failed(); ++i)
      Pass(i < values.size() ? values[i] : values.emplace_back());
  }

  Stream stream_;
};

using WireWriter = Wire<std::ostringstream>;
using WireReader = Wire<std::istringstream>;

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_WIRE_H_
