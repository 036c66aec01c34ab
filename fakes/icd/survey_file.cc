#include "clrig/fakes/icd/survey_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <iomanip>
#include <locale>
#include <memory>
#include <sstream>
#include <system_error>
#include <utility>

#include "clrig/fakes/base/pages.h"
#include "clrig/fakes/base/sparse_file.h"
#include "clrig/fakes/report/modules.h"

namespace clrig::internal::icd {
namespace {

using Clock = std::chrono::steady_clock;
using explore::Origin;
using explore::Survey;

// The items are in shared memory. Each origin is appended as text, under a number from 1.
constexpr const char* kItemsFile = "/survey-items";
constexpr const char* kOriginsFile = "/survey-origins";

// The items follow it.
struct SurveyHead {
  std::atomic<uint64_t> count;
  std::atomic<uint32_t> origins;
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

// Returns false if there is no room for it.
bool Append(const std::string& path, uint32_t id, Origin origin) {
  Finding holder{.calls = {std::move(origin.call)}};
  report::FindModules(holder);
  const Finding::Call& call = holder.calls.front();
  std::ostringstream out;
  out.imbue(std::locale::classic());
  out << id << ' ' << getpid() << ' ' << call.serial << ' ' << static_cast<int>(origin.choice_kind)
      << ' ' << std::quoted(origin.name) << std::quoted(call.function) << std::quoted(call.queue)
      << call.stack.size();
  for (const Finding::Frame& frame : call.stack) out << std::quoted(frame.module) << frame.address;
  out << '\n';
  const int file = static_cast<int>(
      TEMP_FAILURE_RETRY(open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600)));
  if (file < 0) return false;
  const ssize_t written = write(file, out.view().data(), out.view().size());
  close(file);
  return std::cmp_equal(written, out.view().size());
}

bool ReadOrigin(std::istream& in, uint32_t& id, Origin& origin) {
  int choice_kind = 0;
  size_t frames = 0;
  in >> id >> origin.process >> origin.call.serial >> choice_kind >> std::quoted(origin.name) >>
      std::quoted(origin.call.function) >> std::quoted(origin.call.queue) >> frames;
  origin.choice_kind = static_cast<ChoiceKind>(choice_kind);
  origin.call.stack.clear();
  for (Finding::Frame frame; frames-- > 0 && in >> std::quoted(frame.module) >> frame.address;)
    origin.call.stack.push_back(frame);
  return !in.fail();
}

}  // namespace

std::function<void(const Choice&)> SurveyWriter(const RunDirectory& run_directory) {
  return [&run_directory, file = MapItems(run_directory.folder()), index = explore::OriginIndex(),
          ids = std::vector<uint32_t>(), claimed = size_t{0},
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
    if (is_new && !Append(run_directory.folder() + kOriginsFile, ids.emplace_back(++head.origins),
                          Origin::Of(choice)))
      give_up();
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

SurveyFile SurveyFile::Read(const std::string& folder) {
  SurveyFile file;
  const std::shared_ptr<const SparseFile> items = MapItems(folder);
  if (items == nullptr) return file;
  file.last_entry += Clock::duration(HeadOf(*items).last_entry);
  std::map<uint32_t, uint32_t> indices;
  std::ifstream in(folder + kOriginsFile);
  Origin origin;
  for (uint32_t id = 0; ReadOrigin(in, id, origin); file.survey.origins.push_back(origin))
    indices.emplace(id, static_cast<uint32_t>(file.survey.origins.size()));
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
