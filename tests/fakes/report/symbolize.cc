// Usage: symbolize MODULE HEX_ADDRESS...
// Prints the frames at each address, innermost first.

#include <iostream>
#include <string>

#include "clrig/fakes/report/symbolizer.h"

int main(int argc, char** argv) {
  using clrig::internal::report::Symbolize;
  for (int i = 2; i < argc; ++i) {
    for (const auto& frame : Symbolize(argv[1], std::stoull(argv[i], nullptr, 16)).frames)
      std::cout << frame.function << ' ' << frame.file << ':' << frame.line << '\n';
  }
}
