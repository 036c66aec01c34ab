/* A host that handles every error, unless its argument names a flaw or a harmless habit. */
#define CL_TARGET_OPENCL_VERSION 300
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <CL/cl.h>

enum { kCount = 4 };

static const char* mode;
static cl_context context;
static cl_command_queue queue;
static cl_program program;
static cl_kernel kernel;
static cl_mem buffer;
static cl_event event;
static cl_int values[kCount] = {1, 2, 3, 4};

static bool Is(const char* name) { return strcmp(mode, name) == 0; }

static cl_int Open(void) {
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  cl_int code = clGetPlatformIDs(1, &platform, NULL); /* platform */
  if (code == CL_SUCCESS) code = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  if (code == CL_SUCCESS) context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
  if (code == CL_SUCCESS) queue = clCreateCommandQueueWithProperties(context, device, NULL, &code);
  const char* source = "kernel void twice(global int* x) { x[get_global_id(0)] *= 2; }";
  if (code == CL_SUCCESS) program = clCreateProgramWithSource(context, 1, &source, NULL, &code);
  if (code == CL_SUCCESS) code = clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
  if (code != CL_SUCCESS) return code;
  kernel = clCreateKernel(program, "twice", &code); /* kernel */
  if (code != CL_SUCCESS && Is("double-release")) clReleaseProgram(program);
  return code;
}

static cl_int Allocate(void) {
  cl_int code = CL_SUCCESS;
  for (int tries = 0; tries < (Is("retry") || Is("chatty") ? 3 : 1) || Is("retry-for-ever");
       ++tries) {
    buffer = clCreateBuffer(context, 0, sizeof(values), NULL, &code); /* buffer */
    if (code == CL_SUCCESS) break;
    if (Is("leak")) kernel = NULL;
    if (Is("garbage")) buffer = (cl_mem)values;
    if (Is("lock")) fclose(fopen("lock", "w"));
    if (tries < 3) fputs("no memory\n", Is("chatty") ? stdout : stderr);
  }
  return code;
}

static cl_int Upload(void) {
  cl_int code = CL_SUCCESS;
  cl_int* mapped = clEnqueueMapBuffer(/* map */ queue, buffer, CL_TRUE, CL_MAP_WRITE, 0,
                                      sizeof(values), 0, NULL, NULL, &code);
  if (code != CL_SUCCESS && !Is("crash")) return code;
  for (int i = 0; i < kCount; ++i) mapped[i] = values[i]; /* store */
  return clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL);
}

static cl_int UploadCopy(void) {
  static cl_int copy[kCount] = {1, 2, 3, 4};
  cl_int code = clEnqueueWriteBuffer(/* write */ queue, buffer, CL_FALSE, 0, sizeof(copy), copy, 0,
                                     NULL, NULL);
  if (code == CL_SUCCESS) code = clEnqueueBarrierWithWaitList(/* barrier */ queue, 0, NULL, NULL);
  if (code == CL_SUCCESS || Is("copy")) code |= clFinish(queue);
  copy[0] = 0;
  return code;
}

static cl_int Poll(void) {
  cl_int status = CL_QUEUED;
  cl_int code = clFlush(queue);
  while (code == CL_SUCCESS && (Is("poll") ? status != CL_COMPLETE : status > CL_COMPLETE)) {
    const cl_event_info what = CL_EVENT_COMMAND_EXECUTION_STATUS;
    code = clGetEventInfo(event, what, sizeof(status), &status, NULL); /* poll */
  }
  return code == CL_SUCCESS ? status : code;
}

static cl_int Launch(void) {
  const size_t size = kCount;
  if (event != NULL) clReleaseEvent(event);
  event = NULL;
  return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, NULL, 0, NULL, &event); /* launch */
}

static void CL_CALLBACK Announce(cl_event done, cl_int status, void* data) {
  (void)done, (void)status, (void)data;
  puts("called back");
}

/* If the flush fails, the callback comes later, which does no harm. */
static cl_int Listen(void) {
  const cl_int code = clSetEventCallback(event, CL_COMPLETE, Announce, NULL);
  clFlush(queue);
  puts("flushed");
  return code;
}

static cl_int Compute(void) {
  cl_int code = clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void*)&buffer);
  for (int i = 0; code == CL_SUCCESS && i < (Is("loop") ? 10 : 1); ++i) code = Launch();
  if (code == CL_SUCCESS && Is("callback")) code = Listen();
  /* "leak" also runs on a real driver, where the number of polls varies. */
  if (code == CL_SUCCESS) code = Is("leak") ? clWaitForEvents(1, &event) : Poll();
  if (code != CL_SUCCESS) return code;
  const size_t size = sizeof(values);
  code = clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, values, 0, NULL, NULL); /* read */
  return Is("swallow") || Is("swallow-to-file") ? CL_SUCCESS : code;
}

static void Close(void) {
  if (queue != NULL && !Is("unwaited-copy")) clFinish(queue);
  if (event != NULL) clReleaseEvent(event);
  /* Many hosts release what they never got, which only returns an error. */
  clReleaseMemObject(buffer);
  clReleaseKernel(kernel);
  clReleaseProgram(program);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
}

static bool Print(void) {
  FILE* out = Is("to-file") || Is("swallow-to-file") ? fopen("result.txt", "w") : stdout;
  if (out == NULL) return false;
  if (Is("noisy")) fprintf(out, "process %d\n", (int)getpid());
  if (Is("input")) fprintf(out, "%c\n", getchar());
  fprintf(out, "%d %d %d %d\n", values[0], values[1], values[2], values[3]);
  return fclose(out) == 0;
}

int main(int argc, char** argv) {
  mode = argc > 1 ? argv[1] : "";
  if (access("lock", F_OK) == 0) return 1;
  if (Is("brief")) return clGetPlatformIDs(0, NULL, &(cl_uint){0}) == CL_SUCCESS ? 0 : 1;
  cl_int code = Open();
  if (code == CL_SUCCESS) code = Allocate();
  if (code == CL_SUCCESS) code = Is("copy") || Is("unwaited-copy") ? UploadCopy() : Upload();
  if (code == CL_SUCCESS) code = Compute();
  if (code != CL_SUCCESS) fprintf(stderr, "error %d\n", code);
  if (code != CL_SUCCESS && Is("exit")) return 1;
  Close();
  return code == CL_SUCCESS && !Is("failing") && Print() ? 0 : 1;
}
