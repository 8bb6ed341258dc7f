// Lets the JVM's signal handlers and Go's live in one process.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>

#include "glue.h"

// Without SA_ONSTACK on every handler, Go dies at its next fault.
void gojni_repair_signals(void) {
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

// The JVM means to ignore the signals of a failed write, but first passes them to the handler that it
// replaced. That is Go's, which ends the process when one arrives on a thread that Java made.
void gojni_quiet_write_signals(void *jvm_address) {
	static const int numbers[] = {SIGPIPE, SIGXFSZ};
	Dl_info jvm, owner;
	if (!dladdr(jvm_address, &jvm)) return;
	for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
		struct sigaction action;
		if (sigaction(numbers[i], NULL, &action) != 0) continue;
		if (!dladdr((void *)action.sa_handler, &owner) || owner.dli_fbase != jvm.dli_fbase) continue;
		action.sa_handler = ignore;
		action.sa_flags = SA_ONSTACK | SA_RESTART;
		sigaction(numbers[i], &action, NULL);
	}
}
