// A fair queue in front of the GIL. Each thread that waits inside CPython wakes every 5 ms and forces a switch, so
// hundreds of them leave no time for work; and a thread that comes straight back can keep the others out for ever.
//
// A place counts only until its thread has the GIL. So the queue moves whenever the GIL does, whatever calls wait for.
#include <semaphore.h>

#include "crossing.h"

cpy_queue_state cpy_queue;

typedef struct waiter {
  struct waiter *next;
  sem_t called;
} waiter;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static waiter *first, **last = &first;

// The rest only steers speed and fairness, so a lost update does no harm.

// Changing threads costs as much as a hundred small calls, so the latest thread may come back for a turn.
static int64_t turn_began;
static int returns; // in this turn
// How many should contend while there is a queue. One is best for threads in tight loops, since each release of the
// GIL wakes a contender. Many are best if threads make one call each, or share the GIL with one that computes.
static int room = 1;

enum { MOST_CONTENDERS = 16, STREAK = 4 };
// In nanoseconds. Turns are so short that all in the queue have one within a round.
enum { LONGEST_TURN = 5000000, ROUND = 150000000, TIGHT_LOOP = 5000, NAP = 50000, LONG_HOLD = 4000000 };

static bool turn_lasts(void) {
  int64_t share = ROUND / (1 + CPY_LOAD(cpy_queue.length));
  return platform_now(true) - CPY_LOAD(turn_began) < (share < LONGEST_TURN ? share : LONGEST_TURN);
}

static bool has_room(void) {
  int contenders = __atomic_load_n(&cpy_queue.contenders, __ATOMIC_SEQ_CST);
  // Once the interpreter is being finalised the contenders may never move again, so all are sent away.
  return (contenders < CPY_LOAD(room) && contenders < MOST_CONTENDERS) || cpy_is_over();
}

void cpy_admit(void) {
  while (__atomic_load_n(&cpy_queue.length, __ATOMIC_SEQ_CST) && has_room()) {
    pthread_mutex_lock(&lock);
    waiter *w = first;
    if (w) {
      if (!(first = w->next)) last = &first;
      __atomic_fetch_add(&cpy_queue.contenders, 1, __ATOMIC_SEQ_CST);
      __atomic_fetch_sub(&cpy_queue.length, 1, __ATOMIC_SEQ_CST);
    }
    pthread_mutex_unlock(&lock);
    if (w) sem_post(&w->called);
  }
}

// cpy_begin_turn is for a thread that has just got the GIL after another.
void cpy_begin_turn(cpy_thread *t) {
  bool held_up = CPY_LOAD(cpy_queue.length) && platform_now(true) - CPY_LOAD(cpy_queue.left) >= LONG_HOLD;
  if (held_up) CPY_STORE(room, 4 * MOST_CONTENDERS); // it takes a while to shrink
  CPY_STORE(returns, 0);
  CPY_STORE(cpy_queue.latest, t);
}

static bool may_contend(cpy_thread *t, int ahead) {
  if (CPY_LOAD(cpy_queue.latest) != t) return !CPY_LOAD(cpy_queue.length) && ahead < MOST_CONTENDERS;
  if (!CPY_LOAD(returns)) CPY_STORE(turn_began, platform_now(true));
  CPY_STORE(returns, CPY_LOAD(returns) + 1);
  return turn_lasts();
}

// cpy_await_turn is for a thread that has counted itself as a contender, and found others.
void cpy_await_turn(cpy_thread *t, int ahead) {
  if (may_contend(t, ahead)) return;
  int before = CPY_LOAD(room);
  bool shrink = before > MOST_CONTENDERS || platform_now(true) - t->left < TIGHT_LOOP;
  CPY_STORE(room, shrink ? before - (before > 1) : before + (before < MOST_CONTENDERS));

  waiter self = {0};
  sem_init(&self.called, 0, 0);
  pthread_mutex_lock(&lock);
  *last = &self, last = &self.next;
  __atomic_fetch_add(&cpy_queue.length, 1, __ATOMIC_SEQ_CST);
  pthread_mutex_unlock(&lock);
  // A contender lowers the count and then reads the length, so any that is left will call the next thread.
  if (__atomic_sub_fetch(&cpy_queue.contenders, 1, __ATOMIC_SEQ_CST) <= 0 || cpy_is_over()) cpy_admit();
  while (sem_wait(&self.called)) continue;
  sem_destroy(&self.called);
  if (CPY_LOAD(cpy_queue.latest) == t) CPY_STORE(returns, 0);

  // A tight loop is left alone until it stops or its turn ends.
  for (int seen = STREAK - 1; CPY_LOAD(room) == 1 && CPY_LOAD(returns) > seen && turn_lasts();) {
    seen = CPY_LOAD(returns);
    nanosleep(&(struct timespec){0, NAP}, NULL);
  }
}
