#include "examples/rules/host.h"

#include <stdio.h>
#include <stdlib.h>

static const char* const kSource =
    "kernel void add(global int* x, int n) { x[get_global_id(0)] += n; }"
    "kernel void copy(global const int* x, global int* y) {"
    "  y[get_global_id(0)] = x[get_global_id(0)];"
    "}"
    "kernel void stage(local int* scratch) { scratch[get_local_id(0)] = 1; }";

cl_device_id device;
cl_context context;
cl_command_queue queue, other_queue, out_of_order;
cl_mem buffer;
cl_int host[kCount];
cl_int error;

enum { kMostObjects = 8 };
static cl_mem buffers[kMostObjects];
static cl_kernel kernels[kMostObjects];
static cl_event events[kMostObjects];
static int buffer_count, kernel_count, event_count;
static cl_program program, stand_in;

void Check(cl_int code) {
  if (code == CL_SUCCESS) return;
  fprintf(stderr, "OpenCL error %d\n", code);
  exit(1);
}

void Print(const cl_int* values) { printf("%d\n", values[0]); }

cl_mem NewBuffer(cl_mem_flags flags, size_t bytes, void* host_pointer) {
  cl_mem memory = clCreateBuffer(context, flags, bytes, host_pointer, &error);
  Check(error);
  return buffers[buffer_count++] = memory;
}

static cl_program Build(const char* source) {
  cl_program built = clCreateProgramWithSource(context, 1, &source, NULL, &error);
  Check(error);
  Check(clBuildProgram(built, 0, NULL, "", NULL, NULL));
  return built;
}

cl_program Program(void) {
  if (!program) program = Build(kSource);
  return program;
}

cl_kernel Kernel(const char* name) {
  cl_kernel kernel = clCreateKernel(Program(), name, &error);
  Check(error);
  return kernels[kernel_count++] = kernel;
}

cl_kernel KernelFrom(const char* source) {
  cl_program own = Build(source);
  Check(clCreateKernelsInProgram(own, 1, &kernels[kernel_count], NULL));
  clReleaseProgram(own);
  return kernels[kernel_count++];
}

// The variable STAND_IN names what `clrig compile` has made of stand_in/.
static cl_program LoadStandIn(void) {
  static unsigned char bytes[1 << 24];
  const char* path = getenv("STAND_IN");
  FILE* file = path ? fopen(path, "rb") : NULL;
  const size_t size = file ? fread(bytes, 1, sizeof bytes, file) : 0;
  if (file) fclose(file);
  const unsigned char* binary = bytes;
  cl_program loaded = clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, &error);
  Check(error);
  Check(clBuildProgram(loaded, 0, NULL, "", NULL, NULL));
  return loaded;
}

cl_kernel StandInKernel(const char* name, cl_mem memory) {
  if (!stand_in) stand_in = LoadStandIn();
  cl_kernel kernel = clCreateKernel(stand_in, name, &error);
  Check(error);
  Check(clSetKernelArg(kernel, 0, sizeof memory, &memory));
  return kernels[kernel_count++] = kernel;
}

cl_kernel Reads(cl_mem memory) {
  cl_kernel copy = Kernel("copy");
  cl_mem result = NewBuffer(0, kBytes, NULL);
  Check(clSetKernelArg(copy, 0, sizeof memory, &memory));
  Check(clSetKernelArg(copy, 1, sizeof result, &result));
  return copy;
}

cl_kernel Changes(cl_mem memory) {
  cl_kernel add = Kernel("add");
  const cl_int one = 1;
  Check(clSetKernelArg(add, 0, sizeof memory, &memory));
  Check(clSetKernelArg(add, 1, sizeof one, &one));
  return add;
}

cl_event Write(cl_command_queue on, cl_mem memory, const cl_int* source) {
  cl_event* done = &events[event_count++];
  Check(clEnqueueWriteBuffer(on, memory, CL_FALSE, 0, kBytes, source, 0, NULL, done));
  return *done;
}

cl_event Read(cl_command_queue on, cl_mem memory, cl_int* destination) {
  cl_event* done = &events[event_count++];
  Check(clEnqueueReadBuffer(on, memory, CL_FALSE, 0, kBytes, destination, 0, NULL, done));
  return *done;
}

cl_event Fill(cl_command_queue on, cl_mem memory, cl_int value) {
  cl_event* done = &events[event_count++];
  Check(clEnqueueFillBuffer(on, memory, &value, sizeof value, 0, kBytes, 0, NULL, done));
  return *done;
}

cl_event Launch(cl_command_queue on, cl_kernel kernel) { return LaunchAfter(NULL, on, kernel); }

cl_event LaunchAfter(cl_event first, cl_command_queue on, cl_kernel kernel) {
  const size_t range = kCount;
  cl_event* done = &events[event_count++];
  Check(clEnqueueNDRangeKernel(on, kernel, 1, NULL, &range, NULL, first ? 1 : 0,
                               first ? &first : NULL, done));
  return *done;
}

cl_int Status(cl_event event) {
  cl_int status = 0;
  Check(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
  return status;
}

cl_int* Map(cl_mem memory, cl_bool blocking, cl_map_flags flags) {
  return clEnqueueMapBuffer(queue, memory, blocking, flags, 0, kBytes, 0, NULL, NULL, &error);
}

void Unmap(cl_mem memory, cl_int* mapped) {
  Check(clEnqueueUnmapMemObject(queue, memory, mapped, 0, NULL, NULL));
}

static cl_command_queue NewQueue(cl_command_queue_properties properties) {
  cl_command_queue made = clCreateCommandQueue(context, device, properties, &error);
  Check(error);
  return made;
}

int main(void) {
  cl_platform_id platform = NULL;
  Check(clGetPlatformIDs(1, &platform, NULL));
  Check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
  Check(error);
  queue = NewQueue(CL_QUEUE_PROFILING_ENABLE);
  other_queue = NewQueue(0);
  out_of_order = NewQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  for (int i = 0; i < kCount; ++i) host[i] = 1;
  buffer = NewBuffer(CL_MEM_COPY_HOST_PTR, kBytes, host);
  for (int i = 0; i < kCount; ++i) host[i] = 7;

  Example();

  const cl_command_queue queues[] = {queue, other_queue, out_of_order};
  for (int i = 0; i < 3; ++i) Check(clFinish(queues[i]));
  while (event_count > 0) clReleaseEvent(events[--event_count]);
  while (kernel_count > 0) clReleaseKernel(kernels[--kernel_count]);
  while (buffer_count > 0) clReleaseMemObject(buffers[--buffer_count]);
  if (program) clReleaseProgram(program);
  if (stand_in) clReleaseProgram(stand_in);
  for (int i = 0; i < 3; ++i) clReleaseCommandQueue(queues[i]);
  clReleaseContext(context);
  return 0;
}
