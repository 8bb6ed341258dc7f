// The few things that only the JVM's tool interface offers.
#include "_cgo_export.h"
#include "glue.h"

JNIEnv *_Atomic gojni_tool;
gojni_pause_record gojni_pauses;
gojni_pause gojni_recent_pauses[GOJNI_RECENT_PAUSES];

bool gojni_open_tool(void) {
  JavaVM *vm = (JavaVM *)gojni_vm();
  JNIEnv *tool = gojni_tool;
  if (!tool && GOJNI_VM(vm, GetEnv, JNIEnv **, jint)(vm, &tool, JVMTI_VERSION_1_2) == 0) gojni_tool = tool;
  return gojni_tool;
}

// The JVM calls these while it stands still, and for one pause at a time.
static void pausing(void) { gojni_pauses.began = platform_now(true); }

static void collected(void) {
  int64_t took = gojni_pauses.began ? platform_now(true) - gojni_pauses.began : 0;
  if (took > gojni_pauses.longest) __atomic_store_n(&gojni_pauses.longest, took, __ATOMIC_RELAXED);
  gojni_recent_pauses[gojni_pauses.count % GOJNI_RECENT_PAUSES] = (gojni_pause){gojni_pauses.began, took};
  __atomic_add_fetch(&gojni_pauses.total, took, __ATOMIC_RELAXED);
  __atomic_add_fetch(&gojni_pauses.count, 1, __ATOMIC_RELEASE);
}

bool gojni_watch(void) {
  enum { FIRST = JVMTI_MIN_EVENT_TYPE_VAL };
  uint32_t capabilities[4] = {1u << GOCAN_generate_garbage_collection_events};
  void *callbacks[] = {[JVMTI_EVENT_VM_DEATH - FIRST] = gojniDying,
                       [JVMTI_EVENT_DATA_DUMP_REQUEST - FIRST] = gojniDump,
                       [JVMTI_EVENT_GARBAGE_COLLECTION_START - FIRST] = pausing,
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
