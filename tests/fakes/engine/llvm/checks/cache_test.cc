// Nothing that happens to the cache of compiled kernels changes a verdict.

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>

#include "tests/fakes/engine/llvm/checks/watched.h"

namespace clrig::test {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

class KernelCache : public ::testing::Test {
 protected:
  void SetUp() override { setenv("POCL_CACHE_DIR", root_.c_str(), /*replace=*/1); }
  void TearDown() override {
    unsetenv("POCL_CACHE_DIR");
    fs::remove_all(root_);
  }

  // Of two programs that differ in one number, from a new engine.
  static std::string Verdicts() {
    Watched host;
    std::string verdicts;
    for (const char* const options : {"-DAT=0", "-DAT=1"}) {
      const Buffer<int> x = host.Counting(1);
      const Program program =
          host.Build("kernel void k(global int* x) { x[AT] = 7 + sin((float)*x); }", options);
      verdicts += Words(host.Launch(program, 1, x));
      verdicts += "=" + std::to_string(host.queue.Read(x)[0]) + " ";
    }
    return verdicts;
  }

  void ExpectNoChangeAfter(const std::function<void(const Paths&)>& damage) const {
    const std::string expected =
        "=7 error[kernel-out-of-bounds] failed: it wrote at byte 4 of argument 0 (\"x\"), which "
        "has "
        "4 bytes | x[1], in work-group (0) | by 0=0 ";
    ASSERT_EQ(Verdicts(), expected);
    const Paths files(fs::directory_iterator(root_ / "clrig"), {});
    ASSERT_GE(files.size(), 4);
    damage(files);
    EXPECT_EQ(Verdicts(), expected);
    EXPECT_EQ(Verdicts(), expected);
  }

  const fs::path root_ = fs::path(::testing::TempDir()) / "kernel-cache";
};

TEST_F(KernelCache, MayBeDamaged) {
  ExpectNoChangeAfter([](const Paths& files) {
    for (const fs::path& path : files) {
      std::fstream file(path);
      file.seekp(static_cast<std::streamoff>(fs::file_size(path) / 2)) << "damage";
    }
  });
}

TEST_F(KernelCache, MayBeTruncated) {
  for (const size_t size : {0, 5, 100}) {
    ExpectNoChangeAfter([&](const Paths& files) {
      for (const fs::path& path : files) fs::resize_file(path, size);
    });
  }
}

TEST_F(KernelCache, MayHaveItsFilesSwapped) {
  ExpectNoChangeAfter([&](const Paths& files) {
    fs::path vacant = root_ / "spare";
    for (const fs::path& path : files) fs::rename(path, std::exchange(vacant, path));
    fs::rename(root_ / "spare", vacant);
  });
}

// Permissions would not stop root, but a folder in a file's place does, and so does the reverse.
TEST_F(KernelCache, MayHaveFilesThatCannotBeWritten) {
  ExpectNoChangeAfter([](const Paths& files) {
    for (const fs::path& path : files) {
      fs::remove(path);
      fs::create_directories(path / "taken");
    }
  });
}

TEST_F(KernelCache, MayHaveNoFolder) {
  ExpectNoChangeAfter([&](const Paths& /*files*/) {
    fs::remove_all(root_ / "clrig");
    std::ofstream(root_ / "clrig") << "taken";
  });
}

}  // namespace
}  // namespace clrig::test
