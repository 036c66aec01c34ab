// A host in the style of Vitis, for buffers_test.py: buffers_host BINARY [WORD...]
//
// It runs kernel "next" twice over and prints each first result. The words change what it does:
//   in=FLAGS, out=FLAGS  the flags of that buffer's extension pointer
//   early                it migrates the input before it sets the arguments
//   no-send, no-fetch    it leaves out that migration
//   late-fetch           it migrates the output only after it has looked at it
//   swap                 it exchanges the two arguments in the second round
//   verify               it fails on a wrong result

#define CL_TARGET_OPENCL_VERSION 120
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <CL/cl.h>

enum { kCount = 64, kExtensionPointer = -2147483647 - 1 };

struct ExtensionPointer {
  unsigned flags;
  void* host;
  void* kernel;
};

static char** words;
static cl_context context;
static cl_command_queue queue;
static cl_int error;

// What follows the prefix in a word that has it, or null.
static const char* Word(const char* prefix) {
  for (char** word = words; *word; ++word) {
    if (strncmp(*word, prefix, strlen(prefix)) == 0) return *word + strlen(prefix);
  }
  return NULL;
}

static void Check(cl_int code) {
  if (code == CL_SUCCESS) return;
  printf("error %d\n", code);
  exit(1);
}

static cl_program Load(const char* path, cl_device_id device) {
  static unsigned char bytes[1 << 22];
  FILE* file = fopen(path, "rb");
  if (!file) exit(2);
  const size_t size = fread(bytes, 1, sizeof bytes, file);
  fclose(file);
  const unsigned char* binary = bytes;
  cl_program program = clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, &error);
  Check(error);
  Check(clBuildProgram(program, 0, NULL, "", NULL, NULL));
  return program;
}

static cl_mem NewBuffer(const char* bank, void* memory) {
  struct ExtensionPointer pointer = {bank ? (unsigned)strtoul(bank, NULL, 0) : 0, memory, NULL};
  cl_mem buffer = clCreateBuffer(context, (cl_mem_flags)(CL_MEM_USE_HOST_PTR | kExtensionPointer),
                                 kCount * sizeof(int), &pointer, &error);
  Check(error);
  return buffer;
}

static void Migrate(cl_mem buffer, cl_mem_migration_flags flags) {
  Check(clEnqueueMigrateMemObjects(queue, 1, &buffer, flags, 0, NULL, NULL));
}

int main(int argc, char** argv) {
  static int input[kCount];
  static int output[kCount];
  if (argc < 2) return 2;
  words = argv + 2;
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  Check(clGetPlatformIDs(1, &platform, NULL));
  Check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
  Check(error);
  queue = clCreateCommandQueue(context, device, 0, &error);
  Check(error);
  cl_program program = Load(argv[1], device);
  cl_kernel kernel = clCreateKernel(program, "next", &error);
  Check(error);
  cl_mem in = NewBuffer(Word("in="), input);
  cl_mem out = NewBuffer(Word("out="), output);
  if (Word("early")) {
    Migrate(in, 0);
    Check(clFinish(queue));
  }

  int status = 0;
  for (int round = 1; round <= 2; ++round) {
    const cl_uint first = round == 2 && Word("swap") ? 1 : 0;
    Check(clSetKernelArg(kernel, first, sizeof(cl_mem), (const void*)&in));  // set the input
    Check(clSetKernelArg(kernel, 1 - first, sizeof(cl_mem), (const void*)&out));
    for (int i = 0; i < kCount; ++i) input[i] = 10 * round;
    if (!Word("no-send")) Migrate(in, 0);
    Check(clEnqueueTask(queue, kernel, 0, NULL, NULL));  // launch
    if (!Word("no-fetch") && !Word("late-fetch")) Migrate(out, CL_MIGRATE_MEM_OBJECT_HOST);
    Check(clFinish(queue));
    printf("%d\n", output[0]);
    if (Word("verify") && output[0] != input[0] + 1) status = 1;
    if (Word("late-fetch")) Migrate(out, CL_MIGRATE_MEM_OBJECT_HOST);
    Check(clFinish(queue));
  }

  Check(clReleaseMemObject(in));
  Check(clReleaseMemObject(out));
  Check(clReleaseKernel(kernel));
  Check(clReleaseProgram(program));
  Check(clReleaseCommandQueue(queue));
  Check(clReleaseContext(context));
  return status;
}
