#include "fakes/check/state/objects.h"

#include "fakes/check/state/command.h"

namespace clrig::internal::check {
namespace {

CommandPtr IfPending(const std::weak_ptr<Command>& weak) {
  CommandPtr command = weak.lock();
  return command && command->state != Command::State::kDone ? command : nullptr;
}

}  // namespace

void Users::Add(const CommandPtr& command) {
  if (commands_.size() > 2 * pruned_size_) {
    std::erase_if(commands_, [](const std::weak_ptr<Command>& weak) { return !IfPending(weak); });
    pruned_size_ = commands_.size();
  }
  commands_.push_back(command);
}

Commands Users::Pending() const {
  Commands pending;
  for (const std::weak_ptr<Command>& weak : commands_) {
    if (CommandPtr command = IfPending(weak)) pending.push_back(std::move(command));
  }
  return pending;
}

}  // namespace clrig::internal::check
