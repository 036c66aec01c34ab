#include "tests/fakes/engine/llvm/race_model/racy_kernel.h"

#include <algorithm>
#include <array>
#include <random>
#include <utility>
#include <vector>

namespace clrig::test {
namespace {

enum class Deed { kRead, kWrite, kAtomic, kBarrier };

constexpr int kLocalFlag = 1;
constexpr int kGlobalFlag = 2;
constexpr std::array kFlagNames = {"0", "CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE",
                                   "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE"};

// The first two are global.
constexpr std::array kMemories = {"g0", "g1", "l0", "((local uchar*)l1)"};
constexpr int kBytesOfAGroup = 1024;

struct Width {
  const char* lane;
  int lane_bytes;
  int lanes;
  bool uses_vload = false;  // which needs only a lane's alignment
};

constexpr std::array<Width, 16> kWidths = {{{"uint", 4, 1},
                                            {"uint", 4, 1},
                                            {"uint", 4, 1},
                                            {"uchar", 1, 1},
                                            {"ushort", 2, 1},
                                            {"ulong", 8, 1},
                                            {"uchar", 1, 2},
                                            {"uchar", 1, 4},
                                            {"uint", 4, 2},
                                            {"uint", 4, 4},
                                            {"ulong", 8, 2},
                                            {"uchar", 1, 3, true},
                                            {"uchar", 1, 8, true},
                                            {"ushort", 2, 3, true},
                                            {"uint", 4, 3, true},
                                            {"uchar", 1, 16, true}}};

// A work-item in one round of a loop. The names are those of the kernel's variables.
struct Turn {
  int w;  // its group
  int l;  // its place there
  int i;
};

struct Statement {
  int bytes() const { return width.lane_bytes * width.lanes; }
  bool is_local() const { return memory >= 2; }

  bool RunsIn(const Turn& turn) const {
    return turn.l < below && turn.l % every == 0 && (only_group < 0 || turn.w == only_group);
  }
  std::string Guard() const {
    std::string text;
    const auto add = [&](bool is_needed, const std::string& condition) {
      if (is_needed) text += "if (" + condition + ") ";
    };
    add(below < kAll, "l < " + std::to_string(below));
    add(every > 1, "l % " + std::to_string(every) + " == 0");
    add(only_group >= 0, "w == " + std::to_string(only_group));
    return text;
  }

  int AddressIn(const Turn& turn) const {
    const int index = (turn.l ^ flip) * stride + turn.i * step + shift;
    return turn.w * group_step + (wrap > 0 ? index % wrap : index) * bytes() + skew;
  }
  std::string Address() const {
    using std::to_string;
    const std::string item = flip == 0 ? "l" : "(l ^ " + to_string(flip) + ")";
    return std::string(kMemories.at(memory)) + " + w * " + to_string(group_step) + " + (" + item +
           " * " + to_string(stride) + " + i * " + to_string(step) + " + " + to_string(shift) +
           ")" + (wrap > 0 ? " % " + to_string(wrap) : "") + " * " + to_string(bytes()) + " + " +
           to_string(skew);
  }

  static constexpr int kAll = 99;

