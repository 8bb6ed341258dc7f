// Remembers which py.Scope is open on this thread, and closes its handles.
#include "crossing.h"

static __thread cpy_scope_mark current;

// cpy_scope returns the thread's mark, after which it puts next in its place if told to. A mark without a
// frame gets this call's. All calls of one goroutine run at one place on the thread's C stack, and those
// inside a callback further down: that tells them apart, provided that all come through this one function.
cpy_scope_state cpy_scope(bool replace, cpy_scope_mark next) {
  uintptr_t here = (uintptr_t)__builtin_frame_address(0);
  cpy_scope_state state = {current, current.frame == here};
  if (replace) current = (cpy_scope_mark){next.scope, next.frame ? next.frame : here};
  return state;
}

// cpy_close_all is cpy_close for many references.
bool cpy_close_all(const pyobj *refs, size_t count, uint32_t run) {
  cpy_crossing c = cpy_enter(CPY_CLOSE, run);
  if (c.refusal) return false;
  for (size_t i = 0; i < count; i++) {
    Py_DecRef(refs[i]);
    cpy_count(c.thread, CPY_RELEASED, 1);
  }
  cpy_leave(c);
  return true;
}
