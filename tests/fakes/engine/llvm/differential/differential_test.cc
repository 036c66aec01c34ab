// Generated kernels do the same on the simulator as on plain POCL and in a small interpreter, which
// also says what their footprints are. CLRIG_TEST_SEEDS=FIRST:COUNT chooses other kernels.

#include "clrig/tests/fakes/sim/evidence/observed.h"
#include "clrig/tests/support/pocl.h"
#include "clrig/tests/support/seeds.h"
#include "tests/fakes/engine/llvm/differential/generator.h"

namespace clrig::test {
namespace {

// With so much memory among its arguments, a kernel's machine code makes the footprint itself.
constexpr size_t kLargeBuffer = size_t{16} << 20;

const std::vector<GeneratedKernel>& Kernels() {
  static const std::vector<GeneratedKernel> kKernels = [] {
    std::vector<GeneratedKernel> kernels;
    for (const uint64_t seed : ChosenSeeds(20)) kernels.push_back(GenerateKernel(seed));
    return kernels;
  }();
  return kKernels;
}

void ExpectResults(const Context& context, const Queue& queue, const Program& program,
                   const GeneratedKernel& generated, size_t padding) {
  Kernel kernel(program, generated.name);
  std::vector<Buffer<uint8_t>> buffers;
  cl_uint index = 0;
  for (const model::Memory& memory : generated.before) {
    const size_t size = memory.bytes.size();
    buffers.emplace_back(context, size + (&memory == &generated.before.back() ? padding : 0));
    queue.Write(buffers.back().Slice(0, size), memory.bytes);
    kernel.SetArg(index++, buffers.back());
  }
  kernel.SetArg(index++, LocalMemory{generated.local_bytes});
  kernel.SetArgBytes(index, std::as_bytes(std::span(generated.value)));
  queue.Launch(kernel, generated.range);
  for (size_t i = 0; i < buffers.size(); ++i) {
    const std::vector<uint8_t>& expected = generated.after[i].bytes;
    const std::vector<uint8_t> got = queue.Read(buffers[i].Slice(0, expected.size()));
    EXPECT_EQ(std::ranges::mismatch(got, expected).in1 - got.begin(), std::ssize(got))
        << "the first wrong byte of argument " << i;
  }
}

// Calls `check` for each kernel. They come several to a program, since each build takes long.
template <class Check>
void ForEachKernel(const Context& context, const Check& check) {
  constexpr size_t kPerProgram = 10;
  ASSERT_FALSE(Kernels().empty());
  for (std::span<const GeneratedKernel> rest = Kernels(); !rest.empty();) {
    const auto some = rest.first(std::min(kPerProgram, rest.size()));
    rest = rest.subspan(some.size());
    std::string source = GeneratedPrelude();
    for (const GeneratedKernel& kernel : some) source += kernel.source;
    const Program program = Program::FromSource(context, source);
    program.Build({"-w"});
    for (const GeneratedKernel& kernel : some) {
      SCOPED_TRACE(kernel.name + " on " + kernel.range.ToString());
      const auto& result = *::testing::UnitTest::GetInstance()->current_test_info()->result();
      const int failures = result.total_part_count();
      EXPECT_NO_THROW(check(program, kernel));
      if (result.total_part_count() > failures)
        ADD_FAILURE() << GeneratedPrelude() << kernel.source;
    }
  }
}

// Those that have `wanted` and lack `unwanted`.
ByteSet MarkedBytes(const model::Memory& memory, int wanted, int unwanted = 0) {
  std::vector<ByteSet::Run> runs;
  for (size_t i = 0; i < memory.marks.size(); ++i) {
    if ((memory.marks[i] & (wanted | unwanted)) != wanted) continue;
    if (runs.empty() || runs.back().end != i) runs.push_back({i, i});
    ++runs.back().end;
  }
  return ByteSet(std::move(runs));
}

void ExpectSame(const ByteSet& got, const ByteSet& expected, const std::string& what) {
  const ByteSet extra = got - expected;
  const ByteSet missing = expected - got;
  EXPECT_TRUE(extra.empty()) << what << " has byte " << extra.Bounds().begin;
  EXPECT_TRUE(missing.empty()) << what << " lacks byte " << missing.Bounds().begin;
}

void ExpectFootprint(const Footprint& footprint, const GeneratedKernel& kernel) {
  EXPECT_EQ(footprint.precision(), Footprint::Precision::kExact);
  for (size_t i = 0; i < kernel.after.size(); ++i) {
    const Footprint::Accesses got = footprint.Of(i);
    const model::Memory& memory = kernel.after[i];
    const std::string name = "argument " + std::to_string(i);
    ExpectSame(got.read, MarkedBytes(memory, model::kRead), name + ", read,");
    ExpectSame(got.written, MarkedBytes(memory, model::kWritten), name + ", written,");
    ExpectSame(got.atomic, MarkedBytes(memory, model::kAtomic, model::kPlain), name + ", atomic,");
  }
}

void ExpectAgreement(const SimulatorOptions& options, std::initializer_list<size_t> paddings) {
  const Observed host(options);
  host.observer->plan.footprint.need = internal::FootprintRequest::Need::kCertain;
  ForEachKernel(host.context, [&](const Program& program, const GeneratedKernel& kernel) {
    for (const size_t padding : paddings) {
      SCOPED_TRACE(padding);
      EXPECT_NO_THROW(ExpectResults(host.context, host.queue, program, kernel, padding));
      EXPECT_THAT(host.Findings(), ::testing::IsEmpty());
      const auto footprints = std::exchange(host.observer->recordings, {});
      if (!options.check_kernels) continue;
      ASSERT_THAT(footprints, ::testing::Contains(::testing::NotNull()).Times(1));
      for (const auto& footprint : footprints) {
        if (footprint) ExpectFootprint(*footprint, kernel);
      }
    }
  });
}

TEST(Differential, Checked) { ExpectAgreement({}, {0, kLargeBuffer}); }

TEST(Differential, Unchecked) { ExpectAgreement({.check_kernels = false}, {0}); }

TEST(Differential, OnAllCores) { ExpectAgreement({.all_cores = true}, {0, kLargeBuffer}); }

TEST(Differential, PlainPocl) {
  const Device device = PoclDevice();
  const Context context(device);
  const Queue queue(context, device);
  ForEachKernel(context, [&](const Program& program, const GeneratedKernel& kernel) {
    ExpectResults(context, queue, program, kernel, 0);
  });
}

}  // namespace
}  // namespace clrig::test
