// Bindings let go of the interpreter's lock around many calls, and taking it back could deadlock.
// So the frames are read without it, as Python's own faulthandler does. A thread's frames cannot
// change while it is in an OpenCL call, and the functions used here only read.

#include <sys/types.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "clrig/fakes/report/lasting_table.h"
#include "fakes/scripts/runtimes/runtimes.h"

namespace clrig::internal::scripts {
namespace {

// Offsets in CPython's structs on a 64-bit machine, which are fixed for a minor version.
struct PythonLayout {
  struct Frame {
    size_t previous, code;
    size_t instruction;  // 0 where a function gives it
    size_t owner;        // 0 where all frames are of code
  };
  struct Code {
    size_t file, name, first_line, line_table;
  };

  std::string_view version;
  int minor;
  size_t top_frame;  // in the thread's state
  Frame frame;
  Code code;
  bool is_free_threaded = false;
};

constexpr std::array<PythonLayout, 9> kPythonLayouts = {{
    {"3.8.", 8, 24, {24, 32, 104, 0}, {104, 112, 40, 120}},
    {"3.9.", 9, 24, {24, 32, 104, 0}, {104, 112, 40, 120}},
    {"3.10.", 10, 24, {24, 32, 96, 0}, {104, 112, 40, 120}},
    {"3.11.", 11, 56, {48, 32, 56, 0}, {112, 128, 72, 136}},
    {"3.12.", 12, 56, {8, 0, 0, 70}, {112, 128, 68, 136}},
    {"3.13.", 13, 72, {8, 0, 0, 70}, {112, 128, 68, 136}},
    {"3.14.", 14, 72, {8, 0, 0, 74}, {112, 128, 68, 136}},
    {"3.14.", 14, 72, {8, 0, 0, 78}, {128, 144, 84, 152}, true},
    {"3.15.", 15, 72, {8, 0, 0, 74}, {112, 128, 68, 136}},
}};

using Object = const char*;

template <class Field = Object>
Field FieldOf(Object object, size_t offset) {
  Field field{};
  std::memcpy(static_cast<void*>(&field), object + offset, sizeof(field));
  return field;
}

// Python keeps a byte of a file's name that is not UTF-8 as a surrogate.
std::string BytesOf(std::wstring_view text) {
  constexpr wchar_t kEscaped = 0xdc00;
  std::string bytes;
  for (const wchar_t letter : text) {
    if (letter < 0x80 || (letter & ~0xff) == kEscaped) {
      bytes += static_cast<char>(letter);
      continue;
    }
    int following = 1 + static_cast<int>(letter >= 0x800) + static_cast<int>(letter >= 0x10000);
    bytes += static_cast<char>((0xff80 >> following) | (letter >> (6 * following)));
    while (following-- > 0) bytes += static_cast<char>(0x80 | ((letter >> (6 * following)) & 0x3f));
  }
  return bytes;
}

bool IsInPackage(const std::string& file, std::initializer_list<const char*> packages) {
  return std::ranges::any_of(packages, [&file](const char* package) {
    return file.find(std::string("-packages/") + package) != std::string::npos;
  });
}

// Python itself knows its library by this file.
bool IsInStandardLibrary(const std::string& file) {
  const size_t folder = file.rfind("/python3.");
  std::error_code unreadable;
  return folder != std::string::npos &&
         std::filesystem::exists(file.substr(0, file.find('/', folder + 1)) + "/os.py", unreadable);
}

struct PythonFrame {
  Finding::Frame frame;
  bool runs_tests = false;  // so the frames beyond it say nothing
};

PythonFrame Classified(Finding::Frame frame) {
  using enum Finding::Frame::Origin;
  const std::string& file = frame.file;
  const bool is_standard = !IsInPackage(file, {""}) && IsInStandardLibrary(file);
  const bool is_typed = file == "<string>" || file == "<stdin>" || file.starts_with("<stdin-") ||
                        file.starts_with("<doctest ") ||
                        file.find("python-input") != std::string::npos;
  const bool runs_tests = IsInPackage(file, {"pluggy/"}) ||
                          (is_standard && frame.function.ends_with("_callTestMethod"));
  const bool is_binding =
      runs_tests || is_standard || (file.starts_with('<') && !is_typed) ||
      IsInPackage(file, {"pyopencl/", "_pytest/", "pytools/", "cffi/", "decorator.py"});
  frame.origin = is_binding ? kBinding : kScript;
  return {std::move(frame), runs_tests};
}

constinit report::LastingTable<PythonFrame> python_frames;

class CPython final : public Runtime {
 public:
  explicit CPython(const PythonLayout& layout) : layout_(layout) {}

  bool LookUpFunctions() {
    return LookUp("PyGILState_GetThisThreadState", this_thread_) &&
           LookUp(layout_.minor < 13 ? "_Py_IsFinalizing" : "Py_IsFinalizing", is_finalizing_) &&
           (layout_.frame.instruction != 0 ||
            LookUp("PyUnstable_InterpreterFrame_GetLasti", instruction_of_)) &&
           LookUp("PyCode_Addr2Line", line_of_) && LookUp("PyUnicode_AsWideChar", copy_text_) &&
           LookUp("PyBytes_AsString", data_of_) && LookUp("PyBytes_Size", size_of_);
  }

