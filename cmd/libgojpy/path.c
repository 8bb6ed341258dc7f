#define _GNU_SOURCE
#include <dlfcn.h>

// Returns the file that this library was loaded from.
const char *library_path(void) {
	Dl_info info;
	return dladdr((void *)library_path, &info) ? info.dli_fname : "";
}
