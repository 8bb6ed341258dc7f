package platform

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// Describe names the kernel and the processor.
func Describe() (system, processor string) {
	return strings.Join(strings.Fields("Linux "+read("/proc/sys/kernel/osrelease")+" "+runtime.GOARCH), " "),
		field(read("/proc/cpuinfo"), "model name")
}

// IsSelf reports whether path leads to this program, which may be linked as java or python3.
func IsSelf(path string) bool { return SameFile("/proc/self/exe", path) }

// ParentIsSelf reports whether this program was started by another run of itself.
func ParentIsSelf() bool { return IsSelf(processFile(os.Getppid(), "exe")) }

// SameFile reports whether both paths lead to one file.
func SameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// Stamp returns something that changes whenever the file does, or comes or goes.
func Stamp(path string) any {
	var info syscall.Stat_t
	return []any{syscall.Stat(path, &info), info.Dev, info.Ino, info.Size, info.Ctim}
}

// OpenFile returns a path to what a process has open under a descriptor.
func OpenFile(pid, descriptor int) string { return processFile(pid, "fd/"+strconv.Itoa(descriptor)) }

// HasVariable reports whether a running process was started with this entry in its environment.
func HasVariable(pid int, entry string) bool {
	return slices.Contains(strings.Split(read(processFile(pid, "environ")), "\x00"), entry)
}

// ProcessorTime returns the time that a process has run for, or zero if it has ended.
func ProcessorTime(pid int) (total time.Duration) {
	const tick = 10 * time.Millisecond // USER_HZ is 100 on every Linux that we run on
	const user, system = 11, 12        // counted from the field after the name, which may hold anything
	stat := read(processFile(pid, "stat"))
	fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])
	if len(fields) <= system {
		return 0
	}
	for _, field := range fields[user : system+1] {
		ticks, _ := strconv.ParseInt(field, 10, 64)
		total += time.Duration(ticks) * tick
	}
	return total
}

// Tethered gives a child a process group of its own, and has it killed if this process dies.
func Tethered() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// AdoptOrphans makes this process the parent of descendants that lose theirs, so that EndOrphans finds them.
func AdoptOrphans() {
	const setChildSubreaper = 36
	_, _, _ = syscall.RawSyscall(syscall.SYS_PRCTL, setChildSubreaper, 1, 0) // without it they merely escape
}

// EndOrphans kills the children that have the mark in their environment, such as a daemon that left
// its group. Each death may leave new orphans.
func EndOrphans(mark string) {
	for found := true; found; {
		found = false
		lists, _ := filepath.Glob("/proc/self/task/*/children") // the pattern is valid
		for _, list := range lists {
			for word := range strings.FieldsSeq(read(list)) {
				if pid, err := strconv.Atoi(word); err == nil && HasVariable(pid, mark) && syscall.Kill(pid, syscall.SIGKILL) == nil {
					_, _ = syscall.Wait4(pid, nil, 0, nil)
					found = true
				}
			}
		}
	}
}

func processFile(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

// read returns nothing for a file that this kernel does not have, or whose process has ended.
func read(file string) string {
	data, _ := os.ReadFile(file)
	return strings.TrimSpace(string(data))
}

func field(text, name string) string {
	for line := range strings.Lines(text) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return ""
}
