// The rare steps of crossing.h, forks, and releases.
#include <stdlib.h>

#include "_cgo_export.h"
#include "crossing.h"

cpy_shared cpy_state;

// The buckets are those of stats.Histogram.
void cpy_time_call(cpy_thread *t, int64_t took) {
  if (!t->latency) __atomic_store_n(&t->latency, calloc(ABI_BUCKETS, sizeof(int64_t)), __ATOMIC_RELEASE);
  if (!t->latency || took <= 0) return;
  int shift = took >> (ABI_BUCKET_BITS + 1) ? 63 - ABI_BUCKET_BITS - __builtin_clzll(took) : 0;
  int64_t *count = &t->latency[(shift << ABI_BUCKET_BITS) + (took >> shift)];
  CPY_STORE(*count, *count + 1);
}

// The state is never paired with PyGILState_Release: it lasts until the thread or the run ends.
void cpy_take_with_new_state(cpy_thread *t) {
  if (cpy_free_threaded() && !t->own_run) platform_before_thread_keys_end(cpy_drop_own_state, t);
  PyGILState_Ensure();
  t->own_state = PyGILState_GetThisThreadState();
  t->own_run = CPY_LOAD(cpy_state.run);
  t->locals = platform_thread_locals(&cpy_libpython);
  cpy_fit_stack();
}

void cpy_note_wait(cpy_thread *t, int role, int64_t took) {
  cpy_count(t, role, took);
  int64_t long_wait = CPY_LOAD(cpy_state.long_wait);
  if (long_wait && took >= long_wait) cpyWaited(role, took);
}

void cpy_set_gate(int gate) {
  CPY_STORE(cpy_state.stopper, gate == CPY_CLOSING || gate == CPY_FINALISING ? cpy_self() : NULL);
  __atomic_store_n(&cpy_state.gate, gate, __ATOMIC_SEQ_CST);
  if (cpy_is_over()) cpy_admit();
}

uint32_t cpy_begin_run(void) {
  CPY_STORE(cpy_queue.contenders, 0); // any that are left hang in the last interpreter
  uint32_t run = __atomic_add_fetch(&cpy_state.run, 1, __ATOMIC_SEQ_CST);
  cpy_set_gate(CPY_OPEN);
  return run;
}

void cpy_let_strategy_work(cpy_thread *t, int64_t now, bool poll) {
  if (t->quiet || CPY_LOAD(cpy_state.gate) != CPY_OPEN) return;
  int64_t next = CPY_LOAD(cpy_state.next_poll), later = now + CPY_LOAD(cpy_state.signals.polling);
  poll = poll && now >= next &&
         __atomic_compare_exchange_n(&cpy_state.next_poll, &next, later, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  // This may be a Python thread, which passed no gate; stopping must wait for it all the same.
  __atomic_store_n(&t->calls, t->calls + 1, __ATOMIC_SEQ_CST);
  if (__atomic_load_n(&cpy_state.gate, __ATOMIC_SEQ_CST) == CPY_OPEN) {
    bool outermost = t->depth++ == 0;
    __atomic_store_n(&t->quiet, 1, __ATOMIC_SEQ_CST);
    if (!__atomic_load_n(&t->interrupted, __ATOMIC_SEQ_CST)) cpyTend(outermost, poll);
    CPY_PUBLISH(t->quiet, 0);
    t->depth--;
  }
  __atomic_store_n(&t->calls, t->calls - 1, __ATOMIC_RELEASE);
}

bool cpy_forked(void) {
  if (CPY_LOAD(cpy_state.gate) != CPY_FORKED) return false;
  PyErr_SetString(cpy.RuntimeError,
                  "gojpy: Java and Go cannot be called in a forked process, which has none of "
                  "their threads; use multiprocessing's 'spawn' start method, or fork before the first use of jpy, "
                  "which works only on an ordinary python with the wheel and not under the gojpy command");
  return true;
}

// The child has nowhere to return to, so it ends as a main program would.
void cpy_end_forked_child(void) {
  pyobj error = cpy_take_error(), name = PyUnicode_DecodeUTF8("end_forked_child", 16, NULL);
  pyobj args[] = {PyImport_AddModule("_gojpy_support"), error ? error : cpy.None};
  pyobj status = name && args[0] ? PyObject_VectorcallMethod(name, args, 2, 0) : 0;
  int overflow;
  exit(status ? PyLong_AsLongLongAndOverflow(status, &overflow) : 1);
}

bool cpy_has_gil(void) {
  if (cpy_enrolled) cpy_hand_over(cpy_enrolled); // or the answer could change at any moment
  pystate state = PyGILState_GetThisThreadState();
  return state && state == cpy.current_state();
}

bool cpy_is_own_thread(void) {
  return CPY_LOAD(cpy_state.gate) != CPY_DOWN && PyGILState_GetThisThreadState() && !cpy_self()->own_state;
}

void cpy_release(const pyobj *refs, size_t count) {
  cpy_thread *t = cpy_self();
  CPY_STORE(t->quiet, t->quiet + 1);
  CPY_STORE(t->destructing, t->destructing + 1);
  for (size_t i = 0; i < count; i++) {
    Py_DecRef(refs[i]);
    cpy_count(t, CPY_RELEASED, 1); // one by one, which shows the watchdog that they go on
  }
  CPY_STORE(t->destructing, t->destructing - 1);
  CPY_PUBLISH(t->quiet, t->quiet - 1);
}

// cpy_close releases one reference at once. It fails if the gate refuses.
bool cpy_close(pyobj ref, uint32_t run) {
  cpy_crossing c = cpy_enter(CPY_CLOSE, run);
  if (c.refusal) return false;
  Py_DecRef(ref);
  cpy_count(c.thread, CPY_RELEASED, 1);
  cpy_leave(c);
  return true;
}
