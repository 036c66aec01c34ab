#include "tools/cli/files/written_files.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <filesystem>
#include <stdexcept>
#include <system_error>
#include <utility>

#include <fmt/core.h>

#include "clrig/fakes/report/not_checked.h"
#include "clrig/runtime/internal/check.h"
#include "tools/cli/files/file_paths.h"
#include "tools/cli/process/processes.h"
#include "tools/cli/process/run_streams.h"

namespace clrig::internal::cli {
namespace {

std::map<std::string, std::string> ByRealPath(const std::vector<std::string>& paths) {
  std::map<std::string, std::string> named;
  for (const std::string& path : paths) named.emplace(RealPath(path), path);
  return named;
}

std::vector<std::string> RealPaths(std::vector<std::string> paths) {
  std::ranges::transform(paths, paths.begin(), RealPath);
  return paths;
}

// A lease is granted only if nobody has, which mostly spares the look at every process.
bool IsOpenForWriting(const std::string& path) {
  const File file = OpenAsOwner(path, O_RDONLY);
  fcntl(file.get(), F_SETSIG, SIGURG);  // which does no harm
  return fcntl(file.get(), F_SETLEASE, F_RDLCK) != 0 && FilesOpenForWriting().contains(path);
}

std::string DigestOf(const std::string& path, off_t size, size_t kept) {
  Digest digest(kept);
  const File file = OpenAsOwner(path, O_RDONLY);
  std::array<char, size_t{64} << 10U> chunk{};
  for (off_t offset = 0; offset < size;) {
    ThrowIfInterrupted();
    const off_t data = NextData(file, offset, size);
    digest.AddZeros(static_cast<size_t>(data - offset));
    const ssize_t got = pread(file.get(), chunk.data(), chunk.size(), data);
    if (got <= 0) break;
    digest.Add({chunk.data(), static_cast<size_t>(got)});
    offset = data + got;
  }
  return std::move(digest).Text();
}

}  // namespace

WrittenFiles::WrittenFiles(const std::vector<std::string>& named)
    : current_folder_(RealPath(".")), unwritten_(ByRealPath(named)), roles_(RealPaths(named)) {
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    if (FileStatus status{}; fstat(stream, &status) == 0) own_streams_.insert(status.identity());
  }
}

bool WrittenFiles::Guards(const std::string& path) const {
  FileStatus status{};
  return roles_.Of(path) != FileRole::kFree &&
         (lstat(path.c_str(), &status) != 0 || !own_streams_.contains(status.identity()));
}

void WrittenFiles::Save(const FileChange& change) {
  const std::string& path = change.path;
  if (const auto known = touched_.find(path); known != touched_.end()) {
    known->second.kind = std::max(known->second.kind, change.kind);
    return;
  }
  try {
    // It may have been changed already, by another of its names.
    const auto twin = linked_.find(FileStatus::At(path).identity());
    const auto earlier = earlier_.find(path);
    FileState before =
        twin != linked_.end()
            ? twin->second
            : FileState(path, store_, earlier == earlier_.end() ? nullptr : &earlier->second);
    store_.Owe(before.Remedy(path));
    if (before.status().type() == S_IFREG && before.status().st_nlink > 1)
      linked_.emplace(before.status().identity(), before);
    touched_.emplace(path, Touched{std::move(before), change.kind});
  } catch (const std::system_error& error) {
    throw std::runtime_error(fmt::format(
        "the program was stopped before it changed {}, of which clrig cannot keep a copy: {}; "
        "TMPDIR names the folder for copies",
        Quoted(NameOf(path)), error.what()));
  }
}

void WrittenFiles::SaveAbsence(const std::string& path) {
  touched_.emplace(path, Touched{{}, Kind::kName});
}

void WrittenFiles::SaveLate(const std::string& path) {
  Save({path, Kind::kName});
  touched_.at(path).is_late = true;
}

// As is a file that is opened for writing, and then only read.
bool WrittenFiles::IsUnchanged(const std::string& path, const Touched& touched) {
  const FileStatus now = FileStatus::At(path);
  return !touched.is_late && now.HasTimeOf(touched.before.status()) &&
         touched.before.IsAt(path, /*trusts_time=*/touched.kind <= Kind::kWrite);
}

bool WrittenFiles::IsOthersWork(const std::string& path, const Touched& touched) {
  const FileStatus now = FileStatus::At(path);
  const FileStatus& before = touched.before.status();
  // An editor has saved it by renaming, or the user has removed it.
  if (touched.kind != Kind::kName && before.type() != 0 && now.identity() != before.identity())
    return true;
  const bool may_be_shared = touched.kind == Kind::kAppend
                                 ? now.st_size > before.st_size
                                 : touched.kind == Kind::kInherited && !IsUnchanged(path, touched);
  if (!may_be_shared || now.type() != S_IFREG || roles_.IsNamed(path) || !IsOpenForWriting(path))
    return false;
  shared_.insert(path);
  return true;
}

