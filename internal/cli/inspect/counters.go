package inspect

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/term"

	"github.com/gojpy/gojpy/internal/host/visit"
	"github.com/gojpy/gojpy/internal/leaks"
	"github.com/gojpy/gojpy/internal/platform"
)

// reading is the counters at one moment.
type reading struct {
	Strategy string           `json:"strategy"`
	Resident int64            `json:"resident_bytes"`
	Counters map[string]int64 `json:"counters"`

	names []string // in the host's order
	time  time.Time
}

func read(host platform.Socket, pid int) (reading, error) {
	text, err := visit.Ask(host, "attributes")
	r := reading{Counters: map[string]int64{}, time: time.Now()}
	r.Resident, _ = platform.Memory(pid)
	for line := range strings.Lines(text) {
		name, value, _ := strings.Cut(leaks.Printable(strings.TrimSpace(line)), " ")
		if name == "strategy" {
			r.Strategy = value
		} else if number, err := strconv.ParseInt(value, 10, 64); err == nil {
			r.Counters[name], r.names = number, append(r.names, name)
		}
	}
	return r, err
}

// lines gives a line for each counter, with how fast it has changed since an earlier reading, if there is one.
func (r reading) lines(pid int, earlier *reading) []string {
	lines := []string{fmt.Sprintf("process %d: strategy %s, %s resident", pid, r.Strategy, humanize.IBytes(uint64(r.Resident)))}
	for _, name := range r.names {
		label, isTime := strings.CutSuffix(name, "_ns")
		show := humanize.Comma
		if isTime {
			show = func(n int64) string { return time.Duration(n).Round(time.Microsecond).String() }
		}
		line := fmt.Sprintf("%-26s %13s", label, show(r.Counters[name]))
		if earlier != nil {
			if rate := int64(float64(r.Counters[name]-earlier.Counters[name]) / r.time.Sub(earlier.time).Seconds()); rate > 0 {
				line += "  +" + show(rate) + " a second"
			} else if rate < 0 {
				line += "  " + show(rate) + " a second"
			}
		}
		lines = append(lines, line)
	}
	return lines
}

// refresh redraws a terminal until the process ends, or the user interrupts.
func refresh(host platform.Socket, pid int, terminal *os.File) error {
	const clearScreen = "\x1b[H\x1b[J"
	for earlier := (*reading)(nil); ; time.Sleep(time.Second) {
		now, err := read(host, pid)
		if errors.Is(err, visit.ErrEnded) {
			_, err = fmt.Fprintf(terminal, "process %d has ended\n", pid)
			return err
		}
		if err != nil {
			return err
		}
		lines := now.lines(pid, earlier)
		lines[0] += " (Ctrl-C to leave)"
		if _, height, _ := term.GetSize(int(terminal.Fd())); height > 1 {
			lines = lines[:min(len(lines), height-1)]
		}
		if _, err := fmt.Fprintln(terminal, clearScreen+strings.Join(lines, "\n")); err != nil {
			return err
		}
		earlier = &now
	}
}
