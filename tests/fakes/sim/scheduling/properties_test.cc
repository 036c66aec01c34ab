// Random legal programs on every kind of schedule. RC_PARAMS="seed=7 max_success=10000" tries
// others.

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <string>

#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include "clrig/tests/fakes/sim/scheduling/graph.h"
#include "clrig/tests/fakes/sim/scheduling/host.h"

namespace clrig::test {
namespace {

struct Outcome {
  Results results;

  // Commands as they ended, user events as they were set, and the host's waits as they returned.
  std::vector<size_t> order;
  std::vector<int64_t> times;
};

class Player {
 public:
  static Outcome Play(const Graph& graph, const Schedule& schedule) {
    Player player(graph, schedule);
    for (size_t i = 0; i < graph.size(); ++i) {
      if (graph[i].IsCommand()) {
        player.Enqueue(i);
      } else {
        player.Act(i);
      }
    }
    player.CatchUp();
    EXPECT_FALSE(player.api_.PauseRanOut());
    return std::move(player.outcome_);
  }

 private:
  using Triple = std::array<size_t, 3>;

  Player(const Graph& graph, const Schedule& schedule)
      : graph_(graph), host_(schedule), api_(host_.api()), events_(graph.size()) {
    api_.DefineKernel("mix", [](std::span<const uint8_t> in, std::span<uint8_t> out, uint8_t salt) {
      Mix(in, out, salt);
    });
    for (size_t i = 0; i < kQueues; ++i)
      queues_.push_back(host_.NewQueue(IsOutOfOrder(i) ? kOutOfOrder : 0, i % 2));
    for (View view; view.buffer() < kBuffers; ++view.index) {
      const cl_buffer_region region = {view.origin(), view.size()};
      views_.push_back(
          view.size() == kBufferSize
              ? api_.clCreateBuffer(host_.context(), CL_MEM_COPY_HOST_PTR, kBufferSize,
                                    Pattern(kBufferSize, view.buffer()).data(), nullptr)
              : api_.clCreateSubBuffer(views_[view.buffer() * kViewsPerBuffer], 0,
                                       CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr));
    }
  }

  void Enqueue(size_t index) {
    const Step& step = graph_[index];
    EventList after;
    for (const size_t event : step.wait_list) after.push_back(events_[event]);
    cl_command_queue queue = queues_[step.queue];
    cl_mem to = views_[step.to.view.index];
    cl_event& event = events_[index];
    if (step.kind == Kind::kKernel) {
      event = host_.Launch(queue, after, "mix", views_[step.from.view.index], to, step.salt);
    } else if (step.kind == Kind::kMarker) {
      event = host_.Marker(queue, after);
    } else if (step.kind == Kind::kBarrier) {
      event = host_.Barrier(queue, after);
    } else if (step.kind == Kind::kFill) {
      Ok(api_.clEnqueueFillBuffer(queue, to, &step.salt, 1, step.to.offset(), step.width,
                                  SizeOf(after), DataOf(after), &event));
    } else if (step.kind == Kind::kMap) {
      mapped_ = static_cast<uint8_t*>(api_.clEnqueueMapBuffer(
          queue, to, step.blocking, CL_MAP_READ | CL_MAP_WRITE, step.to.offset(), step.width,
          SizeOf(after), DataOf(after), &event, nullptr));
    } else if (step.kind == Kind::kUnmap) {
      outcome_.results[step.subject].assign(mapped_, mapped_ + step.width);
      Mix(Pattern(step.width, step.salt), {mapped_, step.width}, step.salt);
      Ok(api_.clEnqueueUnmapMemObject(queue, to, mapped_, SizeOf(after), DataOf(after), &event));
    } else {
      Ok(Transfer(index, SizeOf(after), DataOf(after), &event));
    }
    step_of_[event] = index;
  }

