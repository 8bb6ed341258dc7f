// Remembers which outermost Frame may use this thread's local references.
#include "glue.h"

static __thread uint64_t current_owner;

uint64_t gojvm_owner(void) { return current_owner; }

uint64_t gojvm_swap_owner(uint64_t owner) {
	uint64_t previous = current_owner;
	current_owner = owner;
	return previous;
}
