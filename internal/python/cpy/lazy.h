// Keeping the GIL through a call into Java, for as long as the call is brief. lazy.go has the monitor.
#pragma once

#include "crossing.h"

// A pace is what has been seen of one method's calls. The GIL guards it.
typedef struct {
  int32_t brief; // calls, less CPY_TRIALS for each that was not
  int32_t backoff; // each step doubles the number that it takes to be trusted
} cpy_pace;
enum { CPY_TRIALS = 8, CPY_BRIEF_NANOS = 20000, CPY_LONG_RECORD = 10000 };
// One call in so many drops the GIL all the same, since a loop that is wholly in C never offers it to other threads.
enum { CPY_YIELD_EVERY = 1 << 19 };

typedef struct cpy_lazy_call {
  pystate state; // set if the call began with the GIL kept
  int ensured; // how deep the thread was in PyGILState_Ensure then
  bool handed; // the GIL has been given up since
  int64_t trial; // when the call began, if the GIL was dropped
} cpy_lazy_call;

// Only the holder of the GIL writes the first three, so one call at a time is lazy.
typedef struct {
  int64_t number; // odd during a call
  cpy_thread *thread;
  int tid;
  int watched; // the monitor is awake
  size_t ensured_at; // the offset of gilstate_counter in a thread state
} cpy_lazy_shared;
extern cpy_lazy_shared cpy_lazy;

bool cpy_prepare_lazy(cpy_thread *t);
void cpy_wake_monitor(void);
void cpy_slow_pace(cpy_pace *pace);

CPY_INLINE int cpy_ensured(pystate state) { return CPY_LOAD(*(int *)(state + cpy_lazy.ensured_at)); }

// cpy_drop_lazily is cpy_drop, but keeps the GIL if the method has been brief. It needs a build that has a GIL.
CPY_INLINE cpy_crossing cpy_drop_lazily(const cpy_pace *pace, cpy_lazy_call *call) {
  cpy_thread *t = cpy_self();
  int64_t number = CPY_LOAD(cpy_lazy.number); // odd if another library runs Python inside a lazy call
  bool keep = pace->brief >= CPY_TRIALS << pace->backoff && pace->brief & (CPY_YIELD_EVERY - 1) && !(number & 1) &&
              (t->hears || cpy_prepare_lazy(t));
  cpy_crossing c = cpy_drop(keep);
  if (!keep) {
    *call = (cpy_lazy_call){.trial = platform_now(true)};
    return c;
  }
  pystate state = cpy.current_state();
  *call = (cpy_lazy_call){.state = state, .ensured = cpy_ensured(state)};
  CPY_STORE(cpy_lazy.thread, t);
  CPY_STORE(cpy_lazy.tid, t->tid);
  __atomic_store_n(&t->lazy, call, __ATOMIC_RELEASE);
  // The monitor clears its flag and then reads the number, so one of us sees the other.
  __atomic_store_n(&cpy_lazy.number, number + 1, __ATOMIC_SEQ_CST);
  if (!__atomic_load_n(&cpy_lazy.watched, __ATOMIC_SEQ_CST)) cpy_wake_monitor();
  return c;
}

CPY_INLINE int64_t cpy_retake_lazily(cpy_crossing c, cpy_pace *pace, cpy_lazy_call *call) {
  bool brief = !call->state && platform_now(true) - call->trial < CPY_BRIEF_NANOS;
  if (call->state) {
    CPY_STORE(c.thread->lazy, NULL);
    __atomic_signal_fence(__ATOMIC_SEQ_CST); // from here on the handler does nothing
    if ((brief = !CPY_LOAD(call->handed))) CPY_STORE(cpy_lazy.number, CPY_LOAD(cpy_lazy.number) + 1);
    else c.dropped = call->state;
  }
  int64_t now = cpy_retake(c);
  if (brief) pace->brief = pace->brief < INT32_MAX ? pace->brief + 1 : 1 << 30;
  else if (call->state) cpy_slow_pace(pace);
  else pace->brief = pace->brief > CPY_TRIALS ? pace->brief - CPY_TRIALS : 0;
  return now;
}
