#include "clrig/tools/golden/data/npy_header.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include <fmt/core.h>

#include "clrig/tools/golden/data/case_error.h"
#include "clrig/tools/golden/data/files.h"

namespace clrig::internal::golden {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr uint64_t kMaxHeaderBytes = 65535;

// Takes tokens from the Python dictionary that a header holds.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  bool Accept(std::string_view token) {
    SkipSpace();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void Expect(std::string_view token) {
    if (!Accept(token)) Fail(fmt::format("\"{}\"", token));
  }

  void ExpectEnd() {
    SkipSpace();
    if (!rest_.empty()) Fail("nothing after the dictionary");
  }

  // Calls read_item for each item of a list that may have a comma before its closing token.
  template <typename ReadItem>
  void List(std::string_view open, std::string_view close, const ReadItem& read_item) {
    Expect(open);
    while (!Accept(close)) {
      read_item();
      if (Accept(",")) continue;
      Expect(close);
      return;
    }
  }

  std::string_view String() {
    for (const std::string_view quote : {"'", "\""}) {
      if (!Accept(quote)) continue;
      const std::string_view text = rest_.substr(0, rest_.find(quote));
      if (!std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) break;
      rest_.remove_prefix(text.size());
      Expect(quote);
      return text;
    }
    Fail("a string");
  }

  bool Bool() {
    if (Accept("True")) return true;
    if (Accept("False")) return false;
    Fail("True or False");
  }

  uint64_t Size() {
    SkipSpace();
    uint64_t size = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), size);
    if (error != std::errc()) Fail("a size");
    rest_.remove_prefix(static_cast<size_t>(end - rest_.data()));
    Accept("L");  // As Python 2 wrote long integers.
    return size;
  }

  [[noreturn]] static void Fail(std::string_view expected) {
    throw CaseError(fmt::format("the .npy header is damaged: expected {}", expected));
  }

 private:
  void SkipSpace() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  }

  std::string_view rest_;
};

void ParseDescription(Scanner& scanner, NpyHeader& header) {
  if (scanner.Accept("[")) throw CaseError("the array has named fields; save plain numbers");
  const std::string_view description = scanner.String();
  std::string_view code = description;
  if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
  if (code == "b1") code = "u1";
  for (const Scalar scalar : kScalars) {
    if (TypeCode(scalar) != code) continue;
    header.scalar = scalar;
    header.byte_swapped =
        description.starts_with(std::endian::native == std::endian::little ? '>' : '<');
    return;
  }
  throw CaseError(
      fmt::format("the array's dtype is '{}'; save booleans, integers, float16, float32 or float64",
                  description));
}

NpyHeader ParseDictionary(std::string_view text) {
  NpyHeader header;
  std::vector<std::string_view> missing = {"descr", "fortran_order", "shape"};
  Scanner scanner(text);
  scanner.List("{", "}", [&] {
    const std::string_view key = scanner.String();
    if (std::erase(missing, key) == 0) Scanner::Fail("descr, fortran_order and shape, once each");
    scanner.Expect(":");
    if (key == "descr") {
      ParseDescription(scanner, header);
    } else if (key == "fortran_order") {
      header.fortran_order = scanner.Bool();
    } else {
      scanner.List("(", ")", [&] { header.shape.push_back(scanner.Size()); });
    }
  });
  scanner.ExpectEnd();
  if (!missing.empty()) Scanner::Fail(missing.front());
  return header;
}

std::string ReadHeaderBytes(std::istream& stream, uint64_t count) {
  std::string bytes(count, '\0');
  if (!stream.read(bytes.data(), static_cast<std::streamsize>(count))) {
    throw CaseError("the file is cut short inside its .npy header");
  }
  return bytes;
}

void CheckMagic(std::istream& stream, uint64_t file_size) {
  if (file_size == 0) throw CaseError("the file is empty");
  const std::string start = ReadHeaderBytes(stream, std::min<uint64_t>(file_size, kMagic.size()));
  if (start.starts_with("PK")) {
    throw CaseError("this is a .npz archive or a workbook; use numpy.save, or save a sheet as CSV");
  }
  if (!kMagic.starts_with(start)) {
    throw CaseError(R"(not a .npy file; name it .csv or .bin, or give its "format")");
  }
}

void CheckDataSize(NpyHeader& header, uint64_t data_size) {
  uint64_t bytes = SizeOf(header.scalar);
  for (const uint64_t extent : header.shape) {
    if (__builtin_mul_overflow(bytes, extent, &bytes)) {
      throw CaseError("the .npy header describes more bytes than any file can hold");
    }
  }
  header.value_count = bytes / SizeOf(header.scalar);
  if (bytes != data_size) {
    throw CaseError(
        fmt::format("the file is {}: its header describes {} bytes of values, and {} follow",
                    bytes > data_size ? "cut short" : "too long", bytes, data_size));
  }
}

}  // namespace

std::string TypeCode(Scalar scalar) {
  return Visit(scalar, []<typename T>(T /*zero*/) {
    const char integer_kind = std::is_signed_v<T> ? 'i' : 'u';
    return fmt::format("{}{}", std::is_integral_v<T> ? integer_kind : 'f', sizeof(T));
  });
}

bool BeginsAsNpy(std::istream& stream) {
  std::string start(kMagic.size(), '\0');
  stream.read(start.data(), std::ssize(start));
  stream.clear();
  stream.seekg(0);
  return start == kMagic;
}

NpyHeader ReadNpyHeader(std::istream& stream, uint64_t file_size) {
  CheckMagic(stream, file_size);
  const std::string version = ReadHeaderBytes(stream, 2);
  const int major = static_cast<unsigned char>(version[0]);
  const int minor = static_cast<unsigned char>(version[1]);
  if (major < 1 || major > 3 || minor != 0) {
    throw CaseError(fmt::format(".npy version {}.{} is not one of 1.0, 2.0 and 3.0", major, minor));
  }

  const std::string length_field = ReadHeaderBytes(stream, major == 1 ? 2 : 4);
  uint64_t length = 0;
  for (size_t i = 0; i < length_field.size(); ++i) {
    length |= uint64_t{static_cast<unsigned char>(length_field[i])} << (8 * i);
  }
  if (length > kMaxHeaderBytes) {
    throw CaseError(fmt::format("the .npy header claims {} bytes, and the limit is {}", length,
                                kMaxHeaderBytes));
  }

  NpyHeader header = ParseDictionary(ReadHeaderBytes(stream, length));
  CheckDataSize(header, file_size - kMagic.size() - version.size() - length_field.size() - length);
  return header;
}

std::optional<NpyHeader> FindNpyHeader(const std::string& path) {
  try {
    InputFile file = OpenFile(path);
    return ReadNpyHeader(file.stream, file.size);
  } catch (const CaseError&) {
    return std::nullopt;
  }
}

}  // namespace clrig::internal::golden
