// Threads, shared state and fused calls, for this package's Go and for the bridge's C.
#pragma once

#include <pthread.h>

#include "../../abi/abi.h"
#include "../../platform/platform.h"
#include "api.h"

// The gate. While it is closing, only threads that are inside a call may enter again.
enum { CPY_DOWN, CPY_OPEN, CPY_CLOSING, CPY_FINALISING, CPY_FORKED };
// On whose account a thread waits for the GIL.
enum { CPY_CALL, CPY_RETURN, CPY_CLOSE, CPY_CONSTRUCTOR, CPY_CLEANUP, CPY_ROLES };
// What a thread is doing.
enum { CPY_IDLE, CPY_WAITING, CPY_IN_PYTHON, CPY_OUTSIDE, CPY_OUTSIDE_HOLDING, CPY_PARKED };
// The counters of a thread. The first CPY_ROLES are the nanoseconds that it waited.
enum { CPY_RELEASED = CPY_ROLES, CPY_WRAPPERS, CPY_COUNTERS };

// Only its own thread writes a cpy_thread, so that no call touches a shared cache line.
typedef struct cpy_thread {
  int calls; // entries through the gate; stopping waits for these
  int depth; // bridge calls in progress, in either direction
  int quiet; // above zero while this thread releases queued references
  int destructing; // the part of quiet that is inside a destructor
  int interrupted; // KeyboardInterrupts aimed at it; other threads write this one
  int holds; // depth of jpy.hold_gil()
  struct cpy_lazy_call *lazy; // the call that keeps the GIL until it is nudged
  bool hears; // nudges reach it
  int64_t left; // when it last gave the GIL up while there was a queue
  int activity, role;
  int64_t since; // when the activity began
  int64_t counters[CPY_COUNTERS];
  int64_t *latency;
  pystate own_state; // the thread state that we made, if any
  uint32_t own_run;
  platform_span locals; // libpython's variables for this thread, once we have made it a state
  int tid;
  unsigned long ident;
  struct cpy_thread *next, *prev;
} cpy_thread;

typedef struct {
  int gate;
  uint32_t run;
  cpy_thread *stopper;
  int timing; // keep a histogram of call times
  int exact; // read the exact clock
  int64_t long_wait; // the nanoseconds from which a wait for the GIL is reported; 0 for never
  char apart[PLATFORM_CACHE_LINE];
  int64_t next_poll;
  abi_signals signals;
} cpy_shared;

extern cpy_shared cpy_state;
extern platform_image cpy_libpython;

#define CPY_LOAD(place) __atomic_load_n(&(place), __ATOMIC_RELAXED)
#define CPY_STORE(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELAXED)
// These are for a value that vouches for other memory. They cost nothing on x86-64, and arm64 needs them.
#define CPY_ACQUIRE(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define CPY_PUBLISH(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELEASE)

extern __thread cpy_thread *cpy_enrolled;
cpy_thread *cpy_enrol(void);
static inline cpy_thread *cpy_self(void) { return cpy_enrolled ? cpy_enrolled : cpy_enrol(); }
static inline void cpy_count(cpy_thread *t, int counter, int64_t n) { CPY_STORE(t->counters[counter], t->counters[counter] + n); }

static inline bool cpy_is_forked(void) { return CPY_LOAD(cpy_state.gate) == CPY_FORKED; }
// cpy_forked raises and returns true in a forked child, where Go and Java cannot run.
bool cpy_forked(void);
_Noreturn void cpy_end_forked_child(void);
// cpy_back_to_host passes on the result of Python code, or ends a child that the code has forked.
static inline pyobj cpy_back_to_host(pyobj result) {
  if (__builtin_expect(CPY_LOAD(cpy_state.gate) == CPY_FORKED, 0)) cpy_end_forked_child();
  return result;
}
static inline pyobj cpy_vectorcall(pyobj function, const pyobj *args, size_t count, pyobj keywords) {
  if (keywords || cpy_type(function) != cpy.Function)
    return cpy_back_to_host(PyObject_VectorcallDict(function, args, count, keywords));
  // A function written in Python needs none of the checks around that.
  typedef pyobj (*entry)(pyobj, const pyobj *, size_t, pyobj);
  CPY_GUARD;
  pyobj result =
      (*(entry *)(function + CPY_BODY(PyTypeObject_body, cpy.Function)->tp_vectorcall_offset))(function, args, count, 0);
  returned = true;
  return cpy_back_to_host(result);
}

