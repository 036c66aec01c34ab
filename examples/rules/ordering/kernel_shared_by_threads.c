// The wrong code is named by: clrig run

#include <pthread.h>

#include "examples/rules/host.h"

static cl_kernel shared_kernel;
static pthread_barrier_t both_have_set;

static void* InEachThread(void* mine) {
  const size_t range = kCount;
  // In each thread:
  cl_kernel kernel = clCreateKernel(Program(), "add", NULL);
  clSetKernelArg(kernel, 0, sizeof(cl_mem), mine);
  clSetKernelArg(kernel, 1, sizeof(cl_int), host);
  pthread_barrier_wait(&both_have_set);
  Check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &range, NULL, 0, NULL, NULL));
  clReleaseKernel(kernel);
  return NULL;
}

void Example(void) {
  shared_kernel = Changes(buffer);
  cl_mem memories[] = {NewBuffer(0, kBytes, NULL), NewBuffer(0, kBytes, NULL)};
  pthread_t threads[2];
  pthread_barrier_init(&both_have_set, NULL, 2);
  for (int i = 0; i < 2; ++i) pthread_create(&threads[i], NULL, InEachThread, &memories[i]);
  for (int i = 0; i < 2; ++i) pthread_join(threads[i], NULL);
}