  cl_int Transfer(size_t index, cl_uint count, const cl_event* after, cl_event* event) {
    const Step& step = graph_[index];
    cl_command_queue queue = queues_[step.queue];
    cl_mem from = views_[step.from.view.index];
    cl_mem to = views_[step.to.view.index];
    const Triple from_origin = {step.from.x, step.from.y, 0};
    const Triple to_origin = {step.to.x, step.to.y, 0};
    const Triple zero = {};
    const Triple region = {step.width, step.rows, 1};
    if (step.kind == Kind::kCopy) {
      return step.rows == 1
                 ? api_.clEnqueueCopyBuffer(queue, from, to, step.from.offset(), step.to.offset(),
                                            step.width, count, after, event)
                 : api_.clEnqueueCopyBufferRect(queue, from, to, from_origin.data(),
                                                to_origin.data(), region.data(), kPitch, 0, kPitch,
                                                0, count, after, event);
    }
    Bytes& bytes = step.kind == Kind::kRead ? outcome_.results[index] : sources_[index];
    bytes = Pattern(step.width * step.rows, step.salt);
    if (step.kind == Kind::kRead) {
      return step.rows == 1
                 ? api_.clEnqueueReadBuffer(queue, from, step.blocking, step.from.offset(),
                                            step.width, bytes.data(), count, after, event)
                 : api_.clEnqueueReadBufferRect(queue, from, step.blocking, from_origin.data(),
                                                zero.data(), region.data(), kPitch, 0, 0, 0,
                                                bytes.data(), count, after, event);
    }
    return step.rows == 1 ? api_.clEnqueueWriteBuffer(queue, to, step.blocking, step.to.offset(),
                                                      step.width, bytes.data(), count, after, event)
                          : api_.clEnqueueWriteBufferRect(
                                queue, to, step.blocking, to_origin.data(), zero.data(),
                                region.data(), kPitch, 0, 0, 0, bytes.data(), count, after, event);
  }

  void Act(size_t index) {
    const Step& step = graph_[index];
    cl_event subject = events_[step.subject];
    switch (step.kind) {
      case Kind::kNewUserEvent:
        events_[index] = host_.NewUserEvent();
        return;
      case Kind::kSetUserEvent:
        CatchUp();
        outcome_.order.push_back(step.subject);
        host_.Set(subject);
        return;
      case Kind::kFlush:
        host_.Flush(queues_[step.queue]);
        return;
      case Kind::kPoll:
        host_.Poll(subject);
        return;
      case Kind::kPollToEnd:
        host_.PollToEnd(subject);
        break;
      case Kind::kFinish:
        host_.Finish(queues_[step.queue]);
        break;
      default:
        if (!graph_[step.subject].blocking) Ok(host_.Wait(subject));
    }
    CatchUp();
    outcome_.order.push_back(index);
  }

  void CatchUp() {
    const std::vector<CommandRecord> history = api_.History();
    for (size_t i = outcome_.times.size(); i < history.size(); ++i) {
      outcome_.order.push_back(step_of_.at(history[i].event));
      outcome_.times.push_back(history[i].end.count());
    }
  }

