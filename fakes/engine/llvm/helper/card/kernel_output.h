// What HLS kernels print through the C and C++ libraries goes where their launch's printf would.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_CARD_KERNEL_OUTPUT_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_CARD_KERNEL_OUTPUT_H_

namespace clrig::internal::helper {

void CatchKernelOutput();

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_CARD_KERNEL_OUTPUT_H_
