// Crossing the border: the stop gate and the GIL.
#include <stdlib.h>
#include <time.h>

#include "_cgo_export.h"
#include "cpy.h"

cpy_shared cpy_state;

// Taking a free GIL costs less than this many nanoseconds, and does not count as waiting.
enum { UNCONTENDED = 1000 };
// How often callers look at memory. A thread can touch only a few megabytes of fresh pages in that time.
enum { POLL_INTERVAL = 2000000 };

// The coarse clock moves every few milliseconds, and is several times cheaper to read. A short
// wait then counts as one whole step or not at all, which is right on average.
static inline int64_t read_clock(void) {
  struct timespec now;
  clock_gettime(CPY_LOAD(cpy_state.exact) ? CLOCK_MONOTONIC : CLOCK_MONOTONIC_COARSE, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}

int64_t cpy_now(void) { return read_clock(); }

// The buckets are those of stats.Histogram.
static void cpy_time_call(cpy_thread *t, int64_t took) {
  if (!t->latency) __atomic_store_n(&t->latency, calloc(CPY_BUCKETS, sizeof(int64_t)), __ATOMIC_RELEASE);
  if (!t->latency || took <= 0) return;
  int shift = took < 32 ? 0 : 59 - __builtin_clzll(took);
  int64_t *count = &t->latency[(shift << 4) + (took >> shift)];
  CPY_STORE(*count, *count + 1);
}

// take waits for the GIL, and returns the time at which it got it.
static inline int64_t take(cpy_thread *t, pystate state, int role, int64_t began) {
  CPY_STORE(t->role, role);
  CPY_STORE(t->since, began);
  CPY_STORE(t->activity, CPY_WAITING);
  if (state) {
    PyEval_RestoreThread(state);
  } else {
    // Never paired with PyGILState_Release: the state lasts until the thread or the run ends.
    PyGILState_Ensure();
    t->own_state = PyGILState_GetThisThreadState();
    t->own_run = CPY_LOAD(cpy_state.run);
    cpy_fit_stack();
  }
  int64_t now = read_clock();
  if (now - began > UNCONTENDED) {
    cpy_count(t, role, now - began);
    int64_t long_wait = CPY_LOAD(cpy_state.long_wait);
    if (long_wait && now - began >= long_wait) cpyWaited(role, now - began);
  }
  return now;
}

void cpy_set_gate(int gate) {
  CPY_STORE(cpy_state.stopper, gate == CPY_CLOSING || gate == CPY_FINALISING ? cpy_self() : NULL);
  __atomic_store_n(&cpy_state.gate, gate, __ATOMIC_SEQ_CST);
}

static inline int refusal(cpy_thread *t, uint32_t run) {
  int gate = __atomic_load_n(&cpy_state.gate, __ATOMIC_SEQ_CST);
  if (gate == CPY_DOWN) return CPY_NOT_RUNNING;
  if (run && run != CPY_LOAD(cpy_state.run)) return CPY_STALE;
  if (gate == CPY_OPEN) return CPY_ENTERED;
  return gate == CPY_CLOSING && (t->depth > 0 || t == CPY_LOAD(cpy_state.stopper)) ? CPY_ENTERED : CPY_SHUTTING_DOWN;
}

cpy_crossing cpy_enter(int role, uint32_t run) {
  cpy_thread *t = cpy_self();
  cpy_crossing c = {.thread = t, .role = role, .was = t->activity};
  // The stopper closes the gate and then reads the counts, so one of us sees the other.
  __atomic_store_n(&t->calls, t->calls + 1, __ATOMIC_SEQ_CST);
  if ((c.refusal = refusal(t, run))) {
    CPY_STORE(t->calls, t->calls - 1);
    return c;
  }
  c.run = CPY_LOAD(cpy_state.run);
  t->depth++;
  pystate state = PyGILState_GetThisThreadState();
  c.took = !state || state != cpy.current_state();
  c.began = read_clock();
  c.now = c.took ? take(t, state, role, c.began) : c.began;
  CPY_STORE(t->activity, CPY_IN_PYTHON);
  return c;
}

void cpy_leave(cpy_crossing c) {
  cpy_thread *t = c.thread;
  t->depth--;
  if (c.role == CPY_CALL || c.role == CPY_CLOSE) cpy_tend(t, c.now);
  if (c.took) PyEval_SaveThread();
  CPY_STORE(t->activity, c.was);
  if (c.role == CPY_CALL && CPY_LOAD(cpy_state.timing)) cpy_time_call(t, read_clock() - c.began);
  __atomic_store_n(&t->calls, t->calls - 1, __ATOMIC_RELEASE);
}

cpy_crossing cpy_drop(bool keep) {
  cpy_thread *t = cpy_self();
  cpy_crossing c = {.thread = t, .was = t->activity, .run = CPY_LOAD(cpy_state.run)};
  if (CPY_LOAD(cpy_state.timing)) c.began = read_clock();
  t->depth++;
  CPY_STORE(t->activity, keep ? CPY_OUTSIDE_HOLDING : CPY_OUTSIDE);
  if (!keep) c.dropped = PyEval_SaveThread();
  return c;
}

int64_t cpy_retake(cpy_crossing c) {
  cpy_thread *t = c.thread;
  int64_t now = read_clock();
  if (c.dropped) {
    CPY_STORE(t->activity, CPY_WAITING);
    // A daemon thread that outlives its run would wake in the next one on freed state.
    int gate = __atomic_load_n(&cpy_state.gate, __ATOMIC_ACQUIRE);
    bool over = gate == CPY_DOWN || (gate == CPY_FINALISING && t != CPY_LOAD(cpy_state.stopper));
    if (over || c.run != CPY_LOAD(cpy_state.run)) cpy_park();
    now = take(t, c.dropped, CPY_RETURN, now);
  }
  t->depth--;
  CPY_STORE(t->activity, c.was);
  if (c.began) cpy_time_call(t, now - c.began);
  return now;
}

void cpy_tend(cpy_thread *t, int64_t now) {
  cpy_signals *s = &cpy_state.signals;
  bool drain = CPY_LOAD(s->backlog) >= (t->depth ? CPY_LOAD(s->nested_at) : CPY_LOAD(s->outer_at));
  int64_t next = CPY_LOAD(cpy_state.next_poll);
  bool poll = now >= next && CPY_LOAD(s->polling);
  if (!(drain || poll) || t->quiet || CPY_LOAD(cpy_state.gate) != CPY_OPEN) return;
  poll = poll && __atomic_compare_exchange_n(&cpy_state.next_poll, &next, now + POLL_INTERVAL, false,
                                             __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  // This may be a Python thread, which passed no gate; stopping must wait for it all the same.
  __atomic_store_n(&t->calls, t->calls + 1, __ATOMIC_SEQ_CST);
  if (__atomic_load_n(&cpy_state.gate, __ATOMIC_SEQ_CST) == CPY_OPEN) {
    bool outermost = t->depth++ == 0;
    __atomic_store_n(&t->quiet, 1, __ATOMIC_SEQ_CST);
    if (!__atomic_load_n(&t->interrupted, __ATOMIC_SEQ_CST)) cpyTend(outermost, poll);
    CPY_STORE(t->quiet, 0);
    t->depth--;
  }
  __atomic_store_n(&t->calls, t->calls - 1, __ATOMIC_RELEASE);
}

bool cpy_forked(void) {
  if (CPY_LOAD(cpy_state.gate) != CPY_FORKED) return false;
  PyErr_SetString(cpy.RuntimeError, "gojpy: Java and Go cannot be called in a forked process, which has none of "
                                    "their threads; use multiprocessing's 'spawn' start method");
  return true;
}

// The child has nowhere to return to, so it ends as a main program would.
void cpy_end_forked_child(void) {
  pyobj error = cpy_take_error(), name = PyUnicode_DecodeUTF8("end_forked_child", 16, NULL);
  pyobj args[] = {PyImport_AddModule("_gojpy_support"), error ? error : cpy.None};
  if (name && args[0]) PyObject_VectorcallMethod(name, args, 2, 0);
  _Exit(1);
}

bool cpy_has_gil(void) {
  pystate state = PyGILState_GetThisThreadState();
  return state && state == cpy.current_state();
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
  CPY_STORE(t->quiet, t->quiet - 1);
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
