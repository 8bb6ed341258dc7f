// The few things that only the JVM's tool interface offers.
#include "_cgo_export.h"
#include "glue.h"

JNIEnv *_Atomic gojni_tool;
int64_t gojni_collections;

bool gojni_open_tool(void) {
  JavaVM *vm = (JavaVM *)gojni_vm();
  JNIEnv *tool = gojni_tool;
  if (!tool && GOJNI_VM(vm, GetEnv, JNIEnv **, jint)(vm, &tool, JVMTI_VERSION_1_2) == 0) gojni_tool = tool;
  return gojni_tool;
}

static void collected(void) { __atomic_add_fetch(&gojni_collections, 1, __ATOMIC_RELAXED); }

bool gojni_watch(void) {
  enum { FIRST = JVMTI_MIN_EVENT_TYPE_VAL };
  uint32_t capabilities[4] = {1u << GOCAN_generate_garbage_collection_events};
  void *callbacks[] = {[JVMTI_EVENT_VM_DEATH - FIRST] = gojniDying,
                       [JVMTI_EVENT_DATA_DUMP_REQUEST - FIRST] = gojniDump,
                       [JVMTI_EVENT_GARBAGE_COLLECTION_FINISH - FIRST] = collected};
  if (!gojni_open_tool()) return false;
  jint error = GOJNI_TOOL(AddCapabilities, void *)(gojni_tool, capabilities);
  error |= GOJNI_TOOL(SetEventCallbacks, void *, jint)(gojni_tool, callbacks, sizeof callbacks);
  for (size_t i = 0; i < sizeof callbacks / sizeof *callbacks; i++) {
    if (callbacks[i])
      error |= GOJNI_TOOL(SetEventNotificationMode, int, int, jobject, ...)(gojni_tool, JVMTI_ENABLE, FIRST + i, NULL);
  }
  return !error;
}

int gojni_force_collection(void) { return GOJNI_TOOL(ForceGarbageCollection)(gojni_tool); }

int gojni_add_to_class_path(const char *jar) { return GOJNI_TOOL(AddToSystemClassLoaderSearch, const char *)(gojni_tool, jar); }
