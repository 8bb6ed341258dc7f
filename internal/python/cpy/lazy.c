// Handing the GIL over in the middle of a lazy call. The thread must do it itself, since its state is thread-local.
#include "lazy.h"

#include <string.h>

#include "_cgo_export.h"

cpy_lazy_shared cpy_lazy;

// Another library may have called PyGILState_Ensure inside the Java call, and relies on the GIL that it found.
void cpy_hand_over(cpy_thread *t) {
  cpy_lazy_call *call = CPY_LOAD(t->lazy);
  if (!call || cpy_ensured(call->state) != call->ensured || !__atomic_exchange_n(&t->lazy, NULL, __ATOMIC_SEQ_CST)) return;
  CPY_STORE(call->handed, true);
  CPY_STORE(cpy_lazy.number, CPY_LOAD(cpy_lazy.number) + 1);
  CPY_STORE(t->activity, CPY_OUTSIDE);
  PyEval_SaveThread();
}

// This runs in a signal handler, perhaps on a thread that only has the number of one that ended. Inside libpython,
// PyGILState_Ensure may have seen the GIL and not yet counted itself.
static void nudged(uintptr_t at) {
  bool in_call = __atomic_load_n(&cpy_lazy.number, __ATOMIC_ACQUIRE) & 1 && CPY_LOAD(cpy_lazy.tid) == platform_thread_id();
  if (in_call && (at < cpy_libpython.code.start || at >= cpy_libpython.code.end)) cpy_hand_over(CPY_LOAD(cpy_lazy.thread));
}

// The counter moves from version to version, so this watches which int PyGILState_Ensure raises.
static size_t find_counter(void) {
  int before[48], *state = (int *)cpy.current_state();
  memcpy(before, state, sizeof before);
  int held = PyGILState_Ensure();
  size_t at = 0;
  enum { LINKS = 8 }; // these ints change when other threads come and go
  for (size_t i = LINKS; i < sizeof before / sizeof *before; i++) at = state[i] == before[i] + 1 ? i * sizeof(int) : at;
  PyGILState_Release(held);
  return at;
}

bool cpy_prepare_lazy(cpy_thread *t) {
  if (cpy.current_state() != PyGILState_GetThisThreadState()) return false; // a sub-interpreter's
  if (!cpy_lazy.ensured_at) {
    if (!(cpy_lazy.ensured_at = find_counter())) return false;
    platform_on_nudge(nudged);
  }
  platform_allow_nudges();
  return t->hears = true;
}

void cpy_wake_monitor(void) {
  CPY_STORE(cpy_lazy.watched, 1);
  cpyWakeMonitor();
}

// One long call after very many brief ones was most likely a collection, or a wait for a core.
void cpy_slow_pace(cpy_pace *pace) {
  enum { MOST_BACKOFF = 10 };
  if (pace->brief - (CPY_TRIALS << pace->backoff) >= CPY_LONG_RECORD) *pace = (cpy_pace){.brief = CPY_TRIALS};
  else *pace = (cpy_pace){.backoff = pace->backoff < MOST_BACKOFF ? pace->backoff + 2 : MOST_BACKOFF};
}
