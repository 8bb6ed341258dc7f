// Loads, creates and destroys the JVM, and attaches threads to it.
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

#include "_cgo_export.h"
#include "glue.h"

static JavaVM *_Atomic running;
static pthread_key_t attached_key;
static pthread_once_t attached_key_once = PTHREAD_ONCE_INIT;

// detach runs as a thread ends. Go may have torn its side of the thread down, so it must not enter Go.
static void detach(void *unused) {
  (void)unused;
  JavaVM *vm = running;
  if (vm != NULL) {
    platform_unblock_faults();
    GOJNI_VM(vm, DetachCurrentThread)(vm);
  }
}

static void make_attached_key(void) { pthread_key_create(&attached_key, detach); }

static jobject call_static(JNIEnv *env, jobject class, const char *name, const char *signature) {
  jmethodID method =
      GOJNI_FN(env, GetStaticMethodID, jmethodID, jobject, const char *, const char *)(env, class, name, signature);
  if (method == NULL) return NULL;
  jobject result = gojni_call(env, GOJNI_STATIC, 'L', class, method, NULL).l;
  return gojni_pending(env) ? NULL : result;
}

// set_context_loader leaves its local references, and any exception, to the caller.
static void set_context_loader(JNIEnv *env) {
  jobject threads = GOJNI_FN(env, FindClass, jobject, const char *)(env, "java/lang/Thread");
  if (threads == NULL) return;
  jobject loaders = GOJNI_FN(env, FindClass, jobject, const char *)(env, "java/lang/ClassLoader");
  if (loaders == NULL) return;
  jobject thread = call_static(env, threads, "currentThread", "()Ljava/lang/Thread;");
  if (thread == NULL) return;
  jvalue loader = {.l = call_static(env, loaders, "getSystemClassLoader", "()Ljava/lang/ClassLoader;")};
  if (loader.l == NULL) return;
  jmethodID set = GOJNI_FN(env, GetMethodID, jmethodID, jobject, const char *, const char *)(
      env, threads, "setContextClassLoader", "(Ljava/lang/ClassLoader;)V");
  if (set != NULL) gojni_call(env, GOJNI_VIRTUAL, 'V', thread, set, &loader);
}

static JNIEnv *attach(JavaVM *vm, bool daemon, const char *name) {
  // The JVM puts back, on detaching, the mask that it saw on attaching. Were that Go's working mask, a
  // pending SIGURG would reach a thread that Go has already given up, and kill the process.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  JNIEnv *env = NULL;
  JavaVMAttachArgs args = {JNI_VERSION_10, name, NULL};
  int how = daemon ? GOVM_AttachCurrentThreadAsDaemon : GOVM_AttachCurrentThread;
  jint status = GOJNI_AT(vm, how, jint, JNIEnv **, JavaVMAttachArgs *)(vm, &env, &args);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  if (status != 0) return NULL;
  platform_unblock_faults();

  pthread_once(&attached_key_once, make_attached_key);
  pthread_setspecific(attached_key, env);
  if (GOJNI_FN(env, PushLocalFrame, jint, jint)(env, 8) == 0) {
    set_context_loader(env);
    GOJNI_FN(env, PopLocalFrame, jobject, jobject)(env, NULL);
  }
  if (gojni_pending(env)) GOJNI_FN(env, ExceptionClear, void)(env);
  return env;
}

static inline JNIEnv *env_or_attach(bool daemon, const char *name) {
  JavaVM *vm = atomic_load_explicit(&running, memory_order_acquire);
  if (vm == NULL) return NULL;
  // Not cached: other JNI code in the process may detach the thread.
  JNIEnv *env;
  if (GOJNI_VM(vm, GetEnv, JNIEnv **, jint)(vm, &env, JNI_VERSION_10) == 0) return env;
  return attach(vm, daemon, name);
}

JNIEnv *gojni_env(void) { return env_or_attach(true, NULL); }
uintptr_t gojni_current(bool daemon, const char *name) { return (uintptr_t)env_or_attach(daemon, name); }
uintptr_t gojni_vm(void) { return (uintptr_t)running; }

uintptr_t gojni_find_vm(void *list_vms) {
  JavaVM *vm = NULL;
  jsize count = 0;
  return list_vms && ((jint (*)(JavaVM **, jsize, jsize *))list_vms)(&vm, 1, &count) == 0 && count > 0 ? (uintptr_t)vm : 0;
}

// gojni_attached returns this thread's JNIEnv, if it has one.
uintptr_t gojni_attached(uintptr_t vm) {
  uintptr_t env = 0;
  GOJNI_VM((JavaVM *)vm, GetEnv, uintptr_t *, jint)((JavaVM *)vm, &env, JNI_VERSION_10);
  return env;
}

void gojni_adopt(uintptr_t vm) { running = (JavaVM *)vm; }

void gojni_dump_threads(void *dump_all_stacks, uintptr_t env) { ((void (*)(uintptr_t, jobject))dump_all_stacks)(env, NULL); }

jint gojni_create(void *create_vm, JavaVMOption *options, jint count) {
  JavaVM *vm;
  JNIEnv *env;
  JavaVMInitArgs args = {JNI_VERSION_10, count, options, 0};
  return create_vm ? ((jint (*)(JavaVM **, JNIEnv **, JavaVMInitArgs *))create_vm)(&vm, &env, &args) : JNI_ERR;
}

static void *destroy(void *status) {
  JavaVM *vm = running;
  *(jint *)status = GOJNI_VM(vm, DestroyJavaVM)(vm);
  if (*(jint *)status == 0) running = NULL;
  return NULL;
}

jint gojni_destroy(void) {
  // Called on an attached daemon, JDK 17's DestroyJavaVM waits for one thread too few.
  jint status = JNI_ENOMEM;
  platform_on_new_thread(GOJNI_HELPER_STACK, destroy, &status);
  return status;
}

static void *run_main(void *handle) {
  gojniMain((uintptr_t)handle);
  // Detaching hands a pending exception to the thread's uncaught-exception handler.
  pthread_once(&attached_key_once, make_attached_key);
  pthread_setspecific(attached_key, NULL);
  detach(NULL);
  return NULL;
}

int gojni_run_main(size_t stack, uintptr_t handle) { return platform_on_new_thread(stack, run_main, (void *)handle); }
