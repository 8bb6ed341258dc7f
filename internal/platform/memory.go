package platform

// #include <malloc.h>
// #include <stdlib.h>
import "C"

import (
	"bytes"
	"os"
	"path"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"unsafe"
)

var statm = sync.OnceValues(func() (*os.File, error) { return os.Open("/proc/self/statm") })

// Resident returns the bytes that this process has resident, or 0 where /proc is missing. It is cheap.
func Resident() int64 {
	file, err := statm()
	if err != nil {
		return 0
	}
	var text [128]byte
	n, _ := file.ReadAt(text[:], 0) // the file is shorter than text
	fields := bytes.Fields(text[:n])
	if len(fields) < 2 {
		return 0
	}
	pages, _ := strconv.ParseInt(string(fields[1]), 10, 64)
	return pages * int64(os.Getpagesize())
}

// Memory returns the bytes that a process has resident, and the most that it ever had.
// Both are zero for a process that has ended.
func Memory(pid int) (resident, peak int64) {
	status := read(processFile(pid, "status"))
	return size(status, "VmRSS"), size(status, "VmHWM")
}

// MachineMemory returns the physical memory, or the limit of a control group that allows less.
func MachineMemory() int64 {
	least := size(read("/proc/meminfo"), "MemTotal")
	files := []string{"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}
	for group := strings.TrimPrefix(field(read("/proc/self/cgroup"), "0"), ":"); len(group) > 1; group = path.Dir(group) {
		files = append(files, path.Join("/sys/fs/cgroup", group, "memory.max"))
	}
	for _, file := range files {
		if limit, err := strconv.ParseInt(read(file), 10, 64); err == nil {
			least = min(least, limit)
		}
	}
	return least
}

func size(text, name string) int64 {
	kibibytes, _ := strconv.ParseInt(strings.TrimSuffix(field(text, name), " kB"), 10, 64) // what is missing counts as 0
	return kibibytes << 10
}

// TrimHeap hands the C heap's free pages back to the system.
func TrimHeap() { C.malloc_trim(0) }

// Free takes back what Allocate gave, which may be nil.
func Free(memory []byte) { C.free(unsafe.Pointer(unsafe.SliceData(memory))) }

// Allocate returns memory of C's that starts on a cache line and has not been cleared, or nil.
func Allocate(size int) []byte {
	const line, hugePage = 64, 2 << 20
	var memory unsafe.Pointer
	if size < 2*hugePage {
		C.posix_memalign(&memory, line, C.size_t(max(size, 1)))
	} else if C.posix_memalign(&memory, hugePage, C.size_t(size)) == 0 {
		// Faulting small pages in would take longer than filling them.
		_ = syscall.Madvise(unsafe.Slice((*byte)(memory), size), syscall.MADV_HUGEPAGE)
	}
	if memory == nil {
		return nil
	}
	return unsafe.Slice((*byte)(memory), max(size, 1))[:size]
}
