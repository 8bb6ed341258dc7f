// A JNI library that uses CPython behind gojpy's back, as pyarrow or PyTorch may. It needs neither's headers.
#include <stdint.h>
#include <unistd.h>

int PyGILState_Check(void), PyGILState_Ensure(void), PyRun_SimpleString(const char *);
void PyGILState_Release(int);

uint8_t Java_Lazy_held(void *env, void *class) { return (void)env, (void)class, PyGILState_Check(); }

// It returns whether it had the GIL for as long as it had asked for it.
uint8_t Java_Lazy_usePython(void *env, void *class, int32_t micros) {
  (void)env, (void)class;
  int state = PyGILState_Ensure(), sound = 1;
  for (int i = 0; i < micros; i += 1000) sound &= (usleep(1000), PyGILState_Check());
  // The GIL may have been handed over just before. There is then no lazy call for inside() to run within.
  enum { HELD_ALREADY };
  if (micros && state == HELD_ALREADY) sound &= !PyRun_SimpleString("inside()") && PyGILState_Check();
  PyGILState_Release(state);
  return sound;
}
