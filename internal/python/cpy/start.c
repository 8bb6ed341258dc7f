// Binding and starting CPython. Every fact about its private layouts is in this file,
// and holds for the versions that pyfind accepts.
#include <dlfcn.h>
#include <signal.h>
#include <unistd.h>

#include "cpy.h"

cpy_api cpy;

// The start of PyConfig, and room for the rest.
typedef struct {
  int kind, isolated, use_environment, dev_mode, install_signal_handlers, use_hash_seed;
  unsigned long hash_seed;
  int faulthandler;
  char rest[4096];
} PyConfig;

// cpy_bind returns the name of a missing symbol, or NULL.
const char *cpy_bind(void *library) {
  void *found;
#define FIND(symbol) if (!(found = dlsym(library, symbol))) return symbol;
#define F(result, name, parameters, arguments) FIND(#name) cpy.name = found;
#define P(name, parameters, arguments) FIND(#name) cpy.name = found;
#define O(name, symbol) FIND(#symbol) cpy.name = (pyobj)found;
#define E(name) FIND("PyExc_" #name) cpy.name = *(pyobj *)found;
  CPY_FUNCTIONS(F, P)
  CPY_OBJECTS(O, E)
  if (!(found = dlsym(library, "PyThreadState_GetUnchecked"))) FIND("_PyThreadState_UncheckedGet")
  cpy.current_state = found;
  cpy.refcount = dlsym(library, "Py_REFCNT");
  cpy.stop_the_world = dlsym(library, "_PyEval_StopTheWorld");
  cpy.start_the_world = dlsym(library, "_PyEval_StartTheWorld");

  // The header ends with the type, and the type of `type` is itself.
  for (cpy.header = sizeof(pyobj); cpy_type(cpy.Type) != cpy.Type;) cpy.header += sizeof(pyobj);
  cpy_threads_init();
  return NULL;
}

// Before 3.14 this serves builds with a GIL only. An immortal object has a huge count.
ssize_t cpy_refcount(pyobj o) { return cpy.refcount ? cpy.refcount(o) : *(ssize_t *)o; }

// A free-threaded build counts a reference of the thread that made an object privately. If another
// thread drops that one, the object lingers until its maker next runs Python code. So this trades
// it for a reference in the shared count, as if another thread had taken it.
void cpy_share_reference(pyobj o) {
  struct { uintptr_t owner; uint32_t flags, local; ssize_t shared; } *header = (void *)o;
  enum { ONE = 1 << 2 };
  if (!CPY_LOAD(header->owner)) return; // immortal, or shared already
  __atomic_fetch_add(&header->shared, ONE, __ATOMIC_RELAXED);
  Py_DecRef(o);
}

// cpy_initialize leaves the calling thread with the GIL.
PyStatus cpy_initialize(char **argv, int argc, bool as_main) {
  static bool started_before;
  if (started_before) Py_SetPath(NULL); // or a 3.14 venv loses its compiled modules
  started_before = true;

  PyConfig config = {0};
  PyConfig_InitPythonConfig(&config);
  config.install_signal_handlers = as_main;
  config.faulthandler = 0; // Go and the JVM need their own handlers for faults
  PyStatus status = PyConfig_SetBytesArgv(&config, argc, argv);
  if (!status.type && !as_main) cpy_watch_arenas();
  if (!status.type) status = Py_InitializeFromConfig(&config);
  if (!status.type) cpy_fit_stack();
  PyConfig_Clear(&config);
  return status;
}

int cpy_run_main(void) {
  int status = Py_RunMain();
  if (cpy_state.gate == CPY_FORKED) _exit(status); // there is no Go to return to
  return status;
}

// cpy_default_signals takes Go's handlers off the signals that belong to a Python main program.
// Python installs its own for SIGINT only where it finds the default.
void cpy_default_signals(void) {
  for (const int *s = (const int[]){SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGALRM, SIGCHLD, SIGWINCH, 0}; *s; s++) {
    struct sigaction old;
    if (sigaction(*s, NULL, &old) == 0 && old.sa_handler != SIG_IGN) signal(*s, SIG_DFL);
  }
}

// faulthandler.register replaces the thread's signal stack, which is Go's.
pyobj cpy_call_keeping_altstack(pyobj function) {
  stack_t stack;
  sigaltstack(NULL, &stack);
  pyobj result = PyObject_VectorcallDict(function, NULL, 0, 0);
  sigaltstack(&stack, NULL);
  return result;
}
