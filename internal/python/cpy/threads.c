// One record per OS thread, and what happens to it when the thread ends or the process forks.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "crossing.h"

__thread cpy_thread *cpy_enrolled;
static pthread_key_t exit_key;

// The lock guards the list and the totals. It is taken when threads begin and end, never per call.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static cpy_thread *threads;
static int64_t ended_counters[CPY_COUNTERS], ended_latency[ABI_BUCKETS];

static void thread_ended(void *argument);
static void make_exit_key(void) { pthread_key_create(&exit_key, thread_ended); }
static pthread_once_t exit_key_once = PTHREAD_ONCE_INIT;

// A thread may get here before Python is loaded, only to be refused.
cpy_thread *cpy_enrol(void) {
  pthread_once(&exit_key_once, make_exit_key);
  enum { LINE = PLATFORM_CACHE_LINE, SIZE = (sizeof(cpy_thread) + LINE - 1) / LINE * LINE };
  cpy_thread *t = aligned_alloc(LINE, SIZE);
  if (!t) abort();
  memset(t, 0, SIZE);
  t->tid = platform_thread_id();
  t->ident = (unsigned long)pthread_self();
  pthread_setspecific(exit_key, t);
  pthread_mutex_lock(&lock);
  if ((t->next = threads)) threads->prev = t;
  threads = t;
  pthread_mutex_unlock(&lock);
  return cpy_enrolled = t;
}

static void add_up(cpy_thread *t, int64_t *counters, int64_t *latency) {
  for (int i = 0; i < CPY_COUNTERS; i++) counters[i] += CPY_LOAD(t->counters[i]);
  int64_t *own = __atomic_load_n(&t->latency, __ATOMIC_ACQUIRE);
  for (int i = 0; latency && own && i < ABI_BUCKETS; i++) latency[i] += CPY_LOAD(own[i]);
}

// A dying thread clears its own state if it can. That is faster, and a free-threaded build frees the spare objects only
// of the thread that clears a state, each of which would keep a page. One of Go's cannot: a destructor may call Go.
void cpy_drop_own_state(void *thread) {
  cpy_thread *t = thread;
  if (!t->own_state || t->calls || t->depth || platform_faults_blocked()) return; // inside a call, this is exit()
  if (t->own_run != CPY_LOAD(cpy_state.run) || PyGILState_GetThisThreadState() != t->own_state) return;
  cpy_crossing c = cpy_enter(CPY_CLEANUP, t->own_run);
  if (c.refusal) return;
  if (c.took) {
    PyThreadState_Clear(t->own_state);
    PyThreadState_DeleteCurrent();
    t->own_state = 0;
    c.took = false;
  }
  cpy_leave(c);
}

// Frees the spare objects of an ended thread. It clears an empty state in that thread's name, which runs no destructor.
static void free_spares(pystate dead) {
  pystate empty = PyThreadState_New(PyInterpreterState_Get());
  if (!empty) return;
  pystate own = PyThreadState_Swap(dead);
  PyThreadState_Clear(empty);
  PyThreadState_Swap(own);
  PyThreadState_Delete(empty);
}

// If CPython's own key is cleared before our destructor runs, the dying thread cannot
// delete its state. Nor can a long-lived one: from 3.12, deleting another thread's state
// unbinds its own. So a thread is made for the purpose.
static void *bury(void *argument) {
  cpy_thread *dead = argument;
  platform_unblock_faults(); // destructors may call Java

  cpy_crossing c = cpy_enter(CPY_CLEANUP, dead->own_run);
  if (c.refusal) return NULL;
  pystate own = c.thread->own_state;
  c.thread->own_state = 0;
  if (cpy_free_threaded()) free_spares(dead->own_state);
  PyThreadState_Clear(dead->own_state);
  PyThreadState_Clear(own);
  PyThreadState_Delete(dead->own_state);
  PyThreadState_DeleteCurrent();
  c.took = false;
  cpy_leave(c);
  return NULL;
}

// This runs after Go has let go of the thread. One that Go made must not enter it again.
static void thread_ended(void *argument) {
  cpy_thread *t = argument;
  if (t->own_state && CPY_LOAD(cpy_state.gate) == CPY_OPEN) cpy_drop_own_state(t);
  pthread_t undertaker;
  if (t->own_state && t->own_run == CPY_LOAD(cpy_state.run) && CPY_LOAD(cpy_state.gate) == CPY_OPEN &&
      pthread_create(&undertaker, NULL, bury, t) == 0) {
    pthread_join(undertaker, NULL);
  }
  pthread_mutex_lock(&lock);
  add_up(t, ended_counters, ended_latency);
  *(t->prev ? &t->prev->next : &threads) = t->next;
  if (t->next) t->next->prev = t->prev;
  pthread_mutex_unlock(&lock);
  cpy_enrolled = NULL;
  free(t->latency);
  free(t);
}

// From 3.15 a thread finds its state through a thread-local variable, which finalising clears only on its own thread.
// In the next run each other thread would take up a freed state, and no function resets that. So this does.
void cpy_forget_own_states(void) {
  pthread_mutex_lock(&lock);
  for (cpy_thread *t = threads; t; t = t->next) {
    pystate own = CPY_LOAD(t->own_state);
    for (pystate *word = (pystate *)t->locals.start; own && (uintptr_t)(word + 1) <= t->locals.end; word++) {
      if (CPY_LOAD(*word) == own) CPY_STORE(*word, 0);
    }
  }
  pthread_mutex_unlock(&lock);
}

static void before_fork(void) { pthread_mutex_lock(&lock); }
static void in_parent(void) { pthread_mutex_unlock(&lock); }
static void in_child(void) {
  pthread_mutex_unlock(&lock);
  cpy_state.gate = CPY_FORKED;
}

// Keys end in the order in which they were made, so ours comes before CPython's, unless Python was there first.
void cpy_threads_init(void) {
  pthread_once(&exit_key_once, make_exit_key);
  pthread_atfork(before_fork, in_parent, in_child);
}

void cpy_park(void) {
  CPY_STORE(cpy_self()->activity, CPY_PARKED);
  for (;;) pause();
}

// cpy_list_threads copies what fits of the records, and returns how many there are.
int cpy_list_threads(cpy_thread *to, int room) {
  int count = 0;
  pthread_mutex_lock(&lock);
  for (cpy_thread *t = threads; t; t = t->next, count++) {
    if (count >= room) continue;
    to[count] = (cpy_thread){.calls = __atomic_load_n(&t->calls, __ATOMIC_SEQ_CST),
                             .destructing = CPY_LOAD(t->destructing),
                             .counters[CPY_RELEASED] = CPY_LOAD(t->counters[CPY_RELEASED]),
                             .activity = CPY_LOAD(t->activity),
                             .role = CPY_LOAD(t->role),
                             .since = CPY_LOAD(t->since),
                             .tid = t->tid,
                             .ident = t->ident};
  }
  pthread_mutex_unlock(&lock);
  return count;
}

// cpy_totals sums over living and ended threads. latency may be NULL.
void cpy_totals(int64_t *counters, int64_t *latency) {
  pthread_mutex_lock(&lock);
  memcpy(counters, ended_counters, sizeof ended_counters);
  if (latency) memcpy(latency, ended_latency, sizeof ended_latency);
  for (cpy_thread *t = threads; t; t = t->next) add_up(t, counters, latency);
  pthread_mutex_unlock(&lock);
}
