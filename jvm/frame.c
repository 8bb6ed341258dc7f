// Remembers which outermost Frame may use this thread's local references.
#include "glue.h"

static __thread gojvm_hold current;

uint64_t gojvm_owner(void) { return current.id; }

// gojvm_take begins a hold, which joins the family of the one that it returns unless it is apart.
gojvm_hold gojvm_take(uint64_t id, int apart) {
  gojvm_hold previous = current;
  current = (gojvm_hold){id, apart || previous.id == 0 ? id : previous.family};
  return previous;
}

void gojvm_restore(gojvm_hold previous) { current = previous; }
