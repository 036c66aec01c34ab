// The engine's own hls_stream.h. The vendor's would hide the data from the checks, and block for
// ever.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_HLS_STREAM_HEADER_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_HLS_STREAM_HEADER_H_

#include <string_view>

namespace clrig::internal::helper {

// A stored unit has only this line, so the class may change from release to release.
inline constexpr std::string_view kStreamMarker = "#pragma clrig hls_stream";

// With those of the vendor's includes that kernels count on.
inline constexpr std::string_view kStreamHeader = R"(#pragma clang system_header
#ifndef CLRIG_HLS_STREAM_H
#define CLRIG_HLS_STREAM_H
#define X_HLS_STREAM_SIM_H
#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <limits>
#include <queue>
#include <sstream>
#include <string>
#pragma clrig hls_stream
#endif
)";

// Its functions take a site first; see card/calls.cc. An element passes through a variable of its
// own, beside which the engine finds its shadow.
inline constexpr std::string_view kStreamClass = R"(
extern "C" {
unsigned long clrig_stream_open(int) noexcept;
void clrig_stream_close(int, unsigned long) noexcept;
unsigned long clrig_stream_size(int, unsigned long) noexcept;
bool clrig_stream_is_full(int, unsigned long) noexcept;
void clrig_stream_read(int, unsigned long, void*, unsigned long) noexcept;
void clrig_stream_write(int, unsigned long, const void*, unsigned long) noexcept;
}
namespace hls {
template <class T, int kDepth = 0> class stream;
template <class T> class stream<T, 0> {
 public:
  using value_type = T;
  stream() : id_(clrig_stream_open(0)) {}
  stream(const char*) : stream() {}
  stream(const stream&) = delete;
  stream& operator=(const stream&) = delete;
  ~stream() { clrig_stream_close(0, id_); }
  void set_name(const char*) {}
  [[gnu::always_inline]] unsigned long size() const { return clrig_stream_size(0, id_); }
  unsigned long capacity() const { return ~0UL; }
  [[gnu::always_inline]] bool empty() const { return size() == 0; }
  [[gnu::always_inline]] bool full() const { return clrig_stream_is_full(0, id_); }
  [[gnu::always_inline]] void read(T& head) {
    Element element;
    clrig_stream_read(0, id_, &element, sizeof(T));
    __builtin_memcpy((void*)__builtin_addressof(head), &element.value, sizeof(T));
  }
  [[gnu::always_inline]] void write(const T& tail) {
    Element element;
    __builtin_memcpy((void*)&element, __builtin_addressof(tail), sizeof(T));
    clrig_stream_write(0, id_, &element, sizeof(T));
  }
  [[gnu::always_inline]] T read() { T head; read(head); return head; }
  [[gnu::always_inline]] bool read_nb(T& head) { return !empty() && (read(head), true); }
  [[gnu::always_inline]] bool write_nb(const T& tail) { return !full() && (write(tail), true); }
  [[gnu::always_inline]] bool read_dep(T& head, volatile bool flag) { read(head); return flag; }
  [[gnu::always_inline]] bool write_dep(const T& tail, volatile bool flag) { write(tail); return flag; }
  [[gnu::always_inline]] void operator>>(T& head) { read(head); }
  [[gnu::always_inline]] void operator<<(const T& tail) { write(tail); }
 private:
  struct Element { alignas(T) char value[sizeof(T)]; };
  unsigned long id_;
};
template <class T, int kDepth> class stream : public stream<T, 0> {
 public:
  stream() {}
  stream(const char*) {}
};
}
)";

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_HLS_STREAM_HEADER_H_
