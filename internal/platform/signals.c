// Signal handlers and masks, which Go's own package cannot reach. signals.go describes most of these.
#define _GNU_SOURCE
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "platform.h"

// platform_unblock_faults lets through the signals that Java code raises in its ordinary work.
void platform_unblock_faults(void) {
  sigset_t faults;
  sigemptyset(&faults);
  for (const int *s = (const int[]){SIGSEGV, SIGBUS, SIGFPE, SIGILL, 0}; *s; s++) sigaddset(&faults, *s);
  pthread_sigmask(SIG_UNBLOCK, &faults, NULL);
}

// platform_faults_blocked holds on a thread that Go made and has given up.
bool platform_faults_blocked(void) {
  sigset_t blocked;
  return pthread_sigmask(SIG_BLOCK, NULL, &blocked) == 0 && sigismember(&blocked, SIGSEGV);
}

void platform_repair_signals(void) {
  for (int number = 1; number < NSIG; number++) {
    struct sigaction action;
    if (sigaction(number, NULL, &action) != 0 || action.sa_flags & SA_ONSTACK) continue;
    if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) continue;
    action.sa_flags |= SA_ONSTACK;
    sigaction(number, &action, NULL);
  }
}

// Unlike SIG_IGN, a handler is not inherited by child programs.
static void ignore(int number) { (void)number; }

void platform_ignore_if_handled_by(int number, void *library_address) {
  Dl_info library, owner;
  struct sigaction action;
  if (!dladdr(library_address, &library) || sigaction(number, NULL, &action) != 0) return;
  if (!dladdr((void *)action.sa_handler, &owner) || owner.dli_fbase != library.dli_fbase) return;
  action.sa_handler = ignore;
  action.sa_flags = SA_ONSTACK | SA_RESTART;
  sigaction(number, &action, NULL);
}

bool platform_is_handled(int number) {
  struct sigaction action;
  return sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN;
}

void platform_default_signal(int number) {
  // With SIGCHLD ignored, Go could not wait for javac.
  bool ignored = number != SIGCHLD && platform_inherited_ignoring(number);
  if (platform_is_handled(number)) signal(number, ignored ? SIG_IGN : SIG_DFL);
}

void platform_raise_here(int number) {
  struct sigaction action;
  if (sigaction(number, NULL, &action) || action.sa_handler == SIG_DFL) return;
  sigset_t only, before;
  sigemptyset(&only);
  sigaddset(&only, number);
  pthread_sigmask(SIG_UNBLOCK, &only, &before);
  raise(number);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}

typedef struct {
  int number, file;
  bool done;
} capture;

// The thread takes a table of descriptors of its own, so that the others keep their standard error.
static void *raise_into_file(void *argument) {
  enum { CLOSE_RANGE = 436, UNSHARE = 2 }; // from Linux 5.9, on every processor
  capture *c = argument;
  c->done = syscall(CLOSE_RANGE, c->file + 1, ~0u, UNSHARE) == 0 && dup2(c->file, STDERR_FILENO) >= 0;
  if (c->done) platform_raise_here(c->number);
  return NULL;
}

int platform_capture_raise(int number) {
  capture c = {number, memfd_create("gojpy", MFD_CLOEXEC), false};
  if (c.file < 0) return -1;
  platform_on_new_thread(1 << 20, raise_into_file, &c);
  return c.done ? c.file : (close(c.file), -1);
}
