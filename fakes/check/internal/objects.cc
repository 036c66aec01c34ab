#include "clrig/fakes/check/internal/objects.h"

#include "clrig/fakes/check/internal/command.h"

namespace clrig::internal::check {
namespace {

CommandPtr IfPending(const std::weak_ptr<Command>& weak) {
  CommandPtr command = weak.lock();
  return command && command->state != Command::State::kDone ? command : nullptr;
}

}  // namespace

void Users::Add(const CommandPtr& command) {
  while (!commands_.empty() && !IfPending(commands_.front())) commands_.pop_front();
  // One that stays pending must not keep all the later ones.
  if (commands_.size() > 2 * pruned_size_) {
    commands_.remove_if([](const std::weak_ptr<Command>& weak) { return !IfPending(weak); });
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
