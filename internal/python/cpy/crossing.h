// Crossing the border: the stop gate and the GIL. Every call runs this, so it is all inlined.
#pragma once

#include "cpy.h"

#define CPY_INLINE static inline __attribute__((always_inline))

// A crossing is one passage over the border, in either direction.
typedef struct {
  cpy_thread *thread;
  pystate dropped; // set by cpy_drop if it gave up the GIL
  int64_t began, now;
  uint32_t run;
  int refusal, role, was;
  bool took; // set by cpy_enter if it took the GIL
} cpy_crossing;

void cpy_time_call(cpy_thread *t, int64_t took);
void cpy_take_with_new_state(cpy_thread *t);
void cpy_note_wait(cpy_thread *t, int role, int64_t took);
void cpy_let_strategy_work(cpy_thread *t, int64_t now, bool poll);

// By the coarse clock a short wait counts as one whole step or not at all, which is right on average.
CPY_INLINE int64_t cpy_now(void) { return platform_now(CPY_LOAD(cpy_state.exact)); }

// cpy_take waits for the GIL, and returns the time at which it got it.
CPY_INLINE int64_t cpy_take(cpy_thread *t, pystate state, int role, int64_t began) {
  enum { UNCONTENDED = 1000 }; // taking a free GIL costs fewer nanoseconds, and does not count as waiting
  CPY_STORE(t->role, role);
  CPY_STORE(t->since, began);
  CPY_STORE(t->activity, CPY_WAITING);
  if (state) PyEval_RestoreThread(state);
  else cpy_take_with_new_state(t);
  int64_t now = cpy_now();
  if (now - began > UNCONTENDED) cpy_note_wait(t, role, now - began);
  return now;
}

// cpy_tend lets the strategy work as a bridge call ends. No exception may be pending.
CPY_INLINE void cpy_tend(cpy_thread *t, int64_t now) {
  abi_signals *s = &cpy_state.signals;
  bool drain = CPY_LOAD(s->backlog) >= (t->depth ? CPY_LOAD(s->nested_at) : CPY_LOAD(s->outer_at));
  bool poll = now >= CPY_LOAD(cpy_state.next_poll) && CPY_LOAD(s->polling);
  if (drain || poll) cpy_let_strategy_work(t, now, poll);
}

CPY_INLINE int cpy_refusal(cpy_thread *t, uint32_t run) {
  int gate = __atomic_load_n(&cpy_state.gate, __ATOMIC_SEQ_CST);
  if (gate == CPY_DOWN) return ABI_STATUS_NOT_RUNNING;
  if (run && run != CPY_LOAD(cpy_state.run)) return ABI_STATUS_STALE;
  if (gate == CPY_OPEN) return ABI_STATUS_ENTERED;
  return gate == CPY_CLOSING && (t->depth > 0 || t == CPY_LOAD(cpy_state.stopper)) ? ABI_STATUS_ENTERED
                                                                                   : ABI_STATUS_SHUTTING_DOWN;
}

// cpy_enter passes the gate and takes the GIL, unless the result has a refusal. Run 0 is any run.
CPY_INLINE cpy_crossing cpy_enter(int role, uint32_t run) {
  cpy_thread *t = cpy_self();
  cpy_crossing c = {.thread = t, .role = role, .was = t->activity};
  // The stopper closes the gate and then reads the counts, so one of us sees the other.
  __atomic_store_n(&t->calls, t->calls + 1, __ATOMIC_SEQ_CST);
  if ((c.refusal = cpy_refusal(t, run))) {
    CPY_STORE(t->calls, t->calls - 1);
    return c;
  }
  c.run = CPY_LOAD(cpy_state.run);
  t->depth++;
  pystate state = PyGILState_GetThisThreadState();
  c.took = !state || state != cpy.current_state();
  c.began = cpy_now();
  c.now = c.took ? cpy_take(t, state, role, c.began) : c.began;
  CPY_STORE(t->activity, CPY_IN_PYTHON);
  return c;
}

CPY_INLINE void cpy_leave(cpy_crossing c) {
  cpy_thread *t = c.thread;
  t->depth--;
  if (c.role == CPY_CALL || c.role == CPY_CLOSE) cpy_tend(t, c.now);
  if (c.took) PyEval_SaveThread();
  CPY_STORE(t->activity, c.was);
  if (c.role == CPY_CALL && CPY_LOAD(cpy_state.timing)) cpy_time_call(t, cpy_now() - c.began);
  __atomic_store_n(&t->calls, t->calls - 1, __ATOMIC_RELEASE);
}

// cpy_drop and cpy_retake surround a call from Python into Java or Go.
CPY_INLINE cpy_crossing cpy_drop(bool keep) {
  cpy_thread *t = cpy_self();
  cpy_crossing c = {.thread = t, .was = t->activity, .run = CPY_LOAD(cpy_state.run)};
  if (CPY_LOAD(cpy_state.timing)) c.began = cpy_now();
  t->depth++;
  CPY_STORE(t->activity, keep ? CPY_OUTSIDE_HOLDING : CPY_OUTSIDE);
  if (!keep) c.dropped = PyEval_SaveThread();
  return c;
}

CPY_INLINE int64_t cpy_retake(cpy_crossing c) {
  cpy_thread *t = c.thread;
  int64_t now = cpy_now();
  if (c.dropped) {
    CPY_STORE(t->activity, CPY_WAITING);
    // A daemon thread that outlives its run would wake in the next one on freed state.
    int gate = __atomic_load_n(&cpy_state.gate, __ATOMIC_ACQUIRE);
    bool over = gate == CPY_DOWN || (gate == CPY_FINALISING && t != CPY_LOAD(cpy_state.stopper));
    if (over || c.run != CPY_LOAD(cpy_state.run)) cpy_park();
    now = cpy_take(t, c.dropped, CPY_RETURN, now);
  }
  t->depth--;
  CPY_STORE(t->activity, c.was);
  if (c.began) cpy_time_call(t, now - c.began);
  return now;
}
