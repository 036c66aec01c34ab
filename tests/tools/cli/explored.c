/* Programs for explore_test.py. Usage: explored CASE bug|ok [FILE]
 * Unless a case says otherwise, it prints its results and exits with 0. A test finds the line that
 * it expects by the comment at its end. */

#define CL_TARGET_OPENCL_VERSION 120
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include <CL/cl.h>

enum { kCount = 4, kBytes = kCount * sizeof(int) };

static bool bug;
static const char* file;
static cl_context context;
static cl_command_queue queue;
static int input[kCount] = {1, 2, 3, 4};

static cl_mem Input(void) {
  return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, kBytes, input, NULL);
}

static void Fetch(cl_mem buffer, int* values) {
  clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, kBytes, values, 0, NULL, NULL);
}

static void Print(const int* values) {
  printf("values %d %d %d %d\n", values[0], values[1], values[2], values[3]);
}

static void Fill(cl_mem buffer, int value, size_t size, cl_event* event) {
  clEnqueueFillBuffer(queue, buffer, &value, sizeof(value), 0, size, 0, NULL, event);
}

static void ReadInto(int* values, bool waits) {
  cl_mem buffer = Input();
  clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, kBytes, values, 0, NULL, NULL); /* read */
  clFlush(queue);
  if (waits) clFinish(queue);
  clReleaseMemObject(buffer);
}

static void Read(void) {
  static int values[kCount];
  ReadInto(values, !bug);
  Print(values);
}

static void Loop(void) {
  static int values[40][kCount];
  for (int i = 0; i < 40; ++i) {
    ReadInto(values[i], !bug || i != 23);
    Print(values[i]);
  }
}

static void Map(void) {
  static int host[kCount];
  cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, kBytes, host, NULL);
  Fill(buffer, 7, kBytes, NULL);
  const cl_map_flags read = CL_MAP_READ;
  int* at = clEnqueueMapBuffer(queue, buffer, !bug, read, 0, kBytes, 0, NULL, NULL, NULL); /* map */
  Print(at);
  clFinish(queue);
  clEnqueueUnmapMemObject(queue, buffer, at, 0, NULL, NULL);
  clReleaseMemObject(buffer);
}

static void Write(void) {
  static int values[kCount] = {5, 6, 7, 8};
  cl_mem buffer = Input();
  clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, kBytes, values, 0, NULL, NULL); /* write */
  if (!bug) clFinish(queue);
  values[2] = 0;
  int result[kCount];
  Fetch(buffer, result);
  Print(result);
  clReleaseMemObject(buffer);
}

static void HostPtr(void) {
  static int host[kCount];
  cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, kBytes, host, NULL); /* host-ptr */
  Fill(buffer, 7, kBytes, NULL);
  clFinish(queue);
  if (!bug) Fetch(buffer, host);
  Print(host);
  clReleaseMemObject(buffer);
}

/* The correct twin reads the unwritten half too, and ignores it. */
static void Padding(void) {
  int values[kCount];
  cl_mem buffer = clCreateBuffer(context, 0, kBytes, NULL, NULL); /* padding */
  Fill(buffer, 7, kBytes / 2, NULL);
  Fetch(buffer, values);
  printf("values %d %d\n", values[0], values[bug ? 2 : 1]);
  clReleaseMemObject(buffer);
}

static void Outside(void) {
  const char* source = bug ? "kernel void last(global int* x) { x[0] = x[4]; }"
                           : "kernel void last(global int* x) { x[0] = x[3]; }";
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 0, NULL, "", NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "last", NULL);
  cl_mem buffer = Input();
  clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void*)&buffer);
  clEnqueueTask(queue, kernel, 0, NULL, NULL); /* outside */
  int values[kCount];
  Fetch(buffer, values);
  Print(values);
  clReleaseMemObject(buffer);
  clReleaseKernel(kernel);
  clReleaseProgram(program);
}

/* No command fills the buffer as a whole, so it may be unwritten too. */
static void Overrun(void) {
  cl_mem buffer = clCreateBuffer(context, 0, kBytes, NULL, NULL);
  Fill(buffer, 7, kBytes / 2, NULL);
  const cl_map_flags read = CL_MAP_READ;
  int* at = clEnqueueMapBuffer(queue, buffer, 1, read, 0, 8, 0, NULL, NULL, NULL); /* overrun */
  printf("last %d\n", at[bug ? 2 : 1]);
  clEnqueueUnmapMemObject(queue, buffer, at, 0, NULL, NULL);
  clReleaseMemObject(buffer);
}

static void Stamp(void) {
  static int values[kCount + 1];
  values[0] = getpid();
  ReadInto(values + 1, !bug);
  fwrite(values, sizeof(values), 1, stdout);
}

