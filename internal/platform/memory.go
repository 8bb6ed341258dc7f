package platform

// #include <malloc.h>
// #include <stdlib.h>
import "C"

import (
	"bytes"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"unsafe"
)

var statm = sync.OnceValues(func() (*os.File, error) { return os.Open("/proc/self/statm") })

// Resident returns the bytes that this process has resident, but for files and shared memory, or 0 where /proc is missing. It is cheap.
func Resident() int64 {
	file, err := statm()
	if err != nil {
		return 0
	}
	var text [128]byte
	n, _ := file.ReadAt(text[:], 0) // the file is shorter than text
	fields := bytes.Fields(text[:n])
	if len(fields) < 3 {
		return 0
	}
	pages, _ := strconv.ParseInt(string(fields[1]), 10, 64)
	shared, _ := strconv.ParseInt(string(fields[2]), 10, 64)
	return (pages - shared) * int64(os.Getpagesize())
}

// ResidentWithin returns how much of a mapped range is resident.
func ResidentWithin(start, size uintptr) (resident int64, ok bool) {
	var pages [32 << 10]byte
	page := uintptr(os.Getpagesize())
	for done := uintptr(0); done < size; done += uintptr(len(pages)) * page {
		part := min(size-done, uintptr(len(pages))*page)
		if _, _, failure := syscall.Syscall(syscall.SYS_MINCORE, start+done, part, uintptr(unsafe.Pointer(&pages))); failure != 0 {
			return 0, false
		}
		resident += int64(bytes.Count(pages[:part/page], []byte{1})) * int64(page)
	}
	return resident, size > 0
}

// Memory returns the bytes that a process has resident, and the most that it ever had.
// Both are zero for a process that has ended.
func Memory(pid int) (resident, peak int64) {
	status := read(processFile(pid, "status"))
	return size(status, "VmRSS"), size(status, "VmHWM")
}

// MachineMemory returns the physical memory, or the limit of a control group that allows less.
func MachineMemory() int64 {
	return groupLimit(size(read("/proc/meminfo"), "MemTotal"), "/sys/fs/cgroup", read("/proc/self/cgroup"))
}

// groupLimit lowers least to the limits of the groups listed, and of those above them. A container sees its own as the root.
func groupLimit(least int64, root, groups string) int64 {
	for line := range strings.Lines(groups) {
		parts := strings.SplitN(strings.TrimSpace(line), ":", 3)
		dir, name := root, "memory.max"
		if len(parts) == 3 && slices.Contains(strings.Split(parts[1], ","), "memory") {
			dir, name = path.Join(root, "memory"), "memory.limit_in_bytes" // version 1
		} else if len(parts) < 3 || parts[1] != "" {
			continue
		}
		for group, last := path.Join("/", parts[2]), ""; group != last; group, last = path.Dir(group), group {
			if limit, err := strconv.ParseInt(read(path.Join(dir, group, name)), 10, 64); err == nil {
				least = min(least, limit)
			}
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
