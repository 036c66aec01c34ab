// What the examples of docs/rules.md share. Each holds the right code for one rule, and
// tests/docs/rules_test.py makes the wrong code by applying the page's diff backwards.

#ifndef CLRIG_EXAMPLES_RULES_HOST_H_
#define CLRIG_EXAMPLES_RULES_HOST_H_

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { kCount = 256, kBytes = kCount * sizeof(cl_int) };

// The example's own function. The objects below live for as long as it runs.
void Example(void);

extern cl_device_id device;
extern cl_context context;
extern cl_command_queue queue, other_queue, out_of_order;
extern cl_mem buffer;  // kCount ones
extern cl_int host[kCount];
extern cl_int error;

// Ends the program unless the code is CL_SUCCESS.
void Check(cl_int code);
void Print(const cl_int* values);

// What these return is released when the example ends.
cl_mem NewBuffer(cl_mem_flags flags, size_t bytes, void* host_pointer);
cl_program Program(void);
cl_kernel Kernel(const char* name);  // one of those in host.c
cl_kernel KernelFrom(const char* source);
cl_kernel StandInKernel(const char* name, cl_mem memory);  // one of those in stand_in/
cl_kernel Reads(cl_mem memory);
cl_kernel Changes(cl_mem memory);

// Non-blocking commands over kCount values. Their events are released when the example ends.
cl_event Write(cl_command_queue on, cl_mem memory, const cl_int* source);
cl_event Read(cl_command_queue on, cl_mem memory, cl_int* destination);
cl_event Fill(cl_command_queue on, cl_mem memory, cl_int value);
cl_event Launch(cl_command_queue on, cl_kernel kernel);
cl_event LaunchAfter(cl_event first, cl_command_queue on, cl_kernel kernel);
cl_int Status(cl_event event);

// On `queue`. A map that fails returns null, and sets `error`.
cl_int* Map(cl_mem memory, cl_bool blocking, cl_map_flags flags);
void Unmap(cl_mem memory, cl_int* mapped);

#ifdef __cplusplus
}
#endif

#endif  // CLRIG_EXAMPLES_RULES_HOST_H_
