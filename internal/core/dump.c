// Asking the runtimes for their stacks.
#include <signal.h>

#include "core.h"

void core_dump_threads(void *dump_all_stacks, uintptr_t env) {
  if (dump_all_stacks) ((void (*)(uintptr_t, jobject))dump_all_stacks)(env, NULL);
}

// core_signal_self returns once the handler has run. It does nothing if the signal has none.
void core_signal_self(int number) {
  struct sigaction action;
  if (sigaction(number, NULL, &action) || action.sa_handler == SIG_DFL) return;
  sigset_t only, before;
  sigemptyset(&only);
  sigaddset(&only, number);
  pthread_sigmask(SIG_UNBLOCK, &only, &before);
  raise(number);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}
