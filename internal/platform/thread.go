package platform

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall"
)

// ThreadID returns the kernel's number for the calling thread.
func ThreadID() int { return syscall.Gettid() }

// ThreadName describes a thread of this process by its kernel name and id.
func ThreadName(id int) string {
	return fmt.Sprintf("thread %q (tid %d)", read(fmt.Sprintf("/proc/self/task/%d/comm", id)), id)
}

// NameThread gives the calling thread a name in the kernel, where dumps find it.
func NameThread(name string) {
	_ = os.WriteFile("/proc/thread-self/comm", []byte(name), 0) // it works without one
}

// GoneOrPaused reports whether a thread of this process has ended, or lies in pause(2).
func GoneOrPaused(id int) bool {
	const pause = "34 " // its number on x86-64
	call, err := os.ReadFile(fmt.Sprintf("/proc/self/task/%d/syscall", id))
	return os.IsNotExist(err) || runtime.GOARCH == "amd64" && strings.HasPrefix(string(call), pause)
}
