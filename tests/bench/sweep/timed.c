/* Usage: timed LOG PROGRAM ARGS...
 * Runs the program, and appends to LOG the seconds from its start to its end. */
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>

extern char** environ;

static double Now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + ((double)now.tv_nsec * 1e-9);
}

int main(int argc, char** argv) {
  const double start = Now();
  pid_t child = 0;
  int status = 0;
  if (argc < 3 || posix_spawn(&child, argv[2], NULL, NULL, argv + 2, environ) != 0) return 2;
  waitpid(child, &status, 0);
  const double seconds = Now() - start;
  FILE* log = fopen(argv[1], "a");
  if (log == NULL) return 2;
  fprintf(log, "%f\n", seconds);
  return fclose(log) == 0 && status == 0 ? 0 : 1;
}
