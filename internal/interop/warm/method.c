// JOverloadedMethod, and the replay of the plans that Go makes for it.
#include <string.h>

#include "interop.h"

// pass tests an argument, and stores it unless that needs a new Java object.
static inline bool pass(const interop_guard *g, pyobj o, jvalue *to) {
  if (g->type && cpy_type(o) != g->type) return false;
  if (g->class_id) {
    interop_wrapper *wrapper = CPY_BODY(interop_wrapper, o);
    to->j = __atomic_load_n(&wrapper->ref, __ATOMIC_ACQUIRE);
    return g->to == INTEROP_NEW ? !to->j : to->j && wrapper->class_id == g->class_id;
  }
  abi_value v = cpy_classify(o);
  if (v.kind != g->kind && g->type) v = interop_classify_scalar(o);
  if (v.kind != g->kind || (v.kind == ABI_KIND_INT && (v.bits < g->low || v.bits > g->high))) return false;
  double real = v.bits;
  if (v.kind == ABI_KIND_FLOAT) memcpy(&real, &v.bits, sizeof real);
  switch (g->to) {
  case 'Z': to->j = v.bits != 0; break;
  case 'F': to->f = real; return !(fabs(real) > FLT_MAX);
  case 'D': to->d = real; break;
  default: to->j = v.bits; // the narrower integers are its low bytes
  }
  return true;
}

// replay is compiled twice, so that calls which seek nothing pay nothing for it.
CPY_INLINE pyobj replay(JNIEnv *env, interop_plan *p, const pyobj *args, jvalue *values, unsigned made, jmethodID seek) {
  // The plan is freed with its run, which may end while the GIL is dropped.
  int how = p->how, skipped = p->count && (how != GOJNI_STATIC || p->guards[0].to == INTEROP_SKIP);
  char letter = p->result;
  jobject target = how == GOJNI_VIRTUAL ? values[0].l : (jobject)p->target;
  jmethodID method = (jmethodID)p->method;
  jobject keys = (jobject)p->keys;

  bool keep = interop_keeps_gil(), lazy = !keep && CPY_LOAD(interop.lazy) && !cpy_free_threaded();
  cpy_lazy_call call;
  cpy_crossing c = lazy ? cpy_drop_lazily(&p->pace, &call) : cpy_drop(keep);
  if (seek) { // the container may wait, so this too is done without the GIL
    values[1] = gojni_call(env, GOJNI_STATIC, 'L', keys, seek, values);
    made |= 1u << 1;
  }
  jvalue v = seek && gojni_pending(env) ? (jvalue){0} : gojni_call(env, how, letter, target, method, values + skipped);
  bool threw = how == GOJNI_CONSTRUCTOR ? !v.l : gojni_pending(env);
  interop_forget(env, values, made);
  int64_t now = lazy ? cpy_retake_lazily(c, &p->pace, &call) : cpy_retake(c);
  if (CPY_LOAD(interop.dead)) return interop_raise_dead();
  if (threw) return interopRaise((uintptr_t)env);

  pyobj result;
  if (how == GOJNI_CONSTRUCTOR) {
    result = interop_adopt((uintptr_t)env, v.j, args[0], p->result_class) ? cpy_retain(cpy.None) : 0;
    GOJNI_FN(env, DeleteLocalRef, void, jobject)(env, v.l);
  } else {
    result = p->result_class < ABI_CLASS_BOXES ? interop_from_primitive(letter, v)
                                               : interop_from_value(env, v, p->result_class, &p->hint);
  }
  if (result) cpy_tend(c.thread, now);
  return result;
}

pyobj interop_replay(JNIEnv *env, interop_plan *p, const pyobj *args, jvalue *values, unsigned made) {
  return p->seek ? replay(env, p, args, values, made, (jmethodID)p->seek) : replay(env, p, args, values, made, NULL);
}

