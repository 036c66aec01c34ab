#include "clrig/fakes/report/suppressions_writer.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "clrig/fakes/base/file.h"
#include "clrig/fakes/base/text_input.h"
#include "clrig/fakes/base/words.h"
#include "clrig/fakes/report/identity.h"

namespace clrig::internal::report {
namespace {

// With the line ends and the encoding of the file that it is added to.
std::string SavedLike(const std::string& earlier, std::string text) {
  if (earlier.find('\r') != std::string::npos) text = Replaced(text, "\n", "\r\n");
  const bool is_low_first = earlier.starts_with("\xFF\xFE");
  if (!is_low_first && !earlier.starts_with("\xFE\xFF")) return text;
  std::string wide;
  for (const char c : text) {
    // Only comments hold more than ASCII.
    const char plain = static_cast<unsigned char>(c) < 0x80 ? c : '?';
    wide += is_low_first ? std::string{plain, '\0'} : std::string{'\0', plain};
  }
  return wide;
}

}  // namespace

SuppressionsWriter::SuppressionsWriter(std::string path, Suppressions& known)
    : path_(std::move(path)) {
  if (std::error_code error; std::filesystem::is_directory(path_, error))
    throw std::invalid_argument(CannotWrite(std::strerror(EISDIR)));
  const std::filesystem::path folder = std::filesystem::path(path_).parent_path() / ".";
  if (access(path_.c_str(), W_OK) != 0 && (errno != ENOENT || access(folder.c_str(), W_OK) != 0))
    throw std::invalid_argument(CannotWrite(std::strerror(errno)));
  try {
    if (!IsStream(path_) && access(path_.c_str(), F_OK) == 0) known.Load(path_);
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(
        CannotWrite(std::string("the file holds something else: ") + error.what()));
  }
}

std::string SuppressionsWriter::CannotWrite(const std::string& cause) const {
  return "cannot write the suppressions \"" + path_ + "\": " + cause;
}

bool SuppressionsWriter::Take(const Finding& finding) {
  if (finding.rule == "not-checked" && finding.calls.empty() && finding.sites.empty()) return false;
  const Identity identity = IdentityOf(finding);
  lacks_sources_ |= identity.text.empty();
  const auto [entry, is_new] = entries_.try_emplace(identity.place);
  if (is_new) entry->second = EntryFor(finding);
  return true;
}

std::string SuppressionsWriter::Write() const {
  const std::string earlier = IsStream(path_) ? "" : ReadWholeFile(path_);
  if (!earlier.empty() && entries_.empty()) return path_ + " has every finding already";
  std::string text = std::string(earlier.empty() ? "" : "\n") +
                     "# From --write-suppressions. Each entry covers one finding, wherever its "
                     "lines move.\nversion 2\n";
  for (const auto& [place, entry] : entries_) text += entry;
  text = SavedLike(earlier, std::move(text));
  if (earlier.size() + text.size() > kMostSettingsMebibytes << 20U) {
    throw std::runtime_error(CannotWrite("they would be longer than " +
                                         std::to_string(kMostSettingsMebibytes) +
                                         " MiB; cover many findings with a pattern"));
  }
  try {
    const File file(open(path_.c_str(), O_WRONLY | O_CLOEXEC | O_CREAT | O_APPEND, 0666));
    if (!WriteAll(file.get(), text)) ThrowErrno("write");
  } catch (const std::system_error& error) {
    throw std::runtime_error(CannotWrite(error.code().message()));
  }
  std::string news = std::to_string(entries_.size()) +
                     (entries_.size() == 1 ? " entry" : " entries") + " added to " + path_ +
                     "; with these suppressions, only new findings fail";
  if (lacks_sources_)
    news +=
        "\nsome source files were not found, so their findings are known only by function and "
        "number";
  return news;
}

}  // namespace clrig::internal::report
