// Threads.
#define _GNU_SOURCE
#include <pthread.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "platform.h"

int platform_thread_id(void) { return syscall(SYS_gettid); }

// platform_stack_size returns that of the calling thread, or 0 if it is unknown.
size_t platform_stack_size(void) {
  pthread_attr_t attributes;
  size_t size = 0;
  if (pthread_getattr_np(pthread_self(), &attributes)) return 0;
  pthread_attr_getstacksize(&attributes, &size);
  pthread_attr_destroy(&attributes);
  return size;
}

// platform_on_new_thread runs work to its end on a thread of its own, and returns an errno.
int platform_on_new_thread(size_t stack, void *(*work)(void *), void *argument) {
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  pthread_attr_setguardsize(&attributes, 0); // the JVM lays its own guard pages
  int error = pthread_attr_setstacksize(&attributes, stack);
  if (error == 0) error = pthread_create(&thread, &attributes, work, argument);
  pthread_attr_destroy(&attributes);
  return error != 0 ? error : pthread_join(thread, NULL);
}

// platform_with_settled_stack runs work that lays guard pages at the end of this thread's stack. The first thread's
// stack grows on demand and may have no end, so for that one this sets an end and maps all up to it.
void platform_with_settled_stack(void (*work)(void *), void *argument) {
  enum { MOST = 1 << 30 }; // as for -Xss
  struct rlimit limit;
  if (platform_thread_id() != getpid() || getrlimit(RLIMIT_STACK, &limit)) return work(argument);
  if (limit.rlim_cur > MOST) setrlimit(RLIMIT_STACK, &(struct rlimit){MOST, limit.rlim_max});
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
    void *end;
    size_t size;
    pthread_attr_getstack(&attributes, &end, &size);
    pthread_attr_destroy(&attributes);
    // A write by the kernel grows the stack. Where it cannot, that is an error and not a fault.
    syscall(SYS_getrlimit, RLIMIT_STACK, end);
  }
  work(argument);
  if (limit.rlim_cur > MOST) setrlimit(RLIMIT_STACK, &limit);
}

extern int __cxa_thread_atexit_impl(void (*work)(void *), void *argument, void *library);
extern void *__dso_handle;

// platform_before_thread_keys_end has work run as this thread ends or calls exit, while its pthread keys still hold.
void platform_before_thread_keys_end(void (*work)(void *), void *argument) {
  __cxa_thread_atexit_impl(work, argument, &__dso_handle);
}
