// A host that creates the JVM by itself, as jnigi or an application server does, and then hands it to Go.
// Usage: launcher LIBJVM GUEST FUNCTION
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
  const char *text;
  void *extra;
} option;

typedef struct {
  int version, count;
  option *options;
  unsigned char ignore_unrecognized;
} init_args;

typedef int (**invoke_table)(void *vm);
enum { JNI_VERSION_10 = 0x000a0000, DESTROY = 3 };

static void *find(const char *path, const char *name) {
  void *library = dlopen(path, RTLD_NOW);
  void *symbol = library ? dlsym(library, name) : NULL;
  if (!symbol) fprintf(stderr, "%s\n", dlerror());
  return symbol;
}

int main(int argc, char **argv) {
  if (argc != 4) return 2;
  int (*create)(invoke_table **, void **, init_args *) = find(argv[1], "JNI_CreateJavaVM");
  option options[] = {{"-Dmade.by=the C launcher", NULL}};
  init_args args = {JNI_VERSION_10, 1, options, 0};
  invoke_table *vm;
  void *env;
  if (!create || create(&vm, &env, &args) != 0) return 3;

  int (*guest)(uintptr_t) = find(argv[2], argv[3]);
  if (!guest || guest((uintptr_t)vm) != 0) return 4;
  printf("destroyed with status %d\n", (*vm)[DESTROY](vm));
  return 0;
}
