// Usage: faulty ACTION...
// Makes a context and does each action in turn, for findings_test.py. A comment that begins with @
// names its line for the test.

#define CL_TARGET_OPENCL_VERSION 300
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <CL/cl.h>

static cl_context context;
static cl_device_id device;
static cl_mem kept;
static cl_program program;

static void OpenContext(void) {
  cl_platform_id platform = NULL;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);  // @context
}

static cl_mem NewBuffer(void) {
  return clCreateBuffer(context, CL_MEM_READ_WRITE, 4, NULL, NULL);  // @wrapper
}

__attribute__((destructor)) static void ReleaseKept(void) {
  if (kept != NULL) clReleaseMemObject(kept);
}

// The child leaves its context, and ends as told.
static void ForkAChild(int is_killed) {
  const pid_t child = fork();
  if (child == 0) {
    OpenContext();
    if (is_killed) raise(SIGKILL);
    exit(0);
  }
  waitpid(child, NULL, 0);
}

static void StoreInMap(size_t index) {
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  char* bytes =
      clEnqueueMapBuffer(queue, NewBuffer(), CL_TRUE, CL_MAP_WRITE, 0, 4, 0, NULL, NULL, NULL);
  bytes[index] = 1;
}

static void NewProgram(void) {
  const char* source = "kernel void k() {}";
  program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
}

static void UseProgram(const char* action) {
  if (strcmp(action, "program") == 0) NewProgram();
  if (strcmp(action, "build") == 0) clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
  if (strcmp(action, "compile") == 0)
    clCompileProgram(program, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL);
  if (strcmp(action, "link") == 0)
    program = clLinkProgram(context, 0, NULL, NULL, 1, &program, NULL, NULL, NULL);
  if (strcmp(action, "kernel") == 0) clRetainKernel(clCreateKernel(program, "k", NULL));
}

static void UseProcess(const char* action) {
  if (strcmp(action, "child") == 0) ForkAChild(0);
  if (strcmp(action, "killed-child") == 0) ForkAChild(1);
  if (strcmp(action, "read") == 0) getchar();
  if (strcmp(action, "crash") == 0) raise(SIGKILL);
  if (strcmp(action, "quit") == 0) _exit(0);
}

#define TEN_TIMES(call) call, call, call, call, call, call, call, call, call, call

int main(int argc, char** argv) {
  OpenContext();
  for (int i = 1; i < argc; ++i) {
    const char* const action = argv[i];
    if (strcmp(action, "twice") == 0) {
      cl_mem buffer = NewBuffer();  // @made
      clReleaseMemObject(buffer);   // @first
      clReleaseMemObject(buffer);   // @second
    }
    if (strcmp(action, "leak") == 0) NewBuffer();  // @leak
    if (strcmp(action, "keep") == 0) kept = NewBuffer();
    if (strcmp(action, "flood") == 0) {
      TEN_TIMES(NewBuffer()), TEN_TIMES(NewBuffer()), TEN_TIMES(NewBuffer());
    }
    UseProgram(action);
    if (strcmp(action, "store") == 0) StoreInMap(strtoul(argv[++i], NULL, 10));
    // NOLINTNEXTLINE(bugprone-command-processor,cert-env33-c): the test's own command
    if (strcmp(action, "shell") == 0 && system(argv[++i]) != 0) return 8;
    if (strcmp(action, "release") == 0) clReleaseContext(context);
    UseProcess(action);
    if (strcmp(action, "fail") == 0) return 7;
  }
  return 0;
}
