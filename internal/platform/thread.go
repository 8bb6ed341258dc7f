package platform

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall"

	_ "github.com/gojpy/gojpy/internal/platform/supported" // elsewhere the build ends there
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

// AreRunning reports whether at least so many of these threads run, or wait only for a processor.
func AreRunning(threads []int, least int) bool {
	for i, id := range threads {
		if least <= 0 || least > len(threads)-i {
			break
		}
		stat := read(fmt.Sprintf("/proc/self/task/%d/stat", id))
		if strings.HasPrefix(stat[strings.LastIndexByte(stat, ')')+1:], " R") {
			least--
		}
	}
	return least <= 0
}

// LockedToThread reports whether the calling goroutine is. Go tells that only in the first line of a stack trace.
func LockedToThread() bool {
	var trace [160]byte
	heading, _, _ := strings.Cut(string(trace[:runtime.Stack(trace[:], false)]), "\n")
	return strings.Contains(heading, "locked to thread")
}

// GoneOrPaused reports whether a thread of this process has ended, or lies in pause(2).
func GoneOrPaused(id int) bool {
	pause := "34 " // its number on x86-64
	if runtime.GOARCH == "arm64" {
		pause = "73 0x0 0x0 0x0 " // ppoll, on nothing and for ever
	}
	call, err := os.ReadFile(fmt.Sprintf("/proc/self/task/%d/syscall", id))
	return os.IsNotExist(err) || strings.HasPrefix(string(call), pause)
}
