// Loads, creates and destroys the JVM, and attaches threads to it.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

#include "_cgo_export.h"
#include "glue.h"

enum { VERSION = 0x000a0000, FAILED = -1, NO_MEMORY = -4 };
enum { VM_DESTROY = 3, VM_ATTACH = 4, VM_DETACH = 5, VM_GET_ENV = 6, VM_ATTACH_DAEMON = 7 };
enum { HELPER_STACK = 8 << 20 };

#define VM_FN(vm, index, ...) ((jint(*)(JavaVM *, ##__VA_ARGS__))(*(vm))[index])

typedef struct {
	jint version, count;
	gojni_option *options;
	jboolean ignore_unrecognized;
} init_args;

typedef struct {
	jint version;
	const char *name;
	jobject group;
} attach_args;

static void *_Atomic library;
static JavaVM *_Atomic running;
static pthread_key_t attached_key;
static pthread_once_t attached_key_once = PTHREAD_ONCE_INIT;
static __thread int is_main_thread;

// unblock_faults lets through the signals that Java code raises in its ordinary work.
static void unblock_faults(void) {
	sigset_t faults;
	sigemptyset(&faults);
	sigaddset(&faults, SIGSEGV);
	sigaddset(&faults, SIGBUS);
	sigaddset(&faults, SIGFPE);
	sigaddset(&faults, SIGILL);
	pthread_sigmask(SIG_UNBLOCK, &faults, NULL);
}

// detach runs as a thread ends. Go may have torn its side of the thread down, so it must not enter Go.
static void detach(void *unused) {
	(void)unused;
	JavaVM *vm = running;
	if (vm != NULL) {
		unblock_faults();
		VM_FN(vm, VM_DETACH)(vm);
	}
}

static void make_attached_key(void) { pthread_key_create(&attached_key, detach); }

static jobject call_static(JNIEnv *env, jobject class, const char *name, const char *signature) {
	jmethodID method = GOJNI_FN(env, GetStaticMethodID, jmethodID, jobject, const char *, const char *)(env, class, name, signature);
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
	jmethodID set = GOJNI_FN(env, GetMethodID, jmethodID, jobject, const char *, const char *)(env, threads, "setContextClassLoader", "(Ljava/lang/ClassLoader;)V");
	if (set != NULL) gojni_call(env, GOJNI_VIRTUAL, 'V', thread, set, &loader);
}

static JNIEnv *attach(JavaVM *vm, int how, const char *name) {
	// The JVM puts back, on detaching, the mask that it saw on attaching. Were that Go's working mask, a
	// pending SIGURG would reach a thread that Go has already given up, and kill the process.
	sigset_t all, before;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	JNIEnv *env = NULL;
	attach_args args = {VERSION, name, NULL};
	jint status = VM_FN(vm, how, JNIEnv **, attach_args *)(vm, &env, &args);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	if (status != 0) return NULL;
	unblock_faults();

	pthread_once(&attached_key_once, make_attached_key);
	pthread_setspecific(attached_key, env);
	if (GOJNI_FN(env, PushLocalFrame, jint, jint)(env, 8) == 0) {
		set_context_loader(env);
		GOJNI_FN(env, PopLocalFrame, jobject, jobject)(env, NULL);
	}
	if (gojni_pending(env)) GOJNI_FN(env, ExceptionClear, void)(env);
	return env;
}

static inline JNIEnv *env_or_attach(int how, const char *name) {
	JavaVM *vm = atomic_load_explicit(&running, memory_order_acquire);
	if (vm == NULL) return NULL;
	// Not cached: other JNI code in the process may detach the thread.
	JNIEnv *env;
	if (VM_FN(vm, VM_GET_ENV, JNIEnv **, jint)(vm, &env, VERSION) == 0) return env;
	return attach(vm, how, name);
}

JNIEnv *gojni_env(void) { return env_or_attach(VM_ATTACH_DAEMON, NULL); }
JNIEnv *gojni_attach_named(const char *name) { return env_or_attach(VM_ATTACH_DAEMON, name); }
uintptr_t gojni_current(const char *name) { return (uintptr_t)gojni_attach_named(name); }
uintptr_t gojni_attach_main(void) { return (uintptr_t)env_or_attach(VM_ATTACH, "main"); }
uintptr_t gojni_vm(void) { return (uintptr_t)running; }

const char *gojni_load(const char *path) {
	library = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
	return library == NULL ? dlerror() : NULL;
}

