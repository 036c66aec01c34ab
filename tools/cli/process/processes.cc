#include "tools/cli/process/processes.h"

#include <dirent.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <climits>
#include <csignal>
#include <fstream>
#include <functional>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

namespace clrig::internal::cli {
namespace {

sigset_t EndingSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) sigaddset(&signals, signal);
  return signals;
}

// Their paths.
std::vector<std::string> NumberedEntries(const std::string& folder) {
  std::vector<std::string> paths;
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(folder.c_str()), closedir);
  for (const dirent* entry = nullptr; listing && (entry = readdir(listing.get())) != nullptr;) {
    if (std::isdigit(static_cast<unsigned char>(entry->d_name[0])) != 0)
      paths.push_back(folder + '/' + entry->d_name);
  }
  return paths;
}

struct Child {
  bool IsEngine() const { return name == "clrig-engine"; }

  pid_t id;
  std::string name;
  bool has_ended;
};

// No process that is younger than this one has a lower ID, unless the IDs have gone all the way
// round.
pid_t LikelyFirstId() {
  std::string loads;
  pid_t latest = 0;
  std::ifstream("/proc/loadavg") >> loads >> loads >> loads >> loads >> latest;
  return latest > getpid() ? getpid() : 0;
}

// Those from the ID `first` on.
std::vector<Child> Children(pid_t first = 0) {
  std::vector<Child> children;
  siginfo_t any{};
  if (waitid(P_ALL, 0, &any, WEXITED | WNOHANG | WNOWAIT) != 0) return children;
  for (const std::string& process : NumberedEntries("/proc")) {
    if (std::stoi(process.substr(process.rfind('/') + 1)) < first) continue;
    // "PID (NAME) STATE PARENT ...", where the name may hold anything.
    std::string line;
    std::getline(std::ifstream(process + "/stat"), line, '\0');
    std::istringstream fields(line.substr(line.rfind(')') + 1));
    char state = 0;
    pid_t parent = 0;
    if (!(fields >> state >> parent) || parent != getpid()) continue;
    const size_t name = line.find('(') + 1;
    children.push_back({std::stoi(line), line.substr(name, line.rfind(')') - name), state == 'Z'});
  }
  return children;
}

}  // namespace

void ThrowIfInterrupted() {
  const sigset_t signals = EndingSignals();
  const timespec at_once{};
  if (const int signal = sigtimedwait(&signals, nullptr, &at_once); signal > 0)
    throw Interruption{signal};
}

std::set<std::string> FilesOpenForWriting() {
  std::set<std::string> files;
  for (const std::string& process : NumberedEntries("/proc")) {
    if (process == "/proc/" + std::to_string(getpid())) continue;
    for (const std::string& link : NumberedEntries(process + "/fd")) {
      // The link has the mode in which its file was opened.
      struct stat status{};
      if (lstat(link.c_str(), &status) != 0 || (status.st_mode & S_IWUSR) == 0) continue;
      std::array<char, PATH_MAX> path{};
      if (readlink(link.c_str(), path.data(), path.size() - 1) > 0) files.emplace(path.data());
    }
  }
  return files;
}

Offspring::Offspring() {
  for (const Child& child : Children()) inherited_.insert(child.id);
  Orphanage::Adopt();
}

std::vector<std::string> Offspring::Running() const {
  std::vector<std::string> names;
  for (const Child& child : Children(LikelyFirstId())) {
    if (!inherited_.contains(child.id) && !child.has_ended && !child.IsEngine())
      names.push_back(child.name);
  }
  return names;
}

void Offspring::Kill() const {
  // The quick look seldom leaves anything for the full one.
  for (const pid_t first : {LikelyFirstId(), 0}) {
    // The children of each are the next to be adopted.
    for (bool any = true; any;) {
      std::vector<Child> children = Children(first);
      std::erase_if(children, [this](const Child& child) {
        return inherited_.contains(child.id) || kill(child.id, 0) != 0;
      });
      // A host that outlived its engine would report that.
      if (!std::ranges::all_of(children, &Child::IsEngine))
        std::erase_if(children, std::mem_fn(&Child::IsEngine));
      for (const Child& child : children) kill(child.id, SIGKILL);
      for (const Child& child : children) waitpid(child.id, nullptr, 0);
      any = !children.empty();
    }
  }
}

void Orphanage::Adopt() { prctl(PR_SET_CHILD_SUBREAPER, 1); }

}  // namespace clrig::internal::cli
