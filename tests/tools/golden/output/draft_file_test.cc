#include "clrig/tools/golden/output/draft_file.h"

#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <system_error>

#include <gtest/gtest.h>

#include "clrig/tools/golden/data/files.h"

namespace clrig::internal::golden {
namespace {

namespace fs = std::filesystem;

class DraftFileTest : public testing::Test {
 protected:
  DraftFileTest() {
    fs::remove_all(folder_);
    fs::create_directories(folder_);
    std::ofstream(Target()) << "old";
  }

  fs::path Target() const { return folder_ / "target"; }
  auto FileCount() const { return std::distance(fs::directory_iterator(folder_), {}); }

 private:
  const fs::path folder_ = fs::path(testing::TempDir()) / "drafts";
};

TEST_F(DraftFileTest, ChangesNothingUnlessFinished) {
  {
    DraftFile draft(Target());
    draft.Write("new");
    EXPECT_EQ(ReadTextFile(Target()), "old");
  }
  EXPECT_EQ(ReadTextFile(Target()), "old");
  EXPECT_EQ(FileCount(), 1);
}

TEST_F(DraftFileTest, TwoDraftsDoNotMix) {
  DraftFile first(Target());
  DraftFile second(Target());
  first.Write("first");
  second.Write("second");
  first.Replace();
  EXPECT_EQ(ReadTextFile(Target()), "first");
}

TEST_F(DraftFileTest, CreateSparesAFileThatIsThere) {
  EXPECT_THROW(DraftFile(Target()).Create(), std::system_error);
  EXPECT_EQ(ReadTextFile(Target()), "old");
  EXPECT_EQ(FileCount(), 1);
}

TEST_F(DraftFileTest, ALinkLeadsToAFileThatIsNotThereYet) {
  const fs::path folder = fs::canonical(Target().parent_path());
  fs::create_symlink("later", folder / "link");
  EXPECT_EQ(RealPathOf(folder / "link"), folder / "later");
}

}  // namespace
}  // namespace clrig::internal::golden
