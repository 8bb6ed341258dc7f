// Lets CPython 3.12 free objects of an earlier run.
//
// Modules such as datetime, decimal and ctypes keep objects from one run to the next. 3.12 forgets
// its arenas when it starts again, takes such an object for one of malloc's, and aborts.
#include <stdlib.h>
#include <string.h>

#include "cpy.h"

enum { ARENA = 1 << 20, LARGEST_BLOCK = 512, RAW_DOMAIN = 0 };

typedef struct {
  void *context, *(*allocate)(void *, size_t), (*free)(void *, void *, size_t);
} arena_allocator;
typedef struct {
  void *context, *malloc, *calloc, *(*realloc)(void *, void *, size_t), (*free)(void *, void *);
} raw_allocator;
typedef struct { size_t count; uintptr_t starts[]; } arena_list;

static arena_allocator arenas;
static raw_allocator raw;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static arena_list *mapped;
static arena_list *_Atomic forgotten; // sorted, and never changed or freed, so it needs no lock

static void *allocate_arena(void *context, size_t size) {
  void *start = arenas.allocate(context, size);
  if (!start || size != ARENA) return start;
  pthread_mutex_lock(&lock);
  arena_list *longer = realloc(mapped, sizeof *mapped + (mapped->count + 1) * sizeof start);
  if (longer) (mapped = longer)->starts[longer->count++] = (uintptr_t)start;
  pthread_mutex_unlock(&lock);
  return start;
}

static void free_arena(void *context, void *start, size_t size) {
  if (size == ARENA) {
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
  return address < start ? -1 : address - start >= ARENA;
}

// room returns how many bytes of a forgotten arena lie from block on, or 0 if it is in none.
static size_t room(void *block) {
  arena_list *list = forgotten;
  uintptr_t address = (uintptr_t)block, *start = bsearch(&address, list->starts, list->count, sizeof address, compare);
  return start ? *start + ARENA - address : 0;
}

static void free_block(void *context, void *block) {
  if (!room(block)) raw.free(context, block);
}

static void *resize_block(void *context, void *block, size_t size) {
  size_t old = room(block);
  void *moved = raw.realloc(context, old ? NULL : block, size);
  if (old > LARGEST_BLOCK) old = LARGEST_BLOCK;
  if (old && moved) memcpy(moved, block, old < size ? old : size);
  return moved;
}

// cpy_watch_arenas is called between pre-initialisation, which resets the allocators, and the rest.
void cpy_watch_arenas(void) {
  if (strncmp(Py_GetVersion(), "3.12.", 5) != 0 || (!mapped && !(mapped = calloc(1, sizeof *mapped)))) return;
  arena_allocator found;
  PyObject_GetArenaAllocator(&found);
  if (found.free != free_arena) {
    arenas = found;
    PyObject_SetArenaAllocator(&(arena_allocator){found.context, allocate_arena, free_arena});
  }
  size_t bytes = sizeof *mapped + mapped->count * sizeof(uintptr_t);
  arena_list *copy = mapped->count ? malloc(bytes) : NULL;
  if (!copy) return;
  memcpy(copy, mapped, bytes);
  qsort(copy->starts, copy->count, sizeof(uintptr_t), compare);
  forgotten = copy;
  raw_allocator current;
  PyMem_GetAllocator(RAW_DOMAIN, &current);
  if (current.free != free_block) {
    raw = current;
    PyMem_SetAllocator(RAW_DOMAIN, &(raw_allocator){raw.context, raw.malloc, raw.calloc, resize_block, free_block});
  }
}
