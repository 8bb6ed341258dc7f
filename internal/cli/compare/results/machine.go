package results

import (
	"os"
	"path"
	"runtime"
	"strconv"
	"strings"
)

// ThisMachine describes the machine that the process runs on.
func ThisMachine() Machine {
	return Machine{
		System: strings.Join(strings.Fields("Linux "+read("/proc/sys/kernel/osrelease")+" "+runtime.GOARCH), " "),
		CPU:    field(read("/proc/cpuinfo"), "model name"),
		Cores:  runtime.NumCPU(),
		Memory: memory(),
	}
}

// memory returns the physical memory, or the limit of a control group that allows less.
func memory() int64 {
	kibibytes, _ := strconv.ParseInt(strings.TrimSuffix(field(read("/proc/meminfo"), "MemTotal"), " kB"), 10, 64)
	least := kibibytes << 10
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

// read returns nothing for a file that this kernel does not have.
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
