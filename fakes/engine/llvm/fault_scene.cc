#include "fakes/engine/llvm/fault_scene.h"

#include <algorithm>
#include <utility>

namespace clrig::internal::engine {

KernelFault FaultScene::NewFault(KernelFault::Kind kind, std::string message) const {
  if (!seen_.kernel.empty() && message.starts_with("it "))
    message.replace(
        0, 2, "it shares a stream with the free-running kernel \"" + seen_.kernel + "\", which");
  KernelFault fault{.kind = kind,
                    .message = std::move(message),
                    .argument = seen_.argument,
                    .fails_launch = false,
                    .severity = seen_.is_mild ? Severity::kWarning : Severity::kError};
  const auto offset = static_cast<size_t>(seen_.offset);
  if (argument_ != nullptr && !is_image() && offset < argument_->memory.size())
    fault.bytes = {offset, std::min(offset + seen_.size, argument_->memory.size())};
  return fault;
}

std::string FaultScene::Id(const std::array<uint64_t, 3>& id) const {
  return InParentheses(id, launch_.range.dimensions());
}

void FaultScene::AddSites(KernelFault& fault, std::span<const helper::SourceLine> lines,
                          const char* role, const std::array<uint64_t, 3>* work_item) const {
  for (const helper::SourceLine& line : lines) {
    Finding::Site site{seen_.kernel.empty() ? launch_.code->name : seen_.kernel,
                       line.file == report::kStringSource ? "" : line.file,
                       static_cast<int>(line.line), lines_.TextOf(line),
                       std::exchange(role, "called from")};
    if (const auto* const id = std::exchange(work_item, nullptr))
      site.work_item.assign(id->begin(), id->begin() + launch_.range.dimensions());
    fault.sites.push_back(std::move(site));
  }
}

int64_t FaultScene::Offset() const {
  const bool has_memory = argument_ != nullptr && argument_->storage != nullptr;
  return seen_.offset - (has_memory ? argument_->bytes.data() - argument_->memory.data() : 0);
}

uint64_t FaultScene::Size() const {
  if (argument_ == nullptr) return seen_.variable->size;
  return argument_->local_bytes != 0 ? argument_->local_bytes : argument_->bytes.size();
}

std::string FaultScene::Subject() const {
  if (argument_ != nullptr) return NameArgument(*launch_.code, *seen_.argument);
  const std::string space = NameOfSpace(seen_.variable->space);
  const std::string name = Name();
  return name.empty() ? "an unnamed " + space + " object" : space + " variable \"" + name + '"';
}

std::string FaultScene::Name() const {
  if (argument_ == nullptr) return lines_.NameInSource(seen_.variable->name);
  const std::vector<std::string>& names = launch_.code->options.argument_names;
  return *seen_.argument < names.size() ? names[*seen_.argument] : "";
}

std::string FaultScene::Element() const {
  std::string text = Name();
  if (is_image()) return text;
  if (text.empty()) text = "element ";
  std::vector<uint64_t> strides = {seen_.element_size};
  if (argument_ == nullptr && !seen_.variable->strides.empty()) strides = seen_.variable->strides;
  if (argument_ == nullptr && seen_.variable->strides.empty() && seen_.element_size == Size())
    return text + " at byte " + std::to_string(Offset());
  int64_t rest = Offset();
  for (const uint64_t each : strides) {
    const auto stride = static_cast<int64_t>(std::max<uint64_t>(each, 1));
    const int64_t index = rest / stride - (rest % stride < 0 ? 1 : 0);
    text += "[" + std::to_string(index) + "]";
    rest -= index * stride;
  }
  return text;
}

size_t FaultScene::ImageDimensions() const {
  const cl_mem_object_type type = argument_->image_type;
  if (type == CL_MEM_OBJECT_IMAGE3D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY) return 3;
  return type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 2 : 1;
}

}  // namespace clrig::internal::engine
