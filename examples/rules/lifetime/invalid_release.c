// The wrong code is named by: clrig run

#include <stdlib.h>
#include <string.h>

#include "examples/rules/host.h"

struct Job {
  cl_mem input;
  cl_mem output;  // only some jobs have one
};

// Memory that has been used before, as malloc may return it.
static struct Job* NewJob(void) {
  struct Job* job = malloc(sizeof *job);
  return memset(job, 0x5A, sizeof *job);
}

void Example(void) {
  struct Job* job = NewJob();
  job->output = NULL;
  job->input = clCreateBuffer(context, 0, kBytes, NULL, &error);
  if (job->input) clReleaseMemObject(job->input);
  if (job->output) clReleaseMemObject(job->output);
  free(job);
}
