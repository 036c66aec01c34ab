// The parts of the case parser. Each throws CaseError, and needs the parts before it.

#ifndef CLRIG_TOOLS_GOLDEN_PARSE_PARSE_H_
#define CLRIG_TOOLS_GOLDEN_PARSE_PARSE_H_

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clrig/tools/golden/data/suggest.h"
#include "clrig/tools/golden/parse/case.h"
#include "clrig/tools/golden/parse/contents_reader.h"
#include "clrig/tools/golden/parse/node.h"

namespace clrig::internal::golden {

void ParseProgram(const Node& root, const std::string& case_path, Case& golden);
std::vector<Requirement> ParseRequirements(const Node& root);
std::optional<ExpectedFailure> ParseFailure(const Node& root);

std::optional<ImageSpec> ParseImage(const Node& buffer, ElementType type,
                                    std::span<const size_t> shape);
SamplerArgument ParseSampler(const Node& sampler);
StructArgument ParseStruct(const Node& table);

std::vector<BufferSpec> ParseBuffers(const Node& buffers, ContentsReader& contents);

KernelStep ParseKernelStep(const Node& step, const Case& so_far);
std::vector<Step> ParseSteps(const Node& steps, const Case& so_far, ContentsReader& contents);

// Keeps the file's order where it can.
std::vector<size_t> OrderSteps(const Case& so_far);

// Decides which buffers the runner uploads and copies back by itself.
void ParseAutomaticTransfers(const Node& buffers, Case& so_far);

std::vector<Expectation> ParseExpectations(const Node& expect, const Case& so_far,
                                           ContentsReader& contents, bool updating);

ElementType ParseType(const Node& type);

// The index of the item called `name`. `kind` is a word such as "buffer".
template <typename Item>
size_t IndexOf(const std::vector<Item>& items, std::string_view kind, const std::string& name,
               const Node& blamed) {
  for (size_t i = 0; i < items.size(); ++i) {
    if (items[i].name == name) return i;
  }
  blamed.Fail("unknown " + std::string(kind) + " \"" + name + "\"; " +
              Suggest(name, NamesOf(items)));
}

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_PARSE_PARSE_H_
