// The wrong code is named by: clrig run --device xilinx-u250

#include "examples/rules/host.h"

// As in XRT's cl_ext_xilinx.h.
#define CL_MEM_EXT_PTR_XILINX (1U << 31)
#define XCL_MEM_DDR_BANK0 1
#define XCL_MEM_DDR_BANK1 2
typedef struct {
  unsigned flags;
  void* obj;
  void* param;
} cl_mem_ext_ptr_t;

void Example(void) {
  // The configuration has sp=increment_1.values:DDR[1].
  cl_mem_ext_ptr_t where = {XCL_MEM_DDR_BANK1, NULL, NULL};
  StandInKernel("increment", NewBuffer(CL_MEM_EXT_PTR_XILINX, kBytes, &where));
}
