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
void cpy_hand_over(cpy_thread *t);

// admission.c
typedef struct {
  _Alignas(PLATFORM_CACHE_LINE) int contenders; // the threads that have been let in, and do not have the GIL yet
  int length;
  cpy_thread *latest; // the last of them to get it; only compared
  int64_t left; // the latest of the threads' own
} cpy_queue_state;
extern cpy_queue_state cpy_queue;
void cpy_await_turn(cpy_thread *t, int ahead);
void cpy_begin_turn(cpy_thread *t);
void cpy_admit(void);

CPY_INLINE bool cpy_is_over(void) {
  int gate = __atomic_load_n(&cpy_state.gate, __ATOMIC_SEQ_CST);
  return gate == CPY_DOWN || gate == CPY_FINALISING;
}

// By the coarse clock a short wait counts as one whole step or not at all, which is right on average.
CPY_INLINE int64_t cpy_now(void) { return platform_now(CPY_LOAD(cpy_state.exact)); }

CPY_INLINE void cpy_begin_wait(cpy_thread *t, int role, int64_t began) {
  CPY_STORE(t->role, role);
  CPY_STORE(t->since, began);
  CPY_STORE(t->activity, CPY_WAITING);
}

// cpy_end_wait returns the time.
CPY_INLINE int64_t cpy_end_wait(cpy_thread *t, int role, int64_t began) {
  enum { UNCONTENDED = 1000 }; // taking a free GIL costs fewer nanoseconds, and does not count as waiting
  int64_t now = cpy_now();
  if (now - began > UNCONTENDED) cpy_note_wait(t, role, now - began);
  return now;
}

// cpy_contend makes the thread a contender. It fails if the run has ended while the thread stood in the queue.
CPY_INLINE bool cpy_contend(cpy_thread *t, uint32_t run) {
  int ahead = __atomic_fetch_add(&cpy_queue.contenders, 1, __ATOMIC_SEQ_CST);
  if (ahead <= 0 && !CPY_LOAD(cpy_queue.length)) return true;
  cpy_await_turn(t, ahead);
  return !cpy_is_over() && run == CPY_LOAD(cpy_state.run);
}

CPY_INLINE void cpy_stop_contending(cpy_thread *t) {
  if (CPY_LOAD(cpy_queue.latest) != t) cpy_begin_turn(t);
  __atomic_fetch_sub(&cpy_queue.contenders, 1, __ATOMIC_SEQ_CST);
  if (__atomic_load_n(&cpy_queue.length, __ATOMIC_SEQ_CST)) cpy_admit();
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
  if (CPY_LOAD(t->lazy)) cpy_hand_over(t);
  cpy_crossing c = {.thread = t, .role = role, .was = t->activity};
  // The stopper closes the gate and then reads the counts, so one of us sees the other.
  __atomic_store_n(&t->calls, t->calls + 1, __ATOMIC_SEQ_CST);
  if ((c.refusal = cpy_refusal(t, run))) {
    CPY_STORE(t->calls, t->calls - 1);
    return c;
  }
  c.run = CPY_LOAD(cpy_state.run);
  pystate state = PyGILState_GetThisThreadState();
  c.now = c.began = cpy_now();
  if ((c.took = !state || state != cpy.current_state())) {
    // Others may be waiting for a call that is under way, or for cleanup, so those go round the queue.
    bool queues = !t->depth && role != CPY_CLEANUP && !cpy_free_threaded();
    cpy_begin_wait(t, role, c.began);
    if (queues && !cpy_contend(t, c.run)) {
      c.refusal = ABI_STATUS_SHUTTING_DOWN;
      CPY_STORE(t->activity, c.was);
      CPY_STORE(t->calls, t->calls - 1);
      return c;
    }
    if (state) PyEval_RestoreThread(state);
    else cpy_take_with_new_state(t);
    if (queues) cpy_stop_contending(t);
    c.now = cpy_end_wait(t, role, c.began);
  }
  t->depth++;
  CPY_STORE(t->activity, CPY_IN_PYTHON);
  return c;
}

CPY_INLINE void cpy_leave(cpy_crossing c) {
  cpy_thread *t = c.thread;
  t->depth--;
  if (c.role == CPY_CALL || c.role == CPY_CLOSE) cpy_tend(t, c.now);
  if (c.took) PyEval_SaveThread();
  if (CPY_LOAD(cpy_queue.length)) CPY_STORE(cpy_queue.left, t->left = platform_now(true));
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
    cpy_begin_wait(t, CPY_RETURN, now);
    // A daemon thread that outlives its run would wake in the next one on freed state.
    int gate = __atomic_load_n(&cpy_state.gate, __ATOMIC_ACQUIRE);
    bool over = gate == CPY_DOWN || (gate == CPY_FINALISING && t != CPY_LOAD(cpy_state.stopper));
    if (over || c.run != CPY_LOAD(cpy_state.run)) cpy_park();
    PyEval_RestoreThread(c.dropped);
    now = cpy_end_wait(t, CPY_RETURN, now);
  }
  t->depth--;
  CPY_STORE(t->activity, c.was);
  if (c.began) cpy_time_call(t, now - c.began);
  return now;
}
