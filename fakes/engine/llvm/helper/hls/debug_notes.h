// What clang says of a function's parameters. LLVM's C interface cannot read these notes, so they
// are taken from the IR's text.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_HLS_DEBUG_NOTES_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_HLS_DEBUG_NOTES_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace clrig::internal::helper {

class DebugNotes {
 public:
  struct Parameter {
    std::string name;
    std::string type_name;
    uint64_t size = 0;        // of a value; 0 if the notes lack it
    bool is_pointer = false;  // or a reference or an array
    bool is_const = false;    // what it points to
    bool is_stream = false;
    bool is_manual_burst = false;
  };

  // The text must outlive it.
  explicit DebugNotes(std::string_view ir);

  std::vector<Parameter> ParametersOf(const std::string& function) const;

 private:
  std::string_view Note(std::string_view reference) const;
  std::string_view Plain(std::string_view type, bool& is_const) const;
  std::string NameOfType(std::string_view type) const;

  std::string_view ir_;
  std::unordered_map<std::string_view, std::string_view> notes_;  // by references such as "!12"
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_HLS_DEBUG_NOTES_H_
