// Usage: unruly ACTION...
// Makes a context, does each action in turn and tidies up, for process_test.py. The actions treat
// the process's descriptors, files and signals as its own.

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include <CL/cl.h>

enum { kFirstFile = 3, kFiles = 32 };

static cl_context context;
static cl_command_queue queue;
static cl_program program;
static cl_mem counts[2];  // one is copied for each launch, and one is shared with the engine
static int owns_files;
static sem_t asked;

static void Require(int holds) {
  if (!holds) exit(9);
}

static void Open(void) {
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  Require(clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueue(context, device, 0, NULL);
}

static cl_mem NewCount(size_t bytes) {
  const cl_int zero = 0;
  cl_mem count = clCreateBuffer(context, 0, bytes, NULL, NULL);
  clEnqueueWriteBuffer(queue, count, CL_TRUE, 0, sizeof(zero), &zero, 0, NULL, NULL);
  return count;
}

static void Increment(cl_mem count) {
  cl_int value = -1;
  cl_kernel kernel = clCreateKernel(program, "increment", NULL);
  clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void*)&count);
  clEnqueueTask(queue, kernel, 0, NULL, NULL);
  clEnqueueReadBuffer(queue, count, CL_TRUE, 0, sizeof(value), &value, 0, NULL, NULL);
  clReleaseKernel(kernel);
  printf("%d ", value);
}

static void Count(void) {
  if (program == NULL) {
    const char* source = "kernel void increment(global int* x) { ++*x; }";
    program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, "", NULL, NULL);
    counts[0] = NewCount(sizeof(cl_int));
    counts[1] = NewCount(1 << 20);
  }
  cl_mem large = NewCount(4 << 20);
  Increment(counts[0]);
  Increment(counts[1]);
  Increment(large);
  clReleaseMemObject(large);
}

static void PutOwnFileAt(int descriptor) {
  const int file = open(".", O_TMPFILE | O_RDWR, 0600);
  Require(pwrite(file, "mine", 4, 0) == 4 && dup2(file, descriptor) == descriptor);
  if (file != descriptor) close(file);
}

static void RequireUntouched(int descriptor) {
  char text[8] = "";
  Require(read(descriptor, text, sizeof(text)) == 4 && strcmp(text, "mine") == 0);
}

static void TakeAllDescriptors(void) {
  closefrom(kFirstFile);
  for (int i = 0; i < kFiles; ++i) PutOwnFileAt(kFirstFile + i);
  owns_files = 1;
}

static void UseUpDescriptors(void) {
  const struct rlimit few = {64, 64};
  setrlimit(RLIMIT_NOFILE, &few);
  while (open("/dev/null", O_RDONLY) >= 0) continue;
}

static void Post(int signal) {
  (void)signal;
  sem_post(&asked);
}

static void* SetWhenAsked(void* event) {
  while (sem_wait(&asked) != 0) continue;
  clSetUserEventStatus(event, CL_COMPLETE);
  return NULL;
}

// With a setter, that thread sets the event once a signal has come.
static void WaitForUserEvent(int has_setter) {
  cl_event event = clCreateUserEvent(context, NULL);
  pthread_t setter = 0;
  sem_init(&asked, 0, 0);
  Require(signal(SIGTERM, Post) != SIG_ERR && signal(SIGINT, Post) != SIG_ERR);
  if (has_setter) pthread_create(&setter, NULL, SetWhenAsked, event);
  Require(puts("ready") >= 0 && fflush(stdout) == 0);
  clWaitForEvents(1, &event);
  if (has_setter) pthread_join(setter, NULL);
  clReleaseEvent(event);
}

// Objects from 64 places, whose would-be findings fill several pages.
#define FOUR_TIMES(call) call, call, call, call
static void MakeBuffers(int releases) {
  cl_mem made[] = {FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(clCreateBuffer(context, 0, 4, NULL, NULL))))};
  for (size_t i = 0; i < sizeof(made) / sizeof(cl_mem); ++i) {
    if (releases || i != 63) clReleaseMemObject(made[i]);
  }
}

int main(int argc, char** argv) {
  int replaced = 0;
  Open();
  for (int i = 1; i < argc; ++i) {
    const char* const action = argv[i];
    if (strcmp(action, "count") == 0) Count();
    if (strcmp(action, "closefrom") == 0) TakeAllDescriptors();
    if (strcmp(action, "dup2") == 0) PutOwnFileAt(replaced = (int)strtol(argv[++i], NULL, 10));
    if (strcmp(action, "use-up") == 0) UseUpDescriptors();
    // NOLINTNEXTLINE(bugprone-command-processor,cert-env33-c): the test's own command
    if (strcmp(action, "shell") == 0) Require(system(argv[++i]) == 0);
    if (strcmp(action, "leak") == 0) MakeBuffers(0);
    if (strcmp(action, "tidy") == 0) MakeBuffers(1);
    if (strcmp(action, "await-signal") == 0) WaitForUserEvent(1);
    if (strcmp(action, "await-nobody") == 0) WaitForUserEvent(0);
  }
  if (program != NULL) {
    clReleaseMemObject(counts[0]);
    clReleaseMemObject(counts[1]);
    clReleaseProgram(program);
  }
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  if (replaced != 0) RequireUntouched(replaced);
  for (int i = 0; owns_files && i < kFiles; ++i) RequireUntouched(kFirstFile + i);
  return 0;
}
