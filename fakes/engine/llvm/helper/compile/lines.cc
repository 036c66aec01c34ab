#include "fakes/engine/llvm/helper/compile/lines.h"

#include <charconv>
#include <utility>

#include "fakes/engine/llvm/helper/hls/library_lines.h"

namespace clrig::internal::helper {

SourceLine LineIn(llvm::Metadata file, unsigned number) {
  if (file == nullptr) return {};
  SourceLine line{.line = number};
  unsigned size = 0;
  const char* text = llvm::DIFileGetFilename(file, &size);
  line.file.assign(text, size);
  text = llvm::DIFileGetDirectory(file, &size);
  std::from_chars(text, text + size, line.unit);
  return line;
}

std::vector<SourceLine> LinesOf(Value instruction) {
  std::vector<SourceLine> lines;
  for (llvm::Metadata at = llvm::InstructionGetDebugLoc(instruction); at != nullptr;
       at = llvm::DILocationGetInlinedAt(at)) {
    SourceLine line =
        LineIn(llvm::DIScopeGetFile(llvm::DILocationGetScope(at)), llvm::DILocationGetLine(at));
    if (line.line != 0 && !line.file.starts_with(kLibraryFile)) lines.push_back(std::move(line));
  }
  return lines;
}

}  // namespace clrig::internal::helper