  void Walk(std::span<const uintptr_t> /*native*/, report::ScriptFrames& frames) const override {
    constexpr char kFirstOwnerWithoutCode = 3;
    const PythonLayout::Frame& at = layout_.frame;
    for (Object frame = TopFrame(); frame != nullptr; frame = FieldOf(frame, at.previous)) {
      if (at.owner != 0 && FieldOf<char>(frame, at.owner) >= kFirstOwnerWithoutCode) continue;
      frames.interpreter = reinterpret_cast<uintptr_t>(line_of_);
      const PythonFrame& known = Describe(frame);
      if (!frames.Add(&known.frame) || known.runs_tests) return;
    }
  }

 private:
  using Letters = std::array<wchar_t, 1024>;

  // At exit the main thread frees the state of each daemon thread, but not its frames. It says so
  // first, so what was read is good if it has not said so by then.
  Object TopFrame() const {
    const Object thread = is_finalizing_() != 0 ? nullptr : this_thread_();
    if (thread == nullptr) return nullptr;
    const Object top = FieldOf(thread, layout_.top_frame);
    std::atomic_thread_fence(std::memory_order_acquire);
    if (top == nullptr || is_finalizing_() != 0) return nullptr;
    // These two point to a struct on the C stack, which has the frame.
    if (layout_.minor == 11) return FieldOf(top, sizeof(void*));
    return layout_.minor == 12 ? FieldOf(top, 0) : top;
  }

  // In bytes, or negative before the first.
  int InstructionOf(Object frame, Object code) const {
    constexpr int kInstructionsInCode = 184;
    const size_t at = layout_.frame.instruction;
    if (at == 0) return instruction_of_(frame);
    if (layout_.minor == 11)
      return static_cast<int>(FieldOf(frame, at) - code) - kInstructionsInCode;
    return FieldOf<int>(frame, at) * (layout_.minor == 10 ? 2 : 1);
  }

  std::wstring_view TextOf(Object text, Letters& letters) const {
    const ssize_t size = copy_text_(text, letters.data(), static_cast<ssize_t>(letters.size()));
    return {letters.data(), static_cast<size_t>(std::max<ssize_t>(size, 0))};
  }

  // Code that is freed leaves its address to other code, so a frame is known by its contents.
  const PythonFrame& Describe(Object frame) const {
    constexpr uintptr_t kTagBits = 3;
    const PythonLayout::Code& at = layout_.code;
    Object code = FieldOf(frame, layout_.frame.code);
    code -= reinterpret_cast<uintptr_t>(code) & kTagBits;
    Letters file_letters;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    Letters name_letters;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    const std::wstring_view file = TextOf(FieldOf(code, at.file), file_letters);
    const std::wstring_view name = TextOf(FieldOf(code, at.name), name_letters);
    const Object table = FieldOf(code, at.line_table);
    const std::string_view lines(data_of_(table), static_cast<size_t>(size_of_(table)));
    const int instruction = InstructionOf(frame, code);

    uint64_t key = std::hash<std::string_view>()(lines);
    for (const auto text : {file, name})
      key = report::Mix(key, std::hash<std::wstring_view>()(text));
    for (const int number : {FieldOf<int>(code, at.first_line), instruction})
      key = report::Mix(key, static_cast<uint32_t>(number));
    return *python_frames.FindOrMake(key, [&] {
      // That of a function of three or four lines.
      const size_t small_table = layout_.minor < 11 ? 10 : 128;
      return Classified({.function = BytesOf(name),
                         .file = std::filesystem::path(BytesOf(file)).lexically_normal(),
                         .line = std::max(line_of_(code, instruction), 0),
                         .is_wrapper = lines.size() <= small_table});
    });
  }

  const PythonLayout& layout_;
  Object (*this_thread_)() = nullptr;
  int (*is_finalizing_)() = nullptr;
  int (*instruction_of_)(Object frame) = nullptr;
  int (*line_of_)(Object code, int instruction) = nullptr;
  ssize_t (*copy_text_)(Object text, wchar_t* letters, ssize_t most) = nullptr;
  const char* (*data_of_)(Object bytes) = nullptr;
  ssize_t (*size_of_)(Object bytes) = nullptr;
};

}  // namespace

void FindCPython(Runtimes& runtimes) {
  const char* (*get_version)() = nullptr;
  if (!LookUp("Py_GetVersion", get_version)) return;
  const std::string version = get_version();
  const bool is_free_threaded = version.find("free-threading") != std::string::npos;
  for (const PythonLayout& layout : kPythonLayouts) {
    if (!version.starts_with(layout.version) || layout.is_free_threaded != is_free_threaded)
      continue;
    auto python = std::make_unique<CPython>(layout);
    if (sizeof(void*) != sizeof(uint64_t) || !python->LookUpFunctions()) break;
    runtimes.known.push_back(std::move(python));
    return;
  }
  runtimes.unknown = (is_free_threaded ? "free-threaded Python " : "Python ") +
                     version.substr(0, version.find(' '));
}

}  // namespace clrig::internal::scripts
