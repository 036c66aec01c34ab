/* Usage: timed LOG PROGRAM ARGS...
 * Runs the program, and appends to LOG the seconds that the run has taken. */
#include <spawn.h>
#include <stdio.h>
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
  if (argc < 3 || posix_spawn(&child, argv[2], NULL, NULL, argv + 2, environ) != 0) return 2;
  waitpid(child, &status, 0);
  const double seconds = Read(CLOCK_MONOTONIC) - start;
  FILE* log = fopen(argv[1], "a");
  if (log == NULL) return 2;
  fprintf(log, "%f\n", seconds);
  return fclose(log) == 0 && status == 0 ? 0 : 1;
}
