/* A host for the kernels that a test writes. Its arguments are steps:
 *   build FILE OPTIONS    builds the file's text
 *   link FILE FILE        compiles and links the two
 *   save FILE, load FILE  the program's binary
 *   launch KERNEL GLOBAL LOCAL
 *                         on 64 ints that start as zeros; prints the first eight
 *   time                  prints how long the latest launch took
 *   expect VALUE          exits with 1 unless the first int was that
 *   fork                  a child takes the further steps too, and first
 *   abort */

#define CL_TARGET_OPENCL_VERSION 120
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <CL/cl.h>

static cl_device_id device;
static cl_context context;
static cl_program program;
static int values[64];
static cl_ulong duration;
static char bytes[1 << 20];

static void Require(cl_int status) {
  if (status != CL_SUCCESS) exit(2);
}

static void Open(void) {
  if (context != NULL) return;
  cl_platform_id platform = NULL;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
}

static size_t ReadBytes(const char* path) {
  FILE* file = fopen(path, "rb");
  if (file == NULL) exit(2);
  const size_t size = fread(bytes, 1, sizeof(bytes), file);
  Require(fclose(file));
  return size;
}

static cl_program FromSource(const char* path) {
  Open();
  const char* text = bytes;
  const size_t size = ReadBytes(path);
  return clCreateProgramWithSource(context, 1, &text, &size, NULL);
}

static void Use(cl_program next) {
  if (program != NULL) clReleaseProgram(program);
  program = next;
}

static void Link(char** paths) {
  cl_program parts[2];
  for (int i = 0; i < 2; ++i) {
    parts[i] = FromSource(paths[i]);
    Require(clCompileProgram(parts[i], 0, NULL, "", 0, NULL, NULL, NULL, NULL));
  }
  Use(clLinkProgram(context, 0, NULL, "", 2, parts, NULL, NULL, NULL));
  for (int i = 0; i < 2; ++i) clReleaseProgram(parts[i]);
}

static void Save(const char* path) {
  char* binary = bytes;
  size_t size = 0;
  clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof(size), &size, NULL);
  clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(binary), (void*)&binary, NULL);
  FILE* file = fopen(path, "wb");
  if (file == NULL || fwrite(bytes, 1, size, file) != size) exit(2);
  Require(fclose(file));
}

static void Load(const char* path) {
  Open();
  const unsigned char* binary = (const unsigned char*)bytes;
  const size_t size = ReadBytes(path);
  Use(clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, NULL));
  Require(clBuildProgram(program, 0, NULL, "", NULL, NULL));
}

static void Launch(char** words) {
  const size_t global = strtoul(words[1], NULL, 10);
  const size_t local = strtoul(words[2], NULL, 10);
  int zeros[64] = {0};
  cl_command_queue queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof(zeros), zeros, NULL);
  cl_kernel kernel = clCreateKernel(program, words[0], NULL);
  cl_event done = NULL;
  clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void*)&buffer);
  Require(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, &done));
  clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof(values), values, 0, NULL, NULL);
  cl_ulong start = 0;
  clGetEventProfilingInfo(done, CL_PROFILING_COMMAND_START, sizeof(start), &start, NULL);
  clGetEventProfilingInfo(done, CL_PROFILING_COMMAND_END, sizeof(duration), &duration, NULL);
  duration -= start;
  for (int i = 0; i < 8; ++i) printf("%d%c", values[i], i == 7 ? '\n' : ' ');
  clReleaseEvent(done);
  clReleaseKernel(kernel);
  clReleaseMemObject(buffer);
  clReleaseCommandQueue(queue);
}

int main(int argc, char** argv) {
  int status = 0;
  for (int i = 1; i < argc; ++i) {
    const char* step = argv[i];
    if (strcmp(step, "build") == 0) {
      Use(FromSource(argv[++i]));
      Require(clBuildProgram(program, 0, NULL, argv[++i], NULL, NULL));
    } else if (strcmp(step, "link") == 0) {
      Link(argv + i + 1);
      i += 2;
    } else if (strcmp(step, "launch") == 0) {
      Launch(argv + i + 1);
      i += 3;
    }
    if (strcmp(step, "save") == 0) Save(argv[++i]);
    if (strcmp(step, "load") == 0) Load(argv[++i]);
    if (strcmp(step, "time") == 0) printf("%llu\n", (unsigned long long)duration);
    if (strcmp(step, "expect") == 0 && values[0] != strtol(argv[++i], NULL, 10)) status = 1;
    if (strcmp(step, "fork") == 0 && fork() > 0) wait(NULL);
    if (strcmp(step, "abort") == 0) abort();
  }
  Use(NULL);
  if (context != NULL) clReleaseContext(context);
  return status;
}