  Deed deed = Deed::kBarrier;
  int flags = 0;  // of a barrier
  size_t memory = 0;
  Width width = kWidths[0];
  int below = kAll;
  int every = 1;
  int only_group = -1;
  int group_step = 0;
  int flip = 0;
  int stride = 1;
  int step = 0;
  int shift = 0;
  int wrap = 0;
  int skew = 0;
};

struct Loop {
  int rounds = 1;
  std::vector<Statement> statements{};
};

// Each byte of a stored value tells its work-item, so that no two write the same.
std::string TextOf(const Statement& statement, int line) {
  if (statement.deed == Deed::kBarrier)
    return std::string("barrier(") + kFlagNames.at(statement.flags) + ");";
  const Width& width = statement.width;
  const std::string lanes = width.lanes > 1 ? std::to_string(width.lanes) : "";
  const std::string type = width.lane + lanes;
  const std::string pointer = std::string(statement.is_local() ? "(local " : "(global ") +
                              (width.uses_vload ? width.lane : type) + "*)(" + statement.Address() +
                              ")";
  const std::string value = "(" + type + ")(" + width.lane +
                            ")(0x0101010101010101UL * (g + 1 + 64 * ((i + " + std::to_string(line) +
                            ") % 4)))";
  std::string text;
  if (statement.deed == Deed::kAtomic) {
    constexpr std::array kFunctions = {"atomic_add(", "atomic_xchg(", "atomic_xor("};
    text = kFunctions.at(line % kFunctions.size()) + pointer + ", " + value + ");";
  } else if (statement.deed == Deed::kWrite) {
    text = width.uses_vload ? "vstore" + lanes + "(" + value + ", 0, " + pointer + ");"
                            : "*" + pointer + " = " + value + ";";
  } else {
    text = "{ " + type +
           " v = " + (width.uses_vload ? "vload" + lanes + "(0, " + pointer + ")" : "*" + pointer) +
           ";";
    for (int lane = 0; lane < width.lanes; ++lane)
      text += width.lanes == 1 ? " sum += v;"
                               : std::string(" sum += v.s") + "0123456789abcdef"[lane] + ';';
    text += " }";
  }
  return statement.Guard() + text;
}

// One access of one work-item.
struct Action {
  const Statement* statement;
  RacyKernel::Side side;
  int group;
  int begin;
  int barriers_before;  // that have the flag of its memory
};

// The specification's definition. These atomic functions have the device's scope, and are relaxed.
// So only a barrier with the memory's flag synchronizes, and only the work-items of its group.
bool AreInRace(const Action& one, const Action& other) {
  const Statement& a = *one.statement;
  const Statement& b = *other.statement;
  if (a.memory != b.memory || (a.is_local() && one.group != other.group)) return false;
  if (one.begin >= other.begin + b.bytes() || other.begin >= one.begin + a.bytes()) return false;
  if (a.deed == b.deed && a.deed != Deed::kWrite) return false;
  const bool is_sequenced = one.side.work_item == other.side.work_item;
  const bool is_synchronized =
      one.group == other.group && one.barriers_before != other.barriers_before;
  return !is_sequenced && !is_synchronized;
}

class RacyGenerator {
 public:
  explicit RacyGenerator(uint64_t seed) : random_(seed) {}

  RacyKernel Generate(const std::string& name) {
    for (int loops = 2 + Below(3); loops > 0; --loops) {
      loops_.push_back({Below(2) == 0 ? 1 : 2 + Below(2)});
      // It parts one round from the next.
      if (loops_.back().rounds > 1) loops_.back().statements.push_back(NewBarrier());
      for (int tries = 3 + Below(5); tries > 0; --tries) TryToAdd(NewAccess());
    }
    RacyKernel kernel;
    kernel.name = name;
    kernel.flaw = Spoil();
    kernel.range = NDRange(columns_ * groups_, rows_).WithLocal({columns_, rows_});
    kernel.races = Races();
    WriteSource(kernel);
    return kernel;
  }

 private:
  // Not a distribution of the library's, which differ from one library to the next.
  int Below(size_t limit) { return static_cast<int>(random_() % limit); }
  int group_size() const { return static_cast<int>(columns_ * rows_); }

  Statement NewBarrier() { return {.flags = Below(8) == 0 ? 0 : 1 + Below(3)}; }

  Statement NewAccess() {
    constexpr std::array kDeeds = {Deed::kRead, Deed::kRead, Deed::kWrite, Deed::kWrite,
                                   Deed::kAtomic};
    Statement access{.deed = kDeeds.at(Below(uses_atomics_ ? 5 : 4))};
    access.memory = (first_memory_ + Below(2) * Below(4)) % kMemories.size();
    if (access.deed != Deed::kAtomic) access.width = kWidths.at(Below(widths_));
    if (Below(4) == 0) access.below = 1 + Below(group_size());
    if (Below(6) == 0) access.every = 2 + Below(2);
    if (Below(8) == 0) access.only_group = Below(groups_);
    if (!access.is_local() && Below(5) != 0) access.group_step = kBytesOfAGroup;
    if (Below(4) == 0) access.flip = Below(16);
    if (Below(3) == 0) access.stride = Below(3);
    access.step = Below(3);
    access.shift = Below(2) * Below(8);
    if (Below(4) == 0) access.wrap = 1 + Below(group_size());
    if (access.width.uses_vload) access.skew = access.width.lane_bytes * Below(3);
    return access;
  }

  // With a barrier before it if it needs one, or not at all if none will do.
  void TryToAdd(const Statement& access) {
    std::vector<Statement>& statements = loops_.back().statements;
    const size_t size = statements.size();
    for (int attempt = Below(8) == 0 ? 1 : 0; attempt < 4; ++attempt) {
      if (attempt > 0) statements.push_back(NewBarrier());
      statements.push_back(access);
      if (Races().empty()) return;
      statements.resize(size);
    }
  }

