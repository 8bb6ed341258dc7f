package platform

/*
#include <stdlib.h>
#include "platform.h"
extern char **environ;
// On arm64, Go cannot link to a variable of a shared library.
static char **environment(void) { return environ; }
*/
import "C"

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"unsafe"
)

// Exit is C's exit. Unlike os.Exit, it runs the exit handlers of native libraries and flushes their streams.
func Exit(status int) { C.exit(C.int(status)) }

// RestoreFileLimit takes back Go's raising of the limit on open files, which breaks code that uses select.
func RestoreFileLimit() {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) == nil && limit.Cur == limit.Max-1 {
		limit.Cur = uint64(C.platform_inherited_file_limit())
		_ = syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit) // lowering is always allowed
	}
}

// RefreshEnvironment brings Go's copy of the environment up to date with C's, which is the one that Python changes.
func RefreshEnvironment() {
	current := map[string]string{}
	for entry := C.environment(); entry != nil && *entry != nil; entry = (**C.char)(unsafe.Add(unsafe.Pointer(entry), unsafe.Sizeof(entry))) {
		name, value, _ := strings.Cut(C.GoString(*entry), "=")
		if _, repeated := current[name]; !repeated {
			current[name] = value
		}
	}
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if _, kept := current[name]; !kept {
			_ = os.Unsetenv(name) // it cannot fail
		}
	}
	for name, value := range current {
		if old, set := os.LookupEnv(name); !set || old != value {
			_ = os.Setenv(name, value) // nobody asks for a malformed name
		}
	}
}

// Go keeps this name for outside use: go.dev/issue/67401.
//
//go:linkname isPollDescriptor internal/poll.IsPollDescriptor
func isPollDescriptor(descriptor uintptr) bool

// OwnDescriptors lists, in order, the descriptors that Go's runtime and this package need for as long as the process lives.
func OwnDescriptors() (own []int) {
	file, err := statm() // opening a file also starts Go's poller, if nothing has yet
	if err == nil {
		own = append(own, int(file.Fd()))
	}
	entries, _ := os.ReadDir("/proc/self/fd")
	for _, entry := range entries {
		if descriptor, err := strconv.Atoi(entry.Name()); err == nil && isPollDescriptor(uintptr(descriptor)) {
			own = append(own, descriptor)
		}
	}
	slices.Sort(own)
	return own
}
