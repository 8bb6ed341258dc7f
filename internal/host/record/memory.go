package record

import (
	"os"
	"strconv"
	"strings"
)

// Memory returns the bytes that a process has resident, and the most that it ever had.
// Both are zero for a process that has ended.
func Memory(pid int) (resident, peak int64) {
	status, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/status")
	if err != nil {
		return 0, 0
	}
	return statusBytes(string(status), "\nVmRSS:"), statusBytes(string(status), "\nVmHWM:")
}

func statusBytes(status, label string) int64 {
	_, rest, _ := strings.Cut(status, label)
	number, _, _ := strings.Cut(rest, "kB")
	kibibytes, err := strconv.ParseInt(strings.TrimSpace(number), 10, 64)
	if err != nil {
		return 0
	}
	return kibibytes << 10
}
