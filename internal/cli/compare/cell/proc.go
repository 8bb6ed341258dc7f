package cell

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

func procFile(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

// hasVariable reports whether a running process was started with this entry in its environment.
func hasVariable(pid int, entry string) bool {
	environment, err := os.ReadFile(procFile(pid, "environ"))
	return err == nil && slices.Contains(strings.Split(string(environment), "\x00"), entry)
}

// processorTime returns the time that a process has run for, or zero if it has ended.
func processorTime(pid int) (total time.Duration) {
	const tick = 10 * time.Millisecond // USER_HZ is 100 on every Linux that we run on
	const user, system = 11, 12        // counted from the field after the name, which may hold anything
	stat, _ := os.ReadFile(procFile(pid, "stat"))
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) <= system {
		return 0
	}
	for _, field := range fields[user : system+1] {
		ticks, _ := strconv.ParseInt(string(field), 10, 64)
		total += time.Duration(ticks) * tick
	}
	return total
}

// adoptOrphans makes this process the parent of descendants that lose theirs, so that endOrphans finds them.
var adoptOrphans = sync.OnceFunc(func() { _ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) })

// endOrphans kills the adopted processes that have the mark in their environment, such as a daemon that left
// the workload's group. Each death may leave new orphans.
func endOrphans(mark string) {
	for found := true; found; {
		found = false
		for _, pid := range children() {
			if hasVariable(pid, mark) && unix.Kill(pid, unix.SIGKILL) == nil {
				_, _ = unix.Wait4(pid, nil, 0, nil)
				found = true
			}
		}
	}
}

func children() (pids []int) {
	lists, _ := filepath.Glob("/proc/self/task/*/children") // the pattern is valid
	for _, list := range lists {
		text, _ := os.ReadFile(list) // the thread may have ended
		for word := range strings.FieldsSeq(string(text)) {
			if pid, err := strconv.Atoi(word); err == nil {
				pids = append(pids, pid)
			}
		}
	}
	return pids
}