void *gojni_symbol(const char *name) {
	// The soname matches a loaded library whatever its path, and whether or not it is global.
	if (library == NULL) library = dlopen("libjvm.so", RTLD_LAZY | RTLD_NOLOAD);
	return dlsym(library == NULL ? RTLD_DEFAULT : library, name);
}

uintptr_t gojni_find_vm(void) {
	jint (*list)(JavaVM **, jsize, jsize *) = gojni_symbol("JNI_GetCreatedJavaVMs");
	JavaVM *vm = NULL;
	jsize count = 0;
	return list != NULL && list(&vm, 1, &count) == 0 && count > 0 ? (uintptr_t)vm : 0;
}

// initialise runs the static initialiser of a class, if this JDK has it.
static void initialise(JavaVM *vm, const char *name) {
	JNIEnv *env;
	if (VM_FN(vm, VM_GET_ENV, JNIEnv **, jint)(vm, &env, VERSION) != 0 || gojni_pending(env)) return;
	jobject class = GOJNI_FN(env, FindClass, jobject, const char *)(env, name);
	if (class == NULL) GOJNI_FN(env, ExceptionClear, void)(env);
	GOJNI_FN(env, DeleteLocalRef, void, jobject)(env, class);
}

void gojni_adopt(uintptr_t raw) {
	JavaVM *vm = (JavaVM *)raw;
	initialise(vm, "sun/nio/ch/NativeThread"); // it installs a handler, which needs repair like the others
	// If this first ran as we describe a StackOverflowError, it would fail, and so would all stack traces from then on.
	initialise(vm, "java/lang/StackTraceElement$HashedModules");
	gojni_quiet_write_signals((*vm)[VM_GET_ENV]);
	gojni_repair_signals();
	running = vm;
}

// on_new_thread runs work to its end on a thread of its own, and returns an errno.
static int on_new_thread(size_t stack, void *(*work)(void *), void *argument) {
	pthread_attr_t attributes;
	pthread_t thread;
	pthread_attr_init(&attributes);
	pthread_attr_setguardsize(&attributes, 0); // the JVM lays its own guard pages
	int error = pthread_attr_setstacksize(&attributes, stack);
	if (error == 0) error = pthread_create(&thread, &attributes, work, argument);
	pthread_attr_destroy(&attributes);
	return error != 0 ? error : pthread_join(thread, NULL);
}

typedef struct {
	init_args args;
	jint status;
} creation;

static void *create(void *argument) {
	creation *job = argument;
	jint (*create_vm)(JavaVM **, JNIEnv **, init_args *) = gojni_symbol("JNI_CreateJavaVM");
	JavaVM *vm;
	JNIEnv *env;
	job->status = create_vm == NULL ? FAILED : create_vm(&vm, &env, &job->args);
	if (job->status != 0) {
		gojni_repair_signals(); // it may have got as far as installing handlers
		return NULL;
	}
	gojni_adopt((uintptr_t)vm);
	// The creator is not a daemon: left attached, it would hold DestroyJavaVM up for ever.
	if (!is_main_thread) VM_FN(vm, VM_DETACH)(vm);
	return NULL;
}

jint gojni_create(gojni_option *options, jint count) {
	creation job = {{VERSION, count, options, 0}, NO_MEMORY};
	if (is_main_thread) {
		create(&job);
	} else {
		on_new_thread(HELPER_STACK, create, &job);
	}
	return job.status;
}

static void *destroy(void *status) {
	JavaVM *vm = running;
	*(jint *)status = VM_FN(vm, VM_DESTROY)(vm);
	if (*(jint *)status == 0) running = NULL;
	return NULL;
}

jint gojni_destroy(void) {
	// Called on an attached daemon, JDK 17's DestroyJavaVM waits for one thread too few.
	jint status = NO_MEMORY;
	on_new_thread(HELPER_STACK, destroy, &status);
	return status;
}

static void *run_main(void *handle) {
	is_main_thread = 1;
	gojniMain((uintptr_t)handle);
	// Detaching hands a pending exception to the thread's uncaught-exception handler.
	pthread_once(&attached_key_once, make_attached_key);
	pthread_setspecific(attached_key, NULL);
	detach(NULL);
	return NULL;
}

int gojni_run_main(size_t stack, uintptr_t handle) { return on_new_thread(stack, run_main, (void *)handle); }