pyobj interop_call(pyobj self, pyobj *args, size_t flagged, pyobj keywords) {
  if (cpy_forked()) return 0;
  interop_method *m = CPY_BODY(interop_method, self);
  ssize_t count = flagged & ~PY_VECTORCALL_ARGUMENTS_OFFSET;
  jvalue values[INTEROP_MOST_GUARDS + 1]; // varargs without items are one more
  for (interop_plan *p = keywords ? NULL : __atomic_load_n(&m->plans, __ATOMIC_ACQUIRE); p; p = p->next) {
    if (p->count != count || p->epoch != CPY_LOAD(interop.epoch)) continue;
    int passed = 0;
    while (passed < count && pass(&p->guards[passed], args[passed], &values[passed])) passed++;
    if (passed < count) continue;
    JNIEnv *env = interop_env();
    unsigned made = 0;
    int outcome = !env ? INTEROP_UNFIT : p->makes ? interop_make(env, p, args, values, &made) : INTEROP_MADE;
    if (outcome != INTEROP_UNFIT) return outcome == INTEROP_MADE ? interop_replay(env, p, args, values, made) : 0;
  }
  pyobj result = interopCall(m->index, args, count, keywords && PyTuple_Size(keywords) > 0);
  if (result) cpy_tend(cpy_self(), cpy_now());
  return result;
}

// A set with static methods has a twin, which knows that its first argument is the instance.
static pyobj bind(pyobj self, pyobj instance, pyobj type) {
  (void)type;
  pyobj twin = CPY_BODY(interop_method, self)->twin;
  return !instance || instance == cpy.None ? cpy_retain(self) : PyMethod_New(twin ? twin : self, instance);
}

static pyobj str(pyobj self) { return cpy_retain(CPY_BODY(interop_method, self)->name); }
static pyobj repr(pyobj self) { return cpy_retain(CPY_BODY(interop_method, self)->repr); }
static pyobj document(pyobj self, void *unused) { return (void)unused, PyObject_VectorcallDict(interop.document, &self, 1, 0); }

static pyobj make_type(const char *name, pyobj base, unsigned flags) {
#define MEMBER(name, type, field) {name, type, cpy.header + offsetof(interop_method, field), READONLY, NULL}
  PyMemberDef members[] = {MEMBER("__vectorcalloffset__", T_PYSSIZET, vectorcall),
                           MEMBER("name", T_OBJECT, name),
                           MEMBER("decl_class", T_OBJECT, owner),
                           MEMBER("methods", T_OBJECT, methods),
                           MEMBER("__name__", T_OBJECT, name),
                           {0}};
  static PyGetSetDef computed[] = {{.name = "__doc__", .get = document}, {0}};
  PyType_Slot slots[] = {{Py_tp_call, cpy.PyVectorcall_Call},
                         {Py_tp_getset, computed},
                         {Py_tp_descr_get, bind},
                         {Py_tp_members, members},
                         {Py_tp_str, str},
                         {Py_tp_repr, repr},
                         {0, NULL}};
  flags |= Py_TPFLAGS_HAVE_VECTORCALL | Py_TPFLAGS_DISALLOW_INSTANTIATION | Py_TPFLAGS_IMMUTABLETYPE;
  PyType_Spec spec = {name, cpy.header + sizeof(interop_method), 0, flags, slots};
  return PyType_FromSpecWithBases(&spec, base);
}

// The interpreter calls a method descriptor without making a bound method first.
bool interop_make_method_types(void) {
  const char *name = "jpy.JOverloadedMethod";
  return (interop.overloads_type = make_type(name, 0, Py_TPFLAGS_BASETYPE)) &&
         (interop.descriptor_type = make_type(name, interop.overloads_type, Py_TPFLAGS_METHOD_DESCRIPTOR));
}

pyobj interop_new_method(uintptr_t index, bool descriptor) {
  pyobj self = PyType_GenericAlloc(descriptor ? interop.descriptor_type : interop.overloads_type, 0);
  if (self) *CPY_BODY(interop_method, self) = (interop_method){.vectorcall = interop_call, .index = index};
  return self;
}
