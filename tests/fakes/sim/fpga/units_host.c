// Usage: units_host BINARY SCENE [WORD...]
// Each scene uses the programs, compute units or streams of an FPGA, and prints what it sees.

#define CL_TARGET_OPENCL_VERSION 120
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <CL/cl.h>

// Far more than a stream holds.
enum { kCount = 1000, kMostBinary = 1 << 24 };

static cl_platform_id platform;
static cl_device_id device;
static cl_context context;
static cl_program program;
static cl_command_queue in_order, out_of_order;
static cl_int error;
static char** words;

static void Check(cl_int code) {
  if (code == CL_SUCCESS) return;
  printf("error %d\n", code);
  exit(2);
}

static cl_program Load(const char* path) {
  unsigned char* bytes = malloc(kMostBinary);
  FILE* file = fopen(path, "rb");
  const size_t size = fread(bytes, 1, kMostBinary, file);
  fclose(file);
  const unsigned char* binary = bytes;
  cl_program loaded = clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, &error);
  free(bytes);
  return loaded;
}

static cl_kernel Kernel(const char* name) {
  cl_kernel kernel = clCreateKernel(program, name, &error);
  Check(error);
  return kernel;
}

// It holds `first`, and counts up from there.
static cl_mem Buffer(cl_int first) {
  cl_int values[kCount];
  for (int i = 0; i < kCount; ++i) values[i] = first + i;
  cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof values, NULL, &error);
  Check(error);
  Check(clEnqueueWriteBuffer(in_order, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
  return buffer;
}

static void Print(cl_mem buffer) {
  cl_int values[kCount];
  Check(clEnqueueReadBuffer(in_order, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
  printf("%d..%d\n", values[0], values[kCount - 1]);
  clReleaseMemObject(buffer);
}

// The kernels take a buffer and a count. Their streams come after those, and are not set.
static cl_event Launch(cl_command_queue queue, const char* name, cl_mem buffer, cl_int count,
                       cl_event after) {
  cl_kernel kernel = Kernel(name);
  Check(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
  Check(clSetKernelArg(kernel, 1, sizeof count, &count));
  cl_event event = NULL;
  Check(clEnqueueTask(queue, kernel, after ? 1 : 0, after ? &after : NULL, &event));
  Check(clFlush(queue));
  return event;
}

static cl_int Status(cl_event event) {
  cl_int status = 0;
  Check(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
  return status;
}

static void Programs(void) {
  cl_kernel kernel = Kernel("tally");
  printf("build %d\n", clBuildProgram(program, 1, &device, "-no-such-option", NULL, NULL));
  clReleaseProgram(Load(words[0]));
  printf("same %d\n", error);
  Load(words[1]);
  printf("other %d\n", error);
  clReleaseProgram(program);
  Load(words[1]);
  printf("while a kernel lives %d\n", error);
  clReleaseKernel(kernel);
  program = Load(words[1]);
  printf("afterwards %d\n", error);
}

static void Source(void) {
  const char* source = "kernel void k(void) {}";
  clCreateProgramWithSource(context, 1, &source, NULL, &error);
  Check(error);
}

static void Devices(void) {
  cl_device_id devices[8];
  cl_uint count = 0;
  Check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ACCELERATOR, 8, devices, &count));
  for (cl_uint i = 0; i < count; ++i) {
    char address[20];
    Check(clGetDeviceInfo(devices[i], 0x1120, sizeof address, address, NULL));
    device = devices[i];
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    Load(words[i]);
    printf("%s %d\n", address, error);
  }
}

static void Units(void) {
  cl_int (*ask)(cl_kernel, cl_uint, cl_uint, size_t, void*, size_t*) = NULL;
  *(void**)&ask = clGetExtensionFunctionAddressForPlatform(platform, "xclGetComputeUnitInfo");
  cl_kernel kernel = Kernel(words[0]);
  cl_uint count = 0;
  Check(clGetKernelInfo(kernel, 0x1300, sizeof count, &count, NULL));
  for (cl_uint i = 0; i < count; ++i) {
    char name[40];
    cl_ulong banks = 0;
    Check(ask(kernel, i, 0x1320, sizeof name, name, NULL));
    Check(ask(kernel, i, 0x1322, sizeof banks, &banks, NULL));
    printf("%s %d\n", name, (int)banks);
  }
  printf("beyond %d\n", ask(kernel, count, 0x1320, 0, NULL, NULL));
}

// Each compute unit of "tally" counts its own launches.
static void Tally(void) {
  for (char** name = words; *name; ++name) {
    cl_mem out = Buffer(0);
    Launch(in_order, *name, out, kCount, NULL);
    Print(out);
  }
}

static void StreamArguments(void) {
  cl_kernel kernel = Kernel("send");
  cl_mem buffer = Buffer(0);
  printf("%d\n", clSetKernelArg(kernel, 2, sizeof(cl_mem), NULL));
  printf("%d\n", clSetKernelArg(kernel, 2, sizeof(cl_int), &error));
  printf("%d\n", clSetKernelArg(kernel, 2, sizeof buffer, &buffer));
}

static void LaunchFreeRunning(void) {
  Check(clEnqueueTask(in_order, Kernel("negate"), 0, NULL, NULL));
}

static void Pipe(void) {
  cl_mem in[3];
  cl_mem out[3];
  for (int i = 0; i < 3; ++i) {
    in[i] = Buffer(i * 10000);
    out[i] = Buffer(0);
  }
  for (int i = 0; i < 3; ++i) Launch(out_of_order, "send", in[i], kCount, NULL);
  cl_event last = NULL;
  for (int i = 0; i < 3; ++i) last = Launch(out_of_order, "receive", out[i], kCount, NULL);
  // It needs all the others, although no event says so.
  Check(clWaitForEvents(1, &last));
  Check(clFinish(out_of_order));
  for (int i = 0; i < 3; ++i) Print(out[i]);
}

// The host waits only for the reader, which writes over the writer's input.
static void InPlace(void) {
  cl_mem buffer = Buffer(1);
  Launch(out_of_order, "send", buffer, kCount, NULL);
  cl_event received = Launch(out_of_order, "receive", buffer, kCount, NULL);
  Check(clWaitForEvents(1, &received));
  Print(buffer);
  Check(clFinish(out_of_order));
}

static void OneQueue(void) {
  cl_mem in = Buffer(0);
  cl_mem out = Buffer(0);
  cl_event sent = Launch(in_order, "send", in, kCount, NULL);
  Launch(in_order, "receive", out, kCount, NULL);
  clFinish(in_order);
  printf("%d\n", Status(sent));
}

static void CL_CALLBACK Post(cl_event event, cl_int status, void* semaphore) {
  (void)event;
  (void)status;
  sem_post(semaphore);
}

static void TooFew(void) {
  cl_mem in = Buffer(0);
  cl_mem out = Buffer(0);
  Launch(out_of_order, "send", in, kCount - 1, NULL);
  cl_event received = Launch(out_of_order, "receive", out, kCount, NULL);
  if (strcmp(words[0], "poll") == 0) {
    while (Status(received) > CL_COMPLETE) usleep(100);
  } else if (strcmp(words[0], "callback") == 0) {
    static sem_t ended;
    sem_init(&ended, 0, 0);
    Check(clSetEventCallback(received, CL_COMPLETE, Post, &ended));
    sem_wait(&ended);
  } else {
    clWaitForEvents(1, &received);
  }
  printf("%d\n", Status(received));
}

static cl_mem late_input;
static cl_event gate;

static void* SendLate(void* unused) {
  usleep(300000);
  if (gate) {
    Check(clSetUserEventStatus(gate, CL_COMPLETE));
  } else {
    Launch(out_of_order, "send", late_input, kCount, NULL);
  }
  return unused;
}

// Another thread enqueues the writer, or releases it, long after the reader has begun to wait.
static void Late(void) {
  late_input = Buffer(1);
  cl_mem out = Buffer(0);
  if (strcmp(words[0], "released") == 0) {
    gate = clCreateUserEvent(context, &error);
    Launch(out_of_order, "send", late_input, kCount, gate);
  }
  cl_event received = Launch(in_order, "receive", out, kCount, NULL);
  pthread_t sender = 0;
  pthread_create(&sender, NULL, SendLate, NULL);
  Check(clWaitForEvents(1, &received));
  pthread_join(sender, NULL);
  Check(clFinish(out_of_order));
  Print(out);
}

int main(int argc, char** argv) {
  static const struct {
    const char* name;
    void (*play)(void);
  } kScenes[] = {{"programs", Programs},
                 {"source", Source},
                 {"devices", Devices},
                 {"units", Units},
                 {"tally", Tally},
                 {"stream-arguments", StreamArguments},
                 {"launch-free-running", LaunchFreeRunning},
                 {"pipe", Pipe},
                 {"in-place", InPlace},
                 {"one-queue", OneQueue},
                 {"too-few", TooFew},
                 {"late", Late}};
  if (argc < 3) return 2;
  words = argv + 3;
  Check(clGetPlatformIDs(1, &platform, NULL));
  Check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
  in_order = clCreateCommandQueue(context, device, 0, &error);
  out_of_order =
      clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, &error);
  program = Load(argv[1]);
  Check(error);
  cl_build_status built = CL_BUILD_NONE;
  Check(
      clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_STATUS, sizeof built, &built, NULL));
  if (built != CL_BUILD_SUCCESS) {
    puts("not built at creation");
    Check(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
  }
  for (size_t i = 0; i < sizeof kScenes / sizeof kScenes[0]; ++i) {
    if (strcmp(kScenes[i].name, argv[2]) != 0) continue;
    kScenes[i].play();
    return 0;
  }
  return 2;
}
