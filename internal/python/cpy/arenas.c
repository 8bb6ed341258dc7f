// Lets CPython 3.12 free objects of an earlier run.
//
// Modules such as datetime, decimal and ctypes keep objects from one run to the next. 3.12 forgets
// its arenas when it starts again, takes such an object for one of malloc's, and aborts.
#include <stdlib.h>
#include <string.h>

#include "cpy.h"

typedef struct {
  size_t count;
  uintptr_t starts[];
} arena_list;

static PyObjectArenaAllocator arenas;
static PyMemAllocatorEx raw;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static arena_list *mapped;
static arena_list *_Atomic forgotten; // sorted, and never changed or freed, so it needs no lock

static void *allocate_arena(void *context, size_t size) {
  void *start = arenas.alloc(context, size);
  if (!start || size != ARENA_SIZE) return start;
  pthread_mutex_lock(&lock);
  arena_list *longer = realloc(mapped, sizeof *mapped + (mapped->count + 1) * sizeof start);
  if (longer) (mapped = longer)->starts[longer->count++] = (uintptr_t)start;
  pthread_mutex_unlock(&lock);
  return start;
}

static void free_arena(void *context, void *start, size_t size) {
  if (size == ARENA_SIZE) {
    pthread_mutex_lock(&lock);
    size_t i = mapped->count;
    while (i > 0 && mapped->starts[i - 1] != (uintptr_t)start) i--;
    if (i > 0) mapped->starts[i - 1] = mapped->starts[--mapped->count];
    pthread_mutex_unlock(&lock);
  }
  arenas.free(context, start, size);
}

static int compare(const void *key, const void *item) {
  uintptr_t address = *(const uintptr_t *)key, start = *(const uintptr_t *)item;
  return address < start ? -1 : address - start >= ARENA_SIZE;
}

// room returns how many bytes of a forgotten arena lie from block on, or 0 if it is in none.
static size_t room(void *block) {
  arena_list *list = forgotten;
  uintptr_t address = (uintptr_t)block, *start = bsearch(&address, list->starts, list->count, sizeof address, compare);
  return start ? *start + ARENA_SIZE - address : 0;
}

static void free_block(void *context, void *block) {
  if (!room(block)) raw.free(context, block);
}

static void *resize_block(void *context, void *block, size_t size) {
  size_t old = room(block);
  void *moved = raw.realloc(context, old ? NULL : block, size);
  if (old > SMALL_REQUEST_THRESHOLD) old = SMALL_REQUEST_THRESHOLD;
  if (old && moved) memcpy(moved, block, old < size ? old : size);
  return moved;
}

// cpy_watch_arenas is called between pre-initialisation, which resets the allocators, and the rest.
void cpy_watch_arenas(void) {
  if (strncmp(Py_GetVersion(), "3.12.", 5) != 0 || (!mapped && !(mapped = calloc(1, sizeof *mapped)))) return;
  PyObjectArenaAllocator found;
  PyObject_GetArenaAllocator(&found);
  if (found.free != free_arena) {
    arenas = found;
    PyObject_SetArenaAllocator(&(PyObjectArenaAllocator){found.ctx, allocate_arena, free_arena});
  }
  size_t bytes = sizeof *mapped + mapped->count * sizeof(uintptr_t);
  arena_list *copy = mapped->count ? malloc(bytes) : NULL;
  if (!copy) return;
  memcpy(copy, mapped, bytes);
  qsort(copy->starts, copy->count, sizeof(uintptr_t), compare);
  forgotten = copy;
  PyMemAllocatorEx current;
  PyMem_GetAllocator(PYMEM_DOMAIN_RAW, &current);
  if (current.free != free_block) {
    raw = current;
    PyMem_SetAllocator(PYMEM_DOMAIN_RAW, &(PyMemAllocatorEx){raw.ctx, raw.malloc, raw.calloc, resize_block, free_block});
  }
}