  RacyKernel::Flaw Spoil() {
    const int choice = Below(8);
    if (choice < 2) return RacyKernel::Flaw::kNone;
    // No barrier's removal makes a race between groups.
    if (choice < 4) {
      Statement access = NewAccess();
      access.memory %= 2;
      access.group_step = 0;
      access.only_group = Below(groups_);
      std::vector<Statement>& statements = loops_[Below(loops_.size())].statements;
      statements.insert(statements.begin() + Below(statements.size() + 1), access);
      return RacyKernel::Flaw::kAccessAdded;
    }
    std::vector<std::pair<Loop*, int>> barriers;
    for (Loop& loop : loops_) {
      for (int i = 0; i < std::ssize(loop.statements); ++i) {
        if (loop.statements[i].deed == Deed::kBarrier) barriers.emplace_back(&loop, i);
      }
    }
    if (barriers.empty()) return RacyKernel::Flaw::kNone;
    const auto [loop, index] = barriers[Below(barriers.size())];
    loop->statements.erase(loop->statements.begin() + index);
    return RacyKernel::Flaw::kBarrierRemoved;
  }

  void AddActionsOf(int w, int l, std::vector<Action>& actions) const {
    const size_t work_item = l / columns_ * columns_ * groups_ + w * columns_ + l % columns_;
    int local_barriers = 0;
    int global_barriers = 0;
    int first_line = 1;
    for (const Loop& loop : loops_) {
      for (Turn turn{w, l, 0}; turn.i < loop.rounds; ++turn.i) {
        int line = first_line;
        for (const Statement& each : loop.statements) {
          ++line;
          if ((each.flags & kLocalFlag) != 0) ++local_barriers;
          if ((each.flags & kGlobalFlag) != 0) ++global_barriers;
          if (each.deed == Deed::kBarrier || !each.RunsIn(turn)) continue;
          actions.push_back({&each,
                             {line, work_item},
                             w,
                             each.AddressIn(turn),
                             each.is_local() ? local_barriers : global_barriers});
        }
      }
      first_line += static_cast<int>(loop.statements.size()) + 2;
    }
  }

  decltype(RacyKernel::races) Races() const {
    std::vector<Action> actions;
    for (int w = 0; std::cmp_less(w, groups_); ++w) {
      for (int l = 0; l < group_size(); ++l) AddActionsOf(w, l, actions);
    }
    decltype(RacyKernel::races) races;
    for (size_t i = 0; i < actions.size(); ++i) {
      for (size_t j = 0; j < i; ++j) {
        if (AreInRace(actions[i], actions[j]))
          races.emplace(std::minmax(actions[i].side, actions[j].side));
      }
    }
    return races;
  }

  void WriteSource(RacyKernel& kernel) const {
    std::string& text = kernel.source;
    text = "kernel void " + kernel.name +
           R"((global uchar* g0, global uchar* g1, local uchar* l0, global uint* out) {
local uint4 l1[64];
int w = get_group_id(0), l = get_local_id(1) * get_local_size(0) + get_local_id(0);
int g = get_global_id(1) * get_global_size(0) + get_global_id(0);
uint sum = 0;
#line 1
)";
    int line = 1;
    for (const Loop& loop : loops_) {
      text += loop.rounds == 1
                  ? "{ const int i = 0;\n"
                  : "for (int i = 0; i < " + std::to_string(loop.rounds) + "; ++i) {\n";
      for (const Statement& each : loop.statements) {
        text += "  " + TextOf(each, ++line) + '\n';
        kernel.has_atomics |= each.deed == Deed::kAtomic;
      }
      text += "}\n";
      line += 2;
    }
    text += "out[g] = sum;\n}\n";
  }

  std::mt19937_64 random_;

  // Fewer than 64 work-items, and at most 16 in a group.
  const size_t rows_ = Below(4) == 0 ? 2 : 1;
  const size_t columns_ = Below(3) == 0 ? 16 / rows_ : 2 + Below(7);
  const size_t groups_ = 1 + Below(columns_ * rows_ == 16 ? 3 : 4);

  // Some kernels keep to words, or to plain accesses, for which the engine has shorter ways.
  const size_t widths_ = Below(3) == 0 ? 1 : kWidths.size();
  const bool uses_atomics_ = Below(2) == 0;
  const size_t first_memory_ = Below(kMemories.size());

  std::vector<Loop> loops_;
};

}  // namespace

RacyKernel GenerateRacyKernel(uint64_t seed) {
  return RacyGenerator(seed).Generate("seed_" + std::to_string(seed));
}

}  // namespace clrig::test