bool cpy_has_gil(void);
bool cpy_is_own_thread(void);
void cpy_release(const pyobj *refs, size_t count);
bool cpy_close(pyobj ref, uint32_t run);

void cpy_threads_init(void);
void cpy_drop_own_state(void *thread);
void cpy_forget_own_states(void);
void cpy_set_gate(int gate);
uint32_t cpy_begin_run(void);
int cpy_list_threads(cpy_thread *to, int room);
void cpy_totals(int64_t *counters, int64_t *latency);

pyobj cpy_from_value(abi_value v);
abi_value cpy_classify_any(pyobj o);
// cpy_classify runs no Python code. Subclasses count as their built-in type.
static inline abi_value cpy_classify(pyobj o) {
  int overflow = 1;
  int64_t number = cpy_type(o) == cpy.Long ? cpy.PyLong_AsLongLongAndOverflow(o, &overflow) : 0;
  return overflow ? cpy_classify_any(o) : (abi_value){.kind = ABI_KIND_INT, .bits = number};
}
pyobj cpy_from_utf16(const uint16_t *text, ssize_t length);
ssize_t cpy_to_utf16(pyobj text, uint16_t to[ABI_TEXT_ROOM]);
pyobj cpy_call(pyobj name, const abi_value *values, int count);
pyobj cpy_take_error(void);

// A quick call is a whole call from Go in one crossing.
// Its values cross as single words: copying a struct that was just written in parts stalls the processor.
// Each byte of kinds, from the lowest, is the kind of an argument, up to the first zero.
enum { CPY_QUICK_ARGUMENTS = 4, CPY_RAISED = -1 - ABI_STATUS_STALE };
typedef struct {
  int64_t kind, bits;
} cpy_quick_result;
cpy_quick_result cpy_quick_call(uint64_t run, pyobj function, uint64_t kinds, int64_t a, int64_t b, int64_t c, int64_t d);

pyobj cpy_function(uintptr_t handle);
pyobj cpy_tuple(pyobj *items, ssize_t count, bool list);
void cpy_tuple_items(pyobj tuple, pyobj *to, ssize_t count);
void cpy_raise(pyobj exception);

typedef struct {
  pyobj wrapper_type, *referents;
  size_t count, room;
  ssize_t budget; // how many more references may be looked at
  pyobj skipped;
  bool all; // list every referent
  bool shallow; // leave a function's globals out
  bool watched; // a weak reference or a finaliser can get at the object
  ssize_t references;
  bool wrapper, borrows; // from 3.14 a generator also reports references that it does not own
} cpy_facts;
typedef struct {
  pyobj ref, callback;
} cpy_weakref;
void cpy_inspect(pyobj o, cpy_facts *f);
bool cpy_awaits_finaliser(pyobj o);
bool cpy_has_instance_dict(pyobj o);
cpy_weakref cpy_clear_weakref(pyobj o);
void cpy_watch_heap_listings(void);
void cpy_stop_others(bool stop);
pyobj cpy_local(pyobj frame, ssize_t index, pyobj name);

const char *cpy_bind(void *library);
int cpy_run_main(void);
void cpy_watch_arenas(void);
void cpy_fit_stack(void);
ssize_t cpy_refcount(pyobj o);
void cpy_share_reference(pyobj o);
static inline bool cpy_free_threaded(void) { return cpy.header > 2 * sizeof(pyobj); }
// cpy_share makes an owned reference fit for a handle, which any thread may release.
static inline pyobj cpy_share(pyobj o) {
  if (cpy_free_threaded() && o) cpy_share_reference(o);
  return o;
}

// scope.c
typedef struct {
  uintptr_t scope, frame;
} cpy_scope_mark;
typedef struct {
  cpy_scope_mark mark;
  bool direct; // no callback lies between the caller and the mark's maker
} cpy_scope_state;
cpy_scope_state cpy_scope(bool replace, cpy_scope_mark next);
bool cpy_close_all(const pyobj *refs, size_t count, uint32_t run);
