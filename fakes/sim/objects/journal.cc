#include "fakes/sim/objects/journal.h"

#include <utility>

#include "clrig/fakes/engine/engine.h"
#include "clrig/runtime/internal/check.h"

namespace clrig::internal::sim {

void Journal::Record(CommandRecord record) {
  if (listener && !record.kernel.empty()) listener(News::kLaunchEnded, record.kernel);
  history_.push_back(std::move(record));
  if (history_.size() > history_limit_) history_.pop_front();
}

void Journal::NotePauseRanOut() {
  if (!std::exchange(pause_ran_out_, true) && listener) listener(News::kPauseRanOut, "");
}

void Journal::Add(News news, std::string message) {
  if (listener) listener(news, message);
  constexpr size_t kLimit = 20;
  if (failures_.size() < kLimit) {
    failures_.push_back(std::move(message));
  } else {
    ++dropped_failures_;
  }
}

std::vector<std::string> Journal::TakeFailures() {
  if (dropped_failures_ > 0)
    failures_.push_back("and " + Count(std::exchange(dropped_failures_, 0), "more failure"));
  return std::exchange(failures_, {});
}

std::string MessageOf(const std::exception_ptr& exception) {
  try {
    std::rethrow_exception(exception);
  } catch (const std::exception& error) {
    return error.what();
  } catch (const engine::EngineLimit& limit) {
    return limit.message;
  } catch (const std::string& text) {
    return text;
  } catch (const char* text) {
    return text;
  } catch (...) {
    return "an exception that is not a std::exception";
  }
}

}  // namespace clrig::internal::sim
