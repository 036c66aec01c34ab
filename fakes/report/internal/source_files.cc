#include "fakes/report/internal/source_files.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <span>
#include <sstream>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/base/text_input.h"
#include "clrig/fakes/report/dependencies.h"
#include "clrig/fakes/report/places.h"
#include "clrig/fakes/report/symbolizer.h"

namespace clrig::internal::report {
namespace {

using Path = std::filesystem::path;

// Empty if it does not exist.
Path Real(const Path& path) {
  std::error_code error;
  return std::filesystem::canonical(path, error);
}

Path FolderIn(const char* variable) {
  const char* const value = std::getenv(variable);
  return value == nullptr ? Path() : Real(value);
}

bool IsRegular(const Path& path) {
  std::error_code error;
  return std::filesystem::is_regular_file(path, error);
}

bool Holds(const Path& folder, const Path& path) {
  return !folder.empty() && std::ranges::mismatch(folder, path).in1 == folder.end();
}

// Empty if there is none.
Path CheckoutAround(const Path& path) {
  const auto is_checkout = [](const Path& folder) { return !Real(folder / ".git").empty(); };
  Path workspace = FolderIn("GITHUB_WORKSPACE");
  // To GitHub, a submodule is part of the workspace.
  if (Holds(workspace, path) && is_checkout(workspace)) return workspace;
  for (Path folder = path; folder.has_relative_path(); folder = folder.parent_path()) {
    if (folder == workspace || is_checkout(folder)) return folder;
  }
  return {};
}

// Bazel runs a test among links to the workspace's files, which have the same relative paths.
bool IsAmongRunfiles(const Path& folder) { return Holds(FolderIn("TEST_SRCDIR"), folder); }

// Its folders' links are followed. One to the file itself is not, since that is the user's name.
Path Located(const Path& path) { return Real(path.parent_path()) / path.filename(); }

// Absolute if the file is found, and otherwise as the finding has it.
Path Search(const Finding::Frame& frame, const Path& compiled_in) {
  Path file = Path(frame.file).lexically_normal();
  const Path here = Real(".");
  if (const Path path = here / compiled_in / frame.file; IsRegular(path)) return Located(path);
  if (IsDependency(frame)) return file;
  // It was compiled elsewhere, or with its folders renamed: the longest end that is here counts.
  const std::vector<Path> folders = {FolderIn("BUILD_WORKSPACE_DIRECTORY"), here,
                                     CheckoutAround(here), FolderIn("GITHUB_WORKSPACE")};
  const bool is_from_root = file.is_relative() && *file.begin() != "..";
  for (std::string end = file.relative_path();; end.erase(0, end.find('/') + 1)) {
    for (const Path& folder : folders) {
      if (!folder.empty() && IsRegular(folder / end)) return Located(folder / end);
    }
    if (is_from_root || end.find('/') == std::string::npos) break;
  }
  return (compiled_in / file).lexically_normal();
}

struct SourceFile {
  Path path;
  std::optional<std::vector<std::string>> lines{};  // once they are asked for
};

constinit Mutex sources_mutex;

SourceFile& SourceOf(const Finding::Frame& frame) CLRIG_REQUIRES(sources_mutex) {
  static auto* const files = new std::map<std::pair<std::string, std::string>, SourceFile>;
  const bool is_compiled = !frame.module.empty() && frame.origin == Finding::Frame::Origin::kNative;
  const std::string folder = is_compiled ? Symbolize(frame.module, frame.address).compiled_in : "";
  const auto [entry, is_new] = files->try_emplace({folder, frame.file});
  if (is_new) entry->second.path = Search(frame, folder);
  return entry->second;
}

Path Find(const Finding::Frame& frame) {
  if (frame.file.empty() || frame.file.starts_with('<')) return {};
  const Lock lock(sources_mutex);
  return SourceOf(frame).path;
}

std::vector<std::string> LinesOf(const Path& path) {
  std::vector<std::string> lines;
  if (!IsRegular(path)) return lines;
  try {
    std::istringstream text(ReadSettingsFile(path));
    for (std::string line; std::getline(text, line);) lines.push_back(line);
  } catch (const std::invalid_argument&) {
    return {};
  }
  return lines;
}

// Of the user's source files that are on this machine, the first that the findings name.
Path FirstSource(const std::vector<Finding>& findings) {
  for (const Finding& finding : findings) {
    const Finding::Frame* const place = MainPlace(finding);
    std::vector<Finding::Frame> frames(place == nullptr ? 0 : 1,
                                       place == nullptr ? Finding::Frame() : *place);
    for (const Finding::Site& site : finding.sites) frames.push_back(FrameOf(site));
    for (const Finding::Frame& frame : frames) {
      if (Path path = Find(frame); !IsDependency(frame) && IsRegular(path)) return path;
    }
  }
  return {};
}

Path RootFor(const Path& source) {
  Path here = Real(".");
  if (IsAmongRunfiles(here)) {
    const Path workspace = FolderIn("BUILD_WORKSPACE_DIRECTORY");
    return workspace.empty() ? here : workspace;
  }
  Path checkout = CheckoutAround(here);
  if (Holds(checkout, source)) return checkout;
  if (Path around = CheckoutAround(source); !around.empty()) return around;
  if (!checkout.empty()) return checkout;
  // As from a folder for building, beside the sources.
  for (Path folder = here; folder.has_relative_path(); folder = folder.parent_path()) {
    if (Holds(folder, source)) return folder;
  }
  return here;
}

}  // namespace

std::optional<std::string> TextOfCall(const Finding::Frame& frame) {
  if (frame.file.empty() || frame.line <= 0) return std::nullopt;
  const Lock lock(sources_mutex);
  SourceFile& file = SourceOf(frame);
  if (!file.lines) file.lines = LinesOf(file.path);
  const auto index = static_cast<size_t>(frame.line - 1);
  if (index >= file.lines->size()) return std::nullopt;
  constexpr size_t kMostLines = 20;
  std::string text;
  for (const std::string& line :
       std::span(*file.lines).subspan(index, std::min(kMostLines, file.lines->size() - index))) {
    text += line;
    if (std::ranges::count(text, '(') <= std::ranges::count(text, ')')) return text;
  }
  // The parenthesis is in a string or a comment.
  return (*file.lines)[index];
}

Project::Project(const std::vector<Finding>& findings) : root_(RootFor(FirstSource(findings))) {}

Path Project::PathOf(const Finding::Frame& frame) const {
  Path path = Find(frame);
  if (path.is_absolute()) return Holds(root_, path) ? path.lexically_relative(root_) : path;
  // Bazel's paths start at the root. Others that lead nowhere cannot be placed.
  return path.empty() || *path.begin() == ".." || IsDependency(frame) ? Path() : path;
}

}  // namespace clrig::internal::report
