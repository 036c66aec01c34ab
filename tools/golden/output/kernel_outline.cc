#include "clrig/tools/golden/output/kernel_outline.h"

#include <algorithm>
#include <string_view>

#include <fmt/core.h>

#include "clrig/tools/golden/data/case_error.h"
#include "clrig/tools/golden/run/programs.h"

namespace clrig::internal::golden {
namespace {

// A driver may report `struct point` without its space.
std::vector<std::string> SpellingsOf(const std::string& type_name) {
  std::vector<std::string> spellings = {type_name};
  for (const std::string_view word : {"struct", "union", "enum"}) {
    if (type_name.starts_with(word))
      spellings.push_back(fmt::format("{} {}", word, type_name.substr(word.size())));
  }
  return spellings;
}

// OpenCL has no query for it, but reports a kernel's required work-group size. 0 if it has none.
size_t AskSize(Workbench& workbench, const ProgramFile& source, const std::string& type_name) {
  for (const std::string& spelling : SpellingsOf(type_name)) {
    ProgramFile probe = source;
    probe.contents += fmt::format(
        "\n\nkernel __attribute__((reqd_work_group_size(sizeof({}), 1, 1)))\n"
        "void clrig_size_of(global int* unused) {{}}\n",
        spelling);
    try {
      const Kernel kernel(BuildSource(workbench, probe), "clrig_size_of");
      return kernel.WorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(workbench.device())[0];
    } catch (const RunError&) {
      // The other spelling may be the right one.
    }
  }
  return 0;
}

bool IsOfUnknownType(const Parameter& parameter) {
  using Kind = Parameter::Kind;
  const bool is_data = parameter.kind == Kind::kBuffer || parameter.kind == Kind::kLocal ||
                       parameter.kind == Kind::kValue;
  return is_data && !parameter.type && parameter.type_name != "void";
}

}  // namespace

std::vector<KernelOutline> OutlineKernels(Workbench& workbench, const ProgramFile& source) {
  std::vector<KernelOutline> outlines;
  std::map<std::string, Signature> signatures;
  for (const Kernel& kernel : Kernel::All(BuildSource(workbench, source))) {
    KernelOutline& outline = outlines.emplace_back(KernelOutline{kernel.name()});
    outline.hints = FindHints(source.contents, outline.name);
    std::ranges::copy(kernel.WorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(workbench.device()),
                      outline.required_group.begin());
    signatures[outline.name] = ReadSignature(kernel);
  }
  ResolveTypedefs(workbench, source, signatures);

  std::map<std::string, size_t> sizes;
  for (KernelOutline& outline : outlines) {
    outline.signature = signatures.at(outline.name);
    for (const Parameter& parameter : outline.signature) {
      if (!IsOfUnknownType(parameter)) continue;
      const auto [known, is_new] = sizes.try_emplace(parameter.type_name);
      if (is_new) known->second = AskSize(workbench, source, parameter.type_name);
      if (known->second != 0) outline.type_sizes.insert(*known);
    }
  }
  return outlines;
}

}  // namespace clrig::internal::golden
