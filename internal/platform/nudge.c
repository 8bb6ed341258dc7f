// A nudge interrupts one thread with a signal that Go, the JVM and Python leave alone.
#define _GNU_SOURCE
#include <errno.h>
#include <signal.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include "platform.h"

enum { NUDGE = 60 };

static void (*handler)(uintptr_t at);

static void on_signal(int number, siginfo_t *info, void *context) {
  (void)number, (void)info;
  int before = errno;
#if defined(__x86_64__)
  handler(((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP]);
#else
  handler(((ucontext_t *)context)->uc_mcontext.pc);
#endif
  errno = before;
}

// The handler is told the address of the instruction that was interrupted.
void platform_on_nudge(void (*handle)(uintptr_t at)) {
  handler = handle;
  struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
  sigfillset(&action.sa_mask);
  sigaction(NUDGE, &action, NULL);
}

void platform_allow_nudges(void) {
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, NUDGE);
  pthread_sigmask(SIG_UNBLOCK, &only, NULL);
}

// A program that resets all its signals would die of this one, so the handler is put back first.
void platform_nudge(int thread) {
  platform_on_nudge(handler);
  syscall(SYS_tgkill, getpid(), thread, NUDGE);
}
