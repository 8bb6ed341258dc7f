// Copies the shape of Java's heap. The JVM stands still meanwhile, so neither Go nor JNI can be called.
#include <stdlib.h>
#include <string.h>

#include "glue.h"

#define TOOL(name, ...) GOJNI_AT((JNIEnv *)w->tool, GOTI_##name, jint, ##__VA_ARGS__)

// What the JVM takes for a tag and Go for its search, for each object; and up to what size a leaf is not worth that.
enum { OVERHEAD = 80, SMALL_LEAF = 256, MOST_ITEMS = 1 << 30 };

// add returns the place of a new, zeroed item, or 0 once the budget is spent.
static int32_t add(gojni_walk *w, gojni_list *list, size_t size) {
  if ((w->budget -= size) < 0 || list->count == MOST_ITEMS) return w->budget = -1, 0;
  if (list->count == list->room) {
    void *larger = realloc(list->items, (2 * list->room + 1024) * size);
    if (!larger) return w->budget = -1, 0;
    list->items = larger, list->room = 2 * list->room + 1024;
  }
  memset((char *)list->items + list->count * size, 0, size);
  return list->count++;
}

static int32_t add_object(gojni_walk *w) {
  w->budget -= OVERHEAD;
  return add(w, &w->objects, sizeof(gojni_object));
}

int32_t gojni_number(gojni_walk *w, uintptr_t ref) {
  jlong tag = 0;
  if (TOOL(GetTag, uintptr_t, jlong *)((JNIEnv *)w->tool, ref, &tag)) return 0;
  if (!tag && (tag = add_object(w)) && TOOL(SetTag, uintptr_t, jlong)((JNIEnv *)w->tool, ref, tag)) return 0;
  return tag;
}

// A walk has an environment of its own, since only the end of one removes all its tags at once.
int gojni_begin_walk(gojni_walk *w, uintptr_t raw) {
  JNIEnv *env = (JNIEnv *)raw;
  JavaVM *vm = (JavaVM *)gojni_vm();
  uint32_t capabilities[4] = {1u << GOCAN_tag_objects};
  uintptr_t *loaded;
  jint count, error = GOJNI_VM(vm, GetEnv, uintptr_t *, jint)(vm, &w->tool, JVMTI_VERSION_1_2);
  if (error || (error = TOOL(AddCapabilities, void *)((JNIEnv *)w->tool, capabilities))) return error;
  if ((error = TOOL(GetLoadedClasses, jint *, uintptr_t **)((JNIEnv *)w->tool, &count, &loaded))) return error;
  add_object(w), add(w, &w->edges, sizeof(gojni_edge)), add(w, &w->roots, sizeof(gojni_root));
  w->classes = calloc(count + 1, sizeof *w->classes), w->leaves = calloc(count + 1, sizeof *w->leaves);

  // In a frame of its own, -Xcheck:jni does not count the thousands of local references that JVMTI has just made.
  bool framed = GOJNI_FN(env, PushLocalFrame, jint, jint)(env, 1) == 0;
  for (jint i = 0; framed && i < count; i++) {
    if (w->classes && w->leaves && gojni_number(w, loaded[i]) == w->class_count + 1)
      w->classes[++w->class_count] = GOJNI_FN(env, NewGlobalRef, uintptr_t, uintptr_t)(env, loaded[i]);
    GOJNI_FN(env, DeleteLocalRef, void, uintptr_t)(env, loaded[i]);
  }
  if (framed) GOJNI_FN(env, PopLocalFrame, jobject, jobject)(env, NULL);
  else GOJNI_FN(env, ExceptionClear, void)(env);
  TOOL(Deallocate, void *)((JNIEnv *)w->tool, loaded);
  return w->class_count == count ? 0 : JNI_ENOMEM;
}

