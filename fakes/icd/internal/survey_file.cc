#include "clrig/fakes/icd/internal/survey_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <fstream>
#include <iomanip>
#include <locale>
#include <memory>
#include <sstream>
#include <utility>

#include "clrig/fakes/report/internal/modules.h"

namespace clrig::internal::icd {
namespace {

using Clock = std::chrono::steady_clock;
using explore::Origin;
using explore::Survey;

// The items are in shared memory. Each origin is appended as text, under a number from 1.
constexpr const char* kItemsFile = "/survey-items";
constexpr const char* kOriginsFile = "/survey-origins";

struct Shared {
  std::atomic<uint64_t> count;
  std::atomic<uint32_t> origins;
  std::atomic<Clock::rep> last_entry;
  std::array<Survey::Item, Survey::kMostItems> items;
};

// Null if the file cannot be used.
std::shared_ptr<Shared> Map(const std::string& folder, int flags) {
  const int file = open((folder + kItemsFile).c_str(), flags | O_RDWR | O_CLOEXEC, 0600);
  if (file < 0) return nullptr;
  void* const memory =
      ftruncate(file, sizeof(Shared)) != 0
          ? MAP_FAILED
          : mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  if (memory == MAP_FAILED) return nullptr;
  return {static_cast<Shared*>(memory), [](Shared* shared) { munmap(shared, sizeof(Shared)); }};
}

void Append(const std::string& path, uint32_t id, Origin origin) {
  Finding holder{.calls = {std::move(origin.call)}};
  report::FindModules(holder);
  const Finding::Call& call = holder.calls.front();
  std::ostringstream out;
  out.imbue(std::locale::classic());
  out << id << ' ' << getpid() << ' ' << call.serial << ' ' << static_cast<int>(origin.freedom)
      << ' ' << std::quoted(origin.name) << std::quoted(call.function) << std::quoted(call.queue)
      << call.stack.size();
  for (const Finding::Frame& frame : call.stack) out << std::quoted(frame.module) << frame.address;
  out << '\n';
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  if (file < 0) return;
  // The reader leaves out the items of an origin that is lost.
  [[maybe_unused]] const ssize_t written = write(file, out.view().data(), out.view().size());
  close(file);
}

bool ReadOrigin(std::istream& in, uint32_t& id, Origin& origin) {
  int freedom = 0;
  size_t frames = 0;
  in >> id >> origin.process >> origin.call.serial >> freedom >> std::quoted(origin.name) >>
      std::quoted(origin.call.function) >> std::quoted(origin.call.queue) >> frames;
  origin.freedom = static_cast<explore::Freedom>(freedom);
  origin.call.stack.clear();
  for (Finding::Frame frame; frames-- > 0 && in >> std::quoted(frame.module) >> frame.address;)
    origin.call.stack.push_back(frame);
  return !in.fail();
}

}  // namespace

std::function<void(const sim::Census::Entry&)> SurveyWriter(const std::string& folder) {
  std::shared_ptr<Shared> shared = Map(folder, O_CREAT);
  if (shared == nullptr) return nullptr;
  return [shared = std::move(shared), path = folder + kOriginsFile, index = explore::OriginIndex(),
          ids = std::vector<uint32_t>()](const sim::Census::Entry& entry) mutable {
    shared->last_entry = Clock::now().time_since_epoch().count();
    const auto [origin, is_new] = index.Find(entry);
    if (is_new) Append(path, ids.emplace_back(++shared->origins), Origin::Of(entry));
    if (const uint64_t place = shared->count++; place < Survey::kMostItems)
      shared->items.at(place) = {static_cast<uint32_t>(entry.number), ids.at(origin)};
  };
}

SurveyFile SurveyFile::Read(const std::string& folder) {
  SurveyFile file;
  const std::shared_ptr<const Shared> shared = Map(folder, 0);
  if (shared == nullptr) return file;
  file.last_entry += Clock::duration(shared->last_entry);
  std::map<uint32_t, uint32_t> indices;
  std::ifstream in(folder + kOriginsFile);
  Origin origin;
  for (uint32_t id = 0; ReadOrigin(in, id, origin); file.survey.origins.push_back(origin))
    indices.emplace(id, static_cast<uint32_t>(file.survey.origins.size()));
  for (size_t i = 0; i < std::min<uint64_t>(shared->count, Survey::kMostItems); ++i) {
    const Survey::Item item = shared->items.at(i);
    if (const auto index = indices.find(item.origin); index != indices.end())
      file.survey.items.push_back({item.number, index->second});
  }
  return file;
}

}  // namespace clrig::internal::icd
