// What the process was like before Go's runtime changed it.
#define _GNU_SOURCE
#include <signal.h>
#include <sys/resource.h>

#include "platform.h"

static struct rlimit files;
static sigset_t ignored;

// The priority puts this before the constructor that starts Go in a shared library.
__attribute__((constructor(101))) static void remember(void) {
  getrlimit(RLIMIT_NOFILE, &files);
  struct sigaction action;
  for (int number = 1; number <= SIGSYS; number++) {
    if (sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN) sigaddset(&ignored, number);
  }
}

uint64_t platform_inherited_file_limit(void) { return files.rlim_cur; }
bool platform_inherited_ignoring(int number) { return sigismember(&ignored, number) == 1; }
