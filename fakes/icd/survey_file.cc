#include "clrig/fakes/icd/survey_file.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <system_error>
#include <utility>

#include "clrig/fakes/base/codec.h"
#include "clrig/fakes/base/pages.h"
#include "clrig/fakes/base/sparse_file.h"
#include "clrig/fakes/report/modules.h"

namespace clrig::internal::icd {
namespace {

using Clock = std::chrono::steady_clock;
using explore::Origin;
using explore::Survey;

constexpr const char* kItemsFile = "/survey-items";

// The items follow it.
struct SurveyHead {
  std::atomic<uint64_t> count;
  std::atomic<Clock::rep> last_entry;
};

size_t OffsetOfItem(uint64_t index) { return sizeof(SurveyHead) + index * sizeof(Survey::Item); }

// Null if it cannot be used.
std::shared_ptr<const SparseFile> MapItems(const std::string& folder) {
  try {
    auto file = std::make_shared<SparseFile>(folder + kItemsFile, OffsetOfItem(Survey::kMostItems));
    return file->Claim(0, sizeof(SurveyHead)) == nullptr ? nullptr : file;
  } catch (const std::system_error&) {
    return nullptr;
  }
}

SurveyHead& HeadOf(const SparseFile& file) { return *static_cast<SurveyHead*>(file.At(0)); }

// Returns 0 if there is no room for it.
Counter SendOrigin(const RunDirectory& run_directory, Origin origin) {
  Finding holder{.calls = {std::move(origin.call)}};
  report::FindModules(holder);
  origin.call = std::move(holder.calls.front());
  origin.process = getpid();
  return run_directory.Send({Notice::Kind::kOrigin, Encoded(origin)}).value_or(0);
}

}  // namespace

std::function<void(const Choice&)> SurveyWriter(const RunDirectory& run_directory) {
  return [&run_directory, file = MapItems(run_directory.folder()), index = explore::OriginIndex(),
          ids = std::vector<Counter>(), claimed = size_t{0},
          gave_up = false](const Choice& choice) mutable {
    const auto give_up = [&] {
      if (std::exchange(gave_up, true)) return;
      run_directory.Send(
          {Notice::Kind::kUnchecked,
           "a process could not note its commands in the temporary folder, so some of "
           "their schedules were not tried"});
    };
    if (file == nullptr) return give_up();
    SurveyHead& head = HeadOf(*file);
    head.last_entry = Clock::now().time_since_epoch().count();
    const auto [origin, is_new] = index.Find(choice);
    // The reader leaves out the items of an origin that is lost.
    if (is_new && ids.emplace_back(SendOrigin(run_directory, Origin::Of(choice))) == 0) give_up();
    const uint64_t place = head.count++;
    if (place >= Survey::kMostItems) return;
    const size_t offset = OffsetOfItem(place);
    if (offset >= claimed) {
      if (file->Claim(offset, sizeof(Survey::Item)) == nullptr) return give_up();
      claimed = RoundUp(offset + 1, PageSize());
    }
    *static_cast<Survey::Item*>(file->At(offset)) = {static_cast<uint32_t>(choice.number),
                                                     ids.at(origin)};
  };
}

SurveyFile SurveyFile::Read(const std::string& folder, const std::vector<Notice>& origins) {
  SurveyFile file;
  const std::shared_ptr<const SparseFile> items = MapItems(folder);
  if (items == nullptr) return file;
  file.last_entry += Clock::duration(HeadOf(*items).last_entry);
  std::map<Counter, uint32_t> indices;
  for (const Notice& notice : origins) {
    std::optional<Origin> origin = TryDecode<Origin>(notice.text);
    if (!origin) continue;
    indices.emplace(notice.counter, static_cast<uint32_t>(file.survey.origins.size()));
    file.survey.origins.push_back(*std::move(origin));
  }
  uint64_t count = std::min<uint64_t>(HeadOf(*items).count, Survey::kMostItems);
  while (count > 0 && items->Claim(0, OffsetOfItem(count)) == nullptr) count /= 2;
  for (size_t i = 0; i < count; ++i) {
    const Survey::Item item = *static_cast<const Survey::Item*>(items->At(OffsetOfItem(i)));
    if (const auto index = indices.find(item.origin); index != indices.end())
      file.survey.items.push_back({item.number, index->second});
  }
  return file;
}

}  // namespace clrig::internal::icd
