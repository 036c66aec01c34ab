/* Usage: timed PROGRAM ARGS...
 * Runs the program, and appends to the file $TIMES the seconds that the run has taken. */
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>

extern char** environ;

static double Read(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec + ((double)now.tv_nsec * 1e-9);
}

int main(int argc, char** argv) {
  /* This process is what the sweep starts, so its own loading is part of the run. */
  const double start = Read(CLOCK_MONOTONIC) - Read(CLOCK_PROCESS_CPUTIME_ID);
  pid_t child = 0;
  int status = 0;
  if (argc < 2 || posix_spawn(&child, argv[1], NULL, NULL, argv + 1, environ) != 0) return 2;
  waitpid(child, &status, 0);
  const double seconds = Read(CLOCK_MONOTONIC) - start;
  const char* const path = getenv("TIMES");
  FILE* const log = path == NULL ? NULL : fopen(path, "a");
  return log != NULL && fprintf(log, "%f\n", seconds) > 0 && fclose(log) == 0 && status == 0 ? 0
                                                                                             : 1;
}
