// The wrong code is named by: clrig run

#include <semaphore.h>

#include "examples/rules/host.h"

static sem_t printed;

static void CL_CALLBACK UseResult(cl_event event, cl_int status, void* data) {
  (void)event;
  (void)data;
  Check(status);
  Print(host);
  sem_post(&printed);
}

static void CL_CALLBACK OnFilled(cl_event event, cl_int status, void* data) {
  (void)event;
  Check(status);
  // In an event's callback:
  clSetEventCallback(Read(queue, buffer, host), CL_COMPLETE, UseResult, data);
  clFlush(queue);
}

void Example(void) {
  sem_init(&printed, 0, 0);
  Check(clSetEventCallback(Fill(queue, buffer, 2), CL_COMPLETE, OnFilled, NULL));
  clFlush(queue);
  sem_wait(&printed);
}