  const Graph& graph_;
  Outcome outcome_;
  std::map<size_t, Bytes> sources_;
  Host host_;
  Simulator& api_;
  std::vector<cl_command_queue> queues_;
  std::vector<cl_mem> views_;
  EventList events_;
  std::map<cl_event, size_t> step_of_;
  uint8_t* mapped_ = nullptr;
};

// Whether each command ended exactly once, and nothing happened before what it must follow.
bool Respects(const Graph& graph, const std::vector<size_t>& order) {
  std::set<size_t> happened;
  for (const size_t step : order) {
    if (!std::ranges::includes(happened, graph[step].after) || !happened.insert(step).second)
      return false;
  }
  for (size_t step = 0; step < graph.size(); ++step) {
    if (graph[step].IsCommand() && !happened.contains(step)) return false;
  }
  return true;
}

Graph AnyGraph() {
  const auto die = rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<uint8_t>());
  return GraphBuilder::Build(
      *rc::gen::scale(0.6, rc::gen::container<std::vector<Dice>>(rc::gen::container<Dice>(die))));
}

Schedule AnySeed() { return Schedule::Seeded(*rc::gen::arbitrary<uint64_t>()); }

std::vector<Schedule> AnySchedules() {
  const auto amended = [](const Schedule& schedule, const char* amendments) {
    return Schedule::Parse(schedule.ToString() + amendments).value();
  };
  return {Schedule::Eager(),
          Schedule::Late(),
          AnySeed(),
          AnySeed(),
          amended(Schedule::Eager(), ",late-reads"),
          amended(Schedule::Late(), ",early-writes,eager:2-4+9"),
          amended(AnySeed(), ",late-reads:2-,early-writes,eager:5")};
}

// The counterexample, or nothing if the property holds.
std::string Falsify(const std::function<void()>& property, bool shrink = true) {
  rc::detail::TestParams parameters = rc::detail::configuration().testParams;
  if (std::getenv("RC_PARAMS") == nullptr) parameters.seed = 1;
  parameters.disableShrinking = !shrink;
  rc::detail::TestListenerAdapter quiet;
  const auto result =
      rc::detail::checkTestable([&] { property(); }, rc::detail::TestMetadata(), parameters, quiet);
  if (result.is<rc::detail::SuccessResult>()) return "";
  std::ostringstream text;
  rc::detail::printResultMessage(result, text);
  return text.str();
}

void AssertModelsBytes(const Graph& graph, const Outcome& outcome) {
  const bool has_the_models_bytes = outcome.results == RunSequentially(graph);
  RC_ASSERT(has_the_models_bytes);
}

void AssertLegalOrder(const Graph& graph, const Outcome& outcome) {
  const bool respects_the_graph = Respects(graph, outcome.order);
  RC_ASSERT(respects_the_graph);
}

TEST(RandomGraphs, GiveTheModelsBytesInALegalOrderOnEverySchedule) {
  std::set<Kind> kinds;
  int reordered = 0;
  EXPECT_EQ(Falsify([&] {
              const Graph graph = AnyGraph();
              for (const Step& step : graph) kinds.insert(step.kind);
              std::set<std::vector<size_t>> orders;
              for (const Schedule& schedule : AnySchedules()) {
                const Outcome outcome = Player::Play(graph, schedule);
                AssertLegalOrder(graph, outcome);
                AssertModelsBytes(graph, outcome);
                orders.insert(outcome.order);
              }
              reordered += orders.size() > 2 ? 1 : 0;
            }),
            "");
  // The graphs have every kind of step, and leave the schedule a choice.
  EXPECT_EQ(kinds.size(), static_cast<size_t>(Kind::kPollToEnd) + 1);
  EXPECT_GE(reordered, 25);
}

TEST(RandomGraphs, OneSeedGivesOneOrderAndOneClock) {
  EXPECT_EQ(Falsify([] {
              const Graph graph = AnyGraph();
              const Schedule schedule = AnySeed();
              const Outcome first = Player::Play(graph, schedule);
              const Outcome second = Player::Play(graph, schedule);
              RC_ASSERT(first.order == second.order);
              RC_ASSERT(first.times == second.times);
            }),
            "");
}

std::string FalsifyWithoutOneEdge(void (*property)(const Graph&, const Outcome&)) {
  return Falsify(
      [&] {
        Graph graph = AnyGraph();
        std::vector<size_t> waiters;
        for (size_t i = 0; i < graph.size(); ++i) {
          // With an empty list, a marker or a barrier would wait for more.
          if (graph[i].kind < Kind::kMarker && !graph[i].wait_list.empty()) waiters.push_back(i);
        }
        if (waiters.empty()) return;
        graph[*rc::gen::elementOf(waiters)].wait_list.pop_back();
        for (const Schedule& schedule : AnySchedules())
          property(graph, Player::Play(graph, schedule));
      },
      /*shrink=*/false);
}

TEST(RandomGraphs, ADroppedEdgeBreaksBothProperties) {
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "RC_ASSERT(has_the_models_bytes)",
                      FalsifyWithoutOneEdge(AssertModelsBytes));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "RC_ASSERT(respects_the_graph)",
                      FalsifyWithoutOneEdge(AssertLegalOrder));
}

// A diamond over two devices, and a command beside it.
Order DiamondOrder(const Schedule& schedule) {
  Host host(schedule);
  cl_command_queue one = host.NewQueue(kOutOfOrder, 0);
  cl_command_queue other = host.NewQueue(0, 1);
  cl_event top = host.Note(one, 0);
  cl_event left = host.Note(one, 1, {top});
  host.Flush(one);
  host.Note(other, 2, {top});
  host.Note(other, 3, {left});
  host.Note(one, 4);
  host.Finish(other);
  host.Finish(one);
  return host.Ran();
}

TEST(Seeds, ReachEveryLegalOrderAndNoOther) {
  std::set<Order> legal;
  Order order = {0, 1, 2, 3, 4};
  do {
    const auto at = [&](int id) { return std::ranges::find(order, id); };
    if (at(0) < std::min(at(1), at(2)) && std::max(at(1), at(2)) < at(3)) legal.insert(order);
  } while (std::ranges::next_permutation(order).found);
  ASSERT_EQ(legal.size(), 10U);

  std::set<Order> reached;
  for (uint64_t seed = 0; seed < 500; ++seed) reached.insert(DiamondOrder(Schedule::Seeded(seed)));
  EXPECT_EQ(reached, legal);
}

// People keep seeds in bug reports and regression tests.
TEST(Seeds, KeepTheirOrderOnEveryMachine) {
  std::string orders;
  for (uint64_t seed = 1; seed <= 16; ++seed) {
    for (const int id : DiamondOrder(Schedule::Seeded(seed))) orders += std::to_string(id);
    orders += ' ';
  }
  EXPECT_EQ(orders,
            "01234 01243 04213 02134 01234 01243 01234 01234 01423 04123 04213 01234 01234 01234 "
            "01234 02134 ");
}

}  // namespace
}  // namespace clrig::test