static jint note(int kind, const void *info, jlong class, jlong from_class, jlong size, jlong *tag, jlong *from, jint length,
                 gojni_walk *w) {
  (void)from_class, (void)length;
  if (kind == JVMTI_HEAP_REFERENCE_CLASS) return JVMTI_VISIT_OBJECTS;
  if (class > w->class_count) class = 0; // it was loaded just now
  bool inner = kind == JVMTI_HEAP_REFERENCE_FIELD || kind == JVMTI_HEAP_REFERENCE_ARRAY_ELEMENT;
  if (!*tag && w->leaves[class] && size <= SMALL_LEAF) {
    if (inner) ((gojni_object *)w->objects.items)[*from].words += size / 8;
    return 0;
  }
  if (!*tag && !(*tag = add_object(w))) return JVMTI_VISIT_ABORT;
  gojni_object *objects = w->objects.items;
  if (!objects[*tag].class) objects[*tag].class = class, objects[*tag].words += size / 8;

  int32_t at = inner ? add(w, &w->edges, sizeof(gojni_edge)) : add(w, &w->roots, sizeof(gojni_root));
  if (!at) return JVMTI_VISIT_ABORT;
  bool by_field = kind == JVMTI_HEAP_REFERENCE_FIELD || kind == JVMTI_HEAP_REFERENCE_STATIC_FIELD;
  jint field = by_field ? ((const jvmtiHeapReferenceInfoField *)info)->index : -1;
  if (inner) {
    ((gojni_edge *)w->edges.items)[at] = (gojni_edge){*tag, field, objects[*from].edges};
    objects[*from].edges = at;
    return JVMTI_VISIT_OBJECTS;
  }
  gojni_root *root = (gojni_root *)w->roots.items + at;
  *root = (gojni_root){.object = *tag, .kind = kind, .class = from && *from <= w->class_count ? *from : 0, .index = field};
  if (kind == JVMTI_HEAP_REFERENCE_STACK_LOCAL) {
    const jvmtiHeapReferenceInfoStackLocal *local = info;
    root->index = local->slot, root->depth = local->depth, root->location = local->location,
    root->method = (uintptr_t)local->method;
  }
  return JVMTI_VISIT_OBJECTS;
}

int gojni_follow(gojni_walk *w) {
  jvmtiHeapCallbacks callbacks = {.heap_reference_callback = note};
  return TOOL(FollowReferences, jint, jobject, jobject, void *, void *)((JNIEnv *)w->tool, 0, NULL, NULL, &callbacks, w);
}

typedef struct {
  int32_t field, *values;
} wanted;

// The value is a jvalue, which both processors pass as they do a jlong.
static jint note_int(int kind, const jvmtiHeapReferenceInfoField *info, jlong class, jlong *tag, jlong value, int type,
                     wanted *w) {
  (void)class, (void)type;
  if (kind == JVMTI_HEAP_REFERENCE_FIELD && info->index == w->field) w->values[*tag] = (int32_t)value;
  return 0;
}

int gojni_ints(gojni_walk *w, uintptr_t class, int32_t field, int32_t *values) {
  jvmtiHeapCallbacks callbacks = {.primitive_field_callback = note_int};
  return TOOL(IterateThroughHeap, jint, uintptr_t, void *, void *)((JNIEnv *)w->tool, 0, class, &callbacks,
                                                                   &(wanted){field, values});
}

void gojni_end_walk(gojni_walk *w, uintptr_t raw) {
  JNIEnv *env = (JNIEnv *)raw;
  for (int32_t i = 1; i <= w->class_count; i++) GOJNI_FN(env, DeleteGlobalRef, void, uintptr_t)(env, w->classes[i]);
  free(w->objects.items), free(w->edges.items), free(w->roots.items), free(w->classes), free(w->leaves), free(w);
}

int gojni_field_name(gojni_walk *w, uintptr_t class, uintptr_t field) {
  return TOOL(GetFieldName, uintptr_t, uintptr_t, void *, void *, void *)((JNIEnv *)w->tool, class, field, w->out, NULL, NULL);
}
