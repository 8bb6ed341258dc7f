// The few things that only the JVM's tool interface offers. Its specification fixes these numbers.
#include "_cgo_export.h"
#include "core.h"

enum { VERSION = 0x30010200, VM_GET_ENV = 6 };
enum { SetEventNotificationMode = 2, ForceGarbageCollection = 108, SetEventCallbacks = 122, AddCapabilities = 142,
       AddToSystemClassLoaderSearch = 151 };
enum { FIRST_EVENT = 50, VM_DEATH = 51, DATA_DUMP_REQUEST = 71, COLLECTION_FINISH = 82 };

static JNIEnv *tool; // a jvmtiEnv has the same shape

#define TOOL(function, ...) GOJNI_AT(tool, function - 1, int, ##__VA_ARGS__)

static void dying(void) { coreDying(); }
static void dump(void) { coreDump(); }
static void collected(void) { __atomic_add_fetch(&core.collections, 1, __ATOMIC_RELAXED); }

// core_watch must be called on a thread that is attached to the JVM.
bool core_watch(uintptr_t raw) {
  JavaVM *vm = (JavaVM *)raw;
  if (((jint(*)(JavaVM *, JNIEnv **, jint))(*vm)[VM_GET_ENV])(vm, &tool, VERSION)) return false;
  uint32_t collection_events[4] = {1u << 31};
  void *callbacks[COLLECTION_FINISH - FIRST_EVENT + 1] = {
      [VM_DEATH - FIRST_EVENT] = dying, [DATA_DUMP_REQUEST - FIRST_EVENT] = dump, [COLLECTION_FINISH - FIRST_EVENT] = collected};
  int error = TOOL(AddCapabilities, void *)(tool, collection_events);
  error |= TOOL(SetEventCallbacks, void *, jint)(tool, callbacks, sizeof callbacks);
  for (const int *event = (const int[]){VM_DEATH, DATA_DUMP_REQUEST, COLLECTION_FINISH, 0}; *event; event++) {
    error |= ((int (*)(JNIEnv *, int, int, jobject, ...))(*tool)[SetEventNotificationMode - 1])(tool, 1, *event, NULL);
  }
  return !error;
}

int core_force_collection(void) { return TOOL(ForceGarbageCollection)(tool); }

int core_add_to_class_path(const char *jar) { return TOOL(AddToSystemClassLoaderSearch, const char *)(tool, jar); }
