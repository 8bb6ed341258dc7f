// Threads.
#define _GNU_SOURCE
#include <pthread.h>
#include <unistd.h>

#include "platform.h"

int platform_thread_id(void) { return gettid(); }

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
