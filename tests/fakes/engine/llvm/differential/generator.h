// Makes random kernels that are well defined and free of races, and interprets them.

#ifndef CLRIG_TESTS_FAKES_ENGINE_LLVM_DIFFERENTIAL_GENERATOR_H_
#define CLRIG_TESTS_FAKES_ENGINE_LLVM_DIFFERENTIAL_GENERATOR_H_

#include <cstdint>
#include <string>
#include <vector>

#include "clrig/runtime/nd_range.h"
#include "tests/fakes/engine/llvm/differential/model.h"

namespace clrig::test {

// A kernel takes its buffers, then local memory, then a struct.
struct GeneratedKernel {
  std::string name;
  std::string source;
  NDRange range;
  std::vector<model::Memory> before;
  std::vector<model::Memory> after;  // with the marks of the launch
  size_t local_bytes = 0;
  std::vector<uint8_t> value;
};

// What a program needs once, before any number of kernels.
std::string GeneratedPrelude();

// A seed gives the same kernel on every machine.
GeneratedKernel GenerateKernel(uint64_t seed);

}  // namespace clrig::test

#endif  // CLRIG_TESTS_FAKES_ENGINE_LLVM_DIFFERENTIAL_GENERATOR_H_
