#include "fakes/engine/llvm/helper/card/kernel_output.h"

#include <ext/stdio_sync_filebuf.h>

#include <cstdio>
#include <iostream>

#include "fakes/engine/llvm/helper/run/runner.h"

namespace clrig::internal::helper {

void CatchKernelOutput() {
  cookie_io_functions_t functions{};
  functions.write = [](void* /*cookie*/, const char* text, size_t size) {
    if (Runner* const runner = Runner::IfRunning(); runner != nullptr && runner->MayPrint())
      runner->printed().append(text, size);
    return static_cast<ssize_t>(size);
  };
  stdout = stderr = fopencookie(nullptr, "w", functions);
  setvbuf(stdout, nullptr, _IONBF, 0);
  static __gnu_cxx::stdio_sync_filebuf<char> buffer(stdout);
  for (std::ostream* const stream : {&std::cout, &std::cerr, &std::clog}) stream->rdbuf(&buffer);
}

}  // namespace clrig::internal::helper
