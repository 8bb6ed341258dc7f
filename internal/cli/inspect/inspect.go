// Package inspect shows the counters, the leak report or the stacks of a process that is running.
package inspect

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/gojpy/gojpy/internal/host/visit"
	"github.com/gojpy/gojpy/internal/leaks"
	"github.com/gojpy/gojpy/internal/platform"
)

// Options says what to show. With none, it is the counters.
type Options struct{ Leaks, Stacks, JSON bool }

// findings is the output of --json.
type findings struct {
	PID int `json:"pid"`
	reading
	Stacks string        `json:"stacks,omitempty"`
	Leaks  *leaks.Report `json:"leaks,omitempty"`
}

// Run writes what was asked for to out, and notices to log.
func Run(pid int, options Options, out *os.File, log io.Writer) error {
	if err := run(pid, options, out, log); err != nil {
		return fmt.Errorf("cannot inspect process %d: %s", pid, leaks.Printable(err.Error()))
	}
	return nil
}

func run(pid int, options Options, out *os.File, log io.Writer) error {
	host, err := connect(pid)
	if err != nil {
		return err
	}
	defer host.Close()
	if options == (Options{}) && term.IsTerminal(int(out.Fd())) {
		return refresh(host, pid, out)
	}
	found := findings{PID: pid}
	if found.reading, err = read(host, pid); err != nil {
		return err
	}
	if options.Stacks {
		if found.Stacks, err = visit.Ask(host, "stacks"); err != nil {
			return err
		}
		if found.Stacks = printableLines(found.Stacks); !options.JSON {
			fmt.Fprint(out, found.Stacks) // at once, since in a deadlock the leak report never comes
		}
	}
	if options.Leaks {
		fmt.Fprintf(log, "Process %d pauses while its heaps are walked, for up to a few seconds per million objects.\n", pid)
		late := time.AfterFunc(patience, func() {
			fmt.Fprintln(log, "No report yet. The heaps are large, or a thread keeps the GIL, which --stacks alone would show. Ctrl-C does the process no harm.")
		})
		found.Leaks, err = leakReport(host)
		if late.Stop(); err != nil {
			return err
		}
	}
	switch {
	case options.JSON:
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(found)
	case options.Leaks:
		_, err = fmt.Fprint(out, printableLines(found.Leaks.String()))
	case !options.Stacks:
		_, err = fmt.Fprintln(out, strings.Join(found.lines(pid, nil), "\n"))
	}
	return err
}

func leakReport(host platform.Socket) (*leaks.Report, error) {
	text, err := visit.Ask(host, "leakReportJson")
	if err != nil {
		return nil, err
	}
	report := new(leaks.Report)
	if json.Unmarshal([]byte(text), report) != nil {
		return nil, errors.New("its report cannot be read (use the version of gojpy that it runs)")
	}
	return report, nil
}

// printableLines is leaks.Printable, but for the line breaks and tabs that lay the text out.
func printableLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = leaks.Printable(strings.ReplaceAll(line, "\t", "    "))
	}
	return strings.Join(lines, "\n")
}
