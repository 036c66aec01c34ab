#include "fakes/sim/watch/undefined_bytes.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "clrig/fakes/report/not_checked.h"
#include "clrig/fakes/report/rules.h"
#include "clrig/runtime/internal/check.h"
#include "fakes/sim/api/launch.h"
#include "fakes/sim/watch/launch_findings.h"
#include "fakes/sim/watch/map_watch.h"

namespace clrig::internal::sim {
namespace {

using engine::Provenance;
using engine::UndefinedMap;

UndefinedMap* UndefinedOf(const Stretch& bytes) {
  return bytes.storage == nullptr ? nullptr : bytes.storage->undefined();
}

void StartUnwritten(engine::Storage& storage, const report::Site& created, const void* handle) {
  storage.undefined()->Add(
      {0, storage.size(),
       Provenance::Share({.origin = {created}, .handle = handle, .size = storage.size()})});
}

Finding::Call CallOfStep(DeviceObserver& observer, const Provenance::Step& step, const char* role) {
  Finding::Call call = step.call.As(role, step.queue == nullptr ? "" : observer.NameOf(step.queue));
  call.kernel = step.kernel;
  return call;
}

Finding::Call CallOfLaunch(DeviceObserver& observer, const Event& command) {
  const Event::Work& work = *command.work;
  return CallOfStep(observer, {work.site, work.record.queue, work.record.kernel}, "launched by");
}

// Completes a finding that has the use of the value.
void ReportWithCause(DeviceObserver& observer, Finding finding, const Provenance& cause) {
  const auto add = [&](const Provenance::Step& step, const char* role) {
    finding.sites.insert(finding.sites.end(), step.sites.begin(), step.sites.end());
    const bool is_listed =
        std::ranges::count(finding.calls, step.call.serial, &Finding::Call::serial) > 0;
    if (step.call.serial != 0 && !is_listed)
      finding.calls.push_back(CallOfStep(observer, step, role));
  };
  if (cause.IsStored()) add(cause.store, "launched by");

  std::string name = cause.variable;
  if (cause.handle != nullptr) {
    name = observer.NameOf(cause.handle);
    if (finding.objects.empty() || finding.objects[0].name != name)
      finding.objects.push_back({name});
  }
  const std::string bytes =
      name.empty() ? "bytes" : "bytes of " + name + " (" + Count(cause.size, "byte") + ")";
  switch (cause.kind) {
    case Provenance::Kind::kUnwritten:
      finding.message += ", from " + bytes + " that were never written";
      finding.fix = "fill or write the memory before it is read; a new object does not hold zeros";
      add(cause.origin, "created by");
      break;
    case Provenance::Kind::kDiscarded:
      finding.message += ", from " + bytes + " that a migration discarded";
      finding.fix = "write the memory anew, or drop CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED";
      add(cause.origin, "discarded by");
      break;
    case Provenance::Kind::kUnset:
      finding.message += ", from " + bytes + " that were never written";
      finding.fix = "give it a value before it is read; private and local memory do not hold zeros";
      add(cause.origin, "launched by");
      break;
    case Provenance::Kind::kAbsentWorkItem:
      finding.message += ", from a work-item that does not exist or takes no part in the call";
      finding.fix =
          "check the index of the shuffle or broadcast; get_sub_group_size() differs from device "
          "to device";
      add(cause.origin, "launched by");
      break;
    case Provenance::Kind::kReadOutside:
      finding.message += ", from a read out of bounds";
      finding.fix = "make the memory large enough for the range, or check the index in the kernel";
      add(cause.origin, "launched by");
      break;
  }
  observer.Found(std::move(finding));
}

// Nothing shows which bytes it has written.
void DefineForHostCode(const Event& command) {
  const Event::Work& work = *command.work;
  const auto define = [](engine::Storage& storage, size_t offset, size_t size) {
    if (UndefinedMap* const map = storage.undefined()) map->Define(offset, offset + size);
  };
  if (!work.launch) {
    for (const auto& memory : work.memory) define(*memory->storage, memory->offset, memory->size);
    for (const auto& [start, svm] : command.context->svm) define(*svm, 0, svm->size());
    return;
  }
  const Launch& launch = *work.launch;
  for (size_t i = 0; i < launch.arguments.size(); ++i) {
    const engine::Argument& argument = launch.arguments[i];
    if (argument.storage == nullptr || !launch.code->MayWrite(i)) continue;
    define(*argument.storage,
           static_cast<size_t>(argument.memory.data() - argument.storage->data()),
           argument.memory.size());
  }
}

}  // namespace

void FollowNew(const Memory& memory) {
  if (memory.host != nullptr && !memory.host_copy) return;
  memory.storage->StartFollowing();
  if ((memory.flags & CL_MEM_COPY_HOST_PTR) == 0 || memory.host_copy)
    StartUnwritten(*memory.storage, memory.created, memory.raw());
}

void FollowNewHostCopy(const Memory& root, engine::Storage& copy) {
  if (root.storage->undefined() == nullptr) return;
  copy.StartFollowing();
  StartUnwritten(copy, root.created, root.raw());
}

void FollowNewSvm(engine::Storage& svm) {
  svm.StartFollowing();
  StartUnwritten(svm, svm.created, svm.data());
}

void NoteDiscarded(const Event::Work& work, const Stretch& bytes) {
  UndefinedMap* const map = UndefinedOf(bytes);
  if (map == nullptr) return;
  map->Add({bytes.rect.offset, bytes.rect.End(),
            Provenance::Share({.kind = Provenance::Kind::kDiscarded,
                               .origin = {work.site, work.record.queue},
                               .handle = bytes.handle,
                               .size = bytes.rect.width})});
}

void WillFollow(const Event& command) {
  for (const auto& svm : command.work->svm) {
    if (svm->watch && MapWatch::Of(*svm)->WasBypassed()) svm->StopFollowing();
  }
}

void Follow(const Event& command, DeviceObserver* observer) {
  const Event::Work& work = *command.work;
  if (command.type == CL_COMMAND_NATIVE_KERNEL || (work.launch && !work.launch->code->is_compiled))
    return DefineForHostCode(command);
  const bool is_copy = work.to.storage != nullptr && command.type != CL_COMMAND_SVM_MAP;
  if (!is_copy && observer != nullptr) ReportStoredBytes(*observer, command, work.from);
  FollowCopy(is_copy ? work.from : Stretch(), work.to);
}

void FollowCopy(const Stretch& from, const Stretch& to) {
  UndefinedMap* const map = UndefinedOf(to);
  if (map == nullptr) return;
  if (const UndefinedMap* const source = UndefinedOf(from)) {
    map->Copy(*source, from.rect, to.rect);
  } else {
    map->Define(to.rect);
  }
}

void ReportStoredBytes(DeviceObserver& observer, const Event& command, const Stretch& read) {
  const UndefinedMap* const map = UndefinedOf(read);
  const Rect& rect = read.rect;
  if (map == nullptr || map->empty() || !map->MayHave(rect.offset, rect.End())) return;
  std::vector<UndefinedMap::Part> stored;  // the bounds of each cause
  std::map<size_t, size_t> indices;
  for (size_t row = 0; row < rect.RowCount(); ++row) {
    for (auto& part : map->Within(rect.RowStart(row), rect.RowStart(row) + rect.width)) {
      if (!part.cause->IsStored()) continue;
      const auto [entry, is_new] = indices.try_emplace(part.cause->key, stored.size());
      if (is_new) stored.push_back({part.begin, part.end, std::move(part.cause)});
      stored[entry->second].end = std::max(stored[entry->second].end, part.end);
    }
  }
  const cl_command_type type = command.type;
  const bool maps =
      type == CL_COMMAND_MAP_BUFFER || type == CL_COMMAND_MAP_IMAGE || type == CL_COMMAND_SVM_MAP;
  for (const UndefinedMap::Part& part : stored) {
    Finding finding = report::NewFinding(report::Rule::kUninitializedMemory, Severity::kWarning,
                                         "the host reads an undefined value that kernel " +
                                             Quoted(part.cause->store.kernel) + " stored");
    finding.objects = {{observer.NameOf(read.handle),
                        Finding::Bytes{part.begin - read.origin, part.end - read.origin}}};
    finding.calls = {command.work->site.As(maps ? "mapped by" : "read by",
                                           observer.NameOf(command.queue->raw()))};
    ReportWithCause(observer, std::move(finding), *part.cause);
  }
}

void StopFollowing(const Event& command) {
  for (const auto& memory : command.work->memory) memory->storage->StopFollowing();
  for (const auto& svm : command.work->svm) svm->StopFollowing();
  const Launch* const launch = command.work->launch.get();
  if (launch != nullptr && launch->variable_block != nullptr)
    launch->variable_block->StopFollowing();
}

void ReportTooScattered(DeviceObserver& observer, const Event& command, size_t argument) {
  const Launch& launch = *command.work->launch;
  const std::string name = launch.code->VariableAt(argument) != nullptr
                               ? "the program's variables"
                               : observer.NameOf(launch.bindings.at(argument).handle);
  Finding finding = report::NotChecked(
      "the scattered undefined bytes of " + name +
          " now count as defined, since following them costs far more than the launches do",
      "fill the memory once after creating it, or give each small launch a sub-buffer");
  finding.calls = {CallOfLaunch(observer, command)};
  observer.Found(std::move(finding));
}

void ReportUndefinedUse(DeviceObserver& observer, const Event& command,
                        const engine::KernelFault& fault) {
  Finding finding = report::NewFinding(report::Rule::kUninitializedMemory, fault.severity,
                                       MessageOf(command, fault));
  finding.sites = fault.sites;
  finding.calls = {CallOfLaunch(observer, command)};
  ReportWithCause(observer, std::move(finding), *fault.cause);
}

}  // namespace clrig::internal::sim