// Whether the run may have changed it, even if only its mode.
bool WrittenFiles::IsDue(const std::string& path, const Touched& touched) {
  try {
    return !IsOthersWork(path, touched) &&
           (touched.kind > Kind::kWrite || !IsUnchanged(path, touched));
  } catch (const std::system_error&) {
    return true;
  }
}

std::string WrittenFiles::NameOf(const std::string& path) const {
  return path.starts_with(current_folder_ + '/') ? path.substr(current_folder_.size() + 1) : path;
}

std::string WrittenFiles::ResultNameOf(const std::string& path) const {
  return "the file " + Quoted(NameOf(path));
}

std::optional<std::string> WrittenFiles::TextOf(const std::string& path, const Touched& touched) {
  if (IsUnchanged(path, touched)) return std::nullopt;
  const FileStatus now = FileStatus::At(path);
  if (now.type() == 0) return "(it is removed)";
  if (now.type() == S_IFLNK)
    return "(it is a link to " + std::filesystem::read_symlink(path).string() + ')';
  if (now.type() != S_IFREG) return std::nullopt;
  // The search holds many runs' results at once. Past this, a checksum stands for each file.
  constexpr size_t kMostBytes = size_t{64} << 20U;
  const auto [kept, is_new] =
      kept_sizes_.try_emplace(path, kept_bytes_ < kMostBytes ? Digest::kMostKept : 0);
  if (is_new) kept_bytes_ += std::min(static_cast<size_t>(now.st_size), kept->second);
  return DigestOf(path, now.st_size, kept->second);
}

WrittenFiles::Results WrittenFiles::Read() {
  Results results;
  for (const auto& [path, touched] : touched_) {
    if (roles_.Of(path) != FileRole::kResult || IsOthersWork(path, touched)) continue;
    std::optional<std::string> text = TextOf(path, touched);
    if (!text) continue;
    results.emplace(ResultNameOf(path), *std::move(text));
    std::erase_if(unwritten_, [&](const auto& named) { return IsAtOrBelow(path, named.first); });
  }
  return results;
}

void WrittenFiles::RememberOutcome() {
  std::erase_if(touched_,
                [this](const auto& entry) { return roles_.Of(entry.first) == FileRole::kCache; });
  for (const auto& [path, touched] : touched_) {
    if (!IsDue(path, touched)) continue;
    before_outcome_.emplace(path, touched.before);
    outcome_.emplace(path, FileState(path, store_));
  }
}

void WrittenFiles::PutBack() {
  has_changed_any_ = !touched_.empty();
  linked_.clear();
  Snapshot changed;
  for (auto& [path, touched] : std::exchange(touched_, {})) {
    if (IsDue(path, touched)) changed.emplace(path, touched.before);
    if (touched.before.status().type() == S_IFREG)
      earlier_.insert_or_assign(path, std::move(touched.before));
  }
  Impose(changed);
}

void WrittenFiles::StartFromOutcome() {
  for (const auto& [path, state] : outcome_) Save({path, Kind::kName});
  FileState::Impose(outcome_);
}

std::set<std::string> WrittenFiles::Reused() const {
  std::set<std::string> names;
  for (const auto& [path, state] : outcome_) {
    if (roles_.IsNamed(path) && roles_.IfNotNamed(path) == FileRole::kResult) continue;
    if (state.status().type() != 0 && IsUnchanged(path, {state, Kind::kName}))
      names.insert(ResultNameOf(path));
  }
  return names;
}

std::optional<std::string> WrittenFiles::LeaveOutcome() {
  for (const auto& [path, before] : before_outcome_) {
    // A folder that a run has made stays once others have put files in it.
    if (!before.IsAt(path, /*trusts_time=*/true) &&
        !outcome_.at(path).IsAt(path, /*trusts_time=*/false))
      return Quoted(NameOf(path));
  }
  for (const auto& [path, before] : before_outcome_) store_.Owe(before.Remedy(path));
  Impose(outcome_);
  return std::nullopt;
}

void WrittenFiles::Impose(const Snapshot& snapshot) {
  try {
    FileState::Impose(snapshot);
  } catch (const std::system_error& error) {
    throw std::runtime_error(fmt::format("cannot put back {}{}", error.what(), store_.Advice()));
  }
  store_.Settle();
}

std::vector<Finding> WrittenFiles::Unchecked() const {
  std::vector<Finding> findings;
  findings.reserve(unwritten_.size() + shared_.size());
  for (const auto& [real_path, path] : unwritten_) {
    findings.push_back(report::NotChecked("the program wrote nothing at --compare " + Quoted(path),
                                          "name the file or folder that it writes its results to"));
  }
  for (const std::string& path : shared_) {
    findings.push_back(report::NotChecked(
        "another process has " + Quoted(NameOf(path)) +
            " open for writing, so what the runs write there is neither compared nor taken out",
        "give the program a file of its own"));
  }
  return findings;
}

}  // namespace clrig::internal::cli
