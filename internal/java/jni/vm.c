// Loads, creates and destroys the JVM, and attaches threads to it.
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

#include "_cgo_export.h"
#include "glue.h"

static JavaVM *_Atomic running;
static pthread_key_t attached_key;
static pthread_once_t attached_key_once = PTHREAD_ONCE_INIT;

bool (*gojni_in_foreground)(void);

static _Atomic uintptr_t context_loader;
void gojni_set_context_loader(uintptr_t loader) { context_loader = loader; }

// Where this thread's java.lang.Thread says whether it is a daemon, if that differs from what the JVM counts it as.
static __thread struct {
  jobject holder;
  jfieldID field;
} daemon_flag;

static void set_daemon_flag(JNIEnv *env, jboolean value) {
  GOJNI_AT(env, GOJNI_SetObjectField + 1, void, jobject, jfieldID, jboolean)(env, daemon_flag.holder, daemon_flag.field, value);
}

static jfieldID find_field(JNIEnv *env, jobject object, const char *name, const char *type) {
  jobject class = GOJNI_FN(env, GetObjectClass, jobject, jobject)(env, object);
  jfieldID field = GOJNI_FN(env, GetFieldID, jfieldID, jobject, const char *, const char *)(env, class, name, type);
  if (field == NULL) GOJNI_FN(env, ExceptionClear, void)(env);
  return field;
}

// A new Java thread is a daemon if its maker's flag says so. Only the flag changes here: if the JVM counted this
// thread too, DestroyJavaVM would wait for it, and no other thread can detach it.
static void clear_daemon_flag(JNIEnv *env, jobject thread) {
  jfieldID inner = find_field(env, thread, "holder", "Ljava/lang/Thread$FieldHolder;"); // from JDK 19
  jobject holder = inner ? GOJNI_FN(env, GetObjectField, jobject, jobject, jfieldID)(env, thread, inner) : thread;
  if (holder == NULL || !(daemon_flag.field = find_field(env, holder, "daemon", "Z"))) return;
  if ((daemon_flag.holder = GOJNI_FN(env, NewGlobalRef, jobject, jobject)(env, holder))) set_daemon_flag(env, false);
}

// The JVM reads the flag again as the thread detaches, to know which count to lower.
static void restore_daemon_flag(JavaVM *vm) {
  JNIEnv *env;
  if (daemon_flag.holder && GOJNI_VM(vm, GetEnv, JNIEnv **, jint)(vm, &env, JNI_VERSION_10) == 0) {
    set_daemon_flag(env, true);
    GOJNI_FN(env, DeleteGlobalRef, void, jobject)(env, daemon_flag.holder);
  }
  daemon_flag.holder = NULL;
}

// detach runs as a thread ends. Go may have torn its side of the thread down, so it must not enter Go.
static void detach(void *unused) {
  (void)unused;
  JavaVM *vm = running;
  if (vm != NULL) {
    platform_unblock_faults();
    restore_daemon_flag(vm);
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

// prepare_thread leaves its local references, and any exception, to the caller.
static void prepare_thread(JNIEnv *env, bool foreground) {
  jobject threads = GOJNI_FN(env, FindClass, jobject, const char *)(env, "java/lang/Thread");
  if (threads == NULL) return;
  jobject loaders = GOJNI_FN(env, FindClass, jobject, const char *)(env, "java/lang/ClassLoader");
  if (loaders == NULL) return;
  jobject thread = call_static(env, threads, "currentThread", "()Ljava/lang/Thread;");
  if (thread == NULL) return;
  if (foreground) clear_daemon_flag(env, thread);
  jvalue loader = {.j = context_loader};
  if (loader.l == NULL) loader.l = call_static(env, loaders, "getSystemClassLoader", "()Ljava/lang/ClassLoader;");
  if (loader.l == NULL) return;
  jmethodID set = GOJNI_FN(env, GetMethodID, jmethodID, jobject, const char *, const char *)(
      env, threads, "setContextClassLoader", "(Ljava/lang/ClassLoader;)V");
  if (set != NULL) gojni_call(env, GOJNI_VIRTUAL, 'V', thread, set, &loader);
}

typedef struct {
  JavaVM *vm;
  int how;
  JavaVMAttachArgs args;
  JNIEnv *env;
} attachment;

static void attach_now(void *argument) {
  attachment *a = argument;
  if (GOJNI_AT(a->vm, a->how, jint, JNIEnv **, JavaVMAttachArgs *)(a->vm, &a->env, &a->args) != 0) a->env = NULL;
}

static JNIEnv *attach(JavaVM *vm, bool daemon, const char *name) {
  // The JVM puts back, on detaching, the mask that it saw on attaching. Were that Go's working mask, a
  // pending SIGURG would reach a thread that Go has already given up, and kill the process.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  attachment a = {vm, daemon ? GOVM_AttachCurrentThreadAsDaemon : GOVM_AttachCurrentThread, {JNI_VERSION_10, name, NULL}, NULL};
  platform_with_settled_stack(attach_now, &a);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  JNIEnv *env = a.env;
  if (env == NULL) return NULL;
  platform_unblock_faults();

  pthread_once(&attached_key_once, make_attached_key);
  pthread_setspecific(attached_key, env);
  if (GOJNI_FN(env, PushLocalFrame, jint, jint)(env, 16) == 0) {
    prepare_thread(env, daemon && gojni_in_foreground && gojni_in_foreground());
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
