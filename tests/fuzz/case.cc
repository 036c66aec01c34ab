#include <cstdlib>
#include <filesystem>
#include <new>

#include "clrig/tests/fuzz/target.h"
#include "clrig/tools/golden/data/case_error.h"
#include "clrig/tools/golden/parse/load_case.h"

// A short case may rightly ask for arrays of gigabytes. Here it finds that memory has run out.
void* operator new(size_t size, std::align_val_t alignment) {
  constexpr size_t kMostBytes = size_t{1} << 20U;
  void* memory = nullptr;
  if (size > kMostBytes || posix_memalign(&memory, static_cast<size_t>(alignment), size) != 0) {
    throw std::bad_alloc();
  }
  return memory;
}

void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
  std::free(memory);  // NOLINT(cppcoreguidelines-no-malloc)
}

namespace clrig::fuzz {
namespace {

namespace golden = internal::golden;

constexpr std::string_view kLaunch = R"(
source = "k.cl"
[buffers]
x = { type = "float", data = "x.npy" }
y = { type = "half2", data = { file = "t.csv", column = ["y", 1], decimal = "," } }
z = { type = "char3", count = 2, data = "z.bin", upload = true, copy_back = true }
[[steps]]
kernel = "k"
global = [4, 2]
local = [2, 1]
offset = [0, 1]
args = { a = { type = "int", value = 2 }, x = "x", t = { local_count = 4 }, v = [1, 2] }
[expect]
x = { data = [[1, 2], [3, 4.5]], ulps = 2, abs = 0.5, rel = 1e-3, signed_zeros = true }
)";

constexpr std::string_view kQueues = R"(
version = 1
source = "k.cl"
queues = { a = { out_of_order = true }, b = {} }
buffers.x = { type = "ulong", count = 4, random = { seed = 1, min = 2, max = "0xFF51AFD7ED558CCD" } }
steps = [
  { write = "x", name = "w", fill = 3 },
  { kernel = "k", queue = "b", after = ["w"], global = 4, args = ["x", 1] },
  { read = "x", after = "k" },
]
expect.x = [1, 2, 3, 4]
)";

constexpr std::string_view kBinary = R"(
binary = "z.bin"
buffers.x = { type = "int", count = 4 }
steps = [{ kernel = "k", args = ["x"] }]
expect.x = { fill = 1 }
)";

constexpr std::string_view kSiblings = R"(
source = "k.cl"
options = "-D N=2"
requires = ["cl_khr_fp64"]
buffers.in = { type = "uchar", image = "2d", normalized = true, shape = [2, 2], fill = 1 }
buffers.y = { type = "float2", count = 1 }
[[steps]]
kernel = "k"
global = 1
args.in = "in"
args.how = { sampler = { filter = "linear" } }
args.s = { packed = true, struct = [{ struct = [{ type = "short", count = 2, value = [5, 6] }] }] }
[[cases]]
name = "a"
expect.y = { data = [1, 2], abs = [0.5, 1] }
[[cases]]
name = "b"
fails = { code = -54 }
)";

void WriteNamedFiles() {
  WriteScratch("k.cl", "kernel void k() {}");
  WriteScratch("x.npy", FilesBelow("testdata/golden/saxpy", "x.npy").front());
  WriteScratch("t.csv", "x;y\n1,5;2\n");
  WriteScratch("z.bin", "abcdef");
}

}  // namespace

std::vector<std::string> Seeds() {
  return {std::string(kLaunch), std::string(kQueues), std::string(kBinary), std::string(kSiblings)};
}

bool Accepts(std::string_view input) {
  [[maybe_unused]] static const bool kWritten = (WriteNamedFiles(), true);
  try {
    const golden::CaseFile file(WriteScratch("case.golden.toml", WithoutFolders(input)));
    for (size_t i = 0; i < file.names().size(); ++i) file.Load(i);
    return true;
  } catch (const golden::CaseError& error) {
    Require(error.line() > 0, "a refusal names a line");
    return false;
  }
}

}  // namespace clrig::fuzz