static void Pulse(void) {
  static int values[kCount];
  ReadInto(values, !bug);
  cl_mem buffer = Input();
  cl_event filled = NULL;
  Fill(buffer, 7, kBytes, &filled);
  const int width = values[3];
  clWaitForEvents(1, &filled);
  cl_ulong end = 0;
  clGetEventProfilingInfo(filled, CL_PROFILING_COMMAND_END, sizeof(end), &end, NULL);
  printf("filled after %lu ns, %d cycles, pulse width %d ns\n", (unsigned long)end, getpid(),
         width);
  clReleaseEvent(filled);
  clReleaseMemObject(buffer);
}

/* It fails as soon as a signal interrupts a call, which none does to a regular file. */
static void Reopen(void) {
  for (int i = 0; i < 20000; ++i) {
    FILE* out = fopen("out", "a");
    if (out == NULL) exit(1);
    fclose(out);
  }
}

static void Several(void) {
  Padding();
  Read();
  HostPtr();
}

static void File(void) {
  static int values[kCount];
  ReadInto(values, !bug);
  FILE* out = fopen(file, "wb");
  fwrite(values, sizeof(int), kCount, out);
  fclose(out);
}

static void Hang(void) {
  static int values[kCount];
  ReadInto(values, !bug);
  while (values[0] == 0) pause();
}

/* Prints all that may differ between correct runs, around a read. */
static void Noisy(void) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  printf("at %ld.%09ld in %p\ntenths %ld\n", now.tv_sec, now.tv_nsec, (void*)&now,
         now.tv_nsec / 100000000 + now.tv_sec * 10);
  cl_mem buffer = Input();
  cl_event filled = NULL;
  Fill(buffer, 7, kBytes, &filled);
  clFlush(queue);
  int polls = 0;
  for (cl_int status = CL_QUEUED; status != CL_COMPLETE; ++polls)
    clGetEventInfo(filled, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status, NULL);
  clWaitForEvents(1, &filled);
  cl_ulong start = 0;
  clGetEventProfilingInfo(filled, CL_PROFILING_COMMAND_START, sizeof(start), &start, NULL);
  printf("%d polls, from %lu\n", polls, (unsigned long)start);
  clReleaseEvent(filled);
  clReleaseMemObject(buffer);
  Read();
}

/* Only the input makes it wait. */
static void Stdin(void) {
  size_t size = 0;
  while (getchar() != EOF) ++size;
  printf("%zu bytes\n", size);
  bug = size != 200000;
  Read();
}

/* No command changes the table, so none may write it. */
static void Constant(void) {
  static const int kTable[kCount] = {1, 2, 3, 4};
  cl_mem buffer =
      clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, kBytes, (void*)kTable, NULL);
  int* at = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, kBytes, 0, NULL, NULL, NULL);
  Print(at);
  clEnqueueUnmapMemObject(queue, buffer, at, 0, NULL, NULL);
  clEnqueueMigrateMemObjects(queue, 1, &buffer, CL_MIGRATE_MEM_OBJECT_HOST, 0, NULL, NULL);
  clReleaseMemObject(buffer);
}

/* A kernel on the host's own memory prints before the host's word, or after it. */
static void Printf(void) {
  static int host[kCount];
  const char* source = "kernel void say(global int* x) { printf(\"%d \", *x); }";
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 0, NULL, "", NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "say", NULL);
  cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, kBytes, host, NULL);
  clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void*)&buffer);
  clEnqueueTask(queue, kernel, 0, NULL, NULL);
  printf("host ");
  clReleaseMemObject(buffer);
  clReleaseKernel(kernel);
  clReleaseProgram(program);
}

static void Tick(int signal) { (void)signal; }

static void StartTimer(int flags) {
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = Tick, .sa_flags = flags}, NULL);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
}

int main(int argc, char** argv) {
  static const struct {
    const char* name;
    void (*run)(void);
  } kCases[] = {{"read", Read},     {"loop", Loop},        {"map", Map},
                {"write", Write},   {"host-ptr", HostPtr}, {"padding", Padding},
                {"file", File},     {"several", Several},  {"hang", Hang},
                {"noisy", Noisy},   {"stdin", Stdin},      {"constant", Constant},
                {"printf", Printf}, {"overrun", Overrun},  {"outside", Outside},
                {"stamp", Stamp},   {"pulse", Pulse},      {"reopen", Reopen}};
  if (argc < 3) return 2;
  bug = strcmp(argv[2], "bug") == 0;
  file = argv[3];
  if (file != NULL && strcmp(file, "ticking") == 0) StartTimer(0);
  if (file != NULL && strcmp(file, "restarting") == 0) StartTimer(SA_RESTART);
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
  for (size_t i = 0; i < sizeof(kCases) / sizeof(kCases[0]); ++i) {
    if (strcmp(argv[1], kCases[i].name) == 0) kCases[i].run();
  }
  clFinish(queue);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return 0;
}
